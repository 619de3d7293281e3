#include "report/text_crossings.h"

static int by_place(const void *a, const void *b)
{
    const Crossing *first = *(const Crossing *const *)a, *second = *(const Crossing *const *)b;
    int order = location_order(first->location, second->location);
    if (!order)
        order = g_strcmp0(first->kernel, second->kernel);
    return order ? order : g_strcmp0(first->variable, second->variable);
}

static const char *describe(const Crossing *crossing)
{
    static const char *const verdicts[] = {
        [CROSSING_NOT_FOLLOWED] = "was not followed",
        [CROSSING_UNCHECKED] = "was not checked",
        [CROSSING_MATCH] = "matches",
        [CROSSING_MISMATCH] = "differs",
    };
    return intern_format("%s %s%s%s", crossing_describe(crossing), verdicts[crossing->status],
                         crossing->accepted ? " (accepted)" : "",
                         crossing->reason ? intern_format(": %s", crossing->reason) : "");
}

void write_crossings(Writer *writer, const Run *run)
{
    g_autoptr(GPtrArray) crossings = g_ptr_array_new();
    /* Types, kernels and variables have been shown with their layouts. */
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH_VALUE (Crossing, crossing, file->crossings)
            if (crossing->kind > CROSSING_VARIABLE)
                g_ptr_array_add(crossings, crossing);
    g_ptr_array_sort(crossings, by_place);
    FOR_EACH (const Crossing, crossing, crossings)
        write_headline(writer, crossing->location, "note", describe(crossing), NULL);
    if (crossings->len)
        write_text(writer, PAINT_NONE, "\n");
}
