/* Runs glslang, as a program. */
#pragma once

#include "side/shader/files.h"

typedef enum { GLSLANG_VULKAN, GLSLANG_VULKAN_1_3, GLSLANG_OPENGL, GLSLANG_PREPROCESS } GlslangTarget;

typedef struct {
    const ShaderFiles *shader; /* gives the folders, the definitions, and the files on which the result depends */
    const char *tool;
    const char *text; /* what is compiled */
    const char *stage;
    GlslangTarget target;
} GlslangJob;

typedef struct {
    GBytes *product;     /* SPIR-V, or the preprocessed text with a zero after it; NULL if the text was refused */
    const char *refusal; /* the first error, without its place */
    const char *file;    /* the included file that has that error; NULL if it is in the text itself */
    unsigned line;       /* 0 if it has none */
} GlslangResult;

void glslang_result_clear(GlslangResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GlslangResult, glslang_result_clear)

/* Sets the side's tool and description. The error says what to install. */
bool glslang_locate(Side *side, GError **error);
/* Replaces the result. False if the program could not run. */
bool glslang_run(const GlslangJob *job, GlslangResult *result, GError **error);
