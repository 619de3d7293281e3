#include "base/memo.h"

static GMutex lock;
static GHashTable *tables; /* a question -> a table from a text to its answer */

static GHashTable *answers_to(TextQuestion question)
{
    if (!tables)
        tables = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(tables, (void *)question))
        g_hash_table_insert(tables, (void *)question, g_hash_table_new(NULL, NULL));
    return g_hash_table_lookup(tables, (void *)question);
}

unsigned memo_answer(TextQuestion question, const char *text)
{
    void *answer = NULL;
    text = intern(text);
    g_mutex_lock(&lock);
    bool is_known = g_hash_table_lookup_extended(answers_to(question), text, NULL, &answer);
    g_mutex_unlock(&lock);
    if (is_known)
        return GPOINTER_TO_UINT(answer);
    answer = GUINT_TO_POINTER(question(text));
    g_mutex_lock(&lock);
    g_hash_table_insert(answers_to(question), (void *)text, answer);
    g_mutex_unlock(&lock);
    return GPOINTER_TO_UINT(answer);
}
