#include "project/project.h"

#include "base/path.h"
#include "project/build.h"
#include "project/glob.h"
#include "project/kernels.h"
#include "settings/sides.h"
#include "side/flags.h"

#define GPU_LANGUAGES (LANGUAGE_BIT(LANGUAGE_HIP) | LANGUAGE_BIT(LANGUAGE_CUDA))

bool project_excludes(const Project *project, const char *file)
{
    return globs_cover(project->settings->config->excluded,
                       tree_relative(project->tree->root, tree_place(project->tree, file)));
}

/* Those that the user and the configuration give to any side that may read the source. */
static void add_given_flags(const Settings *settings, Compilation *source)
{
    g_autoptr(GPtrArray) names = settings_named_sides(settings, source->file);
    for (unsigned i = 0; i < side_kind_count; i++)
        strings_add_once(names, side_kinds[i].name);
    FOR_EACH (const char, name, names) {
        if (!(source->languages & LANGUAGE_BIT(side_kind_named(name)->language)))
            continue;
        g_autoptr(Side) side = settings_side(settings, name, source->file, source->file);
        FOR_EACH (const char, flag, side->flags)
            strings_add_once(source->given, flag);
    }
}

static void set_search(const Project *project, Compilation *source)
{
    g_autoptr(GPtrArray) flags = g_ptr_array_copy(source->flags, NULL, NULL);
    g_ptr_array_set_size(source->given, 0);
    add_given_flags(project->settings, source);
    strings_extend(flags, source->given);
    source->search = graph_search(project->graph, flags, !source->listed);
}

static Compilation *infer(Project *project, const char *file, unsigned languages)
{
    Compilation *source = compilation_new(file);
    source->languages = languages;
    set_search(project, source);
    g_ptr_array_add(project->made, source);
    return source;
}

Compilation *project_as_host(Project *project, const char *file)
{
    return infer(project, file, LANGUAGE_BIT(path_has_extension(file, "c") ? LANGUAGE_C : LANGUAGE_CXX));
}

static void choose_languages(const Project *project, Compilation *source)
{
    unsigned languages = languages_shown(source), mentioned = languages_mentioned(source->file);
    /* A portable file mentions both, and is built for what the project is. */
    if (!languages)
        languages =
            mentioned && mentioned != GPU_LANGUAGES && path_is_source(source->file) ? mentioned : project->languages;
    FOR_EACH (const char, file, languages ? NULL : compilation_reach(source)->files)
        mentioned |= languages_mentioned(file);
    source->languages = languages ? languages : mentioned ? mentioned : GPU_LANGUAGES;
    set_search(project, source);
}

Compilation *project_as_device(Project *project, const char *file)
{
    Compilation *source = infer(project, file, GPU_LANGUAGES);
    choose_languages(project, source);
    return source;
}

Compilation *project_as_shared(Project *project, const char *file)
{
    Compilation *source = infer(project, file, GPU_LANGUAGES);
    const Compilation *reader = NULL;
    FOR_EACH (const Compilation, host, project->hosts)
        if (!reader && host->listed && reach_has(compilation_reach(host), file))
            reader = host;
    FOR_EACH (const char, flag, reader ? reader->flags : NULL)
        strings_add(source->flags, text_matches(flag, "\\A-([IDU]|i|std=)") ? flag : NULL, NULL);
    set_search(project, source);
    choose_languages(project, source);
    return source;
}

/* Gives the files that have an entry, even one that is not used. */
static GHashTable *take_listed(Project *project)
{
    GHashTable *listed = g_hash_table_new(NULL, NULL);
    FOR_EACH (Compilation, source, project->listed) {
        const char *fetched = text_capture(source->file, "\\A(.*/_deps)/");
        g_hash_table_add(listed, (void *)source->file);
        if (fetched && !path_is_within(project->tree->root, fetched))
            strings_add_once(project->tree->borrowed, fetched);
        if (path_is_within_any(source->file, project->tree->borrowed) || project_excludes(project, source->file))
            continue;
        set_search(project, source);
        g_ptr_array_add(compilation_is_for_device(source) ? project->devices : project->hosts, source);
        project->languages |= source->languages & GPU_LANGUAGES;
        FOR_EACH (const char, flag, source->flags)
            if (flag_folder(flag))
                strings_add_once(project->graph->build, flag_folder(flag));
    }
    return listed;
}

static bool is_included(const GPtrArray *sources, const Compilation *source)
{
    FOR_EACH (const Compilation, other, sources)
        /* Of two files that include each other, the first is kept. */
        if (other != source && reach_has(compilation_reach(other), source->file) &&
            (!reach_has(compilation_reach(source), other->file) || strcmp(other->file, source->file) < 0))
            return true;
    return false;
}

