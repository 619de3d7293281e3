/* Paths. Every result is interned. */
#pragma once

#include "base/text.h"

const char *path_join(const char *folder, const char *name);
const char *path_folder(const char *path);
const char *path_name(const char *path);
/* The name up to its first dot. */
const char *path_stem(const char *path);
/* Absolute, with links followed as far as the file exists. A run follows each path once. */
const char *path_real(const char *path);
/* Relative to the current folder, as reports give a project's files. */
const char *path_relative(const char *absolute);
bool path_is_within(const char *path, const char *folder);
bool path_is_within_any(const char *path, const GPtrArray *folders);
/* How many folders two paths share. */
unsigned files_nearness(const char *a, const char *b);
bool path_exists(const char *path);
/* Whether it is, or leads to, a regular file. */
bool path_is_file(const char *path);
/* Extensions are given as "cu|cuh". Case counts only in one of a single letter, since a.C is C++ and a.c is not. */
bool path_has_extension(const char *path, const char *extensions);
/* Whether the file is a translation unit of its own, not a header. */
bool path_is_source(const char *path);
/* Whether a file that another includes is a part of that source, and no header. */
bool path_is_included_source(const char *path);
/* Whether its extension alone makes it a source for a GPU. */
bool path_is_device_source(const char *path);
/* The nearest folder, from this one up, that holds `name`. The search ends at a repository's top. NULL if none. */
const char *path_find_above(const char *folder, const char *name);
/* The program's place on PATH, or NULL. */
const char *path_find_program(const char *name);

/* One of kabicheck's own files, such as "share/kabicheck/builtin", in the build tree or under any prefix. */
const char *path_installed(const char *relative);

/* Changes whenever the file is written or replaced, whatever its size and modification time. "" if it is absent. */
const char *file_stamp(const char *path);
/* The stamp that it had when this run first looked. */
const char *file_first_stamp(const char *path);
/* Call it before reading a file: a later run repeats this one's result only if the file is still the same. */
static inline void file_watch(const char *path)
{
    file_first_stamp(path);
}
/* Whether its last change was so long before this time that any later one gives it another stamp. */
bool file_was_settled(const char *path, int64_t time);
/* Whether the file or folder was changed at or after this time of g_get_real_time(). */
bool file_changed_since(const char *path, int64_t time);

/* Makes the file anew, in a folder of our own. `length` may be -1. A user's file is written by base/replace.h. */
bool file_write(const char *path, const char *bytes, gssize length, int mode, GError **error);
