/* What OpenCL's buffers hold. A buffer is an unknown, and is told from others by its place. It may be filled after it
 * was given to a kernel, so what one round learns serves the next. */
#include "follow/walker.h"

static void add_content(Walker *walker, const Value *buffers, Argument content)
{
    FOR_EACH_ALTERNATIVE (buffer, buffers) {
        if (buffer->kind != VALUE_UNKNOWN || !buffer->place || guards_conflict(buffer->guard, walker->state.path))
            continue;
        if (!g_hash_table_contains(walker->contents, buffer->place))
            g_hash_table_insert(walker->contents, buffer->place, g_array_new(false, false, sizeof(Argument)));
        GArray *known = g_hash_table_lookup(walker->contents, buffer->place);
        if (buffers->next)
            content.kind = ARGUMENT_UNKNOWN;
        bool is_new = true;
        FOR_EACH_VALUE (const Argument, other, known)
            is_new &= other->type != content.type || other->kind != content.kind;
        if (is_new)
            g_array_append_val(known, content);
    }
}

/* Memory that is copied to the middle of a buffer may be one of several things that it holds, and zeros serve for
 * any numbers. */
static void add_memory(Walker *walker, const Value *buffers, const Value *pointers, bool is_at_start)
{
    Passing passing = passing_here(walker);
    FOR_EACH_ALTERNATIVE (pointer, pointers) {
        if (!pointer->typed || !pointer->typed->type || !is_possible(&passing, pointer))
            continue;
        Argument content = argument_at(&passing, pointer, 0);
        const Place *array = arrays_of(walker, pointers)->place;
        bool is_zeros = array->is_cleared && !array->has_parts && !type_is_record(type_element(content.type));
        content.kind = is_at_start && !pointers->next && !is_zeros ? ARGUMENT_ELEMENT : ARGUMENT_UNKNOWN;
        add_content(walker, buffers, content);
    }
}

const Value *create_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    /* The C++ bindings also make a buffer of nothing, and of another handle. */
    if (!function->value && (node_count(call->node) == 0 || node_child(call->node, 0)->traits & TRAIT_BUFFER_HANDLE))
        return given(call, 1) ? given(call, 1) : number_value(walker, 0);
    const Value *buffer = unknown_value(walker, call->node);
    buffer->place->leads_on = true;
    FOR_EACH (const Value, argument, call->values) {
        add_memory(walker, buffer, argument, true);
        if (argument && !argument->next && argument->measured)
            add_content(walker, buffer, (Argument){.type = argument->measured->type, .location = call->node->location});
    }
    return buffer;
}

void copy_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *offset = given(call, function->offset), *buffers = given(call, function->handle);
    const Value *memory = given(call, function->value);
    for (unsigned i = 0; !function->value && i < call->values->len; i++) {
        if (node_child(call->node, i)->traits & TRAIT_BUFFER_HANDLE)
            buffers = call->values->pdata[i];
        else if (node_child(call->node, i)->kind == NODE_TYPED)
            memory = call->values->pdata[i];
    }
    add_memory(walker, buffers, memory, !offset || (!offset->next && value_is_null(offset)));
}

void pass_contents(Passing *passing, const Value *buffers, int64_t index)
{
    FOR_EACH_ALTERNATIVE (buffer, buffers) {
        if (!buffer->place || !is_possible(passing, buffer))
            continue;
        FOR_EACH_VALUE (const Argument, known, g_hash_table_lookup(passing->walker->earlier_contents, buffer->place)) {
            Argument content = *known;
            content.index = index;
            if (buffer->is_doubtful)
                content.kind = ARGUMENT_UNKNOWN;
            g_array_append_val(passing->recipient->contents, content);
        }
    }
}
