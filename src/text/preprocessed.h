/* What one side's preprocessor did, from its output with line markers and #defines. Nothing here is evaluated again. */
#pragma once

#include "model/layout.h"
#include "text/source.h"

typedef struct Preprocessed Preprocessed;

typedef struct {
    const char *name;
    const char *body;  /* with its parameters, if it has any; NULL after #undef */
    Location location; /* no file if the compiler or a flag defined it */
    size_t position;   /* in the output */
} Macro;

/* `own` lists the project's files. */
Preprocessed *preprocessed_parse(const char *text, const GPtrArray *own);
void preprocessed_free(Preprocessed *preprocessed);

/* The definition that is in force at a line, or NULL. */
const Macro *preprocessed_macro(const Preprocessed *preprocessed, const char *name, Location at);
/* Whether anything between two lines of a file, both included, was kept. */
bool preprocessed_kept(const Preprocessed *preprocessed, const char *path, unsigned first, unsigned last);
bool preprocessed_took(const Preprocessed *preprocessed, const Source *source, const Branch *branch);
bool preprocessed_read(const Preprocessed *preprocessed, const char *path);
/* A source's tokens as they are written, without comments, directives and the branches that the side did not take. */
const GArray *preprocessed_tokens(const Preprocessed *preprocessed, const Source *source);
/* The #include that first brought a file in. No file if there is none. */
Location preprocessed_includer(const Preprocessed *preprocessed, const char *path);
/* The #pragma pack that is in force at a line: its value, or 0, and in `*pragma` its place. */
unsigned preprocessed_packing(const Preprocessed *preprocessed, Location at, Location *pragma);
/* The last constant, enumerator, typedef or constexpr function of this name up to a line, with so many skipped. No file
 * if there is none. */
Location preprocessed_constant(const Preprocessed *preprocessed, const char *name, Location at, unsigned skipped);
