/* Strings. Names and paths are interned: they live as long as the program, and equal ones are the same pointer. */
#pragma once

#include "base/base.h"

const char *intern(const char *text);
const char *intern_format(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *intern_span(const char *start, size_t length);

/* Lists of interned strings are GPtrArrays that own nothing. */
void strings_add(GPtrArray *list, ...) G_GNUC_NULL_TERMINATED;
void strings_add_once(GPtrArray *list, const char *text);
void strings_extend(GPtrArray *list, const GPtrArray *more);
bool strings_contain(const GPtrArray *list, const char *text);
void strings_sort(GPtrArray *list);
/* The members of a set, which may be NULL, as a sorted list. */
GPtrArray *strings_of_set(GHashTable *set);
const char *strings_join(const GPtrArray *list, const char *separator);

/* Patterns are compiled once, and match bytes, so the text need not be UTF-8. ^ and $ match at each line. */
const GRegex *pattern(const char *expression);
bool text_matches(const char *text, const char *expression);
/* The first group of the first match, or NULL. */
const char *text_capture(const char *text, const char *expression);
/* Adds the first group of every match to the list. */
void text_capture_all(const char *text, const char *expression, GPtrArray *list);

/* " (did you mean 'x'?)" for the candidates nearest to a misspelt name, or "" if none is near. */
const char *text_suggestion(const char *name, const GPtrArray *candidates);

/* Whether a type's name matches a user's glob. Spaces do not count. */
bool name_matches(const char *name, const char *glob);

/* "Inner" for "ns::Outer<a::b>::Inner<int>". */
const char *name_last_word(const char *qualified);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
