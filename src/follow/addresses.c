/* Simple values, and the ways from one place to another. */
#include "follow/walker.h"

enum { MOST_ADDRESSES = 128 };

#define LENGTH "number of elements"

const Value *one_value(Walker *walker, Value one)
{
    return value_add(walker->arena, one, NULL);
}

const Value *number_value(Walker *walker, int64_t number)
{
    return one_value(walker, (Value){.kind = VALUE_NUMBER, .number = number, .frame = walker->frame});
}

const Value *address_value(Walker *walker, Place *place)
{
    return one_value(walker, (Value){.kind = VALUE_ADDRESS, .place = place, .frame = walker->frame});
}

Place *new_place(Walker *walker, PlaceKind kind, const void *origin)
{
    Place *first = place_get(walker->lasting, walker->frame->place, kind, origin, 0);
    if (first->round != walker->round)
        first->visits = 0;
    first->round = walker->round;
    return place_get(walker->lasting, walker->frame->place, kind, origin, first->visits++);
}

Value new_unknown(Walker *walker, const void *origin)
{
    return (Value){.kind = VALUE_UNKNOWN,
                   .is_foreign = true,
                   .place = new_place(walker, PLACE_UNKNOWN, origin),
                   .frame = walker->frame};
}

const Value *unknown_value(Walker *walker, const void *origin)
{
    return one_value(walker, new_unknown(walker, origin));
}

Value new_flag(Walker *walker, const Value *choices)
{
    Value flag = new_unknown(walker, NULL);
    flag.place->choices = choices;
    g_ptr_array_add(walker->flags, flag.place);
    return flag;
}

/* Two programs of one project may each have a global of one name. */
static Place *global_place(Walker *walker, const Node *variable)
{
    const GPtrArray *sources = g_hash_table_lookup(walker->variables, variable->key);
    const HostSource *here = walker->frame->source;
    unsigned best = 0;
    for (unsigned i = 1; sources && i < sources->len; i++) {
        const HostSource *source = sources->pdata[i], *rival = sources->pdata[best];
        if (walker_nearness(walker, here, source) > walker_nearness(walker, here, rival))
            best = i;
    }
    return place_get(walker->lasting, walker->globals, PLACE_VARIABLE, variable->key, best);
}

static Place *local_place(Walker *walker, const Node *variable)
{
    const Frame *frame = walker->frame;
    while (frame->captured && variable->number < frame->function->node->number)
        frame = frame->captured;
    return place_get(walker->lasting, frame->place, PLACE_VARIABLE, NULL, variable->number);
}

Place *variable_place(Walker *walker, const Node *variable)
{
    Place *place = variable->kind == NODE_GLOBAL ? global_place(walker, variable) : local_place(walker, variable);
    place->name = variable->text;
    place->declaration = variable;
    return place;
}

static Value moved_to(const Value *from, Place *place)
{
    return (Value){.kind = VALUE_ADDRESS,
                   .is_doubtful = from->is_doubtful,
                   .is_picked = from->is_picked,
                   .place = place,
                   .frame = from->frame,
                   .guard = from->guard};
}

/* In a set of addresses, each must have a place. So one unknown object stands for all that are too many. */
static const Value *address_add(Walker *walker, Value address, const Value *rest)
{
    if (value_count(rest) >= MOST_ADDRESSES) {
        address.place = place_get(walker->lasting, walker->globals, PLACE_UNKNOWN, NULL, 0);
        address.is_doubtful = true;
    }
    return value_add(walker->arena, address, rest);
}

const Value *targets_of(Walker *walker, const Value *pointers)
{
    if (value_is_one(pointers, VALUE_ADDRESS))
        return pointers;
    const Value *targets = NULL;
    FOR_EACH_ALTERNATIVE (pointer, pointers) {
        Place *place = pointer->place;
        if (place && pointer->kind == VALUE_UNKNOWN)
            place = place_get(walker->lasting, place_get(walker->lasting, place, PLACE_POINTEE, NULL, 0), PLACE_ELEMENT,
                              NULL, 0);
        if (place)
            targets = address_add(walker, moved_to(pointer, place), targets);
    }
    return targets ? targets : address_value(walker, new_place(walker, PLACE_UNKNOWN, NULL));
}

const Value *member_of(Walker *walker, const Value *addresses, const char *name, const char *key)
{
    const Value *members = NULL;
    name = intern(name);
    FOR_EACH_ALTERNATIVE (address, addresses) {
        Place *member = place_get(walker->lasting, address->place, PLACE_MEMBER, key ? key : name, 0);
        member->name = name;
        member->is_projects = key != NULL;
        members = address_add(walker, moved_to(address, member), members);
    }
    return members;
}

const Value *length_of(Walker *walker, const Value *addresses)
{
    return member_of(walker, addresses, LENGTH, NULL);
}

bool place_is_length(const Place *place)
{
    return place->kind == PLACE_MEMBER && g_str_equal(place->name, LENGTH);
}

static Place *element_at(Walker *walker, Place *array, int64_t start, const Value *index)
{
    if (index->kind == VALUE_NUMBER)
        return place_get(walker->lasting, array, PLACE_ELEMENT, NULL,
                         (int64_t)((uint64_t)start + (uint64_t)index->number));
    if (index->kind == VALUE_TEXT && !strstr(index->text, HOLE))
        return place_get(walker->lasting, array, PLACE_ELEMENT, index->text, 0);
    const void *key = index->place;
    if (index->kind == VALUE_TEXT && index->text[strspn(index->text, HOLE)])
        key = index->text;
    Place *element = place_get(walker->lasting, array, PLACE_ANY_ELEMENT, key, start);
    element->picked_by = index->kind == VALUE_UNKNOWN ? index->place : NULL;
    return element;
}

static const Value *add_element(Walker *walker, const Value *from, const Value *index, Place *place, const Value *rest)
{
    if (guards_conflict(from->guard, index->guard))
        return rest;
    Value element = moved_to(from, place);
    element.guard = guard_join(walker->arena, from->guard, index->guard, NULL);
    element.is_doubtful |= index->is_doubtful;
    return address_add(walker, element, rest);
}

const Value *element_of(Walker *walker, const Value *addresses, const Value *index)
{
    const Value *elements = NULL;
    if (!index)
        index = unknown_value(walker, NULL);
    FOR_EACH_ALTERNATIVE (address, addresses)
        FOR_EACH_ALTERNATIVE (one, index)
            elements = add_element(walker, address, one, element_at(walker, address->place, 0, one), elements);
    return elements;
}

const Value *advance(Walker *walker, const Value *pointers, const Value *distance)
{
    const Value *elements = NULL;
    FOR_EACH_ALTERNATIVE (target, targets_of(walker, pointers)) {
        FOR_EACH_ALTERNATIVE (one, distance) {
            Place *place = target->place;
            if (place->kind == PLACE_ELEMENT)
                place = element_at(walker, place->parent, place->index, one);
            else if (!value_is_null(one))
                place = place->kind == PLACE_ANY_ELEMENT
                            ? place_get(walker->lasting, place->parent, PLACE_ANY_ELEMENT, place, one->number)
                            : new_place(walker, PLACE_UNKNOWN, NULL);
            elements = add_element(walker, target, one, place, elements);
        }
    }
    return elements;
}

const Frame *frames_meet(const Frame *a, const Frame *b)
{
    while (a && b && a != b) {
        if (a->depth >= b->depth)
            a = a->caller;
        else
            b = b->caller;
    }
    return a == b ? a : NULL;
}
