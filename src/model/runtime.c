#include "model/runtime.h"

#include "base/memo.h"
#include "text/source.h"

extern const RuntimeTable kernels_table;
extern const RuntimeTable copies_table;
extern const RuntimeTable graphics_table;
extern const RuntimeTable direct3d_table;

static const RuntimeTable *const tables[API_COUNT] = {
    [API_KERNELS] = &kernels_table,
    [API_COPIES] = &copies_table,
    [API_GRAPHICS] = &graphics_table,
    [API_DIRECT3D] = &direct3d_table,
};

/* What the APIs make of one name. */
typedef struct {
    const RuntimeFunction *functions[API_COUNT];
    bool is_word[API_COUNT];
} Name;

static Name *name_add(GHashTable *index, const char *text)
{
    if (!g_hash_table_contains(index, text))
        g_hash_table_insert(index, (void *)text, g_new0(Name, 1));
    return g_hash_table_lookup(index, text);
}

static void index_function(GHashTable *index, Api api, const RuntimeFunction *function)
{
    static const char *const suffixes[] = {"", "_v2", "_ptsz", "_ptds", "_spt", "_v2_ptsz", "_v2_ptds"};
    g_auto(GStrv) prefixes = g_strsplit(function->prefixes, " ", -1);
    for (char **prefix = prefixes; *prefix; prefix++) {
        for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
            Name *name = name_add(index, intern_format("%s%s%s", *prefix, function->stem, suffixes[i]));
            name->functions[api] = function;
            name->is_word[api] = !function->is_common;
        }
    }
}

static GHashTable *index_tables(void)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (Api api = 0; api < API_COUNT; api++) {
        const RuntimeTable *table = tables[api];
        for (size_t i = 0; i < table->count; i++)
            index_function(index, api, &table->functions[i]);
        for (const char *const *word = table->words; word && *word; word++)
            name_add(index, *word)->is_word[api] = true;
    }
    return index;
}

typedef struct {
    GHashTable *names;
    uint64_t lengths[UCHAR_MAX + 1]; /* by a name's first byte: a bit for its length, modulo 64 */
} NameIndex;

static const NameIndex *name_index(void)
{
    static NameIndex *index;
    if (g_once_init_enter(&index)) {
        NameIndex *made = g_new0(NameIndex, 1);
        made->names = index_tables();
        GHashTableIter each;
        g_hash_table_iter_init(&each, made->names);
        for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
            made->lengths[*(unsigned char *)name] |= (uint64_t)1 << strlen(name) % 64;
        g_once_init_leave(&index, made);
    }
    return index;
}

static const Name *name_find(const char *text)
{
    return text ? g_hash_table_lookup(name_index()->names, text) : NULL;
}

/* The next name in the text, after which `*at` then stands; or NULL. Every word of a project comes through here. */
static const Name *next_name(const char **at)
{
    const NameIndex *index = name_index();
    for (const char *end = *at; *end;) {
        const char *word = end;
        while (byte_is_of_word(*end))
            end++;
        size_t length = (size_t)(end - word);
        const Name *name = NULL;
        if (!length)
            end++;
        else if (index->lengths[(unsigned char)*word] >> length % 64 & 1)
            name = name_find(intern_span(word, length));
        if (name) {
            *at = end;
            return name;
        }
    }
    return NULL;
}

const RuntimeFunction *runtime_function(Api api, const char *name)
{
    const Name *found = name_find(name);
    return found ? found->functions[api] : NULL;
}

bool runtime_has_function(const char *name)
{
    const Name *found = name_find(name);
    for (Api api = 0; found && api < API_COUNT; api++)
        if (found->functions[api])
            return true;
    return false;
}

bool runtime_function_crosses(const char *name)
{
    const Name *found = name_find(name);
    for (Api api = 0; found && api < API_COUNT; api++)
        if (found->functions[api] && found->functions[api]->crosses)
            return true;
    return false;
}

bool runtime_has_word(Api api, const char *word)
{
    const Name *found = name_find(word);
    return found && found->is_word[api];
}

/* Beside a bit for each API whose functions the file has. */
enum { NAMES_RUNTIME = 1 << API_COUNT };

static unsigned apis_in(const char *file)
{
    unsigned apis = 0;
    const char *at = source_get(file) ? source_get(file)->code : "";
    for (const Name *name; (name = next_name(&at));) {
        for (Api api = 0; api < API_COUNT; api++)
            apis |= name->functions[api] ? 1U << api : 0;
        apis |= name->is_word[API_KERNELS] || name->is_word[API_COPIES] ? NAMES_RUNTIME : 0;
    }
    return apis;
}

bool runtime_is_called_in(const char *file, Api api)
{
    return memo_answer(apis_in, file) & (1U << api);
}

bool file_names_runtime(const char *file)
{
    return memo_answer(apis_in, file) & NAMES_RUNTIME;
}

Runtime runtime_of(const char *function)
{
    if (g_str_has_prefix(function, "cl"))
        return RUNTIME_OPENCL;
    if (g_str_has_prefix(function, "hip") || g_str_has_prefix(function, "oro"))
        return RUNTIME_HIP;
    return RUNTIME_CUDA;
}

const char *launch_comment_kernel(const char *file, unsigned line)
{
    const Source *source = source_get(file);
    const char *text = source ? source_line(source, line) : "";
    /* In the line's code, it is part of a string. */
    if (!strstr(text, "kabicheck:") || strstr(source_code_line(source, line), "kabicheck:"))
        return NULL;
    return text_capture(text, LAUNCH_COMMENT);
}

unsigned launch_comment_find(const char *file, unsigned line)
{
    const Source *source = source_get(file);
    for (unsigned at = line; source && at > 0; at--) {
        if (at < line && text_matches(source_code_line(source, at), "\\S"))
            break;
        if (launch_comment_kernel(file, at))
            return at;
    }
    return 0;
}
