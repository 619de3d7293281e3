/* A record is rows of a question's digit with a path, and an answer, each ended by a zero byte. An empty string ends
 * them, and the result follows. */
#include "jobs/run_record.h"

#include "base/path.h"
#include "base/scratch.h"
#include "base/seen.h"
#include "jobs/reply.h"
#include "jobs/store.h"

static int forbidden;

void run_record_forbid(void)
{
    g_atomic_int_set(&forbidden, 1);
}

/* The words are quoted only to keep them apart in one string. No shell sees them. */
void run_record_note_reply(const GPtrArray *arguments, const char *reply)
{
    g_autoptr(GString) command = g_string_new("");
    FOR_EACH (const char, word, arguments) {
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(command, "%s ", quoted);
    }
    seen_note(QUESTION_REPLY, command->str, reply_digest(reply));
}

static const char *reply_now(const char *command)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        return "";
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (char **word = words; *word; word++)
        strings_add(arguments, *word, NULL);
    return reply_digest(reply_ask(arguments));
}

static const char *answer_now(Question question, const char *path)
{
    if (question == QUESTION_REPLY)
        return reply_now(path);
    if (question == QUESTION_STAMP)
        return file_stamp(path);
    if (question == QUESTION_TARGET)
        return path_real(path);
    bool yes = question == QUESTION_EXISTS ? path_exists(path) : path_is_file(path);
    return yes ? "yes" : "no";
}

GBytes *run_record_load(const char *key)
{
    g_autoptr(GBytes) record = store_get(key);
    if (!record)
        return NULL;
    const char *start = g_bytes_get_data(record, NULL), *at = start;
    while (*at) {
        const char *answer = at + strlen(at) + 1;
        if (!g_str_equal(answer_now((Question)(*at - '0'), at + 1), answer))
            return NULL;
        at = answer + strlen(answer) + 1;
    }
    size_t used = (size_t)(at + 1 - start);
    return g_bytes_new_from_bytes(record, used, g_bytes_get_size(record) - used);
}

/* False if the answers do not all hold now. */
static bool write_answers(GString *record, Question question, int64_t started)
{
    g_autoptr(GPtrArray) paths = seen_paths(question);
    FOR_EACH (const char, path, paths) {
        if (scratch_holds(path) || path_is_within(path, store_folder()))
            continue;
        const char *answer = seen_answer(question, path);
        if (question == QUESTION_STAMP && !(file_was_settled(path, started) && file_stamp(path) == answer))
            return false;
        g_string_append_printf(record, "%d%s%c%s%c", question, path, 0, answer, 0);
    }
    return true;
}

void run_record_save(const char *key, int64_t started, const GString *result)
{
    if (g_atomic_int_get(&forbidden) || !store_folder())
        return;
    g_autoptr(GString) record = g_string_new("");
    for (Question question = 0; question < QUESTION_COUNT; question++)
        if (!write_answers(record, question, started))
            return;
    g_string_append_len(g_string_append_c(record, '\0'), result->str, (gssize)result->len);
    store_put(key, record->str, record->len);
}
