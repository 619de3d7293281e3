/* What is where. A place has the value that was stored on the way here. Failing that, it has whatever any function
 * stores in a place that may be the same: `context->scale` may be `global.scale`, but `global.shift` is not. */
#include "follow/cells.h"

enum { MOST_COPIES = 8, SAME_OBJECT = 1000 };

static const Cell *find_cell(const Cell *cell, const Place *place)
{
    for (unsigned rest = place->number; cell && rest; rest = (rest - 1) / BRANCHES)
        cell = cell->branches[(rest - 1) % BRANCHES];
    return cell && cell->place ? cell : NULL;
}

static const Cell *with_cell(Arena *arena, const Cell *tree, unsigned rest, Place *place, const Value *value)
{
    Cell cell = tree ? *tree : (Cell){0};
    if (rest) {
        unsigned digit = (rest - 1) % BRANCHES;
        cell.branches[digit] = with_cell(arena, cell.branches[digit], (rest - 1) / BRANCHES, place, value);
    } else {
        cell.place = place;
        cell.value = value;
    }
    return arena_copy(arena, &cell, sizeof cell);
}

const Value *cells_stored(const Cell *cells, const Place *place)
{
    const Cell *cell = find_cell(cells, place);
    return cell ? cell->value : NULL;
}

const Value *memory_stored(const Walker *walker, const Place *place)
{
    return cells_stored(walker->state.cells, place);
}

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

static bool is_part(const Place *place)
{
    return place->kind == PLACE_MEMBER || place_is_element(place);
}

/* Paths that may be one place have the same last member that the project declares, or else the same start. */
static const void *last_member(const Place *place)
{
    while ((is_part(place) && !place->is_projects) || place->kind == PLACE_POINTEE)
        place = place->parent;
    return place->kind == PLACE_MEMBER ? place->key : place;
}

bool place_is_local_variable(const Walker *walker, const Place *place)
{
    return place->kind == PLACE_VARIABLE && place->parent != walker->globals;
}

/* Whether it is part of an object that the walk has seen being made. */
bool place_is_local(const Walker *walker, const Place *place)
{
    while (is_part(place))
        place = place->parent;
    return place_is_local_variable(walker, place);
}

static bool may_be_any_object(const Place *place)
{
    return place->kind == PLACE_UNKNOWN || (place_is_element(place) && place->parent->kind == PLACE_POINTEE);
}

static bool steps_agree(const Place *a, const Place *b)
{
    if (place_is_element(a) && place_is_element(b) && (a->kind == PLACE_ANY_ELEMENT || b->kind == PLACE_ANY_ELEMENT))
        return true;
    return (is_part(a) || a->kind == PLACE_POINTEE) && a->kind == b->kind && a->key == b->key && a->index == b->index;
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

/* One kernel has a handle for each way in which its program is built. */
static bool is_one_thing(const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value->next)
        if (!one->handle || !value->handle || one->handle->name != value->handle->name)
            return false;
    return true;
}

static bool is_in_entry(const Place *place)
{
    while (is_part(place) && !place->is_entry)
        place = place->parent;
    return place->is_entry;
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
    const Value *found = NULL;
    FOR_EACH (const Place, other, likest) {
        const Value *stored = g_hash_table_lookup(walker->earlier.values, other);
        const Place *any = element_around(place), *own = element_around(other);
        bool is_picked =
            any && own && any->kind == PLACE_ANY_ELEMENT && own->kind == PLACE_ELEMENT && any->parent == own->parent;
        const Guard *pick = NULL;
        if (is_picked && any->picked_by && !own->key)
            pick = guard_add(walker->arena, NULL, (Guard){any->picked_by, own->index - any->index, .equal = true});
        FOR_EACH_ALTERNATIVE (one, stored) {
            Value element = *one;
            element.is_picked = is_picked && is_one_thing(stored) && !one->is_doubtful;
            element.guard = pick;
            found = value_add(walker->arena, element, found);
        }
    }
    return found;
}

bool value_leads_to_kernels(const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value)
        if (one->kind == VALUE_HANDLE || one->kind == VALUE_TEXT || one->kind == VALUE_CALLABLE || one->program)
            return true;
    return false;
}

/* A place that holds so many other things than handles or names tells nothing. */
static const Value *unless_too_many(Walker *walker, const Value *found, Place *place)
{
    unsigned most = value_has(found, VALUE_UNKNOWN) && !value_has(found, VALUE_ADDRESS) ? MOST_NUMBERS : MOST_OTHERS;
    if (value_count(found) <= most || value_leads_to_kernels(found))
        return found;
    return one_value(walker,
                     (Value){.kind = VALUE_UNKNOWN, .is_foreign = true, .place = place, .frame = walker->frame});
}

