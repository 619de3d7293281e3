/* Which sources may pass arguments to a kernel, as far as their text shows. Only those have their bodies parsed. */
#pragma once

#include "follow/follow.h"
#include "plan/planner.h"

/* The project's sources (Compilation) that call a runtime, themselves or through a header's function or macro. */
GPtrArray *callers_find(const Planner *planner);
/* Whether a file that is checked by itself may. */
bool file_may_call(const Planner *planner, const char *file);
/* Adds the sources that what was followed in one program calls for: those that may call its wrappers, and those that
 * may hold a kernel's name, a program's text or its options. */
void callers_add_needed(const Planner *planner, GPtrArray *callers, const GPtrArray *program, const Followed *followed);
/* Whether the source has the name of a function that one of these callers defines, and that leads to a runtime. */
bool callers_may_serve(const GPtrArray *callers, const Compilation *source);

/* Whether the word stands in the file's code, its strings included. */
bool file_has_word(const char *file, const char *word);
