/* What the planner knows of a unit whose devices are shaders. It stays for the run. */
#pragma once

#include "model/upload.h"

/* Of one of the unit's views. */
typedef struct {
    bool is_own;          /* a host's source that feeds no shader of another unit */
    bool has_own_shaders; /* a host's source that names shaders, and is not the unit's own */
    bool is_guess;        /* a shader that the host may not mean: others have its name */
    GPtrArray *mentions;  /* of a shader: see Upload.shader. NULL for a host. */
} ShaderViewPlan;

/* A string that names a shader, where the project has none of that name. */
typedef struct {
    const char *name;
    Location location;
} MissingShader;

typedef struct ShaderPlan {
    bool is_named;   /* with --shader */
    GArray *views;   /* ShaderViewPlan, in the order of the unit's views */
    GArray *missing; /* MissingShader */
} ShaderPlan;

static inline const ShaderViewPlan *shader_view_plan(const ShaderPlan *plan, unsigned view)
{
    return &g_array_index(plan->views, ShaderViewPlan, view);
}
