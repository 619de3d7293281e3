/* Which sources may pass arguments to a kernel, as far as their text shows. Only those have their bodies parsed. */
#pragma once

#include "plan/planner.h"

/* The project's sources (Compilation) that call a runtime, themselves or through a header's function or macro. */
GPtrArray *callers_find(const Planner *planner);
/* Whether a file that is checked by itself may. */
bool file_may_call(const Planner *planner, const char *file);
/* Adds the sources that may call one of these wrappers (NODE_FUNCTION). False if there is none. */
bool callers_add_users(const Planner *planner, GPtrArray *callers, const GPtrArray *wrappers);
/* Whether the source has the name of a function that one of these callers defines, and that leads to a runtime. */
bool callers_may_serve(const GPtrArray *callers, const Compilation *source);
/* Whether one source may keep a handle for the other: they share a folder or a header, and not both have a `main`. */
bool sources_are_related(const Compilation *a, const Compilation *b);

/* Whether it has the name of one of the runtimes' functions, or of a handle's type. */
bool file_names_runtime(const char *file);
/* Whether the word stands in the file's code, its strings included. */
bool file_has_word(const char *file, const char *word);
