#include "plan/shaders.h"

#include "base/path.h"
#include "plan/shader_hosts.h"
#include "plan/shader_users.h"
#include "plan/shader_views.h"
#include "plan/sides.h"
#include "project/glob.h"
#include "settings/sides.h"
#include "side/c/toolchain/windows.h"
#include "side/flags.h"
#include "side/shader/files.h"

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

static void add_host_view(const Planner *planner, Unit *unit, const char *name, const char *file,
                          const Compilation *source, const HostReach *reach)
{
    g_autoptr(GPtrArray) own = host_names(planner, file);
    name = strings_contain(own, name) ? name : own->pdata[0];
    Side *side =
        source ? side_for_source(planner, name, source, file) : settings_side(planner->settings, name, file, file);
    FOR_EACH (const char, folder, reach ? reach->folders : NULL)
        strings_add_once(side->found_folders, folder);
    side_fit_to_windows(side, file);
    FOR_EACH (const char, flag, reach && side->kind->toolchain == &windows_toolchain ? reach->definitions : NULL)
        if (!flags_have_macro(side->flags, intern_span(flag + 2, strcspn(flag + 2, "="))))
            strings_add(side->flags, flag, NULL);
    g_ptr_array_add(unit->views, (void *)planner_share_view(planner, view_new(side, file, NULL)));
}

/* The hosts' views are added next, and then finish_unit() adds the shaders'. */
static Unit *start_unit(const UnitDraft *draft, const char *reason, const GArray *missing)
{
    Unit *unit = planner_new_unit(draft->planner, draft->file, reason);
    ShaderPlan plan = {.views = g_array_new(false, true, sizeof(ShaderViewPlan)),
                       .missing = missing ? g_array_copy((GArray *)missing) : NULL};
    unit->shaders = g_memdup2(&plan, sizeof plan);
    g_ptr_array_add(draft->planner->plan->units, unit);
    return unit;
}

static void finish_unit(const UnitDraft *draft, Unit *unit)
{
    g_ptr_array_extend(unit->views, draft->views, NULL, NULL);
    FOR_EACH_VALUE (ShaderViewPlan, plan, draft->plans) {
        g_ptr_array_ref(plan->mentions);
        g_array_append_val(unit->shaders->views, *plan);
    }
}

/* A header that was deleted is in no reach, but an #include still has its name. A binary is checked when its source is
 * edited, too: it may not have been built again. */
static bool is_edited(const ShaderHosts *hosts, const UnitDraft *draft, const GPtrArray *sources,
                      const GPtrArray *changed)
{
    FOR_EACH (const char, file, changed) {
        if (strings_contain(draft->files, file) || strings_contain(draft->files, intern_format("%s.spv", file)))
            return true;
        FOR_EACH (const Compilation, source, sources) {
            if (g_hash_table_contains(shader_hosts_reach(hosts, source)->files, file))
                return true;
            FOR_EACH (const Include, include, path_exists(file) ? NULL : compilation_reach(source)->includes)
                if (include->name && path_name(include->name) == path_name(file))
                    return true;
        }
        /* An edit may have taken away what made a source a part of the unit, or a shader worth checking. */
        if (!path_exists(file) ||
            (path_folder(file) == path_folder(draft->file) && path_is_source(file) && sources->len > 1))
            return true;
    }
    return false;
}

static void add_holders(ShaderHosts *hosts, const UnitDraft *draft, GPtrArray *sources)
{
    g_autoptr(Unit) unit = planner_new_unit(draft->planner, draft->file, NULL);
    FOR_EACH (const View, view, draft->views) {
        g_autoptr(ShaderFiles) files = view->side->kind == side_kind_named("spirv") ? NULL : shader_files_new(view);
        if (files)
            shader_hosts_add_holders(hosts, files, &unit->selection, sources);
    }
}

