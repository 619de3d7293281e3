/* The views of a unit's shaders: one for each shader, or for each of its stages. */
#pragma once

#include "plan/planner.h"
#include "project/shader_names.h"

/* A unit while it is being put together. */
typedef struct {
    const Planner *planner;
    const char *file;
    const Compilation *source; /* whose flags the file has, or NULL */
    GraphicsApi api;
    GPtrArray *views; /* View: the shaders' */
    GArray *plans;    /* ShaderViewPlan: one for each of those */
    GPtrArray *files; /* all that they may read */
} UnitDraft;

UnitDraft draft_new(const Planner *planner, const char *file, const Compilation *source, GraphicsApi api);
void draft_clear(UnitDraft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UnitDraft, draft_clear)

/* Unless the user has named it, a shader is left out if it is excluded, or has nothing that a host could fill. */
void draft_add_shader(UnitDraft *draft, const NamedShader *shader, bool is_named);
