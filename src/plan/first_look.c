#include "plan/first_look.h"

#include "base/path.h"
#include "plan/sides.h"
#include "plan/units.h"

/* A source that was edited itself comes first, then the shortest that names what was edited, then one that includes an
 * edit, and last one whose partner has it. */
static const Target *choose_target(const Planner *planner, const GArray *targets)
{
    const Target *user = NULL, *includer = NULL, *any = NULL;
    FOR_EACH_VALUE (const Target, target, targets) {
        if (!target_is_source(target))
            continue;
        if (strings_contain(planner->settings->files, target->file))
            return target;
        FOR_EACH (const char, file, planner->settings->files)
            if (!includer && reach_has(compilation_reach(target->device), file))
                includer = target;
        if (target->has_edited_name && (!user || source_get(target->file)->length < source_get(user->file)->length))
            user = target;
        any = any ? any : target;
    }
    if (user)
        return user;
    return includer ? includer : any;
}

Plan *plan_first_look(const Planner *planner, const GArray *targets)
{
    /* A baseline knows a finding by the names of its sides, which depend on how many hosts there are. */
    const Target *target = targets->len > 1 && !planner->settings->baseline ? choose_target(planner, targets) : NULL;
    if (!target || !sides_have_all_flags(planner, target->device))
        return NULL;
    Plan *plan = g_memdup2(planner->plan, sizeof *plan);
    plan->units = g_ptr_array_new();
    plan->notes = g_ptr_array_copy(plan->notes, NULL, NULL);
    plan->unplanned = planner->plan->units->len + targets->len - 1;
    Planner *own = plan->planner = g_memdup2(planner, sizeof *planner);
    own->plan = plan;
    own->shared = g_hash_table_new(NULL, NULL);
    own->includers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) one = g_array_append_vals(g_array_new(false, false, sizeof(Target)), target, 1);
    units_add(own, one);
    return plan;
}
