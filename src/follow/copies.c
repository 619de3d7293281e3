/* Copies between host and device. Each becomes a Fact whose data is a Copy.
 *
 * The address that a runtime gives for a device variable is the first element of a place that stands for the variable,
 * so the walk carries it, and what is added to it, like any other pointer. */
#include "follow/walker.h"

#include "model/runtime/copies.h"

#include <inttypes.h>

static Place *all_variables(Walker *walker)
{
    return place_get(walker->lasting, walker->globals, PLACE_SCOPE, intern("device variables"), 0);
}

/* The variable that a place is part of, or NULL. */
static Handle *variable_around(Walker *walker, const Place *place)
{
    const Place *all = all_variables(walker);
    for (; place; place = place->parent)
        if (place->parent == all)
            return (Handle *)place->key;
    return NULL;
}

void copies_see_shared(Walker *walker, const Value *value)
{
    FOR_EACH_ALTERNATIVE (one, value)
        walker->result.shares_variable |= one->kind == VALUE_ADDRESS && variable_around(walker, one->place);
}

/* A device variable, as one alternative of an argument gives it. */
typedef struct {
    const Value *given;
    Handle *handle; /* it has no name if the variable is not known */
    int64_t offset; /* or COPY_UNKNOWN */
    bool is_by_pointer;
} DeviceEnd;

static const Node *declaration_at(const Value *address)
{
    const Place *place = address->kind == VALUE_ADDRESS ? address->place : NULL;
    if (place && place->kind == PLACE_ELEMENT && !place->index)
        place = place->parent;
    return place && place->declaration && place->declaration->type ? place->declaration : NULL;
}

/* The C++ functions take the variable itself by reference. Given a pointer to it, they look for that pointer on the
 * device. */
static DeviceEnd symbol_given(Walker *walker, const Invoked *call, const Value *one, const Value *module)
{
    DeviceEnd end = {.given = one};
    Handle handle = {.declaration = declaration_at(one), .runtime = runtime_of(call->node->text), .is_variable = true};
    const Value *held = one->kind == VALUE_ADDRESS && !handle.declaration ? memory_stored(walker, one->place) : NULL;
    if (value_is_one(held, VALUE_ADDRESS) && declaration_at(held)) {
        handle.declaration = declaration_at(held);
        end.is_by_pointer = true;
    }
    if (handle.declaration)
        handle.name = handle.declaration->text;
    else if (one->kind == VALUE_TEXT && !strstr(one->text, HOLE))
        handle.name = one->text;
    if (module && !module->next)
        handle.program = module->program;
    end.handle = handle_get(walker, handle);
    return end;
}

static GArray *symbols_given(Passing *passing, const Invoked *call, const RuntimeFunction *function)
{
    Walker *walker = passing->walker;
    GArray *ends = g_array_new(false, false, sizeof(DeviceEnd));
    const Value *symbols = given(call, function->text);
    FOR_EACH_ALTERNATIVE (symbol, symbols ? symbols : unknown_value(walker, call->node)) {
        Value alone = *symbol;
        alone.next = NULL;
        const Value *names = declaration_at(symbol) ? NULL : text_of(walker, one_value(walker, alone));
        FOR_EACH_ALTERNATIVE (one, value_has(names, VALUE_TEXT) ? names : one_value(walker, alone)) {
            if (!is_possible(passing, one) || (value_is_null(one) && symbols->next))
                continue;
            DeviceEnd end = symbol_given(walker, call, one, given(call, function->handle));
            g_array_append_val(ends, end);
        }
    }
    return ends;
}

static GArray *addresses_given(Passing *passing, const Value *addresses)
{
    GArray *ends = g_array_new(false, false, sizeof(DeviceEnd));
    FOR_EACH_ALTERNATIVE (one, addresses) {
        DeviceEnd end = {.given = one, .offset = COPY_UNKNOWN};
        end.handle = one->kind == VALUE_ADDRESS ? variable_around(passing->walker, one->place) : NULL;
        if (!end.handle || !is_possible(passing, one))
            continue;
        const Type *element = one->typed ? one->typed->type : NULL;
        if (one->place->kind == PLACE_ELEMENT && one->place->parent->key == end.handle && one->place->index >= 0 &&
            one->place->index <= INT32_MAX)
            end.offset = one->place->index * (element ? (int64_t)element->size : 1);
        g_array_append_val(ends, end);
    }
    return ends;
}

