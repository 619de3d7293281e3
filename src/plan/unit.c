#include "plan/unit.h"

#include "base/path.h"

Unit *unit_new(const char *file, const char *reason)
{
    Unit *unit = g_new(Unit, 1);
    *unit = (Unit){.file = file,
                   .path = path_relative(file),
                   .reason = intern(reason),
                   .views = g_ptr_array_new(),
                   .calls = g_ptr_array_new(),
                   .selection = selection_new(),
                   .peers = g_array_new(false, false, sizeof(Peer)),
                   .warnings = warnings_new(),
                   .ambiguities = g_array_new(false, false, sizeof(Ambiguity))};
    return unit;
}

void unit_free(Unit *unit)
{
    g_ptr_array_unref(unit->views);
    g_ptr_array_unref(unit->calls);
    selection_clear(&unit->selection);
    g_array_unref(unit->peers);
    g_array_unref(unit->warnings);
    g_array_unref(unit->ambiguities);
    g_free(unit);
}
