#include "plan/planner.h"

#include "base/path.h"
#include "link/calls.h"
#include "plan/changes.h"
#include "plan/history.h"
#include "plan/peers.h"
#include "plan/shaders.h"
#include "plan/targets.h"
#include "project/build/database.h"
#include "side/shader/files.h"

Unit *planner_new_unit(const Planner *planner, const char *file, const char *reason)
{
    const Config *config = planner->settings->config;
    Unit *unit = unit_new(file, reason);
    selection_extend(&unit->selection, &planner->settings->selection);
    g_autoptr(GPtrArray) all = config_settings_for(config, file, NULL);
    FOR_EACH (const PathSettings, settings, all)
        selection_extend(&unit->selection, &settings->selection);
    g_array_append_vals(unit->warnings, config->warnings->data, config->warnings->len);
    return unit;
}

/* Strings are interned, so their addresses stand for them. */
static const char *view_identity(const View *view)
{
    const Side *side = view->side;
    g_autoptr(GPtrArray) files = strings_of_set(view->files);
    const char *const parts[] = {side->name,
                                 side->architecture,
                                 side->program,
                                 side->host_program,
                                 side->host_target,
                                 strings_join(side->flags, "\n"),
                                 strings_join(side->found_folders, "\n"),
                                 view->file,
                                 view->text,
                                 strings_join(files, "\n")};
    g_autoptr(GString) identity = g_string_new(side->named ? "named" : "default");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_printf(identity, " %p", (const void *)intern(parts[i]));
    return intern(identity->str);
}

const View *planner_share_view(const Planner *planner, View *view)
{
    const char *identity = view_identity(view);
    const View *known = g_hash_table_lookup(planner->plan->views, identity);
    if (known) {
        view_free(view);
        return known;
    }
    g_hash_table_insert(planner->plan->views, (void *)identity, view);
    return view;
}

static bool in_shard(const Settings *settings, unsigned index)
{
    return index % settings->shards == settings->shard - 1;
}

static void keep_shard(const Settings *settings, GArray *targets)
{
    for (unsigned i = targets->len; i-- > 0;)
        if (!in_shard(settings, i))
            g_array_remove_index(targets, i);
}

static void plan_lone_file(Planner *planner, const char *file)
{
    const Settings *settings = planner->settings;
    if (settings->device_file) {
        units_add_file(planner, file, settings->device_file);
        return;
    }
    bool paired = false;
    FOR_EACH_VALUE (const FilePair, pair, settings->config->pairs) {
        if (pair->host != file && pair->device != file)
            continue;
        units_add_file(planner, pair->host, pair->device);
        paired = true;
    }
    if (!paired)
        units_add_file(planner, file, file);
}

/* A header that the project's sources include is read as they do. With -p, so is any other file. */
static bool is_read_by_project(const Planner *planner, const char *file)
{
    const Settings *settings = planner->settings;
    if (!planner->project || settings->database)
        return planner->project != NULL;
    FOR_EACH_VALUE (const FilePair, pair, settings->config->pairs)
        if (pair->host == file || pair->device == file)
            return false;
    if (settings->device_file || path_is_source(file) || g_hash_table_contains(planner->project->by_file, file))
        return false;
    return g_hash_table_contains(planner->programs->devices, file) ||
           g_hash_table_contains(planner->programs->hosts, file);
}

static bool plan_named_files(Planner *planner, GError **error)
{
    const Settings *settings = planner->settings;
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(Target));
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (unsigned i = 0; i < settings->files->len; i++) {
        const char *file = settings->files->pdata[i];
        if (!in_shard(settings, i))
            continue;
        if (path_is_shader(file))
            return FAIL(error, "'%1$s' is a shader; give it as in 'kabicheck host.h --shader %1$s'",
                        path_relative(file));
        if (!is_read_by_project(planner, file)) {
            plan_lone_file(planner, file);
            continue;
        }
        if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
            return FAIL(error, "there is no file '%s'", path_relative(file));
        targets_add_named(planner, targets, file);
        if (path_is_source(file))
            strings_add(sources, file, NULL);
    }
    if (!targets->len)
        return true;
    strings_extend(planner->plan->notes, planner->project->notes);
    if (planner->project->database_fault)
        strings_add(planner->plan->notes,
                    intern_format("the compile database was not used: %s", planner->project->database_fault), NULL);
    if (sources->len)
        crossings_follow_project(planner, targets, planner->plan->root, sources);
    units_add(planner, targets);
    peers_add(planner, targets);
    return true;
}

/* Whether the file says how all others are checked. A database is made anew when the build's own files change. */
static bool is_setting(const Settings *settings, const char *file)
{
    const Config *config = settings->config;
    const char *name = path_name(file);
    if ((config->path && file == path_real(config->path)) || file == config->baseline ||
        strings_contain(config->responses, file) ||
        text_matches(name, "\\A(\\.kabicheck.*|\\.gitmodules|compile_commands\\.json|.*\\.rsp)\\z"))
        return true;
    return text_matches(name, "\\A(CMakeLists\\.txt|.*\\.cmake|meson\\.build)\\z") &&
           (settings->database || (!config->no_database && database_find(config->root)));
}

/* With no configuration to say what the project is, the current folder narrows it. A folder with no device source, such
 * as the build's, does not. */
