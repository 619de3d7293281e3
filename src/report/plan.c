#include "report/plan.h"

#include "base/path.h"

/* Rough seconds of processor time for one side, with an empty cache. They are of the sources of a few public projects.
 */
static double seconds_for(const View *view)
{
    const SideKind *kind = view->side->kind;
    if (kind->vendors_own)
        return 6;
    if (kind->family && kind->language != LANGUAGE_OPENCL)
        return 3;
    return kind->language == LANGUAGE_CXX ? 2 : 0.2;
}

static const char *describe_time(double seconds)
{
    if (seconds < 100)
        return intern_format("%.0f s", MAX(seconds, 1));
    return intern_format("%.0f min", seconds / 60);
}

static void describe_unit(GString *out, const Unit *unit)
{
    int width = 0;
    FOR_EACH (const View, view, unit->views)
        width = MAX(width, (int)strlen(view->side->name));
    g_string_append_printf(out, "%s: %s\n", unit->path, unit->reason);
    FOR_EACH (const View, view, unit->views)
        g_string_append_printf(out, "    %-*s  reads %s%s\n", width, view->side->name, path_relative(view->file),
                               view->text ? ", up to its last shared header" : "");
    FOR_EACH_VALUE (const Peer, peer, unit->peers)
        g_string_append_printf(out, "    %-*s  %s %s, for %s\n", width, peer->view->side->name,
                               peer->is_for_namesakes ? "may scan" : "scans", path_relative(peer->view->file),
                               peer->names->len ? strings_join(peer->names, ", ") : "its copies");
    FOR_EACH_VALUE (const Warning, warning, unit->warnings)
        g_string_append_printf(out, "    warning: %s: %s\n", path_relative(warning->file), warning->message);
}

void report_plan(GString *out, const Plan *plan, unsigned jobs)
{
    /* Units that compare different parts of one text share its compile. */
    g_autoptr(GHashTable) compiles = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) scanned = g_hash_table_new(NULL, NULL);
    double seconds = 0;
    FOR_EACH (const Unit, unit, plan->units) {
        describe_unit(out, unit);
        /* A scan costs about half a compile. */
        FOR_EACH_VALUE (const Peer, peer, unit->peers)
            if (g_hash_table_add(scanned, (void *)peer->view->file))
                seconds += seconds_for(peer->view) / 2;
        FOR_EACH (const View, view, unit->views) {
            const char *compile = intern_format(
                "%s %s %p %p %s", view->side->kind->name, view->side->architecture ? view->side->architecture : "",
                (const void *)view->file, (const void *)view->text, strings_join(view->side->flags, " "));
            if (g_hash_table_add(compiles, (void *)compile))
                seconds += seconds_for(view);
        }
    }
    FOR_EACH (const char, note, plan->notes)
        g_string_append_printf(out, "note: %s\n", note);
    FOR_EACH (const char, error, plan->errors)
        g_string_append_printf(out, "error: %s\n", error);
    unsigned count = g_hash_table_size(compiles);
    g_string_append_printf(out, "%u file%s to check, with %u compile%s", plan->units->len, plural(plan->units->len),
                           count, plural(count));
    if (count)
        g_string_append_printf(out, ": roughly %s of processor time with an empty cache, or %s with %u at a time",
                               describe_time(seconds), describe_time(seconds / MIN(jobs, count)), jobs);
    g_string_append_c(out, '\n');
}
