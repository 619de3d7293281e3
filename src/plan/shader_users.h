/* The project's sources that name or hold shaders. */
#pragma once

#include "project/project.h"
#include "project/shader_names.h"

typedef struct {
    const Compilation *source;
    GArray *shaders; /* NamedShader: those that it, its headers or the configuration name */
    GArray *missing; /* MissingShader */
} ShaderUser;

/* A ShaderUser for each. */
GPtrArray *shader_users_find(Project *project);
/* The sources (Compilation) through which a file is read: itself, or some that include it. */
GPtrArray *sources_reading(Project *project, const char *file);
