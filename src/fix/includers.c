#include "fix/includers.h"

#include "base/path.h"
#include "base/scratch.h"
#include "fix/mirror.h"
#include "plan/sides.h"
#include "settings/sides.h"

typedef struct {
    View *view;
    View *edited;      /* the same in the copy */
    const char *error; /* the first that only the copy has, or NULL */
} TriedSource;

static void includer_free(void *data)
{
    TriedSource *includer = data;
    view_free(includer->view);
    view_free(includer->edited);
    g_free(includer);
}

/* NULL if it compiles, or if its compiler is not installed. */
static const char *first_error(const View *view)
{
    g_autoptr(Side) side = side_copy(view->side);
    const char *folder = scratch_folder(NULL);
    if (!folder || !side_locate(side, NULL))
        return NULL;
    side_search_around(side, view->file);
    g_autoptr(GPtrArray) extra = g_ptr_array_new();
    if (!side->kind->vendors_own && !side->kind->run_time)
        strings_add(extra, "-fsyntax-only", NULL);
    Invocation call = {
        .goal = GOAL_LAYOUTS, .text = intern_format("#include <%s>\n", view->file), .extra = extra, .folder = folder};
    g_auto(Output) output = {0};
    g_autoptr(GError) error = NULL;
    bool ran = side_invoke(side, &call, &error) && process_run(&call.command, &output, &error);
    command_clear(&call.command);
    if (!ran)
        return intern(error->message);
    if (output.status == 0)
        return NULL;
    const char *message = text_capture(output.err->str, "\\berror\\b[^:\\n]*: (.*)");
    return message ? message : intern("the compiler failed");
}

static void try_includer(void *data, G_GNUC_UNUSED void *context)
{
    TriedSource *includer = data;
    const char *error = first_error(includer->edited);
    if (error && !first_error(includer->view))
        includer->error = error;
}

typedef struct {
    const Planner *planner;
    const GPtrArray *rewrites;
    Mirror *mirror;
    GPtrArray *includers;
    GHashTable *alone; /* "header side": the changed headers that are compiled by themselves */
} BuildTrial;

static void add_includer(BuildTrial *trial, Side *side, const char *file)
{
    TriedSource *includer = g_new0(TriedSource, 1);
    includer->view = view_new(side, file, NULL);
    includer->edited = mirror_view(trial->mirror, includer->view);
    g_ptr_array_add(trial->includers, includer);
}

/* The source may need a library that is not installed here, so the changed files are also compiled alone, in its
 * language. */
static bool add_source(BuildTrial *trial, const Compilation *source, GError **error)
{
    const Reach *reach = compilation_reach(source);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    FOR_EACH (const Rewrite, rewrite, trial->rewrites)
        if (reach_has(reach, rewrite->source->path))
            strings_add(changed, rewrite->source->path, NULL);
    if (!changed->len)
        return true;
    if (!mirror_copy(trial->mirror, reach->files, error))
        return false;
    g_autoptr(GPtrArray) names = sides_for_source(trial->planner, source, source->file);
    FOR_EACH (const char, name, names) {
        add_includer(trial, side_for_source(trial->planner, name, source, source->file), source->file);
        FOR_EACH (const char, file, changed)
            if (file != source->file && g_hash_table_add(trial->alone, (void *)intern_format("%s %s", file, name)))
                add_includer(trial, side_for_source(trial->planner, name, source, source->file), file);
    }
    return true;
}

static bool add_lone_files(BuildTrial *trial, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH (const Rewrite, rewrite, trial->rewrites)
        if (tree_is_code(rewrite->source->path))
            strings_add(files, rewrite->source->path, NULL);
    if (!mirror_copy(trial->mirror, files, error))
        return false;
    const char *host = side_kinds[0].name;
    FOR_EACH (const char, file, files)
        if (g_hash_table_add(trial->alone, (void *)intern_format("%s %s", file, host)))
            add_includer(trial, settings_side(trial->planner->settings, host, file, file), file);
    return true;
}

const char *includers_find_harm(const Settings *settings, Project *project, Mirror *mirror, GError **error)
{
    g_autoptr(GPtrArray) includers = g_ptr_array_new_with_free_func(includer_free);
    g_autoptr(GHashTable) alone = g_hash_table_new(NULL, NULL);
    Planner planner = {.settings = settings, .project = project};
    BuildTrial trial = {
        .planner = &planner, .rewrites = mirror->rewrites, .mirror = mirror, .includers = includers, .alone = alone};
    const GPtrArray *const lists[] = {project ? project->hosts : NULL, project ? project->devices : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const Compilation, source, lists[i])
            if (!add_source(&trial, source, error))
                return NULL;
    if (!add_lone_files(&trial, error))
        return NULL;
    parallel_each(includers, process_jobs(), try_includer, NULL);
    FOR_EACH (const TriedSource, includer, includers)
        if (includer->error)
            return intern_format("with the change, '%s' does not compile on %s: %s",
                                 path_relative(includer->view->file), includer->view->side->name, includer->error);
    return NULL;
}
