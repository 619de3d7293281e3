#include "plan/plan.h"

#include "base/path.h"
#include "link/census.h"
#include "plan/calls.h"
#include "plan/changes.h"
#include "plan/first_look.h"
#include "plan/peers.h"
#include "plan/shaders.h"
#include "plan/targets.h"
#include "side/shader/files.h"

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
    if (!planner->project || settings->database || planner->project->learnt)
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
        calls_follow_project(planner, targets, planner->plan->root, sources);
    units_add(planner, targets);
    peers_add(planner, targets);
    return true;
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

static void say_nothing_was_found(const Planner *planner)
{
    Plan *plan = planner->plan;
    if (planner->settings->changed)
        strings_add(plan->notes, "the edited files affect no GPU code", NULL);
    else
        strings_add(plan->errors,
                    intern_format(
                        "no device source was found under '%s': no .cu, .hip or .cl file, and none that defines "
                        "a kernel; name a header, as in 'kabicheck params.h', or list it under 'files' in " CONFIG_NAME,
                        plan->root),
                    NULL);
}

/* A shard settles only its own calls, so it counts none that another may have. */
static GArray *take_census(const Planner *planner, const char *folder)
{
    g_autoptr(GPtrArray) followed = calls_sources(planner);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    return census_take(
        &(CensusScope){.project = planner->project,
                       .folder = folder,
                       .followed = followed,
                       .results = calls_results(planner),
                       .edited = planner->settings->shards > 1 ? none : changes_programs(planner->changes)});
}

/* A report that a program reads, or that later steps work on, has to be whole. */
static bool may_stop_at_mismatch(const Settings *settings)
{
    return settings->task == TASK_CHECK && settings->format == FORMAT_TEXT && !settings->output &&
           !settings->write_baseline && !settings->show && !settings->against->len && !settings->probe &&
           !settings->probe_bundle;
}

static bool plan_project(Planner *planner, PlanTrial fails, GError **error)
{
    const Settings *settings = planner->settings;
    Plan *plan = planner->plan;
    strings_extend(plan->notes, planner->project->notes);
    const char *folder = folder_to_check(planner);
    Changes *changes = planner->changes = changes_new(planner);
    bool has_shaders = shaders_plan_project(planner, &folder, changes_files(changes));
    g_autoptr(GArray) targets = targets_of_project(planner, folder, error);
    if (!targets)
        return false;
    changes_keep_affected(changes, targets);
    if (targets->len && planner->project->database_fault)
        return FAIL(error, "%s", planner->project->database_fault);
    plan->stops_at_mismatch = changes && may_stop_at_mismatch(settings);
    plan->first_look = plan->stops_at_mismatch && !settings->sharded ? plan_first_look(planner, targets) : NULL;
    if (plan->first_look && fails(settings, plan->first_look)) {
        plan->units = plan->first_look->units;
        plan->notes = plan->first_look->notes;
        plan->unplanned = plan->first_look->unplanned;
        return true;
    }
    bool has_calls = calls_follow_project(planner, targets, folder, changes_programs(changes));
    plan->census = take_census(planner, folder);
    if (!targets->len && !has_shaders && !has_calls && !plan->census->len)
        say_nothing_was_found(planner);
    if (targets->len && !changes && !settings->config->files->len)
        plan->other_files = project_other_files(planner->project, folder);
    keep_shard(settings, targets);
    units_add(planner, targets);
    peers_add(planner, targets);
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
    if (settings->alone || settings->database || settings->build)
        return !settings->alone;
    const char *root = settings->config->root;
    if (!settings->config->path && !path_exists(path_join(root, ".git")))
        return false;
    FOR_EACH (const char, file, settings->files)
        if (path_is_within(file, root))
            return true;
    return false;
}

bool plan_make(Plan *plan, const Settings *settings, Project *project, PlanTrial fails, GError **error)
{
    *plan = (Plan){.units = g_ptr_array_new(),
                   .views = g_hash_table_new(NULL, NULL),
                   .root = project ? project->tree->root : settings->config->root,
                   .borrowed = project ? project->tree->borrowed : g_ptr_array_new(),
                   .notes = g_ptr_array_new(),
                   .errors = g_ptr_array_new(),
                   .partial = settings->changed || settings->sharded};
    Planner *planner = plan->planner = g_new(Planner, 1);
    *planner = (Planner){.settings = settings,
                         .project = project,
                         .plan = plan,
                         .programs = project ? programs_new(project) : NULL,
                         .links = links_new(),
                         .shared = g_hash_table_new(NULL, NULL),
                         .includers = g_hash_table_new(NULL, NULL),
                         .goals = g_hash_table_new(NULL, NULL)};
    if (project)
        strings_extend(plan->errors, project->errors);
    bool planned = false;
    if (settings->shaders->len)
        planned = shaders_plan_named(planner, error);
    else if (names_files(settings))
        planned = plan_named_files(planner, error);
    else
        planned = plan_project(planner, fails, error);
    calls_assign(planner);
    if (settings->sharded)
        strings_add(plan->notes,
                    intern_format("this is shard %u of %u; the other files were not checked", settings->shard,
                                  settings->shards),
                    NULL);
    return planned;
}
