/* Tells GPU code by its text. */
#pragma once

#include "project/compilation.h"

/* __global__ and the macros that lead to it, each with whether it gives a whole kernel, with its body. */
GHashTable *kernel_words_find(const Tree *tree);
/* Whether the file defines a kernel or, if it is no header, launches one in a GPU language. */
bool file_has_kernels(const char *path, GHashTable *kernel_words);
/* Whether all of the file is a string literal, or the arguments of a macro that may make one: `STRINGIFY( ... )`; or it
 * has only variables that hold such strings. */
bool file_looks_quoted(const char *path);
/* The text of a file that is nothing but raw string literals, or NULL. */
const char *file_raw_string(const char *path);
/* Whether the file has a kernel in a string, or includes a device source that is a string. */
bool source_quotes_kernels(const Compilation *source);
/* Whether the source includes one of these files only for a GPU compiler. */
bool source_wraps_kernels(const Compilation *source, GHashTable *kernel_files);

/* Whether it declares a device variable that another source defines, which nvcc takes only under -rdc. */
bool source_needs_relocatable_code(const Compilation *source);

/* Whether only a GPU compiler takes the branch, which may be NULL. */
bool branch_is_for_gpu(const Source *source, const Branch *branch);

/* The languages that a device source's extension or includes show, as LANGUAGE_BIT; or 0. */
unsigned languages_shown(const Compilation *source);
/* The languages whose macros the file mentions. */
unsigned languages_mentioned(const char *path);

/* Whether a host source spells the name of the device source, or of one of its functions, in a string. */
bool source_names_kernel(const char *host, const char *device);
/* Whether it has a launch comment. */
bool source_marks_launch(const char *host);
/* Where a project calls NVRTC or hipRTC, those compile its device sources (Compilation) that no build could: the
 * headers that launch nothing. */
void mark_sources_built_at_run_time(const Tree *tree, const GPtrArray *devices);
