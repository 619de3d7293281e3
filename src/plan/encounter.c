#include "plan/encounter.h"

#include "project/kernels.h"
#include "project/outline.h"
#include "side/c/toolchain/sdk.h"
#include "side/flags.h"

/* Macros that may change the types of a system header, and so count although no file of the project uses them. */
#define LIBRARY_MACRO \
    "\\A(_GLIBCXX_|_LIBCPP_|_FILE_OFFSET|_TIME_BITS|EIGEN_|GLM_|THRUST_|__(HIP|CUDA)_|CUDA_NO_|CL_TARGET_)"

enum { DEEPEST = 200 };

/* What a line does to the files that are included after it. */
typedef struct {
    enum { INCLUDES, DEFINES, DECLARES, PACKS, POPS, RESETS } kind;
    unsigned line;
    const char *file, *name;
    const void *text; /* the same for events that say the same */
    GPtrArray *words; /* of a definition and its conditions: other macros may decide what it means */
    unsigned include; /* its index among the file's */
    Vendor vendor;    /* whose header it includes */
    bool for_gpu, library;
} Event;

/* A file's events. Thousands of sources may pass through it, so its text is looked at once. */
typedef struct {
    GArray *events;
    bool tests_for_headers;
} Script;

typedef struct {
    const Event *event;
    uint64_t meaning;
} Definition;

typedef struct {
    const Compilation *source;
    uint64_t command;
    GArray *encounters;
    GHashTable *seen;
    GArray *definitions;
    GHashTable *defined; /* name -> its index among the definitions, from 1 */
    GPtrArray *library;  /* the names among those that are LIBRARY_MACRO */
    GPtrArray *packing;  /* the #pragma pack lines that are in force */
    Vendor vendors;      /* whose headers have been included */
} Walk;

/* SplitMix64. Strings are interned, so an address stands for a text; and a sum of these stands for a set. */
static uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

static uint64_t mix_address(const void *address)
{
    return mix((uintptr_t)address);
}

static void describe_definition(Event *event, const Directive *directive)
{
    event->kind = DEFINES;
    event->name = directive_macro(directive);
    event->library = text_matches(event->name, LIBRARY_MACRO);
    event->words = g_ptr_array_new();
    text_capture_all(directive->rest, "\\b([A-Za-z_]\\w*)", event->words);
    for (const Branch *branch = directive->branch; branch; branch = branch->parent)
        for (const Branch *arm = branch->first; arm; arm = arm->next)
            text_capture_all(arm->condition, "\\b([A-Za-z_]\\w*)", event->words);
}

static void add_directives(GArray *events, const Source *source)
{
    unsigned includes = 0;
    FOR_EACH_VALUE (const Directive, directive, source->directives) {
        Event event = {INCLUDES, directive->line, source->path,
                       .text = intern_format("%s %s", directive->name, directive->rest),
                       .for_gpu = branch_is_for_gpu(source, directive->branch)};
        if (directive_includes(directive)) {
            event.include = includes++;
            event.vendor = header_vendor(text_capture(directive->rest, "\\A[<\"](.+?)[>\"]"));
        } else if (directive_packs(directive)) {
            event.kind = text_matches(directive->rest, "\\(\\s*\\)") ? RESETS
                         : strstr(directive->rest, "pop")            ? POPS
                                                                     : PACKS;
        } else if (directive_macro(directive) && !directive_guards(source, directive)) {
            describe_definition(&event, directive);
        } else {
            continue;
        }
        g_array_append_val(events, event);
    }
}

static int order_events(const void *a, const void *b)
{
    return (int)((const Event *)a)->line - (int)((const Event *)b)->line;
}

static const Script *script_of(const char *path)
{
    static GHashTable *scripts;
    if (!scripts)
        scripts = g_hash_table_new(NULL, NULL);
    Script *script = g_hash_table_lookup(scripts, path);
    if (script)
        return script;
    script = g_new(Script, 1);
    *script = (Script){g_array_new(false, false, sizeof(Event)), false};
    g_hash_table_insert(scripts, (void *)path, script);
    const Source *source = source_get(path);
    if (source)
        add_directives(script->events, source);
    FOR_EACH_VALUE (const Declaration, declaration, outline_get(path)->declarations) {
        Event event = {DECLARES, declaration->line, path, declaration->name, .text = path};
        g_array_append_vals(script->events, &event, !declaration->is_function);
    }
    g_array_sort(script->events, order_events);
    FOR_EACH (const Branch, branch, source ? source->branches : NULL)
        script->tests_for_headers |= text_matches(branch->condition, "_H_*\\b|(CUDA(RT)?|HIP)_VERSION");
    return script;
}

