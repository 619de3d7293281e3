/* A library's test may include the library's implementation, under macros of its own:
 *
 *     #define WORD_BITS 16
 *     #include "stream.inl"
 *     int main(void) { ... }
 *
 * It is then linked with no other source, and so with no device source. */
#pragma once

#include "project/compilation.h"

/* Whether the source has a `main`, includes definitions for the linker, and takes nothing from any other source or from
 * a GPU's runtime. */
bool source_is_whole_program(const Compilation *source);