static void give_address(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    Passing passing = passing_here(walker);
    g_autoptr(GArray) ends = symbols_given(&passing, call, function);
    const Value *addresses = NULL, *sizes = NULL;
    FOR_EACH_VALUE (const DeviceEnd, end, ends) {
        note_wrappers(walker, end->given->frame);
        Place *variable = place_get(walker->lasting, all_variables(walker), PLACE_VARIABLE, end->handle, 0);
        Value made = {.kind = VALUE_ADDRESS,
                      .is_doubtful = end->given->is_doubtful,
                      .place = place_get(walker->lasting, variable, PLACE_ELEMENT, NULL, 0),
                      .frame = end->given->frame,
                      .guard = end->given->guard};
        addresses = value_add(walker->arena, made, addresses);
        made.kind = VALUE_UNKNOWN;
        made.place = variable;
        sizes = value_add(walker->arena, made, sizes);
    }
    store(walker, targets_of(walker, given(call, function->result)), addresses);
    store(walker, targets_of(walker, given(call, function->size)), sizes);
}

/* NULL if none or several alternatives can get to the call. */
static const Value *only_alternative(const Passing *passing, const Value *value)
{
    const Value *only = NULL;
    FOR_EACH_ALTERNATIVE (one, value) {
        if (!is_possible(passing, one))
            continue;
        if (only)
            return NULL;
        only = one;
    }
    return only;
}

/* Whether an expression is made of constants, and none of them is a sizeof. */
static bool is_plain_count(const Node *node)
{
    bool is_plain = node->kind == NODE_OPERATOR || (node->kind == NODE_NUMBER && !(node->traits & TRAIT_SIZE));
    FOR_EACH (const Node, operand, node->children)
        is_plain = is_plain && is_plain_count(operand);
    return is_plain;
}

static void take_size(Passing *passing, const Invoked *call, int number, Copy *copy)
{
    const Value *size = only_alternative(passing, given(call, number));
    copy->size = size && !size->is_doubtful ? number_of(size) : COPY_UNKNOWN;
    if (size && size->kind == VALUE_UNKNOWN && size->place && size->place->key == copy->variable)
        copy->size = COPY_ALL;
    if (copy->size < 0)
        return;
    comes_from(passing, size->frame);
    const Node *written = size->node ? size->node : node_child(call->node, (unsigned)number - 1);
    copy->size_is_count = is_plain_count(written);
    copy->size_of_pointer = written->kind == NODE_NUMBER && (written->traits & TRAIT_POINTERS);
}

/* A copy may start at a member or an element and go on into the next, so only a variable has an end. */
static void take_value(const Value *pointer, Copy *copy)
{
    const Node *typed = pointer->typed;
    if (!typed || !typed->type || !typed->type->size)
        return;
    const Place *place = pointer->kind == VALUE_ADDRESS ? pointer->place : NULL;
    if (place && place->kind == PLACE_ELEMENT && type_resolve(typed->type)->kind == TYPE_ARRAY)
        place = place->parent;
    bool is_object = typed->traits & TRAIT_WHOLE;
    copy->whole = is_object && place && place->kind == PLACE_VARIABLE;
    copy->value_name = typed->text;
    copy->value = typed->type;
    copy->may_run_on = is_object && place && place->kind == PLACE_MEMBER;
}

static void add_copy(const Passing *passing, const Invoked *call, const Copy *copy)
{
    const char *identity =
        intern_format("%p %p %p %" PRId64 " %" PRId64 " %d", (void *)copy->variable, (const void *)copy->value,
                      (const void *)copy->target, copy->size, copy->offset, copy->is_certain);
    fact_add(passing, call, API_COPIES, identity, copy, sizeof *copy);
}

