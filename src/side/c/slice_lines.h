/* A slice's lines of code, apart from their numbers. Many edits leave those as they were: one of host code that
 * launches nothing, of a prototype, or in a branch that is not taken. The layouts are then those of the earlier slice,
 * and only their places have moved. */
#pragma once

#include "base/text.h"

typedef struct {
    GString *code;    /* the lines that are not blank, and the paths of their files */
    GArray *numbers;  /* unsigned: of each of those lines in its file */
    GPtrArray *files; /* of each of them */
} SliceLines;

/* `folder` is where the preprocessor ran. */
SliceLines slice_lines_read(const GString *slice, const char *folder);
void slice_lines_clear(SliceLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SliceLines, slice_lines_clear)

/* A result with the numbers of the lines that it was made from, for the cache. */
GBytes *slice_lines_attach(const SliceLines *lines, GBytes *result);
/* Takes them off again, and moves the result's places to these lines, whose code is the same. NULL if it cannot. */
GBytes *slice_lines_move(const SliceLines *lines, GBytes *attached);
