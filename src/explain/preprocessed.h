/* What one side's preprocessor did, from its output with line markers and #defines. */
#pragma once

#include "model/layout.h"

typedef struct Preprocessed Preprocessed;

typedef struct {
    const char *name;
    const char *body;  /* with its parameters, if it has any; NULL after #undef */
    Location location; /* no file if the compiler or a flag defined it */
    unsigned position;
} Macro;

/* `own` lists the project's files. */
Preprocessed *preprocessed_parse(const char *text, const GPtrArray *own);
void preprocessed_free(Preprocessed *preprocessed);

/* The definition that is in force at a line, or NULL. */
const Macro *preprocessed_macro(const Preprocessed *preprocessed, const char *name, Location at);
/* Whether anything between two lines of a file, both included, was kept. */
bool preprocessed_kept(const Preprocessed *preprocessed, const char *path, unsigned first, unsigned last);
bool preprocessed_read(const Preprocessed *preprocessed, const char *path);
/* The #include that first brought a file in. No file if there is none. */
Location preprocessed_includer(const Preprocessed *preprocessed, const char *path);
/* The #pragma pack that is in force at a line: its value, or 0, and in `*pragma` its place. */
unsigned preprocessed_packing(const Preprocessed *preprocessed, Location at, Location *pragma);
/* Where the project gives a constant of this name its value, if there is just one such place. */
Location preprocessed_constant(const Preprocessed *preprocessed, const char *name);
