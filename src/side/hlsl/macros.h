/* The macros that a program may give a shader as it compiles it, and that kabicheck was not given. They are open. */
#pragma once

#include "side/hlsl/syntax.h"
#include "side/side.h"

typedef struct {
    const Side *side;
    const GPtrArray *files; /* the shader's */
    const char *host;
} Macros;

/* An open macro on which the type's members depend, or NULL. */
const char *macros_open_in(const Macros *macros, const HlslType *type);
/* The open macros of the conditions under which whole buffers are declared. */
GPtrArray *macros_around_buffers(const Macros *macros);
/* Takes each word under a condition with an open macro for used: a variant of the shader may read it. */
void macros_add_uses(const Macros *macros, HlslShader *shader);
