#include "project/unlisted.h"

#include "base/path.h"
#include "project/kernels.h"
#include "side/flags.h"
#include "text/outline.h"

#define TEST_FOLDER "(?i)/(tests?|testing|examples?|samples?|bench(marks?)?|demos?|tune|docs?)/"

struct Survey {
    const Project *project;
    unsigned languages;                       /* of the listed device sources */
    bool lacks_opencl;                        /* it has such sources, and no host for OpenCL */
    GHashTable *built_folders, *idle_folders; /* those that hold a listed source, and a host source that is not */
    GHashTable *defined;                      /* the functions of the listed sources; NULL until it is needed */
    GHashTable *mentioned;                    /* their words, those in strings too */
};

/* A build for CUDA or HIP most often has OpenCL's header only under the condition that chooses that back end. */
static bool may_use_opencl(const Survey *survey)
{
    FOR_EACH (const Compilation, source, survey->project->listed) {
        const Reach *reach = source->search ? compilation_reach(source) : NULL;
        FOR_EACH (const Include, include, reach ? reach->includes : NULL) {
            const Branch *branch = include->directive->branch;
            bool is_chosen = !branch || text_matches(branch->first->condition, "APPLE") ||
                             text_matches(strings_join(source->flags, " "), "(?i)-D\\w*(opencl|ocl)");
            if (is_chosen && text_matches(include->name, "(?i)(\\A|/)(CL/|\\w*opencl\\w*[./]|cl2?\\.h|clew\\.h)"))
                return true;
        }
    }
    return false;
}

Survey *survey_new(const Project *project, const GPtrArray *idle_hosts)
{
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){.project = project,
                       .built_folders = g_hash_table_new(NULL, NULL),
                       .idle_folders = g_hash_table_new(NULL, NULL),
                       .mentioned = g_hash_table_new(NULL, NULL)};
    FOR_EACH (const Compilation, source, project->listed) {
        g_hash_table_add(survey->built_folders, (void *)path_folder(source->file));
        if (compilation_is_for_device(source))
            survey->languages |= source->languages;
    }
    FOR_EACH (const char, file, idle_hosts)
        g_hash_table_add(survey->idle_folders, (void *)path_folder(file));
    survey->lacks_opencl = survey->languages && !may_use_opencl(survey);
    return survey;
}

void survey_free(Survey *survey)
{
    g_hash_table_unref(survey->built_folders);
    g_hash_table_unref(survey->idle_folders);
    g_hash_table_unref(survey->mentioned);
    g_clear_pointer(&survey->defined, g_hash_table_unref);
    g_free(survey);
}

/* A kernel that is compiled at run time has no entry, but the host sources around it have. */
static bool is_among_unbuilt(const Survey *survey, const char *file)
{
    const char *folder = path_folder(file);
    for (; folder != survey->project->tree->root && strlen(folder) > 1; folder = path_folder(folder))
        if (g_hash_table_contains(survey->built_folders, folder) || g_hash_table_contains(survey->idle_folders, folder))
            return !g_hash_table_contains(survey->built_folders, folder);
    return false;
}

static bool is_named_in_a_string(const Survey *survey, const Compilation *device)
{
    FOR_EACH (const Compilation, source, survey->project->listed) {
        const Source *text = source_get(source->file);
        if (!text)
            continue;
        for (const char *at = text->code; (at = strstr(at, path_name(device->file))); at++)
            if (at > text->code && strchr("\"/", at[-1]) && at[strlen(path_name(device->file))] == '"' &&
                !reach_has(compilation_reach(source), device->file))
                return true;
    }
    return false;
}

static void read_listed(Survey *survey)
{
    survey->defined = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Compilation, source, survey->project->listed) {
        if (!source->search)
            continue;
        words_add(survey->mentioned, source_get(source->file) ? source_get(source->file)->code : "");
        FOR_EACH (char, file, compilation_reach(source)->files) {
            if (!g_hash_table_add(seen, file))
                continue;
            FOR_EACH_VALUE (const Declaration, declaration, outline_get(file)->declarations)
                if (declaration->is_function)
                    g_hash_table_add(survey->defined, (void *)declaration->name);
        }
    }
}

