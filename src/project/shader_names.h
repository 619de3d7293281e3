/* Finds the shaders that a host's file names, as in load(folder + "sky/haze.frag.spv"), or holds in its own text. */
#pragma once

#include "model/block_plan.h"
#include "project/tree.h"
#include "side/shader/languages.h"

typedef struct {
    const char *path;
    const char *span; /* the part of that file, or NULL for all: see side/shader/texts.h */
    const ShaderLanguage *language;
    const char *mention; /* see Upload.shader; or NULL */
    bool is_guess;       /* nothing tells it from others of its name */
} NamedShader;

/* The project's files that may be shaders, by their names. */
typedef struct ShaderIndex ShaderIndex;

ShaderIndex *shader_index_new(const Tree *tree);
void shader_index_free(ShaderIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShaderIndex, shader_index_free)

/* Adds to arrays of NamedShader and MissingShader. The name of a binary stands for its source too, and the reverse. A
 * shader is added once for each way in which it is mentioned. */
void shaders_named_in(ShaderIndex *index, const char *file, GArray *shaders, GArray *missing);
