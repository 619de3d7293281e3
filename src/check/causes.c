#include "check/causes.h"

#include "explain/explain.h"

typedef struct {
    const Check *check;
    GHashTable *texts; /* SideResult -> Preprocessed, or NULL if it failed */
} Texts;

static const Preprocessed *preprocess(unsigned side, void *context)
{
    Texts *texts = context;
    SideResult *result = file_side(texts->check->file, side);
    if (!g_hash_table_contains(texts->texts, result)) {
        const Provider *provider = unit_view(texts->check->unit, side)->side->kind->provider;
        g_autoptr(GBytes) text = provider->preprocess ? provider->preprocess(texts->check, side) : NULL;
        /* A host that reads only the start of its source is given that as text, and lists no such file. */
        g_autoptr(GPtrArray) own = g_ptr_array_copy(result->sources, NULL, NULL);
        strings_add(own, result->file, NULL);
        g_hash_table_insert(texts->texts, result, text ? preprocessed_parse(g_bytes_get_data(text, NULL), own) : NULL);
    }
    return g_hash_table_lookup(texts->texts, result);
}

void check_causes(const Check *check)
{
    g_autoptr(GHashTable) texts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)preprocessed_free);
    explain_file(check->file, preprocess, &(Texts){check, texts});
}
