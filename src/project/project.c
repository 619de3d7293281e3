#include "project/project.h"

#include "base/path.h"
#include "project/architectures.h"
#include "project/build/build.h"
#include "project/glob.h"
#include "project/kernels.h"
#include "project/libraries.h"
#include "project/openmp.h"
#include "project/other_builds.h"
#include "project/remarks.h"
#include "project/unlisted.h"
#include "settings/sides.h"
#include "side/c/toolchain/sdk.h"
#include "side/flags.h"

bool project_excludes(const Project *project, const char *file)
{
    return library_file_is_unused(project, file) ||
           globs_cover(project->settings->config->excluded,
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

static bool defines_main(const char *file)
{
    const Source *text = source_get(file);
    return text && (strstr(text->code, "main") || strstr(text->code, "WinMain")) &&
           text_matches(text->code, "\\b(int|void|auto)\\s+(\\w+\\s+)?(main|w?WinMain)\\s*\\(");
}

/* Sets what follows from its file and its flags. */
static void complete_source(const Project *project, Compilation *source)
{
    source->has_main = defines_main(source->file);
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
    strings_extend(source->flags, compilation_is_for_device(source) ? project->torch.device : project->torch.host);
    complete_source(project, source);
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
    /* What its headers mention is a guess, which the user's sides overrule. */
    g_autoptr(GPtrArray) named = settings_named_sides(project->settings, source->file);
    if (!languages && !named->len) {
        FOR_EACH (const char, file, compilation_reach(source)->files)
            languages |= languages_mentioned(file);
    }
    source->languages = languages ? languages : GPU_LANGUAGES;
    if (source_needs_relocatable_code(source))
        strings_add_once(source->nvcc_flags, "-rdc=true");
    complete_source(project, source);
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
    if (reader) {
        FOR_EACH (const char, flag, reader->flags)
            if (flag_is(flag, FLAG_FOR_ANY))
                strings_add(source->flags, flag, NULL);
    }
    complete_source(project, source);
    choose_languages(project, source);
    return source;
}

/* What a build generates in a folder outside the project is the project's all the same. It gets the place that it would
 * have if the build ran inside. */
static void place_generated(Project *project, const char *file)
{
    const char *root = project->tree->root, *build = path_folder(project->database);
    if (path_is_within(file, root) || !path_is_within(file, build) || path_is_within(root, build))
        return;
    const char *among_sources = project->learnt ? learnt_generated(project->learnt, root) : NULL;
    if (among_sources && path_is_within(file, among_sources))
        build = among_sources;
    g_hash_table_insert(project->tree->places, (void *)file, (void *)path_join(root, tree_relative(build, file)));
}

/* Gives the files that have an entry, even one that is not used. */
static GHashTable *take_listed(Project *project)
{
    GHashTable *listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) own_folders = project->listed->len ? tree_own_folders(project->tree) : NULL;
    FOR_EACH (Compilation, source, project->listed) {
        const char *fetched = text_capture(source->file, "\\A(.*/_deps)/");
        g_hash_table_add(listed, (void *)source->file);
        if (fetched && !path_is_within(project->tree->root, fetched))
            strings_add_once(project->tree->borrowed, fetched);
        place_generated(project, source->file);
        if (file_is_of_other_repository(project, source->file) || project_excludes(project, source->file))
            continue;
        source_sort_folders(project, source, own_folders);
        if (compilation_is_for_device(source) && architectures_join_twin(project->devices, source))
            continue;
        complete_source(project, source);
        g_ptr_array_add(compilation_is_for_device(source) ? project->devices : project->hosts, source);
        project->languages |= source->languages & GPU_LANGUAGES;
        FOR_EACH (const char, flag, source->flags)
            if (flag_folder(flag))
                strings_add_once(project->graph->build, flag_folder(flag));
    }
    FOR_EACH (Compilation, source, project->devices)
        architectures_narrow(project->tree, source);
    return listed;
}

/* The files of these sources that another includes. Of two that include each other, the first is kept. */
static GHashTable *included_files(const GPtrArray *sources)
{
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    FOR_EACH (Compilation, source, sources)
        g_hash_table_insert(by_file, (void *)source->file, source);
    GHashTable *included = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Compilation, source, sources) {
        FOR_EACH (char, file, compilation_reach(source)->files) {
            const Compilation *other = file == source->file ? NULL : g_hash_table_lookup(by_file, file);
            if (other && (!reach_has(compilation_reach(other), source->file) || strcmp(source->file, file) < 0))
                g_hash_table_add(included, file);
        }
    }
    return included;
}

