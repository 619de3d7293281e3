#include "side/c/flow.h"

#include "side/c/reading.h"

static Inventory *scan(Reading *reading, const char *forced_include, bool bodies, GError **error)
{
    if (!reading_force_include(reading, forced_include, error))
        return NULL;
    return job_scan(reading->side, &(ScanJob){.text = reading->includes, .bodies = bodies, .flow = true}, error);
}

FlowScan view_scan_flow(const View *view, bool bodies)
{
    g_autoptr(Side) side = side_copy(view->side);
    g_autoptr(GError) error = NULL;
    if (!side_locate(side, &error))
        return (FlowScan){.errors = intern(error->message)};
    side_search_around(side, view->file);
    Reading reading = {.view = view, .side = side};
    g_autoptr(Inventory) inventory = scan(&reading, NULL, bodies, &error);
    if (!inventory)
        return (FlowScan){.errors = intern(error->message)};
    const char *text = reading.includes;
    const char *forced_include = inventory->errors ? reading_include_for(&reading, inventory->errors) : NULL;
    g_autoptr(Inventory) mended = forced_include ? scan(&reading, forced_include, bodies, NULL) : NULL;
    Inventory *best = inventory;
    if (mended && (!mended->errors || !strstr(mended->errors, "redefinition"))) {
        best = mended;
        text = reading.includes;
    }
    return (FlowScan){flow_from_line(best->flow, g_steal_pointer(&best->model)), best->errors, text};
}
