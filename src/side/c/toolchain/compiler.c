#include "side/c/toolchain/compiler.h"

#include "base/path.h"
#include "jobs/reply.h"
#include "jobs/run_record.h"
#include "jobs/store.h"

#include <stdio.h>

const char *compiler_environment(void)
{
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GPtrArray) relevant = g_ptr_array_new();
    for (char **entry = environment; *entry; entry++)
        if (text_matches(*entry, "\\A(CPATH|\\w+_INCLUDE_PATH|INCLUDE|COMPILER_PATH|SDKROOT|LD_LIBRARY_PATH|"
                                 "LD_PRELOAD|(GCC|CCC|CLANG|NVCC|CUDA|HIP|HIPCC|HIPRTC|ROCM|AMD_COMGR|SYCL)_\\w+)="))
            strings_add(relevant, *entry, NULL);
    strings_sort(relevant);
    return strings_join(relevant, "\n");
}

/* A script or a launcher may call another compiler tomorrow, and stay the same itself. */
static bool answers_for_itself(const char *program)
{
    char magic[4] = {0};
    FILE *file = fopen(program, "rbe");
    bool binary = file && fread(magic, 1, sizeof magic, file) == sizeof magic && memcmp(magic, "\177ELF", 4) == 0;
    if (file)
        (void)fclose(file);
    return binary && !text_matches(path_name(path_real(program)), "cache|distcc|icecc|^env$");
}

/* A refusal is not kept between runs, since the user may mend its cause in any number of ways. */
static const char *stored_reply(const GPtrArray *arguments, const char *key)
{
    bool lasting = answers_for_itself(arguments->pdata[0]);
    g_autoptr(GBytes) known = lasting ? store_get(key) : NULL;
    if (known)
        return intern(g_bytes_get_data(known, NULL));
    const char *reply = reply_ask(arguments);
    if (lasting && *reply == REPLY_ANSWERED)
        store_put(key, reply, strlen(reply));
    else
        run_record_note_reply(arguments, reply);
    return reply;
}

/* Each question is asked once in a run, however many sides have it. */
static const char *reply_to(const GPtrArray *arguments, const char *stamp)
{
    static GMutex lock;
    static GHashTable *replies;
    g_autoptr(GPtrArray) parts = g_ptr_array_copy((GPtrArray *)arguments, NULL, NULL);
    void *question = (void *)strings_join(parts, "\n");
    g_mutex_lock(&lock);
    if (!replies)
        replies = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(replies, question))
        g_hash_table_insert(replies, question, g_new0(const char *, 1));
    const char **reply = g_hash_table_lookup(replies, question);
    g_mutex_unlock(&lock);
    if (g_once_init_enter(reply)) {
        /* clang takes its C++ library from the newest GCC that is installed. */
        strings_add(parts, "reply", stamp, file_stamp(arguments->pdata[0]), file_stamp("/usr/include/c++"),
                    compiler_environment(), NULL);
        g_once_init_leave(reply, stored_reply(arguments, store_key(parts)));
    }
    return *reply;
}

const char *program_answer(const GPtrArray *arguments, GError **error)
{
    const char *reply = reply_to(arguments, "");
    if (*reply == REPLY_ANSWERED)
        return intern(reply + 1);
    if (*reply == REPLY_REFUSED)
        (void)FAIL(error, "%s does not work as a compiler: %s", (const char *)arguments->pdata[0], reply + 1);
    else
        (void)FAIL(error, "%s", reply + 1);
    return NULL;
}

const char *program_refusal(const GPtrArray *arguments, const char *stamp)
{
    const char *reply = reply_to(arguments, stamp);
    if (*reply != REPLY_REFUSED)
        return NULL;
    const char *complaint = strstr(reply, ": ");
    return intern(complaint ? complaint + 2 : reply + 1);
}

