#include "model/closures.h"

static void add_closures(const Type *type, GPtrArray *closures, GHashTable *seen)
{
    type = type_element(type);
    if (!g_hash_table_add(seen, (void *)type))
        return;
    if (type->closure)
        g_ptr_array_add(closures, (void *)type);
    FOR_EACH_VALUE (const Member, member, type->members)
        add_closures(member->type, closures, seen);
}

GPtrArray *closures_of(const Type *type)
{
    GPtrArray *closures = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_closures(type, closures, seen);
    return closures;
}

GHashTable *closures_in_parameters(const Model *model)
{
    GHashTable *closures = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Entity, kernel, model->entities) {
        g_autoptr(GPtrArray) held = kernel->kind == ENTITY_KERNEL && kernel->type ? closures_of(kernel->type) : NULL;
        FOR_EACH (Type, closure, held)
            g_hash_table_add(closures, closure);
    }
    return closures;
}

bool closures_go_through_memory(const Model *host_pass)
{
    g_autoptr(GHashTable) passed = closures_in_parameters(host_pass);
    FOR_EACH (const Entity, holder, host_pass->entities) {
        g_autoptr(GPtrArray) held = holder->kind == ENTITY_FUNCTOR && holder->symbol ? closures_of(holder->type) : NULL;
        if (held && held->len && !g_hash_table_contains(passed, held->pdata[0]))
            return true;
    }
    return false;
}
