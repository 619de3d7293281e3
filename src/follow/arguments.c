/* What a call passes: one argument, an array of pointers, or a packed buffer. */
#include "follow/walker.h"

/* The keys of the list that gives a packed buffer, in CUDA and in HIP. */
enum { KEY_BUFFER = 1, KEY_SIZE = 2, HIP_KEY_END = 3 };
enum { MOST_ARGUMENTS = 4096 };

static const Value *or_unknown(const Passing *passing, const Value *value)
{
    return value ? value : unknown_value(passing->walker, NULL);
}

static void add_sized(Passing *passing, Argument argument, const Value *pointer, const Value *sizes)
{
    FOR_EACH_ALTERNATIVE (size, or_unknown(passing, sizes)) {
        if (!is_possible(passing, size) || guards_conflict(size->guard, pointer->guard))
            continue;
        argument.size = number_of(size);
        g_array_append_val(passing->recipient->arguments, argument);
    }
}

static bool is_shared_pointer(const Value *one)
{
    return one->typed && (one->typed->traits & TRAIT_SHARED_POINTER);
}

static void add_contents(Passing *passing, const Argument *argument, const Value *one)
{
    Value alone = *one;
    alone.next = NULL;
    if (argument->kind == ARGUMENT_SHARED_POINTER && argument->type) {
        Argument content = *argument;
        content.kind = ARGUMENT_ELEMENT;
        if (is_shared_pointer(one))
            content.type = type_resolve(content.type)->target;
        if (content.type)
            g_array_append_val(passing->recipient->contents, content);
    } else if (argument->kind == ARGUMENT_VALUE) {
        pass_contents(passing, &alone, argument->index);
    } else if (argument->type && type_resolve(argument->type)->kind != TYPE_SCALAR) {
        pass_contents(passing, load(passing->walker, targets_of(passing->walker, &alone)), argument->index);
    }
}

void pass_argument(Passing *passing, const Invoked *call, const RuntimeFunction *function)
{
    FOR_EACH_ALTERNATIVE (index, or_unknown(passing, given(call, function->index))) {
        if (!is_possible(passing, index))
            continue;
        comes_from(passing, index->frame);
        if (number_of(index) == NOT_CONSTANT)
            passing->recipient->problem.reason = "its index is not a constant";
        FOR_EACH_ALTERNATIVE (pointer, or_unknown(passing, given(call, function->value))) {
            if (!is_possible(passing, pointer) || guards_conflict(pointer->guard, index->guard))
                continue;
            Argument argument = argument_at(passing, pointer, number_of(index));
            if (function->action == ACTION_SET_POINTER || is_shared_pointer(pointer))
                argument.kind = ARGUMENT_SHARED_POINTER;
            else if (function->action == ACTION_SET_VALUE && argument.type)
                argument.kind = ARGUMENT_VALUE;
            add_sized(passing, argument, pointer, given(call, function->size));
            add_contents(passing, &argument, pointer);
        }
    }
}

void pass_values(Passing *passing, const Invoked *call, const RuntimeFunction *function)
{
    Recipient *recipient = passing->recipient;
    for (int number = function->value; given(call, number); number++) {
        Argument argument = argument_at(passing, given(call, number), recipient->most++);
        if (argument.type)
            argument.kind = is_shared_pointer(given(call, number)) ? ARGUMENT_SHARED_POINTER : ARGUMENT_VALUE;
        g_array_append_val(recipient->arguments, argument);
        FOR_EACH_ALTERNATIVE (one, given(call, number))
            add_contents(passing, &argument, one);
    }
    recipient->fewest = recipient->most;
}

static Place *element_place(const Passing *passing, Place *first, int64_t index)
{
    if (first->kind != PLACE_ELEMENT)
        return index ? NULL : first;
    return place_get(passing->walker->lasting, first->parent, PLACE_ELEMENT, NULL, first->index + index);
}

static const Value *element_value(const Passing *passing, Place *first, int64_t index)
{
    Place *place = element_place(passing, first, index);
    return place ? memory_find(passing->walker, place) : NULL;
}