static GPtrArray *find_command(const char *program, GError **error)
{
    g_auto(GStrv) words = NULL;
    const char *path = path_find_program(program);
    if (!path && g_shell_parse_argv(program, NULL, &words, NULL))
        path = path_find_program(words[0]);
    if (!path) {
        (void)FAIL(error, "the compiler '%s' was not found", program);
        return NULL;
    }
    GPtrArray *command = g_ptr_array_new();
    strings_add(command, path, NULL);
    for (unsigned i = 1; words && words[i]; i++)
        strings_add(command, words[i], NULL);
    return command;
}

static const char *macro_value(const char *answer, const char *name)
{
    return text_capture(answer, intern_format("^#define %s (\\d+)", name));
}

static void describe(Compiler *compiler, const char *answer, bool cxx)
{
    const char *major = macro_value(answer, "__clang_major__");
    const char *version =
        text_capture(answer, major ? "^#define __clang_version__ \"([\\d.]+)" : "^gcc version (\\S+)");
    const char *intel = text_capture(answer, "^Intel.* Compiler (\\S+)");
    compiler->clang_major = major ? (unsigned)g_ascii_strtoull(major, NULL, 10) : 0;
    const char *name = cxx ? "g++" : "gcc";
    if (major)
        name = text_matches(answer, "^AMD clang version") ? "AMD clang" : "clang";
    if (intel)
        compiler->description = intern_format("icpx %s", intel);
    else
        compiler->description = intern_format("%s %s", name, version ? version : "?");
    compiler->target = text_capture(answer, "^Target: (\\S+)");
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    text_capture_all(text_capture(answer, "(?s)#include <\\.\\.\\.> search starts here:(.*)^End of search"), "^ (.+)$",
                     folders);
    /* CPATH's folders are listed too, but they count as -I does. */
    g_auto(GStrv) user_folders = g_strsplit(g_getenv("CPATH") ? g_getenv("CPATH") : "", ":", -1);
    compiler->folders = g_ptr_array_new();
    FOR_EACH (const char, folder, folders)
        if (!g_strv_contains((const char *const *)user_folders, folder))
            strings_add(compiler->folders, path_real(folder), NULL);
}

static Compiler *ask(const char *program, bool cxx, GError **error)
{
    g_autoptr(GPtrArray) command = find_command(program, error);
    if (!command)
        return NULL;
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy(command, NULL, NULL);
    strings_add(arguments, "-x", cxx ? "c++" : "c", "-E", "-dM", "-v", "/dev/null", NULL);
    const char *answer = program_answer(arguments, error);
    if (!answer)
        return NULL;
    if (!text_matches(answer, "^Target: ") || !macro_value(answer, "__CHAR_BIT__")) {
        (void)FAIL(error, "%s does not answer as GCC or clang does", program);
        return NULL;
    }
    Compiler *compiler = g_new0(Compiler, 1);
    describe(compiler, answer, cxx);
    const char *back_end = text_capture(answer, "^ (/\\S+/cc1\\w*) ");
    strings_add(arguments, file_stamp(command->pdata[0]), back_end ? file_stamp(back_end) : "", NULL);
    /* clang names the current folder, which has no bearing. */
    g_autofree char *said =
        g_regex_replace_literal(pattern("\"?-f\\w+-compilation-dir=.*?(?= \"?-)"), answer, -1, 0, "", 0, NULL);
    strings_add(arguments, said, NULL);
    compiler->stamp = store_key(arguments);
    compiler->command = g_steal_pointer(&command);
    return compiler;
}

const Compiler *compiler_identify(const char *program, bool cxx, GError **error)
{
    static GMutex lock;
    static GHashTable *compilers, *failures;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!compilers) {
        compilers = g_hash_table_new(NULL, NULL);
        failures = g_hash_table_new(NULL, NULL);
    }
    void *key = (void *)intern_format("%d%s", cxx, program);
    if (!g_hash_table_contains(compilers, key)) {
        g_autoptr(GError) failure = NULL;
        g_hash_table_insert(compilers, key, ask(program, cxx, &failure));
        if (failure)
            g_hash_table_insert(failures, key, (void *)intern(failure->message));
    }
    const Compiler *compiler = g_hash_table_lookup(compilers, key);
    if (!compiler)
        (void)FAIL(error, "%s", (const char *)g_hash_table_lookup(failures, key));
    return compiler;
}