static void copy_with_variable(Passing passing, const Invoked *call, const RuntimeFunction *function,
                               const DeviceEnd *end, const Value *pointer, Copy copy)
{
    passing.guard = guard_join(passing.walker->arena, passing.guard, pointer->guard, NULL);
    copy.variable = end->handle;
    copy.is_by_pointer = end->is_by_pointer;
    copy.offset = end->offset;
    copy.is_certain &= !end->given->is_doubtful && !pointer->is_doubtful;
    comes_from(&passing, end->given->frame);
    take_value(pointer, &copy);
    /* The walk keeps no type for bytes, nor for what a `void *` is cast to. */
    if (!copy.value && (copy.to_device || function->action != COPY_EITHER_WAY))
        copy.value = call->node->type;
    Argument argument = argument_at(&passing, pointer, 0);
    copy.value_name = argument.name ? argument.name : copy.value_name;
    take_size(&passing, call, function->size, &copy);
    if (given(call, function->offset)) {
        const Value *offset = only_alternative(&passing, given(call, function->offset));
        copy.offset = offset && !offset->is_doubtful ? number_of(offset) : COPY_UNKNOWN;
    }
    if ((copy.value && end->handle->name) || !walk_is_unused(passing.walker))
        add_copy(&passing, call, &copy);
}

/* If both the variable and the value have alternatives, it is not known which belong together. */
static void copy_with_variables(const Passing *here, const Invoked *call, const RuntimeFunction *function,
                                const GArray *ends, const Value *pointers, bool to_device)
{
    if (!pointers)
        pointers = unknown_value(here->walker, call->node);
    FOR_EACH_VALUE (const DeviceEnd, end, ends) {
        Passing passing = *here;
        passing.guard = guard_join(here->walker->arena, here->guard, end->given->guard, NULL);
        Copy copy = {.to_device = to_device, .is_certain = ends->len == 1 || only_alternative(&passing, pointers)};
        FOR_EACH_ALTERNATIVE (pointer, pointers)
            if (is_possible(&passing, pointer) && !(value_is_null(pointer) && pointers->next))
                copy_with_variable(passing, call, function, end, pointer, copy);
    }
}

/* Most copies are of memory that is no variable. Only a type that was seen on the way to the call counts then, and no
 * caller is sought for it. */
static void copy_with_memory(Passing *passing, const Invoked *call, const RuntimeFunction *function)
{
    const Value *kind = only_alternative(passing, given(call, function->extra));
    int64_t direction = kind ? number_of(kind) : NOT_CONSTANT;
    bool is_reversed = function->action == COPY_EITHER_WAY && direction == DEVICE_TO_HOST;
    const Value *host = only_alternative(passing, given(call, is_reversed ? function->handle : function->value));
    const Value *device = only_alternative(passing, given(call, is_reversed ? function->value : function->handle));
    if (!host || !host->typed_frame || direction == HOST_TO_HOST)
        return;
    Copy copy = {.to_device = function->action != COPY_FROM_DEVICE && !is_reversed, .is_certain = true};
    take_value(host, &copy);
    if (device && device->typed_frame && device->typed)
        copy.target = device->typed->type;
    /* Where the runtime finds the direction itself, only a whole variable is surely the host's. */
    bool is_hosts = function->action != COPY_EITHER_WAY || direction == HOST_TO_DEVICE || is_reversed || copy.whole;
    if (!copy.value || !is_hosts || !(copy.target || type_is_record(type_element(copy.value))))
        return;
    if (frames_meet(passing->origin, host->typed_frame))
        passing->origin = frames_meet(passing->origin, host->typed_frame);
    add_copy(passing, call, &copy);
}

const Value *follow_copy_call(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    if (function->action == COPY_GET_ADDRESS) {
        give_address(walker, call, function);
        return NULL;
    }
    Passing passing = passing_here(walker);
    const Value *device = given(call, function->handle), *host = given(call, function->value);
    g_autoptr(GArray) ends =
        function->text ? symbols_given(&passing, call, function) : addresses_given(&passing, device);
    g_autoptr(GArray) sources = addresses_given(&passing, function->action == COPY_EITHER_WAY ? host : NULL);
    if (ends->len)
        copy_with_variables(&passing, call, function, ends, host, function->action != COPY_FROM_DEVICE);
    else if (sources->len)
        copy_with_variables(&passing, call, function, sources, device, false);
    else if (!function->text)
        copy_with_memory(&passing, call, function);
    /* What comes back from the device is not what was there. */
    const Value *destination = function->action == COPY_FROM_DEVICE ? host : device;
    if (value_is_one(destination, VALUE_ADDRESS) && !variable_around(walker, destination->place))
        store(walker, destination, unknown_value(walker, call->node));
    return NULL;
}
