/* GLSL becomes SPIR-V first, so both kinds of shader are read in one way. */
#include "side/shader/provider.h"

#include "base/path.h"
#include "side/shader/files.h"
#include "side/shader/glslang.h"
#include "side/shader/places.h"
#include "side/shader/spirv.h"

static bool spirv_locate(Side *side, G_GNUC_UNUSED GError **error)
{
    side->description = "a shader's binary";
    side->tool = "from any compiler";
    side->target = "spirv";
    return true;
}

const Toolchain glsl_toolchain = {.locate = glslang_locate};
const Toolchain spirv_toolchain = {.locate = spirv_locate};

static bool read_binary(const Source *source, SideResult *result, GError **error)
{
    strings_add(result->sources, source->path, NULL);
    if (!spirv_read_blocks(source->text, source->length, result->model, error)) {
        g_prefix_error(error, "'%s' is damaged: ", path_relative(source->path));
        return false;
    }
    FOR_EACH (Type, type, result->model->types) {
        type->location.file = source->path;
        FOR_EACH_VALUE (Member, member, type->members)
            member->location.file = source->path;
    }
    return true;
}

/* Nothing shows which members the includers of such a file read. */
static void use_all_members(const Model *model)
{
    FOR_EACH (Type, type, model->types)
        FOR_EACH_VALUE (Member, member, type->members)
            member->used = USED_WHOLE;
}

static bool read_glsl(const View *view, const Source *source, SideResult *result, GError **error)
{
    const char *path = path_relative(source->path);
    if (shader_is_other_language(source))
        return FAIL(error, "'%s' is not GLSL; compile it to SPIR-V as your build does, and name the .spv file", path);
    g_autoptr(Side) side = side_copy(view->side);
    g_autoptr(GPtrArray) folders = glslang_folders(side);
    g_autoptr(GPtrArray) files = shader_files(source->path, folders);
    strings_extend(result->sources, files);
    if (!glslang_locate(side, error))
        return false;
    result->compiler = side->description;
    Compiled compiled = {0};
    if (!glslang_compile(side, files, &compiled, error)) {
        g_prefix_error(error, "'%s' does not compile: ", path);
        if (compiled.lacks_extension)
            result->advice = "a newer glslang may have the extension; --side-compiler glsl=PROGRAM names one";
        else
            result->advice = "if the build gives the shader definitions or include folders, give them too, as "
                             "'side-flags: {glsl: [-DNAME, -IFOLDER]}' or with --side-flag";
        return false;
    }
    g_autoptr(GBytes) spirv = compiled.spirv;
    if (!spirv_read_blocks(g_bytes_get_data(spirv, NULL), g_bytes_get_size(spirv), result->model, error)) {
        g_prefix_error(error, "what glslang made of '%s' cannot be read: ", path);
        return false;
    }
    FOR_EACH_VALUE (Block, block, result->model->blocks)
        block_place(block, files, compiled.for_opengl);
    if (!shader_files_match(files, "\\bmain\\b"))
        use_all_members(result->model);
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
        read = read_binary(source, result, &error);
    else
        read = read_glsl(view, source, result, &error);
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
    FOR_EACH (SideResult, side, check->file->sides)
        if (side->role == ROLE_DEVICE)
            g_ptr_array_add(shaders, side);
    parallel_each(shaders, process_jobs(), read_shader, check);
}

const Provider shader_provider = {.lay_out = lay_out};
