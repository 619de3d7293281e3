#include "jobs/progress.h"

#include "base/text.h"

static struct {
    GMutex lock;
    GCond stopped;
    GThread *thread;
    ProgressDisplay display;
    const char *activity; /* NULL once it is stopped */
} progress;

static void *tick(G_GNUC_UNUSED void *unused)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress.lock);
    int64_t started = g_get_monotonic_time();
    int seconds = 0;
    while (progress.activity) {
        bool due = !g_cond_wait_until(&progress.stopped, &progress.lock, started + (seconds + 1) * G_TIME_SPAN_SECOND);
        if (due && progress.activity)
            progress.display(intern_format("%s (%d s)", progress.activity, ++seconds));
    }
    if (seconds)
        progress.display("");
    return NULL;
}

void progress_start(ProgressDisplay display)
{
    progress.activity = "looking for what to check";
    progress.display = display;
    if (display)
        progress.thread = g_thread_new("progress", tick, NULL);
}

void progress_update(unsigned done, unsigned total, const char *activity)
{
    g_autofree char *name = g_strescape(activity, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress.lock);
    progress.activity = intern_format("[%u/%u] %.60s", done, total, name);
}

void progress_stop(void)
{
    g_mutex_lock(&progress.lock);
    progress.activity = NULL;
    g_cond_signal(&progress.stopped);
    g_mutex_unlock(&progress.lock);
    if (progress.thread)
        g_thread_join(g_steal_pointer(&progress.thread));
}
