/* Gives each call to the units that report on it. */
#include "plan/planned_calls.h"

static void give(Unit *unit, const Call *call)
{
    if (!unit->calls->len || unit->calls->pdata[unit->calls->len - 1] != call)
        g_ptr_array_add(unit->calls, (void *)call);
}

static Unit *unit_of_host(Planner *planner, GHashTable *by_file, const char *file)
{
    Unit *unit = g_hash_table_lookup(by_file, file);
    if (!unit) {
        unit = planner_new_unit(planner, file, "it passes arguments to kernels");
        g_ptr_array_add(planner->plan->units, unit);
        g_hash_table_insert(by_file, (void *)file, unit);
    }
    return unit;
}

/* A call of a kernel that another shard has is that shard's. */
static void assign(Planner *planner, GHashTable *by_file, GHashTable *by_device, const Call *call)
{
    const Settings *settings = planner->settings;
    bool is_given = false;
    FOR_EACH_VALUE (const Recipient, recipient, call->recipients) {
        if (!recipient->handle)
            continue;
        FOR_EACH_VALUE (const Definition, definition, recipient->handle->definitions) {
            Unit *unit = g_hash_table_lookup(by_device, definition->source);
            if (unit)
                give(unit, call);
            is_given |=
                unit || (settings->sharded && g_hash_table_contains(planner->calls->targets, definition->source));
        }
    }
    if (is_given || (call->is_guess && !g_hash_table_contains(by_file, call->source) && !call_has_kernel(call)))
        return;
    if (settings->shard == 1 || g_hash_table_contains(by_file, call->source))
        give(unit_of_host(planner, by_file, call->source), call);
}

void calls_assign(Planner *planner)
{
    if (!planner->calls)
        return;
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_device = g_hash_table_new(NULL, NULL);
    FOR_EACH (Unit, unit, planner->plan->units) {
        if (unit->shaders)
            continue;
        g_hash_table_insert(by_file, (void *)unit->file, unit);
        FOR_EACH (const View, view, unit->views)
            if (view->side->kind->role == ROLE_DEVICE && !view->text)
                g_hash_table_insert(by_device, (void *)view->file, unit);
    }
    FOR_EACH (const Call, call, planner->calls->waiting)
        assign(planner, by_file, by_device, call);
}