/* False if it has no shader to check. */
static bool add_user(const Planner *planner, ShaderHosts *hosts, const ShaderUser *user, const GPtrArray *changed,
                     bool in_shard)
{
    g_autoptr(GPtrArray) sources = shader_hosts_callers(hosts, user->source);
    g_auto(UnitDraft) draft = draft_new(planner, user->source->file, user->source, shader_hosts_api(sources));
    FOR_EACH_VALUE (const NamedShader, shader, user->shaders)
        draft_add_shader(&draft, shader, false);
    /* A tool may name the files that it writes. */
    const GArray *missing = draft.api && user->missing->len ? user->missing : NULL;
    if (!draft.views->len && !missing)
        return false;
    if (!draft.views->len)
        g_ptr_array_set_size(sources, 0);
    add_holders(hosts, &draft, sources);
    if (changed && !strings_contain(changed, draft.file) && !is_edited(hosts, &draft, sources, changed))
        return false;
    g_autoptr(GPtrArray) names = host_names(planner, draft.file);
    FOR_EACH (const char, name, in_shard ? names : NULL) {
        Unit *unit = start_unit(&draft, "it names shaders", missing);
        FOR_EACH (const Compilation, source, sources) {
            add_host_view(planner, unit, name, source->file, source, shader_hosts_reach(hosts, source));
            g_array_append_vals(unit->shaders->views,
                                &(ShaderViewPlan){.is_own = shader_hosts_is_own(hosts, user->source, source),
                                                  .has_own_shaders = source->file != draft.file &&
                                                                     shader_hosts_names_shaders(hosts, source)},
                                1);
        }
        finish_unit(&draft, unit);
    }
    return true;
}

static bool lies_within(const ShaderUser *user, const char *folder)
{
    FOR_EACH_VALUE (const NamedShader, shader, user->shaders)
        if (!shader->span && !shader->is_guess && path_is_within(shader->path, folder))
            return true;
    return path_is_within(user->source->file, folder);
}

/* `files` in the configuration narrows the project. */
static bool is_wanted(const Planner *planner, const ShaderUser *user, const char *folder)
{
    const GPtrArray *globs = planner->settings->config->files;
    return globs->len ? globs_cover(globs, tree_relative(planner->plan->root, user->source->file))
                      : lies_within(user, folder);
}

static ShaderHosts *hosts_for(const Planner *planner, const GPtrArray *users, GPtrArray *naming)
{
    FOR_EACH (const ShaderUser, user, users)
        if (user->shaders->len)
            g_ptr_array_add(naming, (void *)user->source);
    return shader_hosts_new(planner->project, planner->programs, naming);
}

bool shaders_plan_project(Planner *planner, const char **folder, const GPtrArray *changed)
{
    const Settings *settings = planner->settings;
    g_autoptr(GPtrArray) users = shader_users_find(planner->project);
    if (!users->len)
        return false;
    /* As for device sources, the current folder narrows a project that no configuration describes. */
    FOR_EACH (const ShaderUser, user, settings->config->path || settings->changed ? NULL : users)
        if (lies_within(user, path_real(".")))
            *folder = path_real(".");
    g_autoptr(GPtrArray) naming = g_ptr_array_new();
    g_autoptr(ShaderHosts) hosts = NULL;
    unsigned planned = 0;
    FOR_EACH (const ShaderUser, user, users) {
        if (!is_wanted(planner, user, *folder))
            continue;
        hosts = hosts ? hosts : hosts_for(planner, users, naming);
        planned += add_user(planner, hosts, user, changed, planned % settings->shards == settings->shard - 1);
    }
    return planned > 0;
}

static int order_by_host(const void *a, const void *b)
{
    return strcmp(((const FilePair *)a)->host, ((const FilePair *)b)->host);
}

