#include "side/hlsl/provider.h"

#include "side/c/toolchain/toolchain.h"
#include "side/hlsl/dxc.h"
#include "side/hlsl/entries.h"
#include "side/hlsl/macros.h"
#include "side/hlsl/packing.h"
#include "side/hlsl/preprocess.h"
#include "side/shader/texts.h"

#define RULES "kabicheck's rules of packing"

GPtrArray *hlsl_files(const char *path, const Side *side)
{
    g_auto(WindowsIncludes) includes = hlsl_includes(path, side);
    return g_ptr_array_ref(includes.files);
}

static bool locate(Side *side, GError **error)
{
    if (!text_matches(side->architecture, "\\A(d3d|spirv)\\z"))
        return FAIL(error, "unknown target '%s' for hlsl; it has 'd3d' and 'spirv'", side->architecture);
    const char *dxc = g_steal_pointer(&side->program);
    bool found = driver_adopt_clang(side, NULL, error);
    side->program = dxc;
    side->target = side->architecture;
    side->description = dxc_find(side) ? "dxc and " RULES : RULES;
    if (dxc_find(side))
        side->tool = dxc_find(side);
    return found && (!dxc || dxc_find(side) || FAIL(error, "the compiler '%s' was not found", dxc));
}

const Toolchain hlsl_toolchain = {.locate = locate};

static HlslTarget target_of(const Side *side)
{
    if (side->architecture != intern("spirv"))
        return HLSL_FOR_DIRECT3D;
    if (strings_contain(side->flags, "-fvk-use-dx-layout"))
        return HLSL_FOR_VULKAN_AS_DX;
    if (strings_contain(side->flags, "-fvk-use-gl-layout"))
        return HLSL_FOR_VULKAN_AS_GL;
    return strings_contain(side->flags, "-fvk-use-scalar-layout") ? HLSL_FOR_VULKAN_SCALAR : HLSL_FOR_VULKAN;
}

static HlslOptions options_of(const Side *side, const char *text)
{
    /* A shader that has one of these types compiles only with that flag. */
    bool needs_16_bits = strstr(text, "16_t") && text_matches(text, "\\b(float|u?int)16_t\\d?\\b");
    return (HlslOptions){.row_major = strings_contain(side->flags, "-Zpr"),
                         .has_16_bit_types = needs_16_bits || strings_contain(side->flags, "-enable-16bit-types")};
}

/* The work on one shader. */
typedef struct {
    const View *view;
    const char *text; /* as shader_text_of() gives it, if the shader is a string in a host; else NULL */
    const WindowsIncludes *includes;
    const char *host; /* the file of the unit */
    SideResult *result;
} Shader;

/* A preprocessor's output has no columns. A shader in a string has the bytes of its file, but not the lines. */
static void place(Location *location, const char *name, const Shader *shader)
{
    if (!location->file || location->column)
        return;
    location->file = path_real(location->file);
    const Source *source = source_get(location->file);
    if (source && shader->text && location->file == shader->view->file) {
        const char *line = shader->text;
        for (unsigned i = 1; i < location->line && strchr(line, '\n'); i++)
            line = strchr(line, '\n') + 1;
        location->line =
            source_line_of(source, MIN((size_t)(line - shader->text) + strspn(line, " \t"), source->length));
    }
    location->column = source && name ? source_find_word(source, location->line, name) : 0;
}

static void complete_blocks(const Shader *shader, const Side *side, const HlslShader *parsed, Model *model)
{
    bool is_for_vulkan = target_of(side) != HLSL_FOR_DIRECT3D;
    /* A build may shift a register to any binding of Vulkan's. SDL_GPU's slots are the registers. */
    const Source *host = source_get(shader->host);
    bool keeps_registers = !is_for_vulkan || (host && strstr(host->code, "SDL_GPU"));
    Macros macros = {.side = side, .files = shader->includes->files, .host = shader->host};
    for (unsigned i = 0; i < model->blocks->len; i++) {
        Block *block = &g_array_index(model->blocks, Block, i);
        const HlslBuffer *buffer = &g_array_index(parsed->buffers, HlslBuffer, i);
        const char *macro = block->problem ? NULL : macros_open_in(&macros, buffer->type);
        block->shader = shader->view->file;
        block->api = is_for_vulkan ? GRAPHICS_VULKAN : GRAPHICS_DIRECT3D;
        block->location = buffer->location;
        place(&block->location, block->variable ? block->variable : block->name, shader);
        int64_t binding = keeps_registers ? buffer->slot : buffer->vulkan_binding;
        block->binding = binding == HLSL_UNSET ? NOT_CONSTANT : binding;
        if (macro) {
            block->problem = "its members depend on a macro that the program may define";
            block->remedy =
                intern_format("say what %1$s is, as 'side-flags: {hlsl: [-D%1$s=VALUE]}' or with -U%1$s", macro);
        }
    }
    FOR_EACH (Type, type, model->types) {
        place(&type->location, type->name, shader);
        FOR_EACH_VALUE (Member, member, type->members)
            place(&member->location, member->name, shader);
    }
}

