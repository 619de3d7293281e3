#include "link/census/parts.h"

#include "base/path.h"
#include "project/glob.h"

bool census_covers(const Census *census, const char *file)
{
    const Project *project = census->scope->project;
    const GPtrArray *globs = project->settings->config->files;
    const char *place = tree_place(project->tree, file);
    return path_is_within(place, census->scope->folder) && !project_excludes(project, file) &&
           (!globs->len || globs_cover(globs, tree_relative(project->tree->root, place)));
}

Location census_location(const Source *source, const char *at)
{
    size_t offset = (size_t)(at - source->text);
    unsigned line = source_line_of(source, offset);
    return (Location){
        .file = source->path, .line = line, .column = (unsigned)(offset - source_offset(source, line)) + 1};
}

bool census_line_is_compiled(const Census *census, Location place)
{
    FOR_EACH (const HostSource, source, census->scope->followed)
        if (flow_compiles_line(source->flow, place.file, place.line))
            return true;
    return false;
}

/* Other people's code is left out: its calls count where the project makes them. */
static GPtrArray *host_files_of(const Project *project)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    const GPtrArray *const lists[] = {project->hosts, project->devices};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const Compilation, source, lists[i])
            if (!(source->languages & LANGUAGE_BIT(LANGUAGE_OPENCL)))
                FOR_EACH (char, file, compilation_reach(source)->files)
                    g_hash_table_add(files, file);
    GPtrArray *own = strings_of_set(files);
    for (unsigned i = own->len; i-- > 0;)
        if (path_is_within_any(own->pdata[i], project->tree->borrowed) || !source_get(own->pdata[i]))
            g_ptr_array_remove_index(own, i);
    return own;
}

GArray *census_take(const CensusScope *scope)
{
    g_autoptr(GPtrArray) host_files = host_files_of(scope->project);
    Census census = {
        .scope = scope, .entries = g_array_new(false, false, sizeof(CensusEntry)), .host_files = host_files};
    g_autoptr(HostNames) named = host_names_new();
    FOR_EACH (const char, file, host_files)
        host_names_read(named, source_get(file));

    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) kernels = g_array_new(false, false, sizeof(TextKernel));
    const GPtrArray *const lists[] = {scope->project->tree->files, host_files};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (char, file, lists[i])
            if (g_hash_table_add(read, file) && !project_excludes(scope->project, file) && source_get(file))
                kernels_in_text(source_get(file), kernels);

    census_add_calls(&census);
    census_add_guesses(&census);
    census_add_kernels(&census, kernels, named);
    census_add_foreign(&census, kernels, named);
    return census.entries;
}

/* What a run has done for the kernels that hosts name. */
typedef struct {
    GHashTable *called;  /* their names */
    GHashTable *checked; /* the paths of the run's files */
    bool has_blind_call; /* whose kernel is not known. It is a gap already, and may be any kernel's. */
} Calls;

static void note_calls(Calls *calls, const FileResult *file)
{
    g_hash_table_add(calls->checked, (void *)path_real(file->path));
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings) {
        if (crossing->kind != CROSSING_LAUNCH && crossing->kind != CROSSING_ARGUMENT)
            continue;
        if (crossing->kernel)
            g_hash_table_add(calls->called, (void *)name_last_word(crossing->kernel));
        calls->has_blind_call |= !crossing->kernel && !crossing->variable;
    }
    FOR_EACH (const Subject, subject, file->subjects)
        if (subject->kind == SUBJECT_KERNEL && subject->excluded)
            g_hash_table_add(calls->called, (void *)name_last_word(subject->name));
}

/* A part of a project's run has the calls only of the kernels whose files it checks. */
static bool is_settled(const CensusEntry *entry, const Calls *calls, const Run *run)
{
    return entry->kernel_file &&
           (entry->is_kept || calls->has_blind_call || g_hash_table_contains(calls->called, entry->crossing.kernel) ||
            (run->partial && !g_hash_table_contains(calls->checked, entry->kernel_file)));
}

bool census_has_handles(const GArray *census)
{
    FOR_EACH_VALUE (const CensusEntry, entry, census)
        if (entry->is_kept)
            return true;
    return false;
}

GPtrArray *census_gaps(const GArray *census, const Run *run)
{
    g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    Calls calls = {.called = called, .checked = checked};
    FOR_EACH (const FileResult, file, run->files)
        note_calls(&calls, file);
    GPtrArray *files = g_ptr_array_new();
    g_autoptr(GHashTable) by_path = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const CensusEntry, entry, census) {
        if (is_settled(entry, &calls, run))
            continue;
        const char *path = path_relative(entry->crossing.location.file);
        if (!g_hash_table_contains(by_path, path)) {
            g_ptr_array_add(files, file_result_new(path));
            g_hash_table_insert(by_path, (void *)path, files->pdata[files->len - 1]);
        }
        file_add_gap(g_hash_table_lookup(by_path, path), entry->crossing, entry->rule, entry->help);
    }
    return files;
}
