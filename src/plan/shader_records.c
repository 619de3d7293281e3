#include "plan/shader_records.h"

#include "model/block.h"
#include "text/outline.h"

static void record_free(void *data)
{
    g_ptr_array_unref(((TextRecord *)data)->keys);
    g_free(data);
}

/* A member's name is the word before a semicolon, a comma, a bracket or a value. */
static void add_records(const char *file, const char *text, GPtrArray *records)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new(); /* for each bracket, its TextRecord or NULL */
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    Token before = {.kind = TOKEN_PUNCTUATION, .start = ";"};
    const char *name = NULL;
    bool has_keyword = false;
    for (Token token; tokenizer_next_code(&tokenizer, &token); before = token) {
        TextRecord *record = open->len ? open->pdata[open->len - 1] : NULL;
        if (record && before.kind == TOKEN_WORD && !has_keyword && token.length == 1 &&
            strchr(";,[={:", *token.start) && !name_is_padding(token_text(before)))
            strings_add_once(record->keys, name_key(token_text(before)));
        if (has_keyword && !name && token.kind == TOKEN_WORD && !token_is(token, "alignas"))
            name = token_text(token);
        has_keyword |=
            token_is(token, "struct") || token_is(token, "class") ||
            (!open->len && (token_is(token, "uniform") || token_is(token, "buffer") || token_is(token, "cbuffer")));
        if (token_is(token, "{") && has_keyword) {
            g_ptr_array_add(records, g_memdup2(&(TextRecord){file, name, g_ptr_array_new()}, sizeof(TextRecord)));
            g_ptr_array_add(open, records->pdata[records->len - 1]);
        } else if (token_nesting(token) > 0) {
            g_ptr_array_add(open, NULL);
        } else if (token_nesting(token) < 0 && open->len) {
            g_ptr_array_remove_index(open, open->len - 1);
        }
        if (token.kind == TOKEN_PUNCTUATION && strchr(";{}", *token.start)) {
            has_keyword = false;
            name = NULL;
        }
    }
}

ProjectRecords project_records_new(const Tree *tree)
{
    ProjectRecords records = {.all = g_ptr_array_new_with_free_func(record_free), .by_key = table_of_lists()};
    FOR_EACH (const char, file, tree->files)
        if (source_get(file))
            add_records(file, source_get(file)->text, records.all);
    FOR_EACH (TextRecord, record, records.all)
        FOR_EACH (const char, key, record->keys)
            table_add_under(records.by_key, key, record);
    return records;
}

void project_records_clear(ProjectRecords *records)
{
    g_ptr_array_unref(records->all);
    g_hash_table_unref(records->by_key);
}

GHashTable *project_records_like(const ProjectRecords *records, const TextRecord *wanted)
{
    GHashTable *counts = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char, key, wanted->keys)
        FOR_EACH (TextRecord, record, (const GPtrArray *)g_hash_table_lookup(records->by_key, key))
            g_hash_table_insert(counts, record,
                                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, record)) + 1));
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (void *key, *count; g_hash_table_iter_next(&each, &key, &count);) {
        const TextRecord *record = key;
        unsigned shared = GPOINTER_TO_UINT(count);
        bool same_name = record->name && name_key(record->name) == name_key(wanted->name);
        bool has_same_members = shared == wanted->keys->len && shared == record->keys->len;
        if (2 * shared < wanted->keys->len ||
            (!same_name && !has_same_members && (shared < 2 || 2 * shared < record->keys->len)))
            g_hash_table_iter_remove(&each);
    }
    return counts;
}

GPtrArray *shader_records(const ShaderFiles *shader)
{
    GPtrArray *records = g_ptr_array_new_with_free_func(record_free);
    g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < shader->files->len; i++) {
        g_autoptr(GPtrArray) bodies = g_ptr_array_new();
        add_records(NULL, shader_file_text(shader, i), records);
        text_capture_all(shader_file_text(shader, i),
                         "(?|\\b(?:uniform|[ct]?buffer)\\s+(\\w+[^;{(]*+(?:\\([^)]*\\)\\s*)?\\{[^}]*)|Buffer\\s*<([^>]*"
                         ")|push_constant\\s*\\]\\]([^;]*))",
                         bodies);
        FOR_EACH (const char, body, bodies)
            words_add(held, body);
    }
    for (unsigned i = records->len; i-- > 0;)
        if (!g_hash_table_contains(held, ((const TextRecord *)records->pdata[i])->name))
            g_ptr_array_remove_index(records, i);
    return records;
}
