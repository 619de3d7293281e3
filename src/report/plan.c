#include "report/plan.h"

#include "base/path.h"

void report_plan(GString *out, const Plan *plan, unsigned jobs)
{
    FOR_EACH (const Unit, unit, plan->units) {
        g_string_append_printf(out, "%s: %s\n", unit->path, unit->reason);
        FOR_EACH (const View, view, unit->views)
            g_string_append_printf(out, "    %-12s reads %s\n", view->side->name, path_relative(view->file));
    }
    unsigned views = g_hash_table_size(plan->views);
    g_string_append_printf(out, "%u compile%s, %u at a time\n", views, plural(views), jobs);
}