/* The index past the last that was stored to on the way here; NOT_CONSTANT if one was not a constant. */
static int64_t stored_length(const Passing *passing, const Place *first)
{
    int64_t length = 0;
    if (first->kind != PLACE_ELEMENT)
        return 0;
    for (const Place *element = first->parent->first_child; element; element = element->sibling) {
        if (!place_is_element(element) || !memory_stored(passing->walker, element))
            continue;
        if (element->kind == PLACE_ANY_ELEMENT)
            return NOT_CONSTANT;
        length = MAX(length, element->index - first->index + 1);
    }
    return MIN(length, MOST_ARGUMENTS);
}

static void add_element(Passing *passing, const Value *pointers, unsigned index)
{
    Recipient *recipient = passing->recipient;
    FOR_EACH_ALTERNATIVE (pointer, pointers) {
        if (!is_possible(passing, pointer) || (value_is_null(pointer) && !pointer->typed))
            continue;
        Argument argument = argument_at(passing, pointer, index);
        const Value *held = pointer->kind == VALUE_ADDRESS ? memory_stored(passing->walker, pointer->place) : NULL;
        argument.is_truth_value = held && value_is_one(held, VALUE_NUMBER) && (uint64_t)held->number <= 1;
        g_array_append_val(recipient->arguments, argument);
        recipient->most = index + 1;
        if (recipient->fewest == index && !pointer->is_recalled && guard_implies(passing->guard, pointer->guard))
            recipient->fewest++;
    }
}

static void pass_array(Passing *passing, const Value *array)
{
    Recipient *recipient = passing->recipient;
    Place *first = array->place;
    int64_t length = stored_length(passing, first);
    recipient->holder.name = place_is_element(first) ? first->parent->name : first->name;
    recipient->array = place_is_element(first) ? first->parent->number : first->number;
    comes_from(passing, array->frame);
    if (length == NOT_CONSTANT) {
        recipient->problem.reason = "an element of its array is stored at an index that is not a constant";
        return;
    }
    for (unsigned i = 0; i < MOST_ARGUMENTS && (i < length || element_value(passing, first, i)); i++)
        add_element(passing, element_value(passing, first, i), i);
    if (!recipient->most && !length)
        recipient->problem.reason = "what its array of arguments holds is not known";
    /* An array that is kept may be filled in several ways. */
    if (recipient->most && element_value(passing, first, 0) && element_value(passing, first, 0)->is_doubtful)
        recipient->arrival = ARRIVES_PERHAPS;
}

/* `char buffer[256]`, with arguments that were stored at constant offsets. */
static void pass_bytes(Passing *passing, const Value *buffer)
{
    Recipient *recipient = passing->recipient;
    uint64_t stride = recipient->holder.type ? type_element(recipient->holder.type)->size : 1;
    int64_t length = buffer->kind == VALUE_ADDRESS ? stored_length(passing, buffer->place) : 0;
    recipient->holder.type = NULL;
    for (int64_t i = 0; i < length; i++) {
        const Value *stored = memory_stored(passing->walker, element_place(passing, buffer->place, i));
        if (!stored || (value_is_null(stored) && !stored->typed))
            continue;
        if (stored->next || !stored->typed || !stored->typed->type)
            break;
        Argument argument = argument_at(passing, stored, i * (int64_t)stride);
        g_array_append_val(recipient->arguments, argument);
        if (i + 1 == length)
            return;
    }
    recipient->problem.reason = "what its packed buffer holds is not known";
}

static void pass_buffer(Passing *passing, const Value *extra)
{
    Recipient *recipient = passing->recipient;
    const Value *buffer = NULL;
    recipient->kind = CALL_BUFFER;
    for (int64_t i = 0;; i += 2) {
        const Value *key = element_value(passing, extra->place, i),
                    *value = element_value(passing, extra->place, i + 1);
        if (!value_is_one(key, VALUE_NUMBER) || (key->number != KEY_BUFFER && key->number != KEY_SIZE) || !value ||
            value->next) {
            bool ends_as_hips = value_is_one(key, VALUE_NUMBER) && key->number == HIP_KEY_END;
            if (value_is_one(key, VALUE_NUMBER) && recipient->runtime != RUNTIME_UNKNOWN)
                recipient->lacks_end = recipient->runtime == RUNTIME_HIP ? !ends_as_hips : key->number != 0;
            break;
        }
        if (key->number == KEY_BUFFER) {
            buffer = value;
            continue;
        }
        const Value *size = load(passing->walker, targets_of(passing->walker, value));
        recipient->size = argument_at(passing, value, 0);
        recipient->size.size = size && !size->next ? number_of(size) : NOT_CONSTANT;
    }
    if (!buffer) {
        recipient->problem.reason = "its list of options does not show a packed buffer";
        return;
    }
    recipient->holder = argument_at(passing, buffer, 0);
    if (!recipient->holder.type || !type_is_record(recipient->holder.type))
        pass_bytes(passing, buffer);
}

