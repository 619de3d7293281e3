/* Finds the shaders that a host's source names in its strings, as in load(folder + "sky/haze.frag.spv"). */
#pragma once

#include "project/tree.h"

typedef struct {
    const char *path;
    bool guessed; /* the string has no folder that tells it from others of its name */
} NamedShader;

/* Adds to an array of NamedShader. The name of a binary stands for its source too, and the reverse. */
void shaders_named_in(const Tree *tree, const char *file, GArray *shaders);
