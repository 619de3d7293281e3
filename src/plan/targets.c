#include "plan/targets.h"

#include "base/path.h"
#include "plan/sides.h"
#include "project/glob.h"
#include "project/kernels.h"

static void add_target(GArray *targets, const char *file, const Compilation *device)
{
    FOR_EACH_VALUE (const Target, known, targets)
        if (known->file == file && (known->device == device || (device && known->device && !device->listed &&
                                                                known->device->file == device->file)))
            return;
    Target target = {file, device, .reason = "a header, as the project's sources include it"};
    if (device)
        target.reason = device->file == file ? "a device source" : "paired with a device source";
    g_array_append_val(targets, target);
}

/* Once for each way in which the project compiles `device_file`. False if it is none of its device sources. */
static bool add_known(const Project *project, GArray *targets, const char *file, const char *device_file)
{
    bool found = false;
    FOR_EACH (const Compilation, source, g_hash_table_lookup(project->by_file, device_file)) {
        if (compilation_is_for_device(source)) {
            add_target(targets, file, source);
            found = true;
        }
    }
    return found;
}

static void add_pair(const Planner *planner, GArray *targets, FilePair pair)
{
    if (!add_known(planner->project, targets, pair.host, pair.device))
        add_target(targets, pair.host, project_as_device(planner->project, pair.device));
}

/* A source that the build gives to a plain host stands for its device sources with which that shares a header. */
static bool add_partners(const Project *project, GArray *targets, const char *file)
{
    bool found = false;
    FOR_EACH (const Compilation, host, g_hash_table_lookup(project->by_file, file)) {
        FOR_EACH (const Compilation, device, project->devices) {
            bool shares = false;
            FOR_EACH (const char, header, compilation_reach(host)->files)
                shares |= reach_has(compilation_reach(device), header);
            if (shares && host->listed && device->listed) {
                add_target(targets, device->file, device);
                found = true;
            }
        }
    }
    return found;
}

static void add_file(const Planner *planner, GArray *targets, const char *file)
{
    bool paired = false;
    FOR_EACH_VALUE (const FilePair, pair, planner->settings->config->pairs) {
        if (pair->host == file || pair->device == file)
            add_pair(planner, targets, *pair);
        paired |= pair->host == file || pair->device == file;
    }
    if (paired || add_known(planner->project, targets, file, file) || add_partners(planner->project, targets, file))
        return;
    add_target(targets, file, path_is_source(file) ? project_as_shared(planner->project, file) : NULL);
}

void targets_add_named(const Planner *planner, GArray *targets, const char *file)
{
    if (planner->settings->device_file)
        add_pair(planner, targets, (FilePair){file, planner->settings->device_file});
    else
        add_file(planner, targets, file);
}

static bool covers_quoted_kernels(const Planner *planner, const char *glob)
{
    const Project *project = planner->project;
    FOR_EACH (const Compilation, host, project->hosts)
        if (glob_covers(glob, tree_relative(planner->plan->root, tree_place(project->tree, host->file))) &&
            source_quotes_kernels(host))
            return true;
    return false;
}

/* A pattern with an extension names files. Any other says where to look for device sources. */
static bool add_matches(const Planner *planner, GArray *targets, const char *glob, GError **error)
{
    const Project *project = planner->project;
    const char *root = planner->plan->root,
               *literal = path_real(g_path_is_absolute(glob) && path_exists(glob) ? glob : path_join(root, glob));
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    bool names_files = text_matches(glob, "\\.[^/*]+\\z") && !g_file_test(literal, G_FILE_TEST_IS_DIR);
    if (path_is_file(literal))
        strings_add(files, literal, NULL);
    if (!names_files) {
        FOR_EACH (const Compilation, source, project->devices)
            if (glob_covers(glob, tree_relative(root, tree_place(project->tree, source->file))))
                strings_add(files, source->file, NULL);
    } else if (!path_exists(literal)) {
        FOR_EACH (const char, file, project->tree->files)
            if (glob_matches(glob, tree_relative(root, tree_place(project->tree, file))) &&
                !project_excludes(project, file))
                strings_add(files, file, NULL);
    }
    FOR_EACH (const char, file, files)
        add_file(planner, targets, file);
    if (files->len || (!names_files && covers_quoted_kernels(planner, glob)))
        return true;
    return FAIL(error, "%s:%u: '%s' matches no %s", path_relative(planner->settings->config->path),
                planner->settings->config->files_line, glob, names_files ? "file" : "device source");
}

static void add_sources(const Planner *planner, GArray *targets, const char *folder)
{
    unsigned elsewhere = 0;
    FOR_EACH (const Compilation, source, planner->project->devices) {
        /* The kernels of a string are found through the calls. */
        if (!path_is_within(tree_place(planner->project->tree, source->file), folder))
            elsewhere++;
        else if (!file_raw_string(source->file))
            add_file(planner, targets, source->file);
    }
    if (elsewhere)
        strings_add(planner->plan->notes,
                    intern_format("%u device source%s outside this folder %s not checked", elsewhere, plural(elsewhere),
                                  elsewhere == 1 ? "was" : "were"),
                    NULL);
}

static void note_left_out(const Planner *planner, const GPtrArray *files, const char *why)
{
    if (files->len)
        strings_add(planner->plan->notes,
                    intern_format("'%s'%s not checked: %s", (const char *)files->pdata[0],
                                  files->len == 1 ? " was" : intern_format(" and %u more were", files->len - 1), why),
                    NULL);
}

static void drop_without_sides(const Planner *planner, GArray *targets)
{
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    for (unsigned i = targets->len; i-- > 0;) {
        const Target *target = &g_array_index(targets, Target, i);
        g_autoptr(GPtrArray) names = target->device ? sides_for_source(planner, target->device, target->file) : NULL;
        if (names && !names->len) {
            g_ptr_array_insert(dropped, 0, (void *)path_relative(target->device->file));
            g_array_remove_index(targets, i);
        }
    }
    note_left_out(planner, dropped, "the named sides are for another language");
}

GArray *targets_of_project(const Planner *planner, const char *folder, GError **error)
{
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(Target));
    FOR_EACH (const char, glob, planner->settings->config->files)
        if (!add_matches(planner, targets, glob, error))
            return NULL;
    if (!planner->settings->config->files->len) {
        add_sources(planner, targets, folder);
        note_left_out(planner, planner->project->unbuilt,
                      planner->project->learnt ? "the build does not compile that code"
                                               : "the compile database is of a build without that back end");
        note_left_out(planner, planner->project->vendored,
                      "the project includes nothing of that part of a copied library");
    }
    FOR_EACH_VALUE (const FilePair, pair, planner->settings->config->pairs)
        add_pair(planner, targets, *pair);
    drop_without_sides(planner, targets);
    return g_steal_pointer(&targets);
}
