#include "model/crossing.h"

#include "model/result.h"

const char *const crossing_kind_names[] = {
    [CROSSING_LAUNCH] = "launch",           [CROSSING_ARGUMENT] = "argument", [CROSSING_COPY] = "copy",
    [CROSSING_DECLARATION] = "declaration", [CROSSING_BLOCK] = "block",
};

const char *const crossing_status_names[] = {
    [CROSSING_NOT_FOLLOWED] = "not-followed",
    [CROSSING_UNCHECKED] = "unchecked",
    [CROSSING_MATCH] = "match",
    [CROSSING_MISMATCH] = "mismatch",
};

void file_add_crossing(FileResult *file, Crossing crossing)
{
    FOR_EACH_VALUE (Crossing, known, file->crossings) {
        if (known->kind != crossing.kind || known->kernel != crossing.kernel || known->variable != crossing.variable ||
            location_order(known->location, crossing.location) != 0)
            continue;
        if (crossing.status > known->status)
            *known = crossing;
        return;
    }
    g_array_append_val(file->crossings, crossing);
}