/* Gives the unlisted files that may be device sources. Adds the host sources that are not built to the list. */
static GPtrArray *sort_files(Project *project, GHashTable *listed, GPtrArray *idle_hosts)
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
    bool takes_hosts = project->learnt ? project->learnt->incomplete != NULL : !project->hosts->len;
    FOR_EACH (Compilation, source, plain) {
        if (g_hash_table_size(kernel_files) && languages_mentioned(source->file) &&
            source_wraps_kernels(source, kernel_files))
            g_ptr_array_add(found, infer(project, source->file, GPU_LANGUAGES));
        else if (takes_hosts || learnt_is_older_than(project->learnt, source->file))
            g_ptr_array_add(project->hosts, source);
        else
            strings_add(idle_hosts, source->file, NULL);
    }
    return found;
}

static int order_sources(const void *a, const void *b)
{
    return strcmp((*(const Compilation *const *)a)->file, (*(const Compilation *const *)b)->file);
}

/* As in `const char *text =` and then `#include "kernels.cl"`. Its kernels are found through the calls. */
static bool is_a_hosts_string(const Project *project, const char *file)
{
    if (!path_is_device_source(file) || !file_looks_quoted(file))
        return false;
    FOR_EACH (const Compilation, host, project->hosts)
        if (reach_has(compilation_reach(host), file))
            return true;
    return false;
}

/* A build may join OpenCL fragments into one file, through which they are then checked. */
static bool is_joined_into_another(const char *file, const GPtrArray *sources)
{
    const Source *part = path_has_extension(file, "cl") ? source_get(file) : NULL;
    if (!part || strstr(part->code, "#include"))
        return false;
    FOR_EACH (const Compilation, other, sources) {
        const Source *whole = path_has_extension(other->file, "cl") ? source_get(other->file) : NULL;
        /* A file that starts with another's text may be a longer version of it, unless that has no kernel. */
        const char *at = whole && whole->length > part->length ? strstr(whole->text, part->text) : NULL;
        if (at && (at > whole->text || !strstr(part->code, "kernel")))
            return true;
    }
    return false;
}

static void place_unlisted(Project *project, Survey *survey, Compilation *source)
{
    Standing standing = survey_standing(survey, source);
    if (standing == STANDING_UNBUILT || standing == STANDING_VENDORED) {
        strings_add(standing == STANDING_UNBUILT ? project->unbuilt : project->vendored, path_relative(source->file),
                    NULL);
        return;
    }
    if (standing == STANDING_OMITTED) {
        source_borrow_flags(project, source);
        complete_source(project, source);
    }
    g_ptr_array_add(project->devices, source);
}

static void take_unlisted(Project *project, GHashTable *listed)
{
    g_autoptr(GPtrArray) idle_hosts = g_ptr_array_new();
    g_autoptr(GPtrArray) found = sort_files(project, listed, idle_hosts);
    g_autoptr(Survey) survey = survey_new(project, idle_hosts);
    g_autoptr(GPtrArray) all = g_ptr_array_copy(project->devices, NULL, NULL);
    g_ptr_array_extend(all, found, NULL, NULL);
    g_autoptr(GHashTable) included = included_files(all);
    unsigned built = project->languages;
    FOR_EACH (const Compilation, source, found)
        if (!built)
            project->languages |= languages_shown(source) & GPU_LANGUAGES;
    FOR_EACH (Compilation, source, found) {
        if (g_hash_table_contains(included, source->file) || is_a_hosts_string(project, source->file) ||
            is_joined_into_another(source->file, found))
            continue;
        choose_languages(project, source);
        place_unlisted(project, survey, source);
    }
    mark_sources_built_at_run_time(project->tree, project->devices);
    FOR_EACH (Compilation, host, project->hosts) {
        if (project->database && !host->listed) {
            source_borrow_flags(project, host);
            complete_source(project, host);
        }
    }
}

