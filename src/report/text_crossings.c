#include "report/text_crossings.h"

static int by_place(const void *a, const void *b)
{
    const Crossing *first = *(const Crossing *const *)a, *second = *(const Crossing *const *)b;
    int order = location_order(first->location, second->location);
    if (!order)
        order = g_strcmp0(first->kernel, second->kernel);
    if (!order)
        order = g_strcmp0(first->variable, second->variable);
    return order ? order : (int)second->status - (int)first->status;
}

/* Several files may list one crossing. Its gravest verdict comes first. */
static GPtrArray *sorted_crossings(const Run *run)
{
    GPtrArray *crossings = g_ptr_array_new();
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH_VALUE (Crossing, crossing, file->crossings)
            g_ptr_array_add(crossings, crossing);
    g_ptr_array_sort(crossings, by_place);
    return crossings;
}

static const char *describe(const Crossing *crossing)
{
    static const char *const verdicts[] = {
        [CROSSING_NOT_FOLLOWED] = "was not followed",
        [CROSSING_UNCHECKED] = "was not checked",
        [CROSSING_MATCH] = "matches",
        [CROSSING_MISMATCH] = "differs",
    };
    const char *name = crossing->kernel ? crossing->kernel : crossing->variable;
    const char *whose = name ? intern_format(" of '%s'", name) : "";
    const char *why = crossing->reason ? intern_format(": %s", crossing->reason) : "";
    return intern_format("%s%s %s%s", crossing_kind_names[crossing->kind], whose, verdicts[crossing->status], why);
}

void write_crossings(Writer *writer, const Run *run)
{
    g_autoptr(GPtrArray) crossings = sorted_crossings(run);
    const Crossing *last = NULL;
    FOR_EACH (const Crossing, crossing, crossings) {
        if (!last || location_order(last->location, crossing->location) || last->kernel != crossing->kernel ||
            last->variable != crossing->variable)
            write_headline(writer, crossing->location, "note", describe(crossing), NULL);
        last = crossing;
    }
    if (last)
        write_text(writer, PAINT_NONE, "\n");
}

unsigned count_matching_arguments(const Run *run)
{
    g_autoptr(GPtrArray) crossings = sorted_crossings(run);
    const Crossing *last = NULL;
    unsigned count = 0;
    FOR_EACH (const Crossing, crossing, crossings) {
        if (crossing->kind != CROSSING_ARGUMENT || crossing->status != CROSSING_MATCH)
            continue;
        count += !last || location_order(last->location, crossing->location);
        last = crossing;
    }
    return count;
}
