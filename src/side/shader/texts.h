/* Shaders that are only a part of a file: a string or an array in a host's source, or one stage of several. The view of
 * such a shader has that part of the file, as it is written, for its text. */
#pragma once

#include "side/shader/languages.h"
#include "side/view.h"
#include "text/source.h"

typedef struct {
    const ShaderLanguage *language;
    const char *span;    /* interned */
    GPtrArray *mentions; /* by which the follower may know it: see Upload.shader */
} ShaderPart;

/* The shaders (ShaderPart) in the strings and arrays of a host's source. */
GArray *shader_parts_in_host(const Source *source);
/* The spans of the stages of a file that marks them with a tool's tags, such as `[vertex]`. None if it has no tag. */
GPtrArray *shader_stage_spans(const Source *source);

/* The shader's text: a copy of the view's file, with blanks for what is not the shader, and with the strings' contents
 * in place of the strings. Each byte keeps its offset, though not its line. NULL if the file cannot be read. */
char *shader_text_of(const View *view);
/* The bytes of a SPIR-V module that is written as an array of numbers. */
GBytes *shader_array_bytes(const char *span);