static const Value *recall(Walker *walker, Place *place)
{
    if (!g_hash_table_contains(walker->recalled, place))
        g_hash_table_insert(walker->recalled, place,
                            (void *)unless_too_many(walker, stored_earlier(walker, place), place));
    const Value *found = g_hash_table_lookup(walker->recalled, place), *result = NULL;
    if (found && found->frame == walker->frame && found->is_recalled)
        return found;
    FOR_EACH_ALTERNATIVE (one, found) {
        Value recalled = *one;
        recalled.is_doubtful |= found->next != NULL;
        recalled.frame = walker->frame;
        if (recalled.kind == VALUE_UNKNOWN && !recalled.place)
            recalled.place = place;
        result = value_prepend(walker->arena, recalled, result);
    }
    g_hash_table_insert(walker->recalled, place, (void *)result);
    return result;
}

/* A number in a member may be changed by code that is not read, so only constants and sizes are kept. */
static bool is_worth_keeping(const Walker *walker, const Value *one)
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
    if (!is_part(place))
        return place_get(walker->lasting, walker->globals, PLACE_UNKNOWN, NULL, 0);
    return place_like(walker->lasting, in_any_object(walker, place->parent), place);
}

/* Each call has objects of its own, and that one of them held something plain is worth noting only once. */
static bool is_passing(const Walker *walker, const Place *place)
{
    while (is_part(place))
        place = place->parent;
    return place_is_local_variable(walker, place) && !place->is_allocated;
}

static void remember(Walker *walker, Place *place, const Value *value)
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

/* An object that another walk made, and left for this one, is not as it was at first. */
static bool is_made_in_this_walk(const Walker *walker, const Cell *cells, const Place *place)
{
    bool is_stored = false;
    for (; is_part(place); place = place->parent)
        is_stored |= find_cell(cells, place->parent) != NULL;
    return is_stored && place_is_local_variable(walker, place);
}

/* After `a = b`, the parts of `a` are those of `b`, until they are stored to. */
const Value *cells_find_in_original(Walker *walker, const Cell *cells, Place *place, unsigned copies)
{
    if (!is_part(place) || copies == MOST_COPIES)
        return NULL;
    const Value *found = NULL;
    const Value *wholes = cells_find(walker, cells, place->parent, copies);
    /* Each of several originals may have several of its own, so the search ends with them. */
    unsigned next = wholes && wholes->next ? MOST_COPIES : copies + 1;
    FOR_EACH_ALTERNATIVE (whole, wholes) {
        if (whole->kind != VALUE_UNKNOWN || !whole->place || whole->place == place->parent)
            continue;
        FOR_EACH_ALTERNATIVE (one, cells_find(walker, cells, place_like(walker->lasting, whole->place, place), next)) {
            Value part = *one;
            part.guard = guard_join(walker->arena, part.guard, whole->guard, NULL);
            part.is_doubtful |= whole->is_doubtful;
            found = value_add(walker->arena, part, found);
        }
        if (unless_too_many(walker, found, place) != found)
            break;
    }
    return unless_too_many(walker, found, place);
}

const Value *cells_find(Walker *walker, const Cell *cells, Place *place, unsigned copies)
{
    const Cell *cell = find_cell(cells, place);
    if (cell)
        return cell->value;
    if (place_is_local_variable(walker, place) || place->kind == PLACE_UNKNOWN || place->kind == PLACE_TERM)
        return NULL;
    const Value *found = cells_find_in_original(walker, cells, place, copies);
    if (!found && place_is_length(place) && is_made_in_this_walk(walker, cells, place) &&
        !find_cell(cells, place->parent))
        return number_value(walker, 0);
    return found ? found : recall(walker, place);
}

const Value *memory_find(Walker *walker, Place *place)
{
    return cells_find(walker, walker->state.cells, place, 0);
}

static Place *first_written(const Walker *walker, const Place *place)
{
    return place->walk == walker->walks ? place->first_written : NULL;
}

static void mark_written(const Walker *walker, Place *place)
{
    if (place->walk == walker->walks)
        return;
    place->walk = walker->walks;
    place->first_written = NULL;
    if (!place->parent || place->kind == PLACE_TERM)
        return;
    mark_written(walker, place->parent);
    place->next_written = place->parent->first_written;
    place->parent->first_written = place;
}

static void forget(Walker *walker, Place *place)
{
    if (find_cell(walker->state.cells, place))
        walker->state.cells = with_cell(walker->arena, walker->state.cells, place->number, NULL, NULL);
    if (!place->has_contents)
        return;
    for (Place *part = first_written(walker, place); part; part = part->next_written)
        forget(walker, part);
}

