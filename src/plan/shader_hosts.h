/* Which sources may feed the shaders that one source names, as far as their text shows. Only those are parsed. */
#pragma once

#include "plan/planner.h"
#include "plan/shader_reach.h"
#include "side/shader/files.h"

typedef struct ShaderHosts ShaderHosts;

/* `naming` are all of the project's sources (Compilation) that name shaders. */
ShaderHosts *shader_hosts_new(const Project *project, const Programs *programs, const GPtrArray *naming);
void shader_hosts_free(ShaderHosts *hosts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShaderHosts, shader_hosts_free)

const HostReach *shader_hosts_reach(const ShaderHosts *hosts, const Compilation *source);
bool shader_hosts_names_shaders(const ShaderHosts *hosts, const Compilation *source);
/* The source itself, and then the others of its program that call a graphics API for it. */
GPtrArray *shader_hosts_callers(ShaderHosts *hosts, const Compilation *source);
/* Adds the sources that may have or upload a struct for a block of the shader, where `sources` have none as good. The
 * first of those names the shader. */
void shader_hosts_add_holders(ShaderHosts *hosts, const ShaderFiles *shader, const Selection *selection,
                              GPtrArray *sources);
/* The source whose structs fit the shader's blocks best, or NULL. */
const Compilation *shader_hosts_likeliest(ShaderHosts *hosts, const ShaderFiles *shader);
/* Whether `other` serves the shaders of `source` and no others. */
bool shader_hosts_is_own(ShaderHosts *hosts, const Compilation *source, const Compilation *other);
/* That which the sources (Compilation) call, if they call just one. */
GraphicsApi shader_hosts_api(const GPtrArray *sources);
