#include "base/process.h"

#include "base/path.h"
#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    GMutex lock;
    GCond changed;
    GHashTable *running; /* process group ids */
    unsigned jobs;
    unsigned seconds;
    ProcessLog log;
    sigset_t fatal;
} pool;

void command_clear(Command *command)
{
    g_clear_pointer(&command->arguments, g_ptr_array_unref);
}

void output_clear(Output *output)
{
    if (output->out)
        g_string_free(output->out, true);
    if (output->err)
        g_string_free(output->err, true);
    *output = (Output){0};
}

/* Waits for the group's leader and for whatever it started, which this process inherits as their reaper. */
static void end_group(pid_t group)
{
    kill(-group, SIGKILL);
    while (waitpid(-group, NULL, 0) > 0 || errno == EINTR) {
    }
}

static void *await_signal(G_GNUC_UNUSED void *unused)
{
    int number = 0;
    sigwait(&pool.fatal, &number);
    g_mutex_lock(&pool.lock); /* for good: no child starts, and no worker reports, after this */
    GHashTableIter groups;
    g_hash_table_iter_init(&groups, pool.running);
    for (void *group; g_hash_table_iter_next(&groups, &group, NULL);)
        end_group(GPOINTER_TO_INT(group));
    scratch_remove();
    (void)signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &pool.fatal, NULL);
    (void)raise(number);
    return NULL;
}

void process_start(unsigned jobs, unsigned seconds, ProcessLog log)
{
    pool.running = g_hash_table_new(NULL, NULL);
    pool.jobs = jobs;
    pool.seconds = seconds;
    pool.log = log;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    (void)signal(SIGPIPE, SIG_IGN);
    sigemptyset(&pool.fatal);
    sigaddset(&pool.fatal, SIGINT);
    sigaddset(&pool.fatal, SIGTERM);
    sigaddset(&pool.fatal, SIGQUIT);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* not under nohup */
        sigaddset(&pool.fatal, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &pool.fatal, NULL);
    g_thread_unref(g_thread_new("signals", await_signal, NULL));
}

unsigned process_jobs(void)
{
    return pool.jobs;
}

void process_remark(const char *format, ...)
{
    if (!pool.log)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = g_strconcat("# ", g_strdelimit(text, "\r\n", ' '), NULL);
    pool.log(line);
}

static void append_word(GString *line, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append(line, text_matches(word, "\\A[-\\w+=/.,:@]+\\z") ? word : quoted);
}

static void log_command(const Command *command)
{
    g_autoptr(GString) line = g_string_new("");
    if (command->folder) {
        g_string_append(line, "(cd ");
        append_word(line, command->folder);
        g_string_append(line, " && ");
    }
    for (unsigned i = 0; i < command->arguments->len; i++) {
        g_string_append(line, i ? " " : "");
        append_word(line, command->arguments->pdata[i]);
    }
    if (command->input) {
        g_string_append(line, " < ");
        append_word(line, command->input);
    }
    g_string_append(line, command->folder ? ")" : "");
    pool.log(line->str);
}

static void enter_child(G_GNUC_UNUSED void *command)
{
#ifndef __SANITIZE_ADDRESS__ /* which reserves terabytes */
    struct rlimit memory;
    if (((const Command *)command)->may_run_away && getrlimit(RLIMIT_DATA, &memory) == 0) {
        memory.rlim_cur = MIN(memory.rlim_cur, (rlim_t)8 << 30);
        setrlimit(RLIMIT_DATA, &memory);
    }
#endif
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &pool.fatal, NULL);
}

