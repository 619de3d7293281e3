#include "link/fragments.h"

#define LACKS_DEFINITION "#\\s*error|undeclared identifier|unknown type name"

static bool has_host_source(const Unit *unit)
{
    FOR_EACH (const View, view, unit->views)
        if (view->side->kind->role == ROLE_HOST && view->file != unit->file)
            return true;
    return false;
}

/* If no host shares a type with it, only its kernels' parameters cross, and their calls say whether those compile. */
static bool is_fragment(const SideResult *side, const Unit *unit)
{
    if (side->family != intern("opencl") || side->status != SIDE_FAILED || side->file != unit->file)
        return false;
    if (!has_host_source(unit) && unit->calls->len)
        return true;
    return !side->missing_header && text_matches(side->diagnostics, LACKS_DEFINITION);
}

bool fragment_account(FileResult *file, const Unit *unit)
{
    SideResult *failed = NULL;
    FOR_EACH (SideResult, side, unit->in_project ? file->sides : NULL) {
        if (side->role == ROLE_DEVICE && !is_fragment(side, unit))
            return false;
        failed = side->role == ROLE_DEVICE ? side : failed;
    }
    if (!failed)
        return false;
    FOR_EACH (SideResult, side, file->sides)
        if (side->role == ROLE_DEVICE) {
            side->status = SIDE_SKIPPED;
            side->skip_topic = intern("fragment");
        }
    if (!has_host_source(unit))
        return true;
    Crossing crossing = {.kind = CROSSING_SOURCE,
                         .status = CROSSING_UNCHECKED,
                         .location = {.file = unit->file, .line = 1, .column = 1},
                         .reason = "the source needs definitions that its host gives it at run time"};
    Finding *gap = file_add_gap(file, crossing, RULE_PARTLY_CHECKED,
                                "give them in .kabicheck.yaml, as 'side-flags: {opencl: [-DNAME=1]}'");
    gap->message = intern_format("the types that it shares with a host were not checked: %s", failed->reason);
    return true;
}
