#include "plan/shader_views.h"

#include "settings/sides.h"
#include "side/flags.h"
#include "side/shader/files.h"
#include "side/shader/texts.h"

/* `#ifdef VERTEX_SHADER`, in a file that holds several stages. */
#define STAGE_MACRO                                            \
    "^[ \\t]*#[ \\t]*(?:el)?if(?:n?def)?[ \\t]+(?:!?defined[ " \
    "\\t(]*)?(\\w*(?:VERT|FRAG|PIXEL|COMPUTE|GEOM|TESS)\\w*|\\w*(?:\\b|_)[VFC]S\\b)"

UnitDraft draft_new(const Planner *planner, const char *file, const Compilation *source, GraphicsApi api)
{
    return (UnitDraft){.planner = planner,
                       .file = file,
                       .source = source,
                       .api = api,
                       .views = g_ptr_array_new(),
                       .plans = g_array_new(false, false, sizeof(ShaderViewPlan)),
                       .files = g_ptr_array_new()};
}

void draft_clear(UnitDraft *draft)
{
    FOR_EACH_VALUE (ShaderViewPlan, plan, draft->plans)
        g_ptr_array_unref(plan->mentions);
    g_ptr_array_unref(draft->views);
    g_array_unref(draft->plans);
    g_ptr_array_unref(draft->files);
}

/* A header that both read lies in the host's include folders. The host's definitions are not the shader's. */
static Side *shader_side(const UnitDraft *draft, const NamedShader *shader, const char *name, GraphicsApi api)
{
    Side *side = settings_side(draft->planner->settings, name, draft->file, shader->path);
    if (api == GRAPHICS_OPENGL && (shader->language == glsl_language || shader->language == spirv_language))
        side->architecture = intern("opengl");
    if (shader->language == spirv_language || !draft->source)
        return side;
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    FOR_EACH (const char, flag, draft->source->flags)
        if (flag_folder(flag) && !flag_is(flag, FLAG_SYSTEM_FOLDER))
            strings_add(side->flags, flag, NULL);
    FOR_EACH (const char, flag, side->flags)
        if (flag_folder(flag))
            strings_add(flags, flag, NULL);
    const Graph *graph = draft->planner->project->graph;
    FOR_EACH (const Include, include, search_reach(graph_search((Graph *)graph, flags, true), shader->path)->includes)
        if (include->folder)
            strings_add_once(side->found_folders, include->folder);
    return side;
}

/* A file that is only included is checked with those that include it. */
static bool may_cross(const ShaderFiles *files, const ShaderLanguage *language)
{
    if (language != glsl_language)
        return !language->crossing || shader_files_match(files, language->crossing);
    return shader_files_match(files, language->crossing) ||
           (g_strcmp0(shader_stage(files, NULL), "vert") == 0 && shader_files_match(files, "\\b(in|attribute)\\s"));
}

/* Takes the side. */
static void add_view(UnitDraft *draft, const NamedShader *shader, Side *side, const char *span, bool is_named)
{
    g_autoptr(View) view = view_new(side, shader->path, span);
    g_autoptr(ShaderFiles) files = shader->language == spirv_language ? NULL : shader_files_new(view);
    if (files && !is_named && !may_cross(files, shader->language))
        return;
    g_autoptr(GPtrArray) own = shader->language->files ? shader->language->files(shader->path, side) : NULL;
    FOR_EACH (const char, file, own ? own : files ? files->files : NULL)
        strings_add_once(draft->files, file);
    strings_add_once(draft->files, shader->path);
    const View *shared = planner_share_view(draft->planner, g_steal_pointer(&view));
    unsigned index = draft->views->len;
    if (!g_ptr_array_find(draft->views, shared, &index)) {
        g_ptr_array_add(draft->views, (void *)shared);
        g_array_append_vals(draft->plans, &(ShaderViewPlan){.is_guess = true, .mentions = g_ptr_array_new()}, 1);
    }
    ShaderViewPlan *plan = &g_array_index(draft->plans, ShaderViewPlan, index);
    plan->is_guess &= shader->is_guess;
    if (shader->mention)
        strings_add_once(plan->mentions, shader->mention);
}

/* A view for each stage, where tags or macros put several in one text. */
static void add_stages(UnitDraft *draft, const NamedShader *shader, const Side *side, bool is_named)
{
    const Source *source = shader->language == glsl_language ? source_get(shader->path) : NULL;
    g_autoptr(GPtrArray) spans = source && !shader->span ? shader_stage_spans(source) : g_ptr_array_new();
    FOR_EACH (const char, span, spans)
        add_view(draft, shader, side_copy(side), span, is_named);
    const char *text = shader->span || !source ? shader->span : source->code;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    if (source && !spans->len && text_matches(text, SEVERAL_MAINS))
        text_capture_all(text, STAGE_MACRO, found);
    FOR_EACH (const char, macro, found)
        strings_add_once(macros, macro);
    /* With one macro, the other stage is under its #else. */
    for (unsigned i = 0; !spans->len && i < macros->len + (macros->len < 2); i++) {
        Side *stage = side_copy(side);
        for (unsigned j = 0; j < macros->len; j++)
            strings_add(stage->flags, intern_format("-%c%s", i == j ? 'D' : 'U', (const char *)macros->pdata[j]), NULL);
        add_view(draft, shader, stage, shader->span, is_named);
    }
}

void draft_add_shader(UnitDraft *draft, const NamedShader *shader, bool is_named)
{
    const Planner *planner = draft->planner;
    bool is_for_vulkan = !draft->api && shader->mention && strstr(shader->mention, ".spv");
    GraphicsApi api = is_for_vulkan ? GRAPHICS_VULKAN : draft->api;
    const char *name = shader_side_name(shader->language, api);
    /* --sides hlsl:spirv overrules what the host's calls suggest. */
    const char *other =
        shader_side_name(shader->language, api == GRAPHICS_VULKAN ? GRAPHICS_DIRECT3D : GRAPHICS_VULKAN);
    if (name && !settings_want_side(planner->settings, draft->file, name) &&
        settings_want_side(planner->settings, draft->file, other))
        name = other;
    if (!name || (!is_named && (project_excludes(planner->project, shader->path) ||
                                !settings_want_side(planner->settings, draft->file, name))))
        return;
    g_autoptr(Side) side = shader_side(draft, shader, name, api);
    add_stages(draft, shader, side, is_named);
}
