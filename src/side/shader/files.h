/* What the names and the text of a GLSL shader's files show without a compiler. Paths are absolute and interned. */
#pragma once

#include "base/path.h"
#include "side/shader/languages.h"
#include "side/view.h"

#define SEVERAL_MAINS "(?s)\\bvoid\\s+main\\s*\\(.*\\bvoid\\s+main\\s*\\("

/* A shader and all that it may include. */
typedef struct {
    const View *view;
    char *text;         /* as shader_text_of() gives it */
    GPtrArray *folders; /* of the side's -I flags, and those that were found for it */
    GPtrArray *files;   /* the view's own first, then what the text includes in any branch */
} ShaderFiles;

/* NULL if the view's file cannot be read. */
ShaderFiles *shader_files_new(const View *view);
void shader_files_free(ShaderFiles *shader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShaderFiles, shader_files_free)

/* The text of the Nth file. */
const char *shader_file_text(const ShaderFiles *shader, unsigned index);
/* The place of a byte of the Nth file's text. */
Location shader_locate(const ShaderFiles *shader, unsigned index, const char *at);
/* Whether any of the texts matches the pattern. */
bool shader_files_match(const ShaderFiles *shader, const char *expression);
/* As glslang names it: "vert". NULL if neither the name nor a tag tells. */
const char *shader_named_stage(const ShaderFiles *shader);
/* The same, or else what the code shows. `code` is the preprocessed shader, or NULL for its files as they are. */
const char *shader_stage(const ShaderFiles *shader, const char *code);
/* Its text with that of each included file in the place of the #include. #line directives keep the places. */
char *shader_joined_text(const ShaderFiles *shader);