static void put(Walker *walker, Place *place, const Value *value)
{
    walker->state.cells = with_cell(walker->arena, walker->state.cells, place->number, place, value);
    mark_written(walker, place);
    walker->outermost_store = MIN(walker->outermost_store, place->depth);
    bool is_inside = true, leads_on = false;
    FOR_EACH_ALTERNATIVE (one, value)
        leads_on |= is_worth_keeping(walker, one);
    for (Place *part = place; is_part(part) || part->kind == PLACE_POINTEE; part = part->parent) {
        is_inside &= is_part(part);
        part->parent->has_parts |= is_inside;
        part->parent->has_contents = true;
        part->parent->leads_on |= leads_on;
    }
    if (place_is_local_variable(walker, place) || walker->revisiting)
        return;
    named_objects_learn(walker, place, value);
    if (leads_on || !is_passing(walker, place))
        remember(walker, place, value);
    else if (last_member(place) == place->key)
        remember(walker, in_any_object(walker, place), value);
}

static void copy_parts(Walker *walker, const Cell *before, Place *to, const Place *from, unsigned depth)
{
    for (const Place *part = from->first_child; part && depth < MOST_COPIES; part = part->sibling) {
        const Cell *cell = find_cell(before, part);
        if (!is_part(part) || (!cell && !part->has_parts))
            continue;
        Place *copy = place_like(walker->lasting, to, part);
        if (cell)
            put(walker, copy, cell->value);
        copy_parts(walker, before, copy, part, depth + 1);
    }
}

void memory_store(Walker *walker, Place *place, const Value *value)
{
    bool is_object = value_is_one(value, VALUE_UNKNOWN) && value->place && value->place->has_parts;
    if (is_object && value->place == place)
        return;
    const Cell *before = walker->state.cells;
    forget(walker, place);
    for (Place *other = first_written(walker, place->parent); place->kind == PLACE_ANY_ELEMENT && other;
         other = other->next_written)
        if (place_is_element(other))
            forget(walker, other);
    put(walker, place, value);
    if (is_object)
        copy_parts(walker, before, place, value->place, 0);
}

void memory_forget_numbers_behind(Walker *walker, const Place *object)
{
    for (const Place *part = first_written(walker, object); part; part = part->next_written) {
        memory_forget_numbers_behind(walker, part);
        FOR_EACH_ALTERNATIVE (pointer, memory_stored(walker, part))
            if (pointer->kind == VALUE_ADDRESS && value_has(memory_stored(walker, pointer->place), VALUE_NUMBER))
                put(walker, pointer->place, unknown_value(walker, NULL));
    }
}

/* A handle or a name that has one value here is that kernel's on every path from here on. In a loop, a condition may
 * tell the kernel of one turn from that of another. */
static bool is_chosen_here(const Walker *walker, const Value *value)
{
    return !walker->at_continue && (value_is_one(value, VALUE_HANDLE) || value_is_one(value, VALUE_TEXT)) &&
           frames_meet(walker->frame, value->frame) == walker->frame;
}

static const Value *load_one(Walker *walker, const Value *address)
{
    Place *place = address->place;
    const Value *found = named_objects_correct(walker, place, memory_find(walker, place)), *result = NULL;
    Value itself = {.kind = VALUE_UNKNOWN, .place = place, .frame = address->frame};
    bool is_object = place->has_parts && !value_has(found, VALUE_TEXT) && !(found && found->program);
    if (!found || is_object)
        found = one_value(walker, itself);
    if (is_chosen_here(walker, found))
        found = value_guarded(walker->arena, found, walker->state.path, NULL);
    if (!found->next && !address->guard && !address->is_doubtful)
        return found;
    FOR_EACH_ALTERNATIVE (one, found) {
        Value loaded = *one;
        loaded.guard = guard_join(walker->arena, loaded.guard, address->guard, NULL);
        loaded.is_doubtful |= address->is_doubtful;
        if (!guards_conflict(loaded.guard, walker->state.path))
            result = value_prepend(walker->arena, loaded, result);
    }
    return result;
}

const Value *load(Walker *walker, const Value *addresses)
{
    const Value *result = NULL;
    FOR_EACH_ALTERNATIVE (address, addresses)
        result = value_union(walker->arena, load_one(walker, address), result);
    return result;
}

void store(Walker *walker, const Value *addresses, const Value *value)
{
    if (addresses && !addresses->next) {
        memory_store(walker, addresses->place, value);
        return;
    }
    FOR_EACH_ALTERNATIVE (address, addresses) {
        const Value *added = value_guarded(walker->arena, value, address->guard, NULL);
        put(walker, address->place, value_union(walker->arena, added, memory_stored(walker, address->place)));
    }
}
