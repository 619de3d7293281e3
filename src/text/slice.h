/* A slice is a preprocessor's output without what bears on no layout and on no kernel's existence. Most of a CUDA
 * source's text is a library's, of which little is used:
 *
 *     struct Unused { int n; };                          gone: nothing that stays has its name
 *     struct Params { float dt; };                       stays: it is the project's
 *     __global__ void step(Params p) { p.dt *= 2; }      stays, with an empty body
 *
 * Nothing is moved or added, so every line keeps its number, its namespace and its packing. A name counts in whatever
 * scope it is declared, so too much stays. Where too little does, the slice does not compile. */
#pragma once

#include "text/emitted.h"

typedef enum {
    SLICE_FOR_CODE, /* all that the generated text needs, which stands in no file; the project's host code is emptied */
    SLICE_FOR_BARE_CODE, /* the same, and so is its device code */
    SLICE_FOR_LAYOUTS,   /* also the project's types and device variables, and every kernel and instance of one */
    SLICE_PAST_ERRORS,   /* the same, where host code does not compile: a function that names no template is emptied */
} SlicePurpose;

/* Appends the slice of the text that `emitted` was parsed from. */
void slice_write(GString *slice, const GString *text, const Emitted *emitted, SlicePurpose purpose);
