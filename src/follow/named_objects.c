/* A wrapper class often keeps a kernel's name in one member, and makes the handle in another when it is first needed,
 * perhaps on another thread. One object that is seen to do so tells which members those are. Any other object's handle
 * is then that of the kernel which it names. */
#include "follow/walker.h"

/* A Handle stands for a pair of members that has always agreed, and NULL for one that has not. */
static const char *pair_identity(const Place *handle, const Place *name)
{
    return intern_format("%p is named by %p", handle->key, name->key);
}

static bool is_own_member(const Place *place)
{
    return place->kind == PLACE_MEMBER && place->is_projects;
}

/* A string that is still empty names nothing. */
static const char *name_at(Walker *walker, Place *member)
{
    const char *name = NULL;
    FOR_EACH_ALTERNATIVE (one, memory_find(walker, member)) {
        if (one->kind != VALUE_TEXT || (name && *one->text))
            return NULL;
        name = *one->text ? one->text : name;
    }
    return text_matches(name, "\\A\\w+\\z") ? name : NULL;
}

/* The handle, if all its alternatives are of one named kernel; else NULL. */
static Handle *only_kernel(const Value *value)
{
    Handle *only = NULL;
    FOR_EACH_ALTERNATIVE (one, value) {
        if (one->handle && (!one->handle->name || (only && only->name != one->handle->name)))
            return NULL;
        only = one->handle ? one->handle : only;
    }
    return only;
}

void named_objects_learn(Walker *walker, const Place *place, const Value *value)
{
    Handle *handle = is_own_member(place) ? only_kernel(value) : NULL;
    for (Place *other = handle ? place->parent->first_child : NULL; other; other = other->sibling) {
        const char *name = other != place && is_own_member(other) ? name_at(walker, other) : NULL;
        if (!name)
            continue;
        void *pair = (void *)pair_identity(place, other);
        if (name != handle->name) {
            g_hash_table_insert(walker->made, pair, NULL);
        } else if (!g_hash_table_contains(walker->made, pair)) {
            g_hash_table_insert(walker->made, pair, handle);
            table_add_under(walker->name_members, place->key, other);
        }
    }
}

const Value *named_objects_correct(Walker *walker, const Place *place, const Value *found)
{
    if (!is_own_member(place) || only_kernel(found) ||
        (found && !found->is_recalled && !value_has(found, VALUE_HANDLE)))
        return found;
    FOR_EACH (const Place, member, g_hash_table_lookup(walker->name_members, place->key)) {
        const Handle *example = g_hash_table_lookup(walker->made, pair_identity(place, member));
        const char *name = example ? name_at(walker, place_like(walker->lasting, place->parent, member)) : NULL;
        if (!name)
            continue;
        Handle *handle = handle_get(walker, (Handle){.name = name, .runtime = example->runtime});
        return one_value(walker, (Value){.kind = VALUE_HANDLE, .handle = handle, .frame = walker->frame});
    }
    return found;
}
