/* What holds where two branches meet. */
#include "follow/cells.h"

typedef struct {
    Walker *walker;
    State a, b;
    const Guard *path; /* that they share */
    bool widens;
} Merge;

/* On a branch that did not store to it, a place is as it was before. */
static const Value *value_on(const Merge *merge, State state, const Cell *cell, Place *place)
{
    Walker *walker = merge->walker;
    if (cell && cell->place)
        return cell->value;
    if (place_is_local(walker, place) && !place_is_length(place))
        return cells_find_in_original(walker, state.cells, place, 0);
    return cells_find(walker, state.cells, place, 0);
}

/* If only one branch sets a global or a member, or it has many values, its value is forgotten here. A later load then
 * takes every value that any function stores in it. */
static bool is_forgotten(const Walker *walker, const Cell *a, const Cell *b, const Place *place)
{
    if (place_is_local(walker, place))
        return false;
    if (!a || !a->place || !b || !b->place)
        return true;
    return a->value != b->value && value_count(a->value) + value_count(b->value) > MOST_NUMBERS;
}

bool value_is_plain(const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value) {
        bool leads_on = one->typed || one->lacking || one->text || one->program || (one->place && one->place->leads_on);
        if (leads_on || (one->kind != VALUE_NUMBER && one->kind != VALUE_UNKNOWN))
            return false;
    }
    return true;
}

static bool may_be_flag(const Value *value)
{
    return value->kind == VALUE_NUMBER || (value->place && value->place->choices);
}

/* Only a few numbers are worth telling apart. */
static const Value *merge_plain(const Merge *merge, const Value *a, const Value *b, Place *place)
{
    Walker *walker = merge->walker;
    if (!a->next && values_equal(a, b))
        return a->guard ? b : a;
    if (!merge->widens && !value_has(a, VALUE_UNKNOWN) && !value_has(b, VALUE_UNKNOWN) &&
        value_count(a) + value_count(b) <= MOST_NUMBERS)
        return value_merge(walker->arena, a, merge->a.path, b, merge->b.path, merge->path);
    /* Its place is a new one, as no condition on what was there before holds for it. */
    bool is_flag = !merge->widens && place_is_local_variable(walker, place) && (may_be_flag(a) || may_be_flag(b));
    Value unknown = is_flag
                        ? new_flag(walker, value_merge(walker->arena, a, merge->a.path, b, merge->b.path, merge->path))
                        : new_unknown(walker, NULL);
    unknown.is_foreign = a->is_foreign || b->is_foreign || (!value_is_null(a) && a->kind == VALUE_NUMBER) ||
                         (!value_is_null(b) && b->kind == VALUE_NUMBER);
    if (!place_is_local(walker, place) && !unknown.is_foreign)
        unknown.place = place;
    return one_value(walker, unknown);
}

/* Whether it is a part of an object that came whole from code that was not read. */
static bool is_inside_unknown(State state, const Place *place)
{
    while (place_is_part(place)) {
        place = place->parent;
        if (value_has(cells_stored(state.cells, place), VALUE_UNKNOWN))
            return true;
    }
    return false;
}

/* A counter does, and a pointer that has left the start of its array. One that was null and gets an object does not. */
static bool may_move_on(const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value) {
        const Place *place = one->place;
        if (one->kind == VALUE_NUMBER
                ? one->number != 0
                : place && (place->kind == PLACE_ANY_ELEMENT || (place->kind == PLACE_ELEMENT && place->index)))
            return true;
    }
    return false;
}

static const Value *merge_values(const Merge *merge, const Cell *a, const Cell *b, Place *place)
{
    Walker *walker = merge->walker;
    const Value *first = value_on(merge, merge->a, a, place), *second = value_on(merge, merge->b, b, place);
    const Value *either = first ? first : second;
    if ((!first || !second) && value_has(either, VALUE_NUMBER) && value_is_plain(either) &&
        is_inside_unknown(first ? merge->b : merge->a, place))
        return unknown_value(walker, NULL);
    if (first == second || ((!first || !second) && (place_is_local_variable(walker, place) || value_count(either) > 1)))
        return either;
    if (value_count(first) + value_count(second) > MOST_OTHERS && !value_leads_to_kernels(first) &&
        !value_leads_to_kernels(second))
        return unknown_value(walker, NULL);
    if (first && second && value_is_plain(first) && value_is_plain(second))
        return merge_plain(merge, first, second, place);
    if (first && second && first->next && values_equal(first, second) && first->is_recalled)
        return first;
    texts_fold_branches(walker, &first, &second);
    const Value *both = value_merge(walker->arena, first, merge->a.path, second, merge->b.path, merge->path);
    if (!merge->widens || !first || !both->next || value_has(both, VALUE_HANDLE) || both->typed)
        return both;
    return may_move_on(both) ? unknown_value(walker, place) : both;
}

static const Cell *merge_cells(const Merge *merge, const Cell *a, const Cell *b)
{
    if (a == b)
        return a;
    Cell cell = {.place = a ? a->place : NULL};
    if (!cell.place && b)
        cell.place = b->place;
    if (cell.place && is_forgotten(merge->walker, a, b, cell.place))
        cell.place = NULL;
    if (cell.place)
        cell.value = merge_values(merge, a, b, cell.place);
    for (unsigned i = 0; i < BRANCHES; i++)
        cell.branches[i] = merge_cells(merge, a ? a->branches[i] : NULL, b ? b->branches[i] : NULL);
    if (a && memcmp(a, &cell, sizeof cell) == 0)
        return a;
    if (b && memcmp(b, &cell, sizeof cell) == 0)
        return b;
    return arena_copy(merge->walker->arena, &cell, sizeof cell);
}

static State merge_states(Walker *walker, State a, State b, bool widens)
{
    if (!a.reached || !b.reached)
        return a.reached ? a : b;
    Merge merge = {walker, a, b, guard_common_tail(a.path, b.path), widens};
    return (State){true, merge_cells(&merge, a.cells, b.cells), merge.path};
}

State states_merge(Walker *walker, State a, State b)
{
    return merge_states(walker, a, b, false);
}

State states_widen(Walker *walker, State a, State b)
{
    return merge_states(walker, a, b, true);
}
