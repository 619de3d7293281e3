/* What one function leaves for another. A place that nothing was stored to on the way here has whatever any function
 * stores in a place that may be the same: `context->scale` may be `global.scale`, but `global.shift` is not. */
#include "follow/cells.h"

#include "base/hash.h"

/* More alike than any number of members can make two paths. */
enum { SAME_OBJECT = 1000 };

Stores stores_new(void)
{
    return (Stores){.values = g_hash_table_new(NULL, NULL), .by_member = table_of_lists()};
}

void stores_clear(Stores *stores)
{
    g_hash_table_unref(stores->values);
    g_hash_table_unref(stores->by_member);
}

bool stores_equal(const Stores *a, const Stores *b)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, a->values);
    for (void *place, *value; g_hash_table_iter_next(&each, &place, &value);)
        if (!values_equal(value, g_hash_table_lookup(b->values, place)))
            return false;
    return g_hash_table_size(a->values) == g_hash_table_size(b->values);
}

/* Paths that may be one place have the same last member that the project declares, or else the same start. */
static const void *last_member(const Place *place)
{
    while ((place_is_part(place) && !place->is_projects) || place->kind == PLACE_POINTEE)
        place = place->parent;
    return place->kind == PLACE_MEMBER ? place->key : place;
}

static bool may_be_any_object(const Place *place)
{
    return place->kind == PLACE_UNKNOWN || (place_is_element(place) && place->parent->kind == PLACE_POINTEE);
}

static bool steps_agree(const Place *a, const Place *b)
{
    if (place_is_element(a) && place_is_element(b) && (a->kind == PLACE_ANY_ELEMENT || b->kind == PLACE_ANY_ELEMENT))
        return true;
    return (place_is_part(a) || a->kind == PLACE_POINTEE) && a->kind == b->kind && a->key == b->key &&
           a->index == b->index;
}

/* How many members two paths end with alike, if they may be one place; else 0. */
static unsigned likeness(const Place *a, const Place *b)
{
    unsigned members = 0;
    bool is_projects = false, may_be_same = false;
    for (; a != b; a = a->parent, b = b->parent) {
        if (classes_differ(a, b))
            return 0;
        may_be_same |= is_projects && (may_be_any_object(a) || may_be_any_object(b));
        if (!steps_agree(a, b))
            return may_be_same ? members : 0;
        members += a->kind == PLACE_MEMBER;
        is_projects |= a->is_projects;
    }
    return SAME_OBJECT;
}

/* The innermost element that it is or that it is a member of, or NULL. */
static const Place *element_around(const Place *place)
{
    while (place->kind == PLACE_MEMBER)
        place = place->parent;
    return place_is_element(place) ? place : NULL;
}

bool value_is_one_thing(const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value->next)
        if (!one->handle || !value->handle || one->handle->name != value->handle->name)
            return false;
    return true;
}

static bool is_in_entry(const Place *place)
{
    while (place_is_part(place) && !place->is_entry)
        place = place->parent;
    return place->is_entry;
}

/* Thousands of places may hold much the same, so the list of alternatives is searched only where one may change. */
typedef struct {
    const Value *found;
    GHashTable *known; /* the alternative_hash() of each -> how it last came */
} Gathering;

static void gather(Walker *walker, Gathering *gathering, Value one)
{
    enum { ABSENT, GUARDED, DOUBTFUL, CERTAIN };
    void *key = hash_key(alternative_hash(&one));
    int before = GPOINTER_TO_INT(g_hash_table_lookup(gathering->known, key));
    int now = one.is_doubtful ? DOUBTFUL : CERTAIN;
    if (one.guard)
        now = GUARDED;
    else if (now == before)
        return;
    g_hash_table_insert(gathering->known, key, GINT_TO_POINTER(now));
    bool is_new = before == ABSENT && g_hash_table_size(gathering->known) <= MOST_ALTERNATIVES;
    gathering->found = (is_new ? value_prepend : value_add)(walker->arena, one, gathering->found);
}

/* Adds what is stored in `other`, which may be the place. A table's element is had only where the index is its own. */
static void add_stored(Walker *walker, const Place *place, const Place *other, Gathering *gathering)
{
    const Value *stored = g_hash_table_lookup(walker->earlier.values, other);
    const Place *any = element_around(place), *own = element_around(other);
    bool is_picked =
        any && own && any->kind == PLACE_ANY_ELEMENT && own->kind == PLACE_ELEMENT && any->parent == own->parent;
    const Guard *pick = NULL;
    if (is_picked && any->picked_by && !own->key)
        pick = guard_add(walker->arena, NULL, (Guard){any->picked_by, own->index - any->index, .equal = true});
    FOR_EACH_ALTERNATIVE (one, stored) {
        Value element = *one;
        element.is_picked = is_picked && value_is_one_thing(stored) && !one->is_doubtful;
        element.guard = pick;
        gather(walker, gathering, element);
    }
}

/* Of the places that may be this one, those count whose paths are most like its own. */
static const Value *stored_earlier(Walker *walker, const Place *place)
{
    /* A cache gives back what its reader would put in under the same key, and not all that it holds. */
    if (is_in_entry(place) && g_hash_table_contains(walker->earlier.values, place))
        return g_hash_table_lookup(walker->earlier.values, place);
    const GPtrArray *others = g_hash_table_lookup(walker->earlier.by_member, last_member(place));
    g_autoptr(GPtrArray) likest = g_ptr_array_new();
    unsigned best = 1;
    FOR_EACH (Place, other, others) {
        unsigned score = likeness(place, other);
        if (score > best)
            g_ptr_array_set_size(likest, 0);
        if (score >= best)
            g_ptr_array_add(likest, other);
        best = MAX(best, score);
    }
    g_autoptr(GHashTable) known = likest->len ? g_hash_table_new(NULL, NULL) : NULL;
    Gathering gathering = {.known = known};
    FOR_EACH (const Place, other, likest)
        if (g_hash_table_size(known) <= MOST_ALTERNATIVES)
            add_stored(walker, place, other, &gathering);
    return gathering.found;
}

