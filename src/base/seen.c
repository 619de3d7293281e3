#include "base/seen.h"

static GMutex lock;
static GHashTable *tables[QUESTION_COUNT]; /* path -> answer */

static GHashTable *table_for(Question question)
{
    if (!tables[question])
        tables[question] = g_hash_table_new(g_str_hash, g_str_equal);
    return tables[question];
}

const char *seen_answer(Question question, const char *path)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return g_hash_table_lookup(table_for(question), path);
}

void seen_note(Question question, const char *path, const char *answer)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!g_hash_table_contains(table_for(question), path))
        g_hash_table_insert(table_for(question), (void *)intern(path), (void *)intern(answer));
}

GPtrArray *seen_paths(Question question)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return strings_of_set(table_for(question));
}
