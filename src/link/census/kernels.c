/* From the device's end: a kernel that a host asks for by name gets its arguments somewhere. */
#include "link/census/parts.h"

#include "base/path.h"

/* In a string, a line may end with `\n"` and the next begin with `"`. */
#define SPACE "(?:\\s|\\\\n|[\"\\\\])"
#define ATTRIBUTES "(?:__(?:attribute|launch_bounds)__\\s*(\\((?:[^()]|(?-1))*+\\))" SPACE "*)*"
#define KERNEL                                                                                          \
    "(?:\\b|\\\\n)(?<mark>__kernel|kernel|__global__)" SPACE "+" ATTRIBUTES "void" SPACE "+" ATTRIBUTES \
    "(?<name>\\w+)\\s*\\((?!\\s*(?:void\\s*)?\\))[^;{]*+\\{"

void kernels_in_text(const Source *source, GArray *kernels)
{
    const char *text = tree_is_code(source->path) ? source->code : source->text;
    if (!strstr(text, "kernel") && !strstr(text, "__global__"))
        return;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern(KERNEL), text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_autofree char *mark = g_match_info_fetch_named(match, "mark");
        g_match_info_fetch_named_pos(match, "name", &start, &end);
        TextKernel kernel = {.name = intern_span(text + start, (size_t)(end - start)),
                             .location = census_location(source, source->text + start),
                             .is_opencl = !g_str_equal(mark, "__global__")};
        g_array_append_val(kernels, kernel);
    }
}

/* How often each word stands in the hosts' code, outside strings and kernels' definitions. */
typedef struct {
    const Census *census;
    const GArray *kernels;
    GHashTable *counts; /* NULL until it is needed */
} WordUses;

static GHashTable *count_words(const Census *census, const GArray *kernels)
{
    g_autoptr(GHashTable) definitions = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const TextKernel, kernel, kernels) {
        const Source *source = source_get(kernel->location.file);
        g_hash_table_add(definitions, (void *)(source->text + source_offset(source, kernel->location.line) +
                                               kernel->location.column - 1));
    }
    GHashTable *counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (const char, file, census->host_files) {
        const Source *source = source_get(file);
        Tokenizer tokenizer = tokenizer_new(source->text, source->length);
        for (Token token; tokenizer_next(&tokenizer, &token);) {
            if (token.kind != TOKEN_WORD || g_hash_table_contains(definitions, token.start))
                continue;
            char *word = g_strndup(token.start, token.length);
            unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, word));
            g_hash_table_insert(counts, word, GUINT_TO_POINTER(count + 1));
        }
    }
    return counts;
}

static unsigned uses_of(WordUses *uses, const char *word)
{
    if (!uses->counts)
        uses->counts = count_words(uses->census, uses->kernels);
    return GPOINTER_TO_UINT(g_hash_table_lookup(uses->counts, word));
}

/* With a compile database, a line that the preprocessor leaves out is not built. Without one, the build may define
 * what it takes. */
static bool may_be_built(const Census *census, Location place)
{
    const Branch *branch = source_branch_at(source_get(place.file), place.line);
    if (!branch)
        return true;
    for (const Branch *outer = branch; outer; outer = outer->parent)
        if (text_matches(outer->condition, "\\A\\s*0\\s*\\z"))
            return false;
    return !census->scope->project->database || census_line_is_compiled(census, place);
}

/* As in `const char *name = "blend";`, where no other code has that variable. */
static bool is_never_passed_on(WordUses *uses, Location place)
{
    const char *line = source_code_line(source_get(place.file), place.line);
    const char *before = intern_span(line, MIN(strlen(line), place.column - 1));
    const char *variable = text_capture(before, "\\bchar\\b[^=;(]*?(\\w+)\\s*(?:\\[\\s*\\]\\s*)?=\\s*\"\\z");
    return variable && uses_of(uses, variable) == 1;
}

/* NULL if no host names it. */
static const Location *nearest_naming(const Census *census, const TextKernel *kernel, const HostNames *named,
                                      WordUses *uses)
{
    const Location *nearest = NULL;
    FOR_EACH_VALUE (const Location, place, host_names_find(named, kernel->name))
        if (may_be_built(census, *place) && !is_never_passed_on(uses, *place) &&
            (!nearest ||
             files_nearness(place->file, kernel->location.file) > files_nearness(nearest->file, kernel->location.file)))
            nearest = place;
    return nearest;
}

static bool is_unbuilt(const Census *census, const char *file)
{
    const Project *project = census->scope->project;
    return path_is_device_source(file) && !g_hash_table_contains(project->by_file, file) &&
           !strings_contain(census->host_files, file);
}

static bool is_kept(const Census *census, const char *name)
{
    FOR_EACH (const Followed, followed, census->scope->results)
        if (strings_contain(followed->kept, name))
            return true;
    return false;
}

void census_add_kernels(Census *census, const GArray *kernels, const HostNames *named)
{
    WordUses uses = {.census = census, .kernels = kernels};
    FOR_EACH_VALUE (const TextKernel, kernel, kernels) {
        const Location *place = nearest_naming(census, kernel, named, &uses);
        if (!place || !census_covers(census, place->file) || is_unbuilt(census, kernel->location.file))
            continue;
        /* A compiler checks a launch by the kernel's own name, and the string is then a label. */
        if (!kernel->is_opencl && uses_of(&uses, kernel->name))
            continue;
        CensusEntry entry = {
            .crossing = {.kind = CROSSING_LAUNCH,
                         .status = CROSSING_NOT_FOLLOWED,
                         .location = *place,
                         .kernel = kernel->name,
                         .reason = "the host names this kernel, and no call that gives it arguments was found"},
            .rule = RULE_NOT_FOLLOWED,
            .help = "if a library passes them, describe its functions under 'functions' in " CONFIG_NAME
                    "; if the calls need a macro, give the build's flags with --build",
            .kernel_file = kernel->location.file,
            .is_kept = is_kept(census, kernel->name)};
        g_array_append_val(census->entries, entry);
    }
    g_clear_pointer(&uses.counts, g_hash_table_unref);
}
