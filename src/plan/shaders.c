#include "plan/shaders.h"

#include "base/path.h"
#include "plan/sides.h"
#include "project/glob.h"
#include "project/shader_names.h"
#include "settings/sides.h"
#include "side/flags.h"
#include "side/shader/files.h"
#include "side/shader/glslang.h"

/* A header that names a shader is read through at most so many of its includers. */
enum { MOST_INCLUDERS = 4 };

/* A host's source, and the shaders that it or its headers name. */
typedef struct {
    const Compilation *source;
    GPtrArray *naming; /* the files that hold the strings */
    GArray *shaders;   /* NamedShader */
} Host;

static void host_free(void *data)
{
    Host *host = data;
    g_ptr_array_unref(host->naming);
    g_array_unref(host->shaders);
    g_free(host);
}

static const char *side_name_for(const char *shader)
{
    return shader_is_binary(shader) ? "spirv" : "glsl";
}

/* The plain hosts that are named for the file, or else that of its language. */
static GPtrArray *host_names(const Planner *planner, const char *file)
{
    g_autoptr(GPtrArray) named = settings_named_sides(planner->settings, file);
    GPtrArray *names = g_ptr_array_new();
    FOR_EACH (const char, name, named)
        if (!side_kind_named(name)->family)
            strings_add(names, name, NULL);
    if (!names->len)
        strings_add(names, path_has_extension(file, "c") ? "host-c" : "host", NULL);
    return names;
}

static Side *host_side(const Planner *planner, const char *name, const char *file, const Compilation *source)
{
    return source ? side_for_source(planner, name, source, file) : settings_side(planner->settings, name, file, file);
}

/* A header that both read lies in the host's include folders. The host's definitions are not the shader's. */
static Side *shader_side(const Planner *planner, const char *shader, const char *file, const Compilation *source)
{
    Side *side = settings_side(planner->settings, side_name_for(shader), file, shader);
    if (shader_is_binary(shader) || !source)
        return side;
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    FOR_EACH (const char, flag, source->flags)
        if (flag_folder(flag) && !flag_is(flag, FLAG_SYSTEM_FOLDER))
            strings_add(side->flags, flag, NULL);
    FOR_EACH (const char, flag, side->flags)
        if (flag_folder(flag))
            strings_add(flags, flag, NULL);
    FOR_EACH (const Include, include,
              search_reach(graph_search(planner->project->graph, flags, true), shader)->includes)
        if (include->folder)
            strings_add_once(side->found_folders, include->folder);
    return side;
}

static void add_view(const Planner *planner, Unit *unit, View *view)
{
    g_ptr_array_add(unit->views, (void *)planner_share_view(planner, view));
}

static const Compilation *listed_source(const GPtrArray *sources, const char *file)
{
    FOR_EACH (const Compilation, source, sources)
        if (source->file == file)
            return source;
    return NULL;
}

/* The sources (Compilation) through which a file is read: itself, or some that include it. */
static GPtrArray *sources_for(Project *project, const char *file)
{
    GPtrArray *sources = g_ptr_array_new();
    const Compilation *own = listed_source(project->hosts, file);
    if (!own && listed_source(project->devices, file))
        own = project_as_host(project, file);
    if (own) {
        g_ptr_array_add(sources, (void *)own);
        return sources;
    }
    FOR_EACH (Compilation, source, project->hosts)
        if (reach_has(compilation_reach(source), file))
            g_ptr_array_insert(sources, path_stem(source->file) == path_stem(file) ? 0 : -1, source);
    g_ptr_array_set_size(sources, (int)MIN(sources->len, MOST_INCLUDERS));
    /* A source that the compile database leaves out is not built. */
    if (!sources->len && !path_is_source(file))
        g_ptr_array_add(sources, project_as_host(project, file));
    return sources;
}

