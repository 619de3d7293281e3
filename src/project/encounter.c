#include "project/encounter.h"

#include "base/store.h"
#include "project/kernels.h"
#include "project/outline.h"
#include "side/flags.h"
#include "side/sdk.h"

/* Macros that may change the types of a system header, and so count although no file of the project uses them. */
#define LIBRARY_MACRO "\\A(_GLIBCXX_|_LIBCPP_|_FILE_OFFSET|_TIME_BITS|EIGEN_|GLM_|__HIP_|HIP_|CUDA_|THRUST_|CL_)"

enum { DEEPEST = 200 };

typedef struct {
    const char *file;
    const char *meaning;
    bool is_macro;
} Definition;

typedef struct {
    const Compilation *source;
    const char *command;
    GArray *encounters;
    GHashTable *seen;
    GHashTable *defined; /* name -> Definition */
    GPtrArray *library;  /* the names among those that are LIBRARY_MACRO */
    GPtrArray *packing;  /* the #pragma pack lines that are in force */
    Vendor vendors;      /* whose headers have been included */
} Walk;

static void define(Walk *walk, const char *name, Definition definition)
{
    g_hash_table_insert(walk->defined, (void *)name, g_memdup2(&definition, sizeof definition));
}

static void define_macro(Walk *walk, const char *file, const Directive *directive)
{
    const char *name = directive_macro(directive);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    strings_add(parts, directive->name, directive->rest, NULL);
    /* Which branch defines it, and as what, may depend on other macros. */
    text_capture_all(directive->rest, "([A-Za-z_]\\w*)", words);
    for (const Branch *branch = directive->branch; branch; branch = branch->parent)
        for (const Branch *arm = branch->first; arm; arm = arm->next)
            text_capture_all(arm->condition, "([A-Za-z_]\\w*)", words);
    FOR_EACH (const char, word, words) {
        const Definition *known = g_hash_table_lookup(walk->defined, word);
        strings_add(parts, known && known->is_macro ? known->meaning : NULL, NULL);
    }
    define(walk, name, (Definition){file, store_key(parts), true});
    if (text_matches(name, LIBRARY_MACRO))
        strings_add_once(walk->library, name);
}

static void pack(Walk *walk, const Directive *directive)
{
    if (text_matches(directive->rest, "\\(\\s*\\)"))
        g_ptr_array_set_size(walk->packing, 0);
    else if (!strstr(directive->rest, "pop"))
        strings_add(walk->packing, directive->rest, NULL);
    else if (walk->packing->len)
        g_ptr_array_set_size(walk->packing, (int)walk->packing->len - 1);
}

static bool tests_for_headers(const Source *source)
{
    FOR_EACH (const Branch, branch, source ? source->branches : NULL)
        if (text_matches(branch->condition, "_H_*\\b|(CUDA(RT)?|HIP)_VERSION"))
            return true;
    return false;
}

static void record(Walk *walk, const char *file, unsigned parent)
{
    const Reach *inside = search_reach(walk->source->search, file);
    g_autoptr(GPtrArray) macros = g_ptr_array_copy(walk->packing, NULL, NULL);
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, outline_get(file)->words);
    for (void *word; g_hash_table_iter_next(&each, &word, NULL);) {
        const Definition *known = g_hash_table_lookup(walk->defined, word);
        if (known && !reach_has(inside, known->file))
            g_ptr_array_add(known->is_macro ? macros : types, (void *)known->meaning);
    }
    FOR_EACH (const char, name, walk->library) {
        const Definition *known = g_hash_table_lookup(walk->defined, name);
        strings_add(macros, reach_has(inside, known->file) ? NULL : known->meaning, NULL);
    }
    FOR_EACH_VALUE (const Include, include, search_includes(walk->source->search, file))
        strings_add(macros, include->path, NULL);
    strings_add(tests_for_headers(source_get(file)) ? macros : types, intern_format("%d", walk->vendors), NULL);
    strings_sort(macros);
    strings_sort(types);
    strings_add(macros, file, walk->command, NULL);
    Encounter encounter = {file, parent, .key = store_key(macros)};
    strings_add(types, encounter.key, NULL);
    encounter.typed = store_key(types);
    g_array_append_val(walk->encounters, encounter);
}

/* `*next` is the first of the file's declarations that has not been passed. */
static void declare_before(Walk *walk, const char *file, unsigned line, unsigned *next)
{
    const GArray *declarations = outline_get(file)->declarations;
    for (; *next < declarations->len && g_array_index(declarations, Declaration, *next).line < line; ++*next) {
        const Declaration *declaration = &g_array_index(declarations, Declaration, *next);
        if (!declaration->is_function && !g_hash_table_contains(walk->defined, declaration->name))
            define(walk, declaration->name, (Definition){file, file, false});
    }
}

static void visit(Walk *walk, const char *file, unsigned parent, unsigned depth)
{
    const Source *source = source_get(file);
    if (!source || depth > DEEPEST || !g_hash_table_add(walk->seen, (void *)file))
        return;
    const GArray *includes = search_includes(walk->source->search, file);
    unsigned index = walk->encounters->len, included = 0, declared = 0;
    record(walk, file, parent);
    FOR_EACH_VALUE (const Directive, directive, source->directives) {
        const Include *include = included < includes->len ? &g_array_index(includes, Include, included) : NULL;
        bool includes_now = include && include->directive == directive;
        included += includes_now;
        if (!compilation_is_for_device(walk->source) && branch_is_for_gpu(source, directive->branch))
            continue;
        if (includes_now) {
            declare_before(walk, file, directive->line, &declared);
            walk->vendors |= header_vendor(include->name);
            visit(walk, include->path, index, depth + 1);
        } else if (directive_packs(directive)) {
            pack(walk, directive);
        } else if (directive_macro(directive) && !directive_guards(source, directive)) {
            define_macro(walk, file, directive);
        }
    }
    declare_before(walk, file, UINT_MAX, &declared);
}

/* Include folders show in the files that they lead to. CMake gives each library a definition of its own. */
static const char *command_of(const Compilation *source)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_copy(source->architectures, NULL, NULL);
    strings_add(parts, intern_format("%u", source->languages), source->program, source->host_program, NULL);
    FOR_EACH (const char, flag, source->flags)
        if (!flag_folder(flag) && !text_matches(flag, "\\A-(D\\w+_EXPORTS|f(PI[CE]|pi[ce]))\\z"))
            strings_add(parts, flag, NULL);
    strings_extend(parts, source->given);
    return store_key(parts);
}

const GArray *encounters_of(const Compilation *source)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(known, source))
        return g_hash_table_lookup(known, source);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) library = g_ptr_array_new();
    g_autoptr(GPtrArray) packing = g_ptr_array_new();
    GArray *encounters = g_array_new(false, false, sizeof(Encounter));
    Walk walk = {source, command_of(source), encounters, seen, defined, library, .packing = packing};
    visit(&walk, source->file, 0, 0);
    FOR_EACH (const char, file, search_forced(source->search))
        visit(&walk, file, 0, 0);
    g_hash_table_insert(known, (void *)source, encounters);
    return encounters;
}