static Model *model_under(const Shader *shader, const Side *side, GError **error)
{
    const char *path = path_relative(shader->view->file);
    g_autoptr(GBytes) preprocessed = hlsl_preprocess(side, shader->includes, shader->text, error);
    if (!preprocessed) {
        g_prefix_error(error, "'%s' does not compile: ", path);
        shader->result->advice = "if the build gives the shader definitions or include folders, give them too, as "
                                 "'side-flags: {hlsl: [-DNAME, -IFOLDER]}' or with --side-flag";
        return NULL;
    }
    const char *text = g_bytes_get_data(preprocessed, NULL);
    HlslOptions options = options_of(side, text);
    g_autoptr(HlslShader) parsed = hlsl_parse(text, g_bytes_get_size(preprocessed), options);
    Model *model = model_new();
    macros_add_uses(&(Macros){.side = side, .files = shader->includes->files, .host = shader->host}, parsed);
    hlsl_lay_out(parsed, target_of(side), model);
    complete_blocks(shader, side, parsed, model);
    unsigned stages = hlsl_stages(text);
    FOR_EACH_VALUE (Block, block, model->blocks) {
        block->stages = stages;
        if (block->kind == BLOCK_UNIFORM && block->api == GRAPHICS_DIRECT3D)
            block->root_constants = hlsl_root_constants(text, block->binding);
    }
    /* dxc refuses much that FXC takes. */
    g_autoptr(GError) refusal = NULL;
    if (model->blocks->len && dxc_find(side) &&
        !dxc_give_offsets(side, text, options.has_16_bit_types, model, &refusal)) {
        shader->result->compiler = RULES;
        shader->result->note =
            intern_format("dxc did not compile '%s' (%s), so " RULES " gave its offsets", path, refusal->message);
    }
    return model;
}

static bool has_block(const Model *model, const char *name)
{
    FOR_EACH_VALUE (const Block, block, model->blocks)
        if (block->name == name)
            return true;
    return false;
}

/* A buffer under `#ifdef SKINNED` belongs to a variant that the program may compile. */
static bool add_variants_blocks(const Shader *shader, Side *side, Model *model, GError **error)
{
    g_autoptr(GPtrArray) guards =
        macros_around_buffers(&(Macros){.side = side, .files = shader->includes->files, .host = shader->host});
    if (!guards->len)
        return true;
    FOR_EACH (const char, macro, guards)
        strings_add(side->flags, intern_format("-D%s=1", macro), NULL);
    g_autoptr(Model) variant = model_under(shader, side, error);
    if (!variant) {
        g_prefix_error(error, "with %s defined, ", strings_join(guards, " and "));
        return false;
    }
    FOR_EACH_VALUE (const Block, block, variant->blocks)
        if (!has_block(model, block->name))
            g_array_append_val(model->blocks, *block);
    model_take_types(model, variant);
    return true;
}

static Model *read_shader(const View *view, const Unit *unit, SideResult *result, GError **error)
{
    g_autoptr(Side) side = side_copy(view->side);
    g_auto(WindowsIncludes) includes = hlsl_includes(view->file, side);
    if (view->text)
        g_ptr_array_set_size(includes.files, 1);
    strings_extend(result->sources, includes.files);
    if (!locate(side, error))
        return NULL;
    result->compiler = side->description;
    result->target = side->target;
    if (source_problem(view->file)) {
        (void)FAIL(error, "cannot read '%s': %s", path_relative(view->file), source_problem(view->file));
        return NULL;
    }
    g_autofree char *text = view->text ? shader_text_of(view) : NULL;
    Shader shader = {.view = view, .text = text, .includes = &includes, .host = unit->file, .result = result};
    g_autoptr(Model) model = model_under(&shader, side, error);
    return model && add_variants_blocks(&shader, side, model, error) ? g_steal_pointer(&model) : NULL;
}

static void lay_out_side(void *data, void *context)
{
    SideResult *result = data;
    const Check *check = context;
    unsigned index = 0;
    g_ptr_array_find(check->file->sides, result, &index);
    g_autoptr(GError) error = NULL;
    result->model = read_shader(unit_view(check->unit, index), check->unit, result, &error);
    if (!result->model) {
        result->status = SIDE_FAILED;
        result->reason = intern(error->message);
    }
}

static void lay_out(Check *check)
{
    g_autoptr(GPtrArray) shaders = g_ptr_array_new();
    for (unsigned i = 0; i < check->unit->views->len; i++)
        if (unit_view(check->unit, i)->side->kind->provider == &hlsl_provider)
            g_ptr_array_add(shaders, file_side(check->file, i));
    parallel_each(shaders, process_jobs(), lay_out_side, check);
}

const Provider hlsl_provider = {.lay_out = lay_out};
