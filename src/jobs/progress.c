#include "jobs/progress.h"

#include "base/text.h"

#include <inttypes.h>

/* The pace is that of the latest steps, since a run that resumes finds its first ones in the cache. */
enum { LOG_SECONDS = 30, RECENT_STEPS = 16 };

static struct {
    GMutex lock;
    GCond stopped;
    GThread *thread;
    ProgressDisplay display;
    bool running;
    bool on_screen;
    const char *activity;
    unsigned done, total;
    GArray *ends; /* int64_t: when the last kind of steps began, and when each of them ended; NULL before that */
} progress = {.activity = "looking for what to check"};

static const char *duration(int64_t seconds)
{
    if (seconds < 60)
        return intern_format("%" PRId64 " s", seconds);
    if (seconds < 3600)
        return intern_format("%" PRId64 " min %" PRId64 " s", seconds / 60, seconds % 60);
    return intern_format("%" PRId64 " h %" PRId64 " min", seconds / 3600, seconds / 60 % 60);
}

const char *progress_line(unsigned done, unsigned total, const char *activity, int64_t seconds, int64_t left)
{
    const char *counter = total ? intern_format("[%u/%u] ", done, total) : "";
    if (left < 0)
        return intern_format("%s%.40s (%s)", counter, activity, duration(seconds));
    if (left >= 90 && left < 3600)
        return intern_format("%s%.40s (%s, about %" PRId64 " min left)", counter, activity, duration(seconds),
                             (left + 30) / 60);
    return intern_format("%s%.40s (%s, about %s left)", counter, activity, duration(seconds), duration(left));
}

static int64_t seconds_left(void)
{
    if (!progress.ends || progress.ends->len < 2)
        return -1;
    unsigned steps = MIN(progress.ends->len - 1, RECENT_STEPS);
    int64_t last = g_array_index(progress.ends, int64_t, progress.ends->len - 1);
    int64_t pace = (last - g_array_index(progress.ends, int64_t, progress.ends->len - 1 - steps)) / steps;
    int64_t waited = g_get_monotonic_time() - last;
    unsigned remaining = progress.total - MIN(progress.done, progress.total);
    /* A step that takes longer than all of those together shows that their pace is not that of the rest. */
    if (waited > pace * steps + G_TIME_SPAN_SECOND && steps > 1)
        return -1;
    return MAX((pace * remaining - MIN(waited, pace)) / G_TIME_SPAN_SECOND, 1);
}

static void clear_line(void)
{
    if (progress.on_screen)
        progress.display.show("");
    progress.on_screen = false;
}

static void *tick(G_GNUC_UNUSED void *unused)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress.lock);
    int64_t started = g_get_monotonic_time(), seconds = 0, interval = progress.display.terminal ? 1 : LOG_SECONDS;
    while (progress.running) {
        if (g_cond_wait_until(&progress.stopped, &progress.lock, started + (seconds + interval) * G_TIME_SPAN_SECOND))
            continue;
        seconds = (g_get_monotonic_time() - started) / G_TIME_SPAN_SECOND;
        progress.display.show(progress_line(progress.done, progress.total, progress.activity, seconds, seconds_left()));
        progress.on_screen = progress.display.terminal;
    }
    clear_line();
    return NULL;
}

void progress_start(ProgressDisplay display)
{
    progress.display = display;
    progress.running = true;
    progress.thread = g_thread_new("progress", tick, NULL);
}

void progress_stop(void)
{
    g_mutex_lock(&progress.lock);
    progress.running = false;
    g_cond_signal(&progress.stopped);
    g_mutex_unlock(&progress.lock);
    if (progress.thread)
        g_thread_join(g_steal_pointer(&progress.thread));
}

static void note_time(void)
{
    int64_t now = g_get_monotonic_time();
    if (progress.ends)
        g_array_append_val(progress.ends, now);
}

void progress_expect(unsigned steps, bool last)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress.lock);
    progress.total += steps;
    if (last && !progress.ends) {
        progress.ends = g_array_new(false, false, sizeof(int64_t));
        note_time();
    }
}

void progress_begin_step(const char *activity)
{
    g_autofree char *escaped = g_strescape(activity, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress.lock);
    progress.activity = intern(escaped);
}

void progress_end_step(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress.lock);
    progress.done++;
    note_time();
}

void progress_hide(void)
{
    g_mutex_lock(&progress.lock);
    clear_line();
}

void progress_unhide(void)
{
    g_mutex_unlock(&progress.lock);
}
