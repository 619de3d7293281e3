/* Reads the code of the hosts whose calls are followed: once for each side, and for each set of flags. */
#include "plan/planned_calls.h"

#include "base/path.h"
#include "jobs/progress.h"
#include "plan/callers.h"
#include "side/c/flow.h"
#include "side/c/toolchain/sdk.h"

typedef struct {
    View *view;
    HostSource source;
} HostScan;

/* A device source's host code is read by the host pass of one compiler, and any other source by each plain host. */
static GPtrArray *host_sides(const Readable *host)
{
    GPtrArray *plain = g_ptr_array_new();
    const char *pass = NULL;
    Vendor vendor = extension_vendor(host->file);
    if (host->compilation && (host->compilation->languages & LANGUAGE_BIT(LANGUAGE_HIP)))
        vendor = VENDOR_AMD;
    FOR_EACH (const char, name, host->names) {
        const SideKind *kind = side_kind_named(name);
        if (kind->role == ROLE_HOST && !kind->family)
            strings_add(plain, name, NULL);
        else if (kind->role == ROLE_HOST &&
                 (!pass || (kind->vendor == vendor && side_kind_named(pass)->vendor != vendor)))
            pass = name;
    }
    if (pass && (!plain->len || extension_vendor(host->file) || file_has_word(host->file, "__global__"))) {
        g_ptr_array_set_size(plain, 0);
        strings_add(plain, pass, NULL);
    }
    return plain;
}

static void scan_host(void *data, G_GNUC_UNUSED void *context)
{
    HostScan *host = data;
    progress_begin_step(intern_format("reading the calls of %s", path_name(host->view->file)));
    FlowScan scan = view_scan_flow(host->view, true);
    progress_end_step();
    if (!scan.flow) {
        /* The whole source stands for the calls that it may have. */
        scan.flow = flow_new(model_new());
        Node *lost = flow_add_node(scan.flow, NODE_LOST);
        lost->location = (Location){.file = host->view->file, .line = 1, .column = 1};
        node_add(scan.flow->top, lost);
    }
    host->source.flow = scan.flow;
    host->source.errors = scan.errors;
}

static void add_scan(const CallScope *scope, const Readable *host, const char *name, GPtrArray *list)
{
    GHashTable *scans = scope->planner->calls->scans;
    const char *flags = host->compilation ? strings_join(host->compilation->flags, "\n") : "";
    const char *identity = intern_format("%s %s %s", host->file, name, flags);
    HostScan *scan = g_hash_table_lookup(scans, identity);
    if (!scan) {
        scan = g_new(HostScan, 1);
        *scan = (HostScan){view_new(readable_side(scope->planner, host, name), host->file, NULL),
                           {.file = host->file, .side = name, .owner = host->compilation}};
        g_hash_table_insert(scans, (void *)identity, scan);
    }
    if (!g_ptr_array_find(list, scan, NULL))
        g_ptr_array_add(list, scan);
}

/* A HostScan for each side, and for each set of flags with which the build compiles the source. */
static GPtrArray *readings_of(const CallScope *scope, const Readable *host)
{
    GPtrArray *scans = g_ptr_array_new();
    g_autoptr(GPtrArray) names = host_sides(host);
    FOR_EACH (const char, name, names)
        add_scan(scope, host, name, scans);
    const Compilation *first = host->compilation;
    FOR_EACH (const Compilation, entry,
              first ? g_hash_table_lookup(scope->planner->project->by_file, host->file) : NULL) {
        if (entry == first || !entry->listed)
            continue;
        g_autoptr(Readable) other = readable_of_source(scope->planner, entry);
        g_autoptr(GPtrArray) other_names = host_sides(other);
        FOR_EACH (const char, name, other_names)
            add_scan(scope, other, name, scans);
    }
    return scans;
}

GPtrArray *scan_hosts(const CallScope *scope, unsigned number)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) unscanned = g_ptr_array_new();
    bool has_reading = false;
    FOR_EACH (const Readable, host, scope->hosts) {
        g_autoptr(GPtrArray) readings = readings_of(scope, host);
        if (!readings->len)
            continue;
        has_reading |= number < readings->len;
        HostScan *scan = readings->pdata[MIN(number, readings->len - 1)];
        if (!scan->source.flow)
            g_ptr_array_add(unscanned, scan);
        g_ptr_array_add(all, &scan->source);
    }
    if (!has_reading)
        return NULL;
    progress_expect(unscanned->len, false);
    parallel_each(unscanned, process_jobs(), scan_host, NULL);
    return g_steal_pointer(&all);
}

GPtrArray *calls_sources(const Planner *planner)
{
    GPtrArray *sources = g_ptr_array_new();
    if (!planner->calls)
        return sources;
    GHashTableIter each;
    g_hash_table_iter_init(&each, planner->calls->scans);
    for (void *scan; g_hash_table_iter_next(&each, NULL, &scan);)
        g_ptr_array_add(sources, &((HostScan *)scan)->source);
    return sources;
}