static const Definition *definition_of(const Walk *walk, const char *name)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(walk->defined, name));
    return number ? &g_array_index(walk->definitions, Definition, number - 1) : NULL;
}

static void define(Walk *walk, const Event *event)
{
    Definition definition = {event, mix_address(event->text)};
    if (event->kind == DECLARES && definition_of(walk, event->name))
        return;
    FOR_EACH (const char, word, event->words) {
        const Definition *known = definition_of(walk, word);
        if (known && known->event->kind == DEFINES)
            definition.meaning = mix(definition.meaning + known->meaning);
    }
    g_array_append_val(walk->definitions, definition);
    if (g_hash_table_insert(walk->defined, (void *)event->name, GUINT_TO_POINTER(walk->definitions->len)) &&
        event->library)
        strings_add(walk->library, event->name, NULL);
}

static void record(Walk *walk, const char *file, unsigned parent)
{
    const Reach *inside = search_reach(walk->source->search, file);
    uint64_t macros = mix(walk->command + mix_address(file)), types = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, outline_get(file)->words);
    for (void *word; walk->definitions->len && g_hash_table_iter_next(&each, &word, NULL);) {
        const Definition *known = definition_of(walk, word);
        if (known && !reach_has(inside, known->event->file))
            *(known->event->kind == DEFINES ? &macros : &types) += known->meaning;
    }
    FOR_EACH (const char, name, walk->library)
        macros += reach_has(inside, definition_of(walk, name)->event->file) ? 0 : definition_of(walk, name)->meaning;
    FOR_EACH (const char, line, walk->packing)
        macros = mix(macros + mix_address(line));
    FOR_EACH_VALUE (const Include, include, search_includes(walk->source->search, file))
        macros += mix_address(include->path);
    *(script_of(file)->tests_for_headers ? &macros : &types) += mix(walk->vendors);
    Encounter encounter = {file, parent, (void *)(uintptr_t)macros, (void *)(uintptr_t)mix(macros + types)};
    g_array_append_val(walk->encounters, encounter);
}

static void visit(Walk *walk, const char *file, unsigned parent, unsigned depth)
{
    if (!file || depth > DEEPEST || !g_hash_table_add(walk->seen, (void *)file))
        return;
    const GArray *includes = search_includes(walk->source->search, file);
    unsigned index = walk->encounters->len;
    record(walk, file, parent);
    FOR_EACH_VALUE (const Event, event, script_of(file)->events) {
        if (event->for_gpu && !compilation_is_for_device(walk->source))
            continue;
        walk->vendors |= event->vendor;
        if (event->kind == INCLUDES)
            visit(walk, g_array_index(includes, Include, event->include).path, index, depth + 1);
        else if (event->kind == DEFINES || event->kind == DECLARES)
            define(walk, event);
        else if (event->kind == PACKS)
            g_ptr_array_add(walk->packing, (void *)event->text);
        else
            g_ptr_array_set_size(walk->packing, event->kind == POPS ? MAX((int)walk->packing->len - 1, 0) : 0);
    }
}

/* Include folders show in the files that they lead to. CMake gives each library a definition of its own. */
static uint64_t command_of(const Compilation *source)
{
    uint64_t sum = mix(source->languages + mix_address(source->program)) + mix_address(source->host_program);
    const GPtrArray *const lists[] = {source->architectures, source->flags, source->given};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const char, flag, lists[i])
            if (!text_matches(flag, "\\A-(I|i(system|quote|dirafter)|D\\w+_EXPORTS\\z|f(PI[CE]|pi[ce])\\z)"))
                sum = mix(sum + mix_address(flag));
    return sum;
}

const GArray *encounters_of(const Compilation *source)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(known, source))
        return g_hash_table_lookup(known, source);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) definitions = g_array_new(false, false, sizeof(Definition));
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) library = g_ptr_array_new();
    g_autoptr(GPtrArray) packing = g_ptr_array_new();
    GArray *encounters = g_array_new(false, false, sizeof(Encounter));
    Walk walk = {source, command_of(source), encounters, seen, definitions, defined, library, .packing = packing};
    visit(&walk, source->file, 0, 0);
    FOR_EACH (const char, file, search_forced(source->search))
        visit(&walk, file, 0, 0);
    g_hash_table_insert(known, (void *)source, encounters);
    return encounters;
}
