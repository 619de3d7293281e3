#include "follow/value.h"

#include "base/hash.h"

enum { BLOCK_SIZE = 1 << 20 };
/* They take about as long as the walk of one node. */
enum { COMPARISONS_IN_A_STEP = 256 };

struct Arena {
    GPtrArray *blocks;
    size_t used; /* of the last */
    GHashTable *places;
    size_t comparisons; /* of alternatives, since they were last turned into steps */
};

static unsigned hash_place(const void *data)
{
    const Place *place = data;
    unsigned parent = place->parent ? place->parent->number : 0;
    return ((parent * 2654435761U + g_direct_hash(place->key)) * 31 + (unsigned)place->index) * 8 + place->kind;
}

static gboolean equal_places(const void *first, const void *second)
{
    const Place *a = first, *b = second;
    return a->parent == b->parent && a->kind == b->kind && a->key == b->key && a->index == b->index;
}

Arena *arena_new(void)
{
    Arena *arena = g_new(Arena, 1);
    *arena = (Arena){.blocks = g_ptr_array_new_with_free_func(g_free),
                     .used = BLOCK_SIZE,
                     .places = g_hash_table_new(hash_place, equal_places)};
    return arena;
}

void arena_free(Arena *arena)
{
    g_hash_table_unref(arena->places);
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    if (arena->used + size > BLOCK_SIZE) {
        g_ptr_array_add(arena->blocks, g_malloc(BLOCK_SIZE));
        arena->used = 0;
    }
    char *copy = (char *)arena->blocks->pdata[arena->blocks->len - 1] + arena->used;
    arena->used += round_up(size, sizeof(void *));
    return memcpy(copy, data, size);
}

void arena_empty(Arena *arena)
{
    if (!arena->blocks->len)
        return;
    g_ptr_array_set_size(arena->blocks, 1);
    arena->used = 0;
}

unsigned arena_megabytes(const Arena *arena)
{
    return arena->blocks->len;
}

unsigned arena_take_steps(Arena *arena)
{
    size_t steps = arena->comparisons / COMPARISONS_IN_A_STEP;
    arena->comparisons %= COMPARISONS_IN_A_STEP;
    return (unsigned)steps;
}

Place *place_get(Arena *arena, Place *parent, PlaceKind kind, const void *key, int64_t index)
{
    Place wanted = {kind, parent, key, .index = index};
    Place *place = g_hash_table_lookup(arena->places, &wanted);
    if (place)
        return place;
    place = arena_copy(arena, &wanted, sizeof wanted);
    g_hash_table_add(arena->places, place);
    place->number = g_hash_table_size(arena->places);
    place->depth = (parent ? parent->depth : 0) + (kind == PLACE_SCOPE);
    if (parent && kind != PLACE_TERM) {
        place->sibling = parent->first_child;
        parent->first_child = place;
    }
    return place;
}

Place *place_like(Arena *arena, Place *parent, const Place *step)
{
    Place *place = place_get(arena, parent, step->kind, step->key, step->index);
    place->name = step->name;
    place->is_projects = step->is_projects;
    return place;
}

static bool alternatives_equal(const Value *a, const Value *b)
{
    return a->kind == b->kind && a->number == b->number && a->text == b->text && a->place == b->place &&
           a->handle == b->handle && a->program == b->program && a->typed == b->typed &&
           (a->kind != VALUE_CALLABLE || a->node == b->node);
}

uint64_t alternative_hash(const Value *one)
{
    const void *const parts[] = {one->text,    one->place, one->handle,
                                 one->program, one->typed, one->kind == VALUE_CALLABLE ? one->node : NULL};
    uint64_t hash = hash_join(one->kind, (uint64_t)one->number);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = hash_join(hash, (uintptr_t)parts[i]);
    return hash;
}

static const Value *find_equal(const Value *value, const Value *wanted)
{
    FOR_EACH_ALTERNATIVE (one, value)
        if (alternatives_equal(one, wanted))
            return one;
    return NULL;
}

const Value *value_prepend(Arena *arena, Value one, const Value *rest)
{
    one.next = rest;
    return arena_copy(arena, &one, sizeof one);
}

const Value *value_add(Arena *arena, Value one, const Value *rest)
{
    unsigned count = value_count(rest);
    arena->comparisons += count;
    if (count >= MOST_ALTERNATIVES && !find_equal(rest, &one))
        one = (Value){.kind = VALUE_UNKNOWN, .is_foreign = true};
    const Value *known = find_equal(rest, &one);
    if (!known)
        return value_prepend(arena, one, rest);
    Value both = *known;
    both.guard = guard_meet(arena, known->guard, one.guard);
    both.is_doubtful &= one.is_doubtful;
    if (both.guard == known->guard && both.is_doubtful == known->is_doubtful)
        return rest;
    const Value *result = known->next;
    for (; rest != known; rest = rest->next)
        result = value_prepend(arena, *rest, result);
    return value_prepend(arena, both, result);
}

const Value *value_merge(Arena *arena, const Value *a, const Guard *a_path, const Value *b, const Guard *b_path,
                         const Guard *end)
{
    const Value *result = NULL;
    FOR_EACH_ALTERNATIVE (one, a) {
        Value merged = *one;
        const Value *other = find_equal(b, one);
        merged.guard = other ? guard_meet(arena, one->guard, other->guard) : guard_join(arena, one->guard, a_path, end);
        merged.is_doubtful &= !other || other->is_doubtful;
        result = value_prepend(arena, merged, result);
    }
    unsigned count = value_count(a);
    arena->comparisons += (size_t)count * value_count(b);
    FOR_EACH_ALTERNATIVE (one, b) {
        if (find_equal(a, one))
            continue;
        if (count++ >= MOST_ALTERNATIVES)
            return value_add(arena, *one, result);
        Value merged = *one;
        merged.guard = guard_join(arena, one->guard, b_path, end);
        result = value_prepend(arena, merged, result);
    }
    return result;
}

const Value *value_union(Arena *arena, const Value *a, const Value *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    return a->next ? value_merge(arena, a, NULL, b, NULL, NULL) : value_add(arena, *a, b);
}

const Value *value_guarded(Arena *arena, const Value *value, const Guard *more, const Guard *end)
{
    return more == end ? value : value_merge(arena, value, more, NULL, NULL, end);
}

unsigned value_count(const Value *value)
{
    unsigned count = 0;
    FOR_EACH_ALTERNATIVE (one, value)
        count++;
    return count;
}

bool values_equal(const Value *a, const Value *b)
{
    if (a == b)
        return true;
    FOR_EACH_ALTERNATIVE (one, a)
        if (!find_equal(b, one))
            return false;
    return value_count(a) == value_count(b);
}

bool value_has(const Value *value, ValueKind kind)
{
    FOR_EACH_ALTERNATIVE (one, value)
        if (one->kind == kind)
            return true;
    return false;
}
