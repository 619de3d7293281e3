#include "side/c/flow.h"

#include "base/path.h"
#include "model/runtime.h"
#include "side/c/reading.h"
#include "side/c/toolchain/windows.h"

static Inventory *scan(Reading *reading, const char *forced_include, bool bodies, GError **error)
{
    if (!reading_force_include(reading, forced_include, error))
        return NULL;
    return job_scan(reading->side, &(ScanJob){.text = reading->includes, .bodies = bodies, .flow = true}, error);
}

/* The scan that the check of a source makes has its flow, unless it calls no runtime. */
static FlowScan scan_as_checked(const View *view)
{
    g_autoptr(Side) side = side_copy(view->side);
    g_autoptr(FileResult) file = file_result_new(view->file);
    g_autoptr(Unit) unit = unit_new(view->file, NULL);
    Reading reading = {.view = view, .side = side, .result = file_add_side(file, side->name, ROLE_HOST)};
    reading_scan(&reading, &(Check){.unit = unit, .file = file});
    g_autoptr(Inventory) inventory = reading.inventory;
    if (!inventory || !*inventory->flow || reading.handles)
        return (FlowScan){0};
    return (FlowScan){flow_from_line(inventory->flow, g_steal_pointer(&inventory->model)), inventory->errors,
                      reading.includes};
}

/* With `as_on_windows`, it gives nothing unless some include is spelt as only Windows takes it. */
static FlowScan scan_by_itself(const View *view, bool bodies, bool as_on_windows)
{
    g_autoptr(Side) side = side_copy(view->side);
    g_autoptr(GError) error = NULL;
    if (!side_locate(side, &error))
        return (FlowScan){.errors = intern(error->message)};
    side_search_around(side, view->file);
    if (as_on_windows && !windows_follow_includes(side, view->file))
        return (FlowScan){0};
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

FlowScan view_scan_flow(const View *view, bool bodies)
{
    bool is_plain = !view->side->kind->family;
    bool has_flow =
        !is_plain || runtime_is_called_in(view->file, API_KERNELS) || runtime_is_called_in(view->file, API_COPIES);
    FlowScan found = bodies && has_flow && path_is_source(view->file) ? scan_as_checked(view) : (FlowScan){0};
    if (!found.flow)
        found = scan_by_itself(view, bodies, false);
    FlowScan respelt = found.flow && found.errors && is_plain ? scan_by_itself(view, bodies, true) : (FlowScan){0};
    if (!respelt.flow)
        return found;
    flow_free(found.flow);
    return respelt;
}
