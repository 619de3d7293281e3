/* What is where. A place has the value that was stored on the way here, or else the one that recall.c finds. */
#include "follow/cells.h"

enum { MOST_COPIES = 8 };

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

bool place_is_local_variable(const Walker *walker, const Place *place)
{
    return place->kind == PLACE_VARIABLE && place->parent != walker->globals;
}

/* Whether it is part of an object that the walk has seen being made. */
bool place_is_local(const Walker *walker, const Place *place)
{
    while (place_is_part(place))
        place = place->parent;
    return place_is_local_variable(walker, place);
}

/* An object that another walk made, and left for this one, is not as it was at first. */
static bool is_made_in_this_walk(const Walker *walker, const Cell *cells, const Place *place)
{
    bool is_stored = false;
    for (; place_is_part(place); place = place->parent)
        is_stored |= find_cell(cells, place->parent) != NULL;
    return is_stored && place_is_local_variable(walker, place);
}

/* After `a = b`, the parts of `a` are those of `b`, until they are stored to. */
const Value *cells_find_in_original(Walker *walker, const Cell *cells, Place *place, unsigned copies)
{
    if (!place_is_part(place) || copies == MOST_COPIES)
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
    for (Place *part = place; place_is_part(part) || part->kind == PLACE_POINTEE; part = part->parent) {
        is_inside &= place_is_part(part);
        part->parent->has_parts |= is_inside;
        part->parent->has_contents = true;
        part->parent->leads_on |= leads_on;
    }
    if (place_is_local_variable(walker, place))
        return;
    if (walker->revisiting) {
        note_unused_kernels(walker, place, value);
        return;
    }
    named_objects_learn(walker, place, value);
    remember(walker, place, value, leads_on);
}

static void copy_parts(Walker *walker, const Cell *before, Place *to, const Place *from, unsigned depth)
{
    for (const Place *part = from->first_child; part && depth < MOST_COPIES; part = part->sibling) {
        const Cell *cell = find_cell(before, part);
        if (!place_is_part(part) || (!cell && !part->has_parts))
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

void memory_forget_object(Walker *walker, Place *place)
{
    forget(walker, place);
    put(walker, place,
        one_value(walker, (Value){.kind = VALUE_UNKNOWN, .is_foreign = true, .place = place, .frame = walker->frame}));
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

/* NULL unless the place holds one kernel, whichever way its program is built. */
static const char *only_kernel_in(Walker *walker, Place *place)
{
    const Value *found = memory_find(walker, place);
    return found && found->handle && !found->is_doubtful && value_is_one_thing(found) ? found->handle->name : NULL;
}

/* It does not matter which of several objects is meant, if each has the same kernel there. */
static bool all_objects_agree(Walker *walker, const Value *addresses, const Value *address)
{
    const char *kernel = addresses->next && address->is_doubtful ? only_kernel_in(walker, address->place) : NULL;
    unsigned objects = 0;
    FOR_EACH_ALTERNATIVE (other, kernel ? addresses : NULL) {
        if (other->place->key != address->place->key || other->place->index != address->place->index)
            continue;
        if (only_kernel_in(walker, other->place) != kernel)
            return false;
        objects++;
    }
    return objects > 1;
}

const Value *load(Walker *walker, const Value *addresses)
{
    const Value *result = NULL;
    FOR_EACH_ALTERNATIVE (address, addresses) {
        Value one = *address;
        one.is_doubtful &= !all_objects_agree(walker, addresses, address);
        result = value_union(walker->arena, load_one(walker, &one), result);
    }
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