bool value_leads_to_kernels(const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value)
        if (one->kind == VALUE_HANDLE || one->kind == VALUE_TEXT || one->kind == VALUE_CALLABLE || one->program)
            return true;
    return false;
}

/* A place that holds so many other things than handles or names tells nothing. */
const Value *unless_too_many(Walker *walker, const Value *found, Place *place)
{
    unsigned most = value_has(found, VALUE_UNKNOWN) && !value_has(found, VALUE_ADDRESS) ? MOST_NUMBERS : MOST_OTHERS;
    if (value_count(found) <= most || value_leads_to_kernels(found))
        return found;
    return one_value(walker,
                     (Value){.kind = VALUE_UNKNOWN, .is_foreign = true, .place = place, .frame = walker->frame});
}

const Value *recall(Walker *walker, Place *place)
{
    if (!g_hash_table_contains(walker->recalled, place))
        g_hash_table_insert(walker->recalled, place,
                            (void *)unless_too_many(walker, stored_earlier(walker, place), place));
    const Value *found = g_hash_table_lookup(walker->recalled, place), *result = NULL;
    if (found && found->frame == walker->frame && found->is_recalled)
        return found;
    bool are_several = found && !value_is_one_thing(found);
    FOR_EACH_ALTERNATIVE (one, found) {
        Value recalled = *one;
        recalled.is_doubtful |= are_several;
        recalled.frame = walker->frame;
        if (recalled.kind == VALUE_UNKNOWN && !recalled.place)
            recalled.place = place;
        result = value_prepend(walker->arena, recalled, result);
    }
    g_hash_table_insert(walker->recalled, place, (void *)result);
    return result;
}

/* A number in a member may be changed by code that is not read, so only constants and sizes are kept. */
bool is_worth_keeping(const Walker *walker, const Value *one)
{
    if (one->kind == VALUE_NUMBER)
        return walker->keeps_numbers || (one->node && one->node->type);
    return one->kind != VALUE_UNKNOWN || one->text || one->lacking || one->program || one->typed ||
           (one->place && one->place->leads_on);
}

/* A lambda that is stored may be called in a later walk, and needs its `this` there. */
static const Frame *lasting_capture(Walker *walker, const Frame *captured)
{
    Frame copy = *captured;
    copy.self = NULL;
    FOR_EACH_ALTERNATIVE (one, captured->self) {
        Value object = *one;
        object.guard = NULL;
        copy.self = value_add(walker->lasting, object, copy.self);
    }
    return arena_copy(walker->lasting, &copy, sizeof copy);
}

/* The same path from some object, in the place of a variable or a temporary. */
static Place *in_any_object(Walker *walker, Place *place)
{
    if (!place_is_part(place))
        return place_get(walker->lasting, walker->globals, PLACE_UNKNOWN, NULL, 0);
    return place_like(walker->lasting, in_any_object(walker, place->parent), place);
}

/* Each call has objects of its own, and that one of them held something plain is worth noting only once. */
static bool is_passing(const Walker *walker, const Place *place)
{
    while (place_is_part(place))
        place = place->parent;
    return place_is_local_variable(walker, place) && !place->is_allocated;
}

static void add_to_stores(Walker *walker, Place *place, const Value *value)
{
    const Value *known = g_hash_table_lookup(walker->current.values, place), *all = known;
    FOR_EACH_ALTERNATIVE (one, value) {
        Value kept = *one;
        if (!is_worth_keeping(walker, one)) {
            if (value_is_null(one) || (one->kind == VALUE_UNKNOWN && !one->is_foreign))
                continue;
            kept = (Value){.kind = VALUE_UNKNOWN, .is_foreign = true};
        }
        kept.is_recalled = true;
        kept.guard = NULL;
        kept.typed_frame = NULL;
        if (kept.captured)
            kept.captured = lasting_capture(walker, kept.captured);
        all = value_add(walker->lasting, kept, all);
    }
    if (all == known)
        return;
    walker->progress += value_has(value, VALUE_HANDLE) || value_has(value, VALUE_TEXT) || value->typed;
    g_hash_table_insert(walker->current.values, place, (void *)all);
    if (!known)
        table_add_under(walker->current.by_member, last_member(place), place);
}

void remember(Walker *walker, Place *place, const Value *value, bool leads_on)
{
    if (!place_is_local_variable(walker, place))
        copies_see_shared(walker, value);
    if (leads_on || !is_passing(walker, place))
        add_to_stores(walker, place, value);
    else if (last_member(place) == place->key)
        add_to_stores(walker, in_any_object(walker, place), value);
}

static bool has_kernel(const Value *value, const char *name)
{
    FOR_EACH_ALTERNATIVE (one, value)
        if (one->handle && one->handle->name == name)
            return true;
    return false;
}

void note_unused_kernels(Walker *walker, const Place *place, const Value *value)
{
    const Value *kept = value_has(value, VALUE_HANDLE) ? stored_earlier(walker, place) : NULL;
    FOR_EACH_ALTERNATIVE (stored, value)
        if (stored->handle && !has_kernel(kept, stored->handle->name))
            FOR_EACH_ALTERNATIVE (one, kept)
                if (one->handle)
                    one->handle->has_unused_rival = true;
}
