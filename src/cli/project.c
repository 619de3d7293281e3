/* Decides which files are checked. */
#include "cli/sides.h"

#include "base/path.h"

static const Option options[] = {{0}};

static bool prepare(Plan *plan, GError **error)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    FOR_EACH (const char, file, plan->files) {
        if (strings_contain(seen, path_real(file)))
            continue;
        strings_add(seen, path_real(file), NULL);
        Unit *unit = sides_make_unit(plan, file, error);
        if (!unit)
            return false;
        g_ptr_array_add(plan->units, unit);
    }
    return plan->files->len || FAIL(error, "name a file to check");
}

const Feature project_feature = {"Projects", options, prepare, NULL};
