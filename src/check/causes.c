#include "check/causes.h"

#include "explain/explain.h"

typedef struct {
    const Check *check;
    GHashTable *texts; /* Pass -> Preprocessed, or NULL if it failed */
} Texts;

static const Preprocessed *preprocess(unsigned side, void *context)
{
    Texts *texts = context;
    Pass *pass = texts->check->passes->pdata[side];
    if (!g_hash_table_contains(texts->texts, pass)) {
        g_auto(Built) built = {0};
        job_compile(pass->side, pass->inventory, (Invocation){.goal = GOAL_PREPROCESS, .text = pass->includes}, &built,
                    NULL);
        g_hash_table_insert(
            texts->texts, pass,
            built.product ? preprocessed_parse(g_bytes_get_data(built.product, NULL), pass->inventory->own) : NULL);
    }
    return g_hash_table_lookup(texts->texts, pass);
}

void check_causes(Check *check, G_GNUC_UNUSED void *unused)
{
    g_autoptr(GHashTable) texts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)preprocessed_free);
    explain_file(check->file, preprocess, &(Texts){check, texts});
}