static void add_naming_file(GPtrArray *hosts, const Compilation *source, const char *file, const GArray *shaders)
{
    Host *host = NULL;
    FOR_EACH (Host, known, hosts)
        if (known->source->file == source->file)
            host = known;
    if (!host) {
        host = g_new(Host, 1);
        *host = (Host){source, g_ptr_array_new(), g_array_new(false, false, sizeof(NamedShader))};
        g_ptr_array_add(hosts, host);
    }
    strings_add(host->naming, file, NULL);
    FOR_EACH_VALUE (const NamedShader, shader, shaders) {
        bool known = false;
        FOR_EACH_VALUE (const NamedShader, other, host->shaders)
            known |= other->path == shader->path;
        if (!known)
            g_array_append_val(host->shaders, *shader);
    }
}

static GPtrArray *find_hosts(Project *project)
{
    GPtrArray *hosts = g_ptr_array_new_with_free_func(host_free);
    if (!project->tree->has_shaders)
        return hosts;
    FOR_EACH (const char, file, project->tree->files) {
        g_autoptr(GArray) shaders = g_array_new(false, false, sizeof(NamedShader));
        if (!project_excludes(project, file))
            shaders_named_in(project->tree, file, shaders);
        if (!shaders->len)
            continue;
        g_autoptr(GPtrArray) sources = sources_for(project, file);
        FOR_EACH (const Compilation, source, sources)
            add_naming_file(hosts, source, file, shaders);
    }
    return hosts;
}

static bool any_is_among(const GPtrArray *files, const GPtrArray *changed)
{
    FOR_EACH (const char, file, files)
        if (strings_contain(changed, file))
            return true;
    return false;
}

/* A header that was deleted is in no reach, but an #include still has its name. */
static bool edits_reach(const Reach *reach, const GPtrArray *changed)
{
    FOR_EACH (const Include, include, reach->includes)
        FOR_EACH (const char, file, changed)
            if (include->name && !include->path && path_name(include->name) == path_name(file))
                return true;
    return any_is_among(reach->files, changed);
}

/* All but `uniform sampler2D albedo;` and its like may be a block. An included file that is not found may have one. */
static bool may_have_block(const GPtrArray *files)
{
    return shader_files_match(files, "\\bbuffer\\b|\\buniform\\b(?![\\w\\s,\\[\\]]*[;=])|^\\s*#\\s*include");
}

/* NULL if the shader needs no check. `changed` is NULL if its host does, whatever was edited. */
static View *found_shader_view(const Planner *planner, const Host *host, const char *shader, const GPtrArray *changed)
{
    const char *file = host->source->file;
    if (project_excludes(planner->project, shader) ||
        !settings_want_side(planner->settings, file, side_name_for(shader)))
        return NULL;
    g_autoptr(Side) side = shader_side(planner, shader, file, host->source);
    g_autoptr(GPtrArray) folders = glslang_folders(side);
    bool is_binary = shader_is_binary(shader);
    /* A binary is checked when its source is edited, too: it may not have been built again. */
    const char *text = is_binary ? text_capture(shader, "(?s)\\A(.*)\\.") : shader;
    g_autoptr(GPtrArray) files = shader_files(text ? text : shader, folders);
    if (!is_binary && source_get(shader) && !(shader_is_whole_glsl(source_get(shader)) && may_have_block(files)))
        return NULL;
    if (changed && !strings_contain(changed, shader) && !any_is_among(files, changed))
        return NULL;
    return view_new(g_steal_pointer(&side), shader, NULL);
}

static Unit *new_unit(const Planner *planner, const Host *host, const char *side, ShaderOrigin origin)
{
    const char *file = host->source->file;
    Unit *unit = planner_new_unit(planner, file, "it names shaders");
    unit->shaders = origin;
    View *view = view_new(host_side(planner, side, file, host->source), file, NULL);
    view->files = g_hash_table_new(NULL, NULL);
    FOR_EACH (char, naming, host->naming)
        g_hash_table_add(view->files, naming);
    add_view(planner, unit, view);
    g_ptr_array_add(planner->plan->units, unit);
    return unit;
}