static void take_openmp_sources(Project *project)
{
    g_autoptr(GPtrArray) offloaded = openmp_take_sources(project->hosts, project->devices);
    FOR_EACH (Compilation, source, offloaded)
        complete_source(project, source);
}

static void index_by_file(Project *project, const GPtrArray *sources)
{
    FOR_EACH (Compilation, source, sources)
        table_add_under(project->by_file, source->file, source);
}

static void read_build_files(Project *project)
{
    const GPtrArray *files = project->tree->build_files;
    FOR_EACH (const char, file, files)
        if (source_get(file))
            build_file_macros(file, source_get(file)->text, project->macros);
    project->build_option =
        project->learnt ? project->learnt->option : build_files_suggestion(files, project->macros, NULL);
    project->torch = torch_flags_find(project->database ? NULL : files, &project->settings->trust);
}

static void find_incomplete(Project *project)
{
    FOR_EACH (const Compilation, source, project->devices)
        FOR_EACH (const Include, include, compilation_reach(source)->certain)
            if (include->missing && !include->candidates && !header_vendor(include->name) &&
                !g_hash_table_contains(project->incomplete, source->file))
                g_hash_table_insert(project->incomplete, (void *)source->file, (void *)include->name);
}

Project *project_open(const Settings *settings, GError **error)
{
    BuildRecord build;
    g_autoptr(GError) fault = NULL;
    int64_t opened = g_get_real_time();
    /* A database that is out of date must not stop a commit or a file that needs none. */
    bool may_do_without = !settings->build && (settings->changed || (settings->files->len && !settings->database));
    if (!build_record_read(&build, settings, &fault) && !may_do_without) {
        database_clear(&build.database);
        g_propagate_error(error, g_steal_pointer(&fault));
        return NULL;
    }
    Project *project = g_new(Project, 1);
    *project = (Project){.settings = settings,
                         .database = build.database.path,
                         .learnt = build.learnt,
                         .database_fault = fault ? intern(fault->message) : NULL,
                         .listed = build.database.listed,
                         .gaps = warnings_new(),
                         .macros = g_array_new(false, false, sizeof(BuildMacro)),
                         .vendored = g_ptr_array_new(),
                         .incomplete = g_hash_table_new(NULL, NULL),
                         .notes = g_ptr_array_new(),
                         .errors = g_ptr_array_new(),
                         .tree = build.tree ? build.tree : tree_read(build.root, settings->config->excluded),
                         .devices = g_ptr_array_new(),
                         .hosts = g_ptr_array_new(),
                         .unbuilt = g_ptr_array_new(),
                         .made = g_ptr_array_new(),
                         .by_file = g_hash_table_new(NULL, NULL),
                         .opened = opened};
    read_build_files(project);
    project->graph = graph_new(project->tree);
    libraries_find_used(project);
    g_autoptr(GHashTable) listed = take_listed(project);
    /* The build's own come first, since they show which back end it has. */
    take_openmp_sources(project);
    take_unlisted(project, listed);
    take_openmp_sources(project);
    g_ptr_array_sort(project->devices, order_sources);
    g_ptr_array_sort(project->hosts, order_sources);
    other_builds_find(project->devices, project->hosts);
    index_by_file(project, project->devices);
    index_by_file(project, project->hosts);
    find_incomplete(project);
    project_add_remarks(project, &build.database);
    g_ptr_array_ref(project->listed);
    database_clear(&build.database);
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
    return count - MIN(count, project->unbuilt->len + project->vendored->len);
}