/* How many of a source's functions the listed sources call and lack, and how many they have too. */
typedef struct {
    unsigned supplied, repeated;
} Overlap;

static Overlap overlap_of(Survey *survey, const Compilation *device)
{
    if (!survey->defined)
        read_listed(survey);
    Overlap overlap = {0};
    FOR_EACH_VALUE (const Declaration, declaration, outline_get(device->file)->declarations) {
        if (!declaration->is_function || g_str_equal(declaration->name, "main"))
            continue;
        if (g_hash_table_contains(survey->defined, declaration->name))
            overlap.repeated++;
        else if (g_hash_table_contains(survey->mentioned, declaration->name))
            overlap.supplied++;
    }
    return overlap;
}

static bool is_looked_up(const Survey *survey, const Compilation *device)
{
    if (device->has_main)
        return false;
    FOR_EACH (const Compilation, source, survey->project->listed)
        if (source->search && source_names_kernel(source->file, device->file))
            return true;
    return false;
}

Standing survey_standing(Survey *survey, const Compilation *source)
{
    const Project *project = survey->project;
    const char *library = tree_vendored_part(project->tree, source->file);
    bool is_header = !path_is_source(source->file);
    if (library && (is_header || text_matches(library, TEST_FOLDER)))
        return STANDING_VENDORED;
    if (!project->database)
        return STANDING_ALONE;
    /* Nothing shows that a source is not built, unless all of the build is known. */
    bool is_opencl = source->languages == LANGUAGE_BIT(LANGUAGE_OPENCL);
    if (project->learnt && project->learnt->incomplete)
        return is_opencl || is_header || is_named_in_a_string(survey, source) ? STANDING_ALONE : STANDING_OMITTED;
    if (is_opencl)
        return survey->lacks_opencl || is_among_unbuilt(survey, source->file) ? STANDING_UNBUILT : STANDING_ALONE;
    if ((survey->languages && !(source->languages & survey->languages)) || is_among_unbuilt(survey, source->file))
        return STANDING_UNBUILT;
    if (is_named_in_a_string(survey, source))
        return STANDING_ALONE;
    const Learnt *learnt = project->learnt;
    if (learnt_is_older_than(learnt, source->file))
        return STANDING_OMITTED;
    if (learnt && learnt->lists_all && !learnt->changed->len)
        return is_looked_up(survey, source) ? STANDING_ALONE : STANDING_UNBUILT;
    if (is_header)
        return !survey->languages || is_looked_up(survey, source) ? STANDING_ALONE : STANDING_UNBUILT;
    Overlap overlap = overlap_of(survey, source);
    /* Another back end mostly defines what a listed source does. */
    if (overlap.repeated > overlap.supplied && overlap.repeated > 1)
        return STANDING_UNBUILT;
    /* bear, and CMake's custom commands, may leave all device sources out. */
    bool is_needed = overlap.supplied > 0 && !source->has_main;
    return !survey->languages || is_needed ? STANDING_OMITTED : STANDING_UNBUILT;
}

static bool is_better_lender(const Compilation *source, const Compilation *candidate, const Compilation *best)
{
    bool same_language = candidate->languages & source->languages;
    if (same_language != ((best->languages & source->languages) != 0))
        return same_language;
    return files_nearness(source->file, candidate->file) > files_nearness(source->file, best->file);
}

void source_borrow_flags(const Project *project, Compilation *source)
{
    const Compilation *lender = NULL;
    FOR_EACH (const Compilation, candidate, project->listed)
        if (candidate->search && (!lender || is_better_lender(source, candidate, lender)))
            lender = candidate;
    source->is_omitted = true;
    if (!lender)
        return;
    source->configuration = lender->configuration;
    FOR_EACH (const char, flag, lender->flags) {
        if (flag_is(flag, FLAG_FOR_ANY))
            strings_add(source->flags, flag, NULL);
        if (flag_macro(flag))
            compilation_add_guesses(source, flag_macro(flag), project_omission_guess(project));
    }
}