static bool spawn(const Command *command, pid_t *child, int pipes[2], GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy(command->arguments, NULL, NULL);
    g_ptr_array_add(arguments, NULL);
    /* Compilers' messages are read, so they must be in English. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    if (command->temporary)
        environment = g_environ_setenv(environment, "TMPDIR", command->temporary, true);
    int input = open(command->input ? command->input : "/dev/null", O_RDONLY | O_CLOEXEC);
    if (input < 0)
        return FAIL(error, "cannot read %s: %s", command->input, g_strerror(errno));

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    while (g_hash_table_size(pool.running) >= pool.jobs)
        g_cond_wait(&pool.changed, &pool.lock);
    if (pool.log)
        log_command(command);
    bool started = g_spawn_async_with_pipes_and_fds(
        command->folder, (const char *const *)arguments->pdata, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, enter_child, (void *)command, input, -1, -1, NULL, NULL, 0,
        child, NULL, &pipes[0], &pipes[1], error);
    close(input);
    if (started)
        g_hash_table_add(pool.running, GINT_TO_POINTER(*child));
    return started;
}

/* Reads both pipes until the child has exited and they are drained. False if the time ran out. */
static bool collect(pid_t child, const int pipes[2], unsigned seconds, Output *output, int *status,
                    struct rusage *usage)
{
    GPollFD polled[2] = {{.fd = pipes[0], .events = G_IO_IN}, {.fd = pipes[1], .events = G_IO_IN}};
    GString *texts[2] = {output->out, output->err};
    int64_t deadline = g_get_monotonic_time() + (int64_t)seconds * G_USEC_PER_SEC;
    bool exited = false;
    while (g_get_monotonic_time() < deadline) {
        bool open_pipes = polled[0].fd >= 0 || polled[1].fd >= 0;
        exited = exited || wait4(child, status, WNOHANG, usage) == child;
        int ready = g_poll(polled, 2, exited ? 0 : open_pipes ? 100 : 1);
        if (exited && ready == 0)
            return true;
        for (int i = 0; ready > 0 && i < 2; i++) {
            char buffer[65536];
            ssize_t length = polled[i].revents ? read(polled[i].fd, buffer, sizeof buffer) : -1;
            if (length > 0)
                g_string_append_len(texts[i], buffer, length);
            else if (length == 0)
                polled[i].fd = -1;
        }
    }
    return false;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

bool process_run(const Command *command, Output *output, GError **error)
{
    output_clear(output);
    *output = (Output){.status = -1, .out = g_string_new(""), .err = g_string_new("")};
    pid_t child = 0;
    int pipes[2];
    if (!spawn(command, &child, pipes, error))
        return false;

    unsigned seconds = command->seconds ? MIN(command->seconds, pool.seconds) : pool.seconds;
    int status = 0;
    struct rusage usage = {0};
    bool finished = collect(child, pipes, seconds, output, &status, &usage);
    close(pipes[0]);
    close(pipes[1]);
    end_group(child);
    g_mutex_lock(&pool.lock);
    g_hash_table_remove(pool.running, GINT_TO_POINTER(child));
    g_cond_broadcast(&pool.changed);
    g_mutex_unlock(&pool.lock);

    const char *program = path_name(command->arguments->pdata[0]);
    process_remark("%s used %.2f s of processor time", program,
                   seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
    if (!finished)
        return FAIL_AS(ERROR_TIMED_OUT, error, "%s timed out: no answer in %u s%s", program, seconds,
                       seconds == pool.seconds ? " (--timeout sets the limit)" : "");
    if (WIFSIGNALED(status))
        return FAIL_AS(ERROR_CRASHED, error, "%s crashed (%s)", program, g_strsignal(WTERMSIG(status)));
    output->status = WEXITSTATUS(status);
    return true;
}

typedef struct {
    const GPtrArray *items;
    GFunc work;
    void *context;
    int next;
} Queue;

static void *drain(void *data)
{
    Queue *queue = data;
    for (unsigned i; (i = (unsigned)g_atomic_int_add(&queue->next, 1)) < queue->items->len;)
        queue->work(queue->items->pdata[i], queue->context);
    return NULL;
}

void parallel_each(const GPtrArray *items, unsigned threads, GFunc work, void *context)
{
    Queue queue = {.items = items, .work = work, .context = context};
    g_autoptr(GPtrArray) started = g_ptr_array_new();
    for (unsigned i = 1; i < MIN(threads, items->len); i++) {
        GThread *thread = g_thread_try_new("worker", drain, &queue, NULL);
        if (thread)
            g_ptr_array_add(started, thread);
    }
    drain(&queue);
    FOR_EACH (GThread, thread, started)
        g_thread_join(thread);
}