/* Gives the unlisted files that may be device sources. */
static GPtrArray *sort_files(Project *project, GHashTable *listed)
{
    g_autoptr(GHashTable) words = kernel_words_find(project->tree);
    g_autoptr(GHashTable) kernel_files = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    GPtrArray *found = g_ptr_array_new();
    FOR_EACH (const char, file, project->tree->files) {
        bool has_kernels = path_is_device_source(file) || file_has_kernels(file, words);
        if (has_kernels)
            g_hash_table_add(kernel_files, (void *)file);
        if (g_hash_table_contains(listed, file) || project_excludes(project, file))
            continue;
        if (has_kernels)
            g_ptr_array_add(found, infer(project, file, GPU_LANGUAGES));
        else if (path_is_source(file))
            g_ptr_array_add(plain, project_as_host(project, file));
    }
    /* If the database has host sources, the others are not built. */
    bool takes_hosts = !project->hosts->len;
    FOR_EACH (Compilation, source, plain) {
        if (g_hash_table_size(kernel_files) && languages_mentioned(source->file) &&
            source_wraps_kernels(source, kernel_files))
            g_ptr_array_add(found, infer(project, source->file, GPU_LANGUAGES));
        else if (takes_hosts)
            g_ptr_array_add(project->hosts, source);
    }
    return found;
}

static int order_sources(const void *a, const void *b)
{
    return strcmp((*(const Compilation *const *)a)->file, (*(const Compilation *const *)b)->file);
}

static void take_unlisted(Project *project, GHashTable *listed)
{
    g_autoptr(GPtrArray) found = sort_files(project, listed);
    g_autoptr(GPtrArray) all = g_ptr_array_copy(project->devices, NULL, NULL);
    unsigned built = project->languages;
    g_ptr_array_extend(all, found, NULL, NULL);
    FOR_EACH (const Compilation, source, built ? NULL : found)
        project->languages |= languages_shown(source) & GPU_LANGUAGES;
    FOR_EACH (Compilation, source, found) {
        if (is_included(all, source))
            continue;
        choose_languages(project, source);
        if (built && (source->languages & GPU_LANGUAGES) && !(source->languages & built))
            strings_add(project->unbuilt, path_relative(source->file), NULL);
        else
            g_ptr_array_add(project->devices, source);
    }
}

/* A run that is about some files only does not fail for the others. */
static bool is_asked_for(const Settings *settings, const char *path)
{
    if (!settings->changed)
        return !settings->files->len;
    FOR_EACH (const char, edited, settings->files)
        if (path_is_within(edited, path_real(path)))
            return true;
    return false;
}

static void report_unread(Project *project)
{
    enum { MOST_NOTES = 5 };
    unsigned noted = 0;
    FOR_EACH_VALUE (const Unread, unread, project->tree->unread) {
        const char *message = intern_format("'%s' was not read: %s", path_relative(unread->path), unread->reason);
        if (unread->may_hold_gpu_code && is_asked_for(project->settings, unread->path))
            strings_add(project->errors,
                        intern_format("%s. If it has no part in the GPU code, list it under 'exclude' in " CONFIG_NAME,
                                      message),
                        NULL);
        else if (++noted <= MOST_NOTES)
            strings_add(project->notes, message, NULL);
    }
    if (noted > MOST_NOTES)
        strings_add(project->notes, intern_format("%u more could not be read", noted - MOST_NOTES), NULL);
}

Project *project_open(const Settings *settings, GError **error)
{
    BuildRecord build;
    g_autoptr(GError) fault = NULL;
    /* A database that is out of date must not stop a commit that needs none. */
    if (!build_record_read(&build, settings, &fault) && !settings->changed) {
        g_ptr_array_unref(build.listed);
        g_propagate_error(error, g_steal_pointer(&fault));
        return NULL;
    }
    Project *project = g_new(Project, 1);
    *project = (Project){.settings = settings,
                         .database = build.database,
                         .database_fault = fault ? intern(fault->message) : NULL,
                         .listed = build.listed,
                         .notes = g_ptr_array_new(),
                         .errors = g_ptr_array_new(),
                         .tree = tree_read(build.root, settings->config->excluded),
                         .devices = g_ptr_array_new(),
                         .hosts = g_ptr_array_new(),
                         .unbuilt = g_ptr_array_new(),
                         .made = g_ptr_array_new()};
    strings_extend(project->notes, project->tree->notes);
    report_unread(project);
    if (build.database && !settings->database)
        strings_add(project->notes, intern_format("the flags are those of %s", path_relative(build.database)), NULL);
    project->graph = graph_new(project->tree);
    g_autoptr(GHashTable) listed = take_listed(project);
    take_unlisted(project, listed);
    g_ptr_array_sort(project->devices, order_sources);
    g_ptr_array_sort(project->hosts, order_sources);
    return project;
}

unsigned project_other_files(const Project *project, const char *folder)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Compilation, source, project->devices)
        FOR_EACH (char, file, compilation_reach(source)->files)
            g_hash_table_add(reached, file);
    unsigned count = 0;
    FOR_EACH (const char, file, project->tree->files)
        count += path_is_within(tree_place(project->tree, file), folder) && !g_hash_table_contains(reached, file) &&
                 !project_excludes(project, file);
    return count - MIN(count, project->unbuilt->len);
}