/* NULL if none is given. */
static const Value *array_given(const Passing *passing, const Value *pointers)
{
    const Value *found = NULL;
    FOR_EACH_ALTERNATIVE (pointer, pointers) {
        /* A member that nothing sets is taken for zero, as in `cudaKernelNodeParams node = {}`. */
        bool is_unset = pointer->kind == VALUE_UNKNOWN && !pointer->is_foreign &&
                        pointer->place->kind == PLACE_MEMBER && pointer->place->name == intern("extra");
        if (is_possible(passing, pointer) && !value_is_null(pointer) && !is_unset)
            found = value_add(passing->walker->arena, *pointer, found);
    }
    return found ? targets_of(passing->walker, found) : NULL;
}

void pass_array_or_buffer(Passing *passing, const Value *array, const Value *extra)
{
    array = array_given(passing, array);
    extra = array_given(passing, extra);
    if (array && extra && !memory_find(passing->walker, array->place))
        array = NULL;
    const Value *chosen = array ? array : extra;
    if (chosen && chosen->next)
        passing->recipient->problem.reason = "it may be given one of several arrays of arguments";
    else if (array)
        pass_array(passing, array);
    else if (extra)
        pass_buffer(passing, extra);
}

void pass_bytes_at_offset(Passing *passing, const Invoked *call, const RuntimeFunction *function)
{
    const Value *offset = given(call, function->offset);
    if (!value_is_one(offset, VALUE_NUMBER)) {
        comes_from(passing, offset ? offset->frame : passing->origin);
        passing->recipient->problem.reason = "its offset is not a constant";
        return;
    }
    comes_from(passing, offset->frame);
    FOR_EACH_ALTERNATIVE (pointer, or_unknown(passing, given(call, function->value))) {
        Argument argument = argument_at(passing, pointer, offset->number);
        const Value *own_size = argument.type ? number_value(passing->walker, (int64_t)argument.type->size) : NULL;
        if (is_possible(passing, pointer))
            add_sized(passing, argument, pointer, function->size ? given(call, function->size) : own_size);
    }
}

/* The runtime keeps them in a buffer of bytes, which stands here as a local of the function at which the walk began. */
static const Value *pushed_arguments(Walker *walker)
{
    const Frame *top = walker->frame;
    while (top->caller)
        top = top->caller;
    return address_value(walker, place_get(walker->lasting, top->place, PLACE_VARIABLE, intern("pushed"), 0));
}

void push_argument(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    store(walker, element_of(walker, pushed_arguments(walker), given(call, function->offset)),
          given(call, function->value));
}

void pass_pushed(Passing *passing)
{
    Walker *walker = passing->walker;
    passing->recipient->kind = CALL_BUFFER;
    const Value *first = element_of(walker, pushed_arguments(walker), number_value(walker, 0));
    pass_bytes(passing, first);
}

void forget_pushed(Walker *walker)
{
    store(walker, pushed_arguments(walker), NULL);
}

void pass_launch_parameters(Passing *passing, const Value *sizes)
{
    FOR_EACH_ALTERNATIVE (size, or_unknown(passing, sizes)) {
        Argument argument = {.kind = ARGUMENT_OBJECT, .size = number_of(size)};
        if (argument.size == NOT_CONSTANT)
            passing->recipient->problem.reason = "the size of its launch parameters is not a constant";
        else if (size->node)
            argument.type = size->node->type;
        g_array_append_val(passing->recipient->arguments, argument);
    }
}
