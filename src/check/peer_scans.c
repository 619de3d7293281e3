#include "check/peer_scans.h"

#include "base/path.h"
#include "base/process.h"
#include "jobs/progress.h"
#include "side/c/alone.h"

typedef struct {
    GMutex lock;
    FileResult *file; /* has the one side; NULL until it is scanned */
    const char *errors;
} Scan;

struct PeerScans {
    GHashTable *by_view; /* View -> Scan */
};

static void scan_free(void *data)
{
    Scan *scan = data;
    g_clear_pointer(&scan->file, file_result_free);
    g_mutex_clear(&scan->lock);
    g_free(scan);
}

/* The caller holds its lock. */
static void scan_once(Scan *scan, const View *view)
{
    if (scan->file)
        return;
    scan->file = file_result_new(view->file);
    scan->errors = view_scan_alone(view, file_add_side(scan->file, view->side->name, ROLE_HOST));
}

void peer_scans_make_unless_busy(PeerScans *scans, const View *view)
{
    Scan *scan = g_hash_table_lookup(scans->by_view, view);
    if (!g_mutex_trylock(&scan->lock))
        return;
    scan_once(scan, view);
    g_mutex_unlock(&scan->lock);
}

const char *peer_scans_take(PeerScans *scans, const View *view, SideResult *side)
{
    Scan *scan = g_hash_table_lookup(scans->by_view, view);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scan->lock);
    scan_once(scan, view);
    side_result_copy(side, file_side(scan->file, 0));
    return scan->errors;
}

/* False if it was there already. */
static bool add_view(PeerScans *scans, const View *view)
{
    if (g_hash_table_contains(scans->by_view, view))
        return false;
    Scan *scan = g_new0(Scan, 1);
    g_mutex_init(&scan->lock);
    g_hash_table_insert(scans->by_view, (void *)view, scan);
    return true;
}

static void scan_ahead(void *data, void *scans)
{
    const View *view = data;
    progress_begin_step(intern_format("scanning %s", path_name(view->file)));
    peer_scans_make_unless_busy(scans, view);
    progress_end_step();
}

PeerScans *peer_scans_new(const GPtrArray *units)
{
    PeerScans *scans = g_new(PeerScans, 1);
    scans->by_view = g_hash_table_new_full(NULL, NULL, NULL, scan_free);
    g_autoptr(GPtrArray) ahead = g_ptr_array_new();
    FOR_EACH (const Unit, unit, units) {
        FOR_EACH_VALUE (const Peer, peer, unit->peers) {
            bool is_shared = !add_view(scans, peer->view);
            if (is_shared && !peer->is_for_namesakes && !g_ptr_array_find(ahead, peer->view, NULL))
                g_ptr_array_add(ahead, (void *)peer->view);
            FOR_EACH (const View, rival, peer->rivals)
                add_view(scans, rival);
        }
    }
    progress_expect(ahead->len, false);
    parallel_each(ahead, process_jobs(), scan_ahead, scans);
    return scans;
}

void peer_scans_free(PeerScans *scans)
{
    g_hash_table_unref(scans->by_view);
    g_free(scans);
}
