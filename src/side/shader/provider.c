#include "side/shader/provider.h"

#include "base/path.h"
#include "side/shader/glsl.h"
#include "side/shader/glslang.h"
#include "side/shader/spirv.h"
#include "side/shader/texts.h"

static bool spirv_locate(Side *side, G_GNUC_UNUSED GError **error)
{
    side->description = "a shader's binary";
    side->tool = "from any compiler";
    side->target = "spirv";
    return true;
}

const Toolchain glsl_toolchain = {.locate = glslang_locate};
const Toolchain spirv_toolchain = {.locate = spirv_locate};

static bool read_binary(const View *view, const Source *source, SideResult *result, GError **error)
{
    strings_add(result->sources, source->path, NULL);
    g_autoptr(GBytes) bytes =
        view->text ? shader_array_bytes(view->text) : g_bytes_new_static(source->text, source->length);
    if (!spirv_read_blocks(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), result->model, error)) {
        g_prefix_error(error, "'%s' is damaged: ", path_relative(source->path));
        return false;
    }
    const char *array = view->text ? strstr(source->text, view->text) : NULL;
    Location place = {.file = source->path, .line = array ? source_line_of(source, (size_t)(array - source->text)) : 0};
    FOR_EACH (Type, type, result->model->types) {
        type->location = place;
        FOR_EACH_VALUE (Member, member, type->members)
            member->location = place;
    }
    FOR_EACH_VALUE (Block, block, result->model->blocks)
        block->api = view->side->architecture ? GRAPHICS_OPENGL : GRAPHICS_VULKAN;
    return true;
}

static void read_shader(void *data, void *context)
{
    SideResult *result = data;
    const Check *check = context;
    unsigned index = 0;
    g_ptr_array_find(check->file->sides, result, &index);
    const View *view = unit_view(check->unit, index);
    const Source *source = source_get(view->file);
    g_autoptr(GError) error = NULL;
    result->target = "spirv";
    result->model = model_new();
    bool read = false;
    if (!source)
        (void)FAIL(&error, "cannot read '%s'", path_relative(view->file));
    else if (view->side->kind->toolchain == &spirv_toolchain)
        read = read_binary(view, source, result, &error);
    else
        read = glsl_read(view, result, &error);
    if (!read) {
        result->status = SIDE_FAILED;
        result->reason = intern(error->message);
        g_clear_pointer(&result->model, model_free);
        return;
    }
    FOR_EACH_VALUE (Block, block, result->model->blocks)
        block->shader = view->file;
}

static void lay_out(Check *check)
{
    g_autoptr(GPtrArray) shaders = g_ptr_array_new();
    for (unsigned i = 0; i < check->unit->views->len; i++)
        if (unit_view(check->unit, i)->side->kind->provider == &shader_provider)
            g_ptr_array_add(shaders, file_side(check->file, i));
    parallel_each(shaders, process_jobs(), read_shader, check);
}

const Provider shader_provider = {.lay_out = lay_out};