/* False if it has no shader to check. */
static bool add_found_host(const Planner *planner, const Host *host, const GPtrArray *changed, bool in_shard)
{
    if (changed && edits_reach(compilation_reach(host->source), changed))
        changed = NULL;
    const Config *config = planner->settings->config;
    bool has_kernels = planner->project->devices->len || config->pairs->len || config->files->len;
    ShaderOrigin origin = has_kernels ? SHADERS_BESIDE_KERNELS : SHADERS_FOUND;
    g_autoptr(GPtrArray) names = host_names(planner, host->source->file);
    bool any = false;
    FOR_EACH (const char, name, names) {
        Unit *unit = NULL;
        FOR_EACH_VALUE (const NamedShader, shader, host->shaders) {
            g_autoptr(View) view = found_shader_view(planner, host, shader->path, changed);
            any |= view != NULL;
            if (!view || !in_shard)
                continue;
            if (!unit)
                unit = new_unit(planner, host, name, origin);
            add_view(planner, unit, g_steal_pointer(&view));
            if (shader->guessed)
                strings_add(unit->guessed_shaders, shader->path, NULL);
        }
    }
    return any;
}

/* `files` in the configuration narrows the project. */
static bool is_wanted(const Planner *planner, const char *file, const char *folder)
{
    const GPtrArray *globs = planner->settings->config->files;
    return globs->len ? globs_cover(globs, tree_relative(planner->plan->root, file)) : path_is_within(file, folder);
}

bool shaders_plan_project(Planner *planner, const char *folder, const GPtrArray *changed)
{
    const Settings *settings = planner->settings;
    g_autoptr(GPtrArray) hosts = find_hosts(planner->project);
    unsigned planned = 0;
    FOR_EACH (const Host, host, hosts)
        if (is_wanted(planner, host->source->file, folder))
            planned += add_found_host(planner, host, changed, planned % settings->shards == settings->shard - 1);
    return planned > 0;
}

/* A named header has the flags of a source that includes it. */
static const Compilation *flags_source(const Planner *planner, const char *file)
{
    if (!planner->project)
        return NULL;
    g_autoptr(GPtrArray) sources = sources_for(planner->project, file);
    return sources->len ? sources->pdata[0] : project_as_host(planner->project, file);
}

static void add_named_unit(const Planner *planner, const GPtrArray *files, const GPtrArray *shaders)
{
    const char *first = files->pdata[0];
    g_autoptr(GPtrArray) names = host_names(planner, first);
    FOR_EACH (const char, name, names) {
        Unit *unit = planner_new_unit(planner, first, "named");
        unit->shaders = SHADERS_NAMED;
        FOR_EACH (const char, file, files) {
            g_autoptr(GPtrArray) own = host_names(planner, file);
            const char *side = strings_contain(own, name) ? name : own->pdata[0];
            add_view(planner, unit, view_new(host_side(planner, side, file, flags_source(planner, file)), file, NULL));
        }
        FOR_EACH (const char, shader, shaders)
            add_view(planner, unit,
                     view_new(shader_side(planner, shader, first, flags_source(planner, first)), shader, NULL));
        g_ptr_array_add(planner->plan->units, unit);
    }
}

bool shaders_plan_named(Planner *planner, GError **error)
{
    const Settings *settings = planner->settings;
    if (settings->device_file)
        return FAIL(error, "give only one of --shader and --device-file");
    if (settings->shard > 1)
        return true;
    if (settings->files->len && !settings->changed) {
        add_named_unit(planner, settings->files, settings->shaders);
        return true;
    }
    g_autoptr(GPtrArray) hosts = find_hosts(planner->project);
    FOR_EACH (const char, shader, settings->shaders) {
        g_autoptr(GPtrArray) files = g_ptr_array_new();
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        FOR_EACH (const Host, host, hosts)
            FOR_EACH_VALUE (const NamedShader, named, host->shaders)
                if (named->path == shader)
                    strings_add(files, host->source->file, NULL);
        if (!files->len)
            return FAIL(
                error,
                "no source of the project names '%1$s'; give the host's file, as in 'kabicheck host.h --shader %1$s'",
                path_relative(shader));
        strings_add(alone, shader, NULL);
        add_named_unit(planner, files, alone);
    }
    return true;
}
