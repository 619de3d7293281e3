#include "follow/value.h"

/* A table of kernels may be long. More alternatives than this count as an unknown. */
enum { BLOCK_SIZE = 1 << 20, MOST_ALTERNATIVES = 512 };

struct Arena {
    GPtrArray *blocks;
    size_t used; /* of the last */
    GHashTable *places;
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
    *arena = (Arena){g_ptr_array_new_with_free_func(g_free), BLOCK_SIZE, g_hash_table_new(hash_place, equal_places)};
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

Place *place_get(Arena *arena, Place *parent, PlaceKind kind, const void *key, int64_t index)
{
    Place wanted = {kind, parent, key, .index = index};
    Place *place = g_hash_table_lookup(arena->places, &wanted);
    if (place)
        return place;
    place = arena_copy(arena, &wanted, sizeof wanted);
    g_hash_table_add(arena->places, place);
    place->number = g_hash_table_size(arena->places);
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

const Guard *guard_add(Arena *arena, const Guard *guard, Guard condition)
{
    condition.next = guard;
    return arena_copy(arena, &condition, sizeof condition);
}

/* `x == 1` implies `x != 2`. */
static bool implies_condition(const Guard *guard, const Guard *condition)
{
    for (; guard; guard = guard->next) {
        if (guard->subject != condition->subject)
            continue;
        if (guard->number == condition->number ? guard->equal == condition->equal : guard->equal && !condition->equal)
            return true;
    }
    return false;
}

const Guard *guard_join(Arena *arena, const Guard *guard, const Guard *more, const Guard *end)
{
    if (guard == more || (!guard && !end))
        return more;
    for (; more != end; more = more->next)
        if (!more->assumed && !implies_condition(guard, more))
            guard = guard_add(arena, guard, *more);
    return guard;
}

static unsigned guard_length(const Guard *guard)
{
    unsigned length = 0;
    for (; guard; guard = guard->next)
        length++;
    return length;
}

const Guard *guard_common_tail(const Guard *a, const Guard *b)
{
    unsigned first = guard_length(a), second = guard_length(b);
    for (; first > second; first--)
        a = a->next;
    for (; second > first; second--)
        b = b->next;
    while (a != b) {
        a = a->next;
        b = b->next;
    }
    return a;
}

bool guards_conflict(const Guard *a, const Guard *b)
{
    for (; a; a = a->next) {
        Guard opposite = *a;
        opposite.equal = !a->equal;
        if (implies_condition(b, &opposite))
            return true;
    }
    return false;
}

bool guard_implies(const Guard *guard, const Guard *other)
{
    for (; other; other = other->next)
        if (!other->assumed && !implies_condition(guard, other))
            return false;
    return true;
}

/* What holds under either. */
static const Guard *guard_meet(Arena *arena, const Guard *a, const Guard *b)
{
    const Guard *tail = guard_common_tail(a, b), *both = tail;
    for (; a != tail; a = a->next)
        if (implies_condition(b, a))
            both = guard_add(arena, both, *a);
    return both;
}

static bool alternatives_equal(const Value *a, const Value *b)
{
    return a->kind == b->kind && a->number == b->number && a->text == b->text && a->place == b->place &&
           a->handle == b->handle && a->program == b->program && a->typed == b->typed &&
           (a->kind != VALUE_CALLABLE || a->node == b->node);
}

static const Value *find_equal(const Value *value, const Value *wanted)
{
    FOR_EACH_ALTERNATIVE (one, value)
        if (alternatives_equal(one, wanted))
            return one;
    return NULL;
}

static const Value *prepend(Arena *arena, Value one, const Value *rest)
{
    one.next = rest;
    return arena_copy(arena, &one, sizeof one);
}

const Value *value_add(Arena *arena, Value one, const Value *rest)
{
    if (value_count(rest) >= MOST_ALTERNATIVES)
        one = (Value){.kind = VALUE_UNKNOWN, .is_foreign = true};
    const Value *known = find_equal(rest, &one);
    if (!known)
        return prepend(arena, one, rest);
    Value both = *known;
    both.guard = guard_meet(arena, known->guard, one.guard);
    both.is_doubtful &= one.is_doubtful;
    if (both.guard == known->guard && both.is_doubtful == known->is_doubtful)
        return rest;
    const Value *result = known->next;
    for (; rest != known; rest = rest->next)
        result = prepend(arena, *rest, result);
    return prepend(arena, both, result);
}

const Value *value_union(Arena *arena, const Value *a, const Value *b)
{
    if (!b || a == b)
        return a;
    FOR_EACH_ALTERNATIVE (one, a)
        b = value_add(arena, *one, b);
    return b;
}

const Value *value_guarded(Arena *arena, const Value *value, const Guard *more, const Guard *end)
{
    if (more == end)
        return value;
    const Value *result = NULL;
    FOR_EACH_ALTERNATIVE (one, value) {
        Value guarded = *one;
        guarded.guard = guard_join(arena, one->guard, more, end);
        result = prepend(arena, guarded, result);
    }
    return result;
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