GArray *shaders_suggest(const Planner *planner)
{
    GArray *pairs = g_array_new(false, false, sizeof(FilePair));
    g_autoptr(GPtrArray) users = shader_users_find(planner->project);
    g_autoptr(GPtrArray) naming = g_ptr_array_new();
    g_autoptr(ShaderHosts) hosts = NULL;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    FOR_EACH (const ShaderUser, user, users)
        FOR_EACH_VALUE (const NamedShader, shader, user->shaders)
            g_hash_table_add(named, (void *)shader->path);
    FOR_EACH (const char, file, planner->project->tree->others) {
        const ShaderLanguage *language = path_is_shader(file) ? shader_language_of_file(file) : NULL;
        if (!language || !language->side || language == spirv_language || g_hash_table_contains(named, file) ||
            !source_get(file) || !text_matches(source_get(file)->code, "(?i)main\\s*\\(|SV_"))
            continue;
        hosts = hosts ? hosts : hosts_for(planner, users, naming);
        g_autoptr(View) view = view_new(side_new(language->side, NULL), file, NULL);
        g_autoptr(ShaderFiles) files = shader_files_new(view);
        const Compilation *host = shader_hosts_likeliest(hosts, files);
        if (host)
            g_array_append_vals(pairs, &(FilePair){host->file, file}, 1);
    }
    g_array_sort(pairs, order_by_host);
    return pairs;
}

/* A named header has the flags of a source that includes it. */
static const Compilation *flags_source(const Planner *planner, const char *file)
{
    if (!planner->project)
        return NULL;
    g_autoptr(GPtrArray) sources = sources_reading(planner->project, file);
    return sources->len ? sources->pdata[0] : project_as_host(planner->project, file);
}

static bool add_named_unit(const Planner *planner, const GPtrArray *files, const GPtrArray *shaders, GError **error)
{
    const char *first = files->pdata[0];
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)compilation_free);
    FOR_EACH (const char, file, files)
        g_ptr_array_add(sources, compilation_new(file));
    g_auto(UnitDraft) draft = draft_new(planner, first, flags_source(planner, first), shader_hosts_api(sources));
    FOR_EACH (const char, path, shaders) {
        const ShaderLanguage *language = shader_language_of_file(path);
        if (language && !language->side)
            return FAIL(
                error, "'%s' is %s, which is not read; compile it to SPIR-V as your build does, and name the .spv file",
                path_relative(path), language->name);
        draft_add_shader(&draft, &(NamedShader){.path = path, .language = language ? language : glsl_language}, true);
    }
    g_autoptr(GPtrArray) names = host_names(planner, first);
    g_autoptr(HostReaches) reaches = planner->project ? host_reaches_new(planner->project->tree) : NULL;
    FOR_EACH (const char, name, names) {
        Unit *unit = start_unit(&draft, "named", NULL);
        unit->shaders->is_named = true;
        FOR_EACH (const char, file, files) {
            const Compilation *source = flags_source(planner, file);
            add_host_view(planner, unit, name, file, source, source ? host_reach(reaches, source) : NULL);
            g_array_append_vals(unit->shaders->views, &(ShaderViewPlan){.is_own = true}, 1);
        }
        finish_unit(&draft, unit);
    }
    return true;
}

bool shaders_plan_named(Planner *planner, GError **error)
{
    const Settings *settings = planner->settings;
    if (settings->device_file)
        return FAIL(error, "give only one of --shader and --device-file");
    if (settings->shard > 1)
        return true;
    if (settings->files->len && !settings->changed)
        return add_named_unit(planner, settings->files, settings->shaders, error);
    g_autoptr(GPtrArray) users = shader_users_find(planner->project);
    FOR_EACH (const char, shader, settings->shaders) {
        g_autoptr(GPtrArray) files = g_ptr_array_new();
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        FOR_EACH (const ShaderUser, user, users)
            FOR_EACH_VALUE (const NamedShader, named, user->shaders)
                if (named->path == shader)
                    strings_add_once(files, user->source->file);
        if (!files->len)
            return FAIL(
                error,
                "no source of the project names '%1$s'; give the host's file, as in 'kabicheck host.h --shader %1$s'",
                path_relative(shader));
        strings_add(alone, shader, NULL);
        if (!add_named_unit(planner, files, alone, error))
            return false;
    }
    return true;
}