static const char *folder_to_check(const Planner *planner)
{
    const char *here = path_real(".");
    if (planner->settings->config->path || planner->settings->changed)
        return planner->plan->root;
    FOR_EACH (const Compilation, source, planner->project->devices)
        if (path_is_within(source->file, here))
            return here;
    return planner->plan->root;
}

static void plan_targets(Planner *planner, GArray *targets)
{
    units_add(planner, targets);
    peers_add(planner, targets);
    history_watch(planner->plan->history, targets);
}

/* A device source that is compiled all the same still needs its calls, and the definitions with which they build it. */
static void plan_unchanged_calls(Planner *planner, GArray *targets, const char *folder)
{
    Plan *plan = planner->plan;
    history_narrow(plan->history, targets);
    if (targets->len) {
        crossings_follow_project(planner, targets, folder, planner->settings->files);
        plan_targets(planner, targets);
        return;
    }
    plan->spared = true;
    strings_add(plan->notes, "no launch was followed again: none can have changed since the last pass", NULL);
}

static bool plan_project(Planner *planner, bool thorough, GError **error)
{
    const Settings *settings = planner->settings;
    Plan *plan = planner->plan;
    strings_extend(plan->notes, planner->project->notes);
    bool everything = !settings->changed;
    FOR_EACH (const char, file, settings->files)
        everything |= is_setting(settings, file);
    const char *folder = folder_to_check(planner);
    g_autoptr(GArray) targets = targets_of_project(planner, folder, error);
    if (!targets)
        return false;
    if (!everything)
        changes_keep_affected(planner, targets, settings->files);
    if (targets->len && planner->project->database_fault)
        return FAIL(error, "%s", planner->project->database_fault);
    bool has_shaders = shaders_plan_project(planner, folder, everything ? NULL : settings->files);
    plan->history = history_new(planner);
    if (everything && !settings->sharded && folder == plan->root)
        history_watch_all_calls(plan->history);
    /* A probe or a binary is a question that the last run did not answer. */
    bool may_spare = !everything && !thorough && !settings->probe && !settings->probe_bundle && !settings->against->len;
    if (may_spare && !settings->sharded && history_spares_calls(plan->history, settings->files)) {
        plan_unchanged_calls(planner, targets, folder);
        return true;
    }
    bool has_calls = crossings_follow_project(planner, targets, folder, everything ? NULL : settings->files);
    if (!targets->len && (has_shaders || has_calls))
        return true;
    if (!targets->len && settings->changed)
        strings_add(plan->notes, "the edited files affect no GPU code", NULL);
    else if (!targets->len)
        strings_add(plan->errors,
                    intern_format(
                        "no device source was found under '%s': no .cu, .hip or .cl file, and none that defines "
                        "a kernel; name a header, as in 'kabicheck params.h', or list it under 'files' in " CONFIG_NAME,
                        plan->root),
                    NULL);
    else if (everything && !settings->config->files->len)
        plan->other_files = project_other_files(planner->project, folder);
    keep_shard(settings, targets);
    if (may_spare)
        history_narrow(plan->history, targets);
    plan_targets(planner, targets);
    return true;
}

static bool names_files(const Settings *settings)
{
    return settings->files->len && !settings->changed;
}

bool plan_needs_project(const Settings *settings)
{
    if (!names_files(settings))
        return true;
    if (settings->alone || settings->database)
        return !settings->alone;
    const char *root = settings->config->root;
    if (!settings->config->path && !path_exists(path_join(root, ".git")))
        return false;
    FOR_EACH (const char, file, settings->files)
        if (path_is_within(file, root))
            return true;
    return false;
}

const Plan *plan_make(const Settings *settings, Project *project, bool thorough, GError **error)
{
    /* A run makes two at most. */
    static Plan plans[2];
    static Planner planners[2];
    Plan *plan = &plans[thorough];
    *plan = (Plan){.units = g_ptr_array_new(),
                   .views = g_hash_table_new(NULL, NULL),
                   .root = project ? project->tree->root : settings->config->root,
                   .borrowed = project ? project->tree->borrowed : g_ptr_array_new(),
                   .notes = g_ptr_array_new(),
                   .errors = g_ptr_array_new(),
                   .partial = settings->changed || settings->sharded};
    Planner *planner = &planners[thorough];
    *planner = (Planner){settings,
                         project,
                         plan,
                         project ? programs_new(project) : NULL,
                         .shared = g_hash_table_new(NULL, NULL),
                         .includers = g_hash_table_new(NULL, NULL),
                         .goals = g_hash_table_new(NULL, NULL),
                         .meanings = g_hash_table_new(NULL, NULL)};
    if (project)
        strings_extend(plan->errors, project->errors);
    bool planned = false;
    if (settings->shaders->len)
        planned = shaders_plan_named(planner, error);
    else if (names_files(settings))
        planned = plan_named_files(planner, error);
    else
        planned = plan_project(planner, thorough, error);
    crossings_assign(planner);
    if (settings->sharded)
        strings_add(plan->notes,
                    intern_format("this is shard %u of %u; the other files were not checked", settings->shard,
                                  settings->shards),
                    NULL);
    return planned ? plan : NULL;
}
