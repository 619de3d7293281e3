/* The declarations that a shader's blocks and inputs need. They may compile where the whole shader does not: SPIR-V
 * lacks some of OpenGL's features, and a function's body may need a macro of the build's. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *text;  /* on one line */
    const char *block; /* the name of the block or the input that it declares, or NULL */
    bool is_input;
    bool is_needed;
} ShaderDeclaration;

typedef struct {
    GString *directives;  /* its #extension lines */
    GArray *declarations; /* ShaderDeclaration: those that are needed, in their order */
    GHashTable *words;    /* those of its functions */
} ShaderDeclarations;

/* Of a preprocessed shader, or of a piece of one. */
ShaderDeclarations shader_declarations(const char *code, bool with_inputs);
void shader_declarations_clear(ShaderDeclarations *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShaderDeclarations, shader_declarations_clear)

/* A shader of nothing else. The Nth declaration stands on line N, from 1. */
char *shader_declarations_text(const ShaderDeclarations *found);
