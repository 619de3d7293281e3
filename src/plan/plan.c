#include "plan/planner.h"

#include "base/path.h"
#include "plan/shaders.h"
#include "plan/targets.h"
#include "project/database.h"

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

static void add_targets(Planner *planner, GArray *targets)
{
    for (unsigned i = targets->len; i-- > 0;)
        if (!in_shard(planner->settings, i))
            g_array_remove_index(targets, i);
    units_add(planner, targets);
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

static bool plan_named_files(Planner *planner, GError **error)
{
    const Settings *settings = planner->settings;
    if (!planner->project) {
        for (unsigned i = 0; i < settings->files->len; i++)
            if (in_shard(settings, i))
                plan_lone_file(planner, settings->files->pdata[i]);
        return true;
    }
    FOR_EACH (const char, file, settings->files)
        if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
            return FAIL(error, "there is no file '%s'", path_relative(file));
    g_autoptr(GArray) targets = targets_of_files(planner, settings->files);
    add_targets(planner, targets);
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

static bool plan_project(Planner *planner, GError **error)
{
    const Settings *settings = planner->settings;
    Plan *plan = planner->plan;
    bool everything = !settings->changed;
    FOR_EACH (const char, file, settings->files)
        everything |= is_setting(settings, file);
    const char *folder = folder_to_check(planner);
    g_autoptr(GArray) targets = targets_of_project(planner, folder, error);
    if (!targets)
        return false;
    if (!everything)
        targets_keep_affected(planner, targets, settings->files);
    if (targets->len && planner->project->database_fault)
        return FAIL(error, "%s", planner->project->database_fault);
    bool has_shaders = shaders_plan_project(planner, folder, everything ? NULL : settings->files);
    if (!targets->len && has_shaders)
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
    add_targets(planner, targets);
    return true;
}

static bool names_files(const Settings *settings)
{
    return settings->files->len && !settings->changed;
}

bool plan_needs_project(const Settings *settings)
{
    return !names_files(settings) || settings->database;
}

const Plan *plan_make(const Settings *settings, Project *project, GError **error)
{
    static Plan plan;
    plan = (Plan){.units = g_ptr_array_new(),
                  .views = g_hash_table_new(NULL, NULL),
                  .root = project ? project->tree->root : settings->config->root,
                  .borrowed = project ? project->tree->borrowed : g_ptr_array_new(),
                  .notes = g_ptr_array_new(),
                  .errors = g_ptr_array_new(),
                  .partial = settings->changed || settings->sharded};
    Planner planner = {settings, project, &plan};
    if (project) {
        strings_extend(plan.notes, project->notes);
        strings_extend(plan.errors, project->errors);
    }
    bool planned = false;
    if (settings->shaders->len)
        planned = shaders_plan_named(&planner, error);
    else
        planned = names_files(settings) ? plan_named_files(&planner, error) : plan_project(&planner, error);
    if (settings->sharded)
        strings_add(plan.notes,
                    intern_format("this is shard %u of %u; the other files were not checked", settings->shard,
                                  settings->shards),
                    NULL);
    return planned ? &plan : NULL;
}
