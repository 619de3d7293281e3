/* What reads GLSL and its hosts as text: the search for shaders in a source, the declarations, and their places. */

#include "side/shader/declarations.h"
#include "side/shader/places.h"
#include "side/shader/texts.h"

#include <unistd.h>

static void read_shader(const char *file, const char *span)
{
    g_autoptr(View) view = view_new(side_new("glsl", NULL), file, span);
    g_autoptr(ShaderFiles) shader = shader_files_new(view);
    if (!shader)
        return;
    g_auto(ShaderDeclarations) found = shader_declarations(shader->text, shader_stage(shader, NULL) != NULL);
    g_free(shader_declarations_text(&found));
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(Block));
    FOR_EACH_VALUE (const ShaderDeclaration, declaration, found.declarations)
        g_array_append_vals(blocks, &(Block){.name = declaration->block}, declaration->block != NULL);
    blocks_place(blocks, shader, GRAPHICS_OPENGL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A run reads each path once. */
    static unsigned count;
    const char *file = intern_format("%s/kabicheck-fuzz-%d-%u.glsl", g_get_tmp_dir(), getpid(), count++);
    const Source *source =
        g_file_set_contents_full(file, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL)
            ? source_get(file)
            : NULL;
    unlink(file);
    if (!source)
        return 0;
    read_shader(file, NULL);
    g_autoptr(GPtrArray) spans = shader_stage_spans(source);
    FOR_EACH (const char, span, spans)
        read_shader(file, span);
    g_autoptr(GArray) parts = shader_parts_in_host(source);
    FOR_EACH_VALUE (const ShaderPart, part, parts) {
        g_bytes_unref(shader_array_bytes(part->span));
        read_shader(file, part->span);
    }
    return 0;
}
