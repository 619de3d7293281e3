/* Gives a runtime's call to the APIs that have it, and finds the place at which it is to be reported. */
#include "follow/walker.h"

#include "base/path.h"

const RuntimeFunction *kernel_function(const Walker *walker, const char *name)
{
    FOR_EACH_VALUE (const RuntimeFunction, function, walker->options.functions)
        if (name && name_last_word(function->stem) == name_last_word(name) &&
            (!strstr(name, "::") || function->stem == name))
            return function;
    return runtime_function(API_KERNELS, name);
}

bool is_runtime_call(const Walker *walker, const Node *node)
{
    return node->kind == NODE_CALL && (runtime_has_function(node->text) || kernel_function(walker, node->text));
}

bool site_visit(Walker *walker, const Node *site)
{
    if (!walker->revisiting) {
        g_hash_table_add(walker->visited, (void *)site);
        return true;
    }
    for (const Frame *frame = walker->frame; frame->call; frame = frame->caller)
        if (!g_hash_table_contains(walker->visited, frame->call))
            return true;
    return !g_hash_table_contains(walker->visited, site);
}

const Value *call_runtime(Walker *walker, const Invoked *call)
{
    static Follower *const followers[API_COUNT] = {
        [API_KERNELS] = follow_kernel_call,
        [API_COPIES] = follow_copy_call,
        [API_GRAPHICS] = follow_graphics_call,
        [API_DIRECT3D] = follow_direct3d_call,
    };
    bool is_wanted = site_visit(walker, call->node);
    const Value *result = NULL;
    for (Api api = 0; api < API_COUNT; api++) {
        const RuntimeFunction *function =
            api == API_KERNELS ? kernel_function(walker, call->node->text) : runtime_function(api, call->node->text);
        if (!function || (function->crosses && !is_wanted && function->result == 0))
            continue;
        const Value *own = followers[api](walker, call, function);
        result = result ? result : own;
    }
    return result ? result : unknown_value(walker, call->node);
}

Passing passing_here(Walker *walker)
{
    return (Passing){.walker = walker, .guard = walker->state.path, .origin = walker->frame};
}

Location location_in(const Frame *outer, const Frame *inner, Location own)
{
    for (; inner != outer && inner->caller; inner = inner->caller)
        own = inner->call->location;
    return own;
}

bool is_possible(const Passing *passing, const Value *one)
{
    return !guards_conflict(one->guard, passing->guard);
}

void comes_from(Passing *passing, const Frame *frame)
{
    note_wrappers(passing->walker, frame);
    if (frame && frames_meet(passing->origin, frame))
        passing->origin = frames_meet(passing->origin, frame);
}

static bool has_trait(const Frame *frame, Trait trait)
{
    return frame->caller && (frame->function->node->traits & trait);
}

/* A template that passes its parameter on says nothing of the type: its caller does. */
static const Frame *frame_that_chose(const Value *pointer)
{
    const Frame *frame = pointer->typed_frame;
    bool is_copy = pointer->kind != VALUE_ADDRESS || pointer->place->is_parameter;
    const Frame *owner = is_copy ? NULL : frames_meet(frame, pointer->frame);
    if (frame != owner && pointer->kind == VALUE_ADDRESS && has_trait(frame, TRAIT_INSTANCE))
        frame = frame->caller;
    while (frame != owner && has_trait(frame, TRAIT_TEMPLATE))
        frame = frame->caller;
    return frame;
}

Argument argument_at(Passing *passing, const Value *pointer, int64_t index)
{
    const Node *typed = pointer->typed;
    Argument argument = {.index = index, .size = NOT_CONSTANT};
    if (value_is_null(pointer) && !typed)
        argument.kind = ARGUMENT_NULL;
    if (!typed) {
        if (pointer->kind == VALUE_UNKNOWN)
            comes_from(passing, pointer->frame);
        return argument;
    }
    argument.type = typed->type;
    argument.name = typed->text;
    argument.location = typed->location;
    if (typed->type)
        argument.kind = typed->traits & TRAIT_WHOLE ? ARGUMENT_OBJECT : ARGUMENT_ELEMENT;
    if (!pointer->typed_frame)
        return argument;
    const Frame *frame = frame_that_chose(pointer);
    if (frame != pointer->typed_frame) {
        argument.location = location_in(frame, pointer->typed_frame, typed->location);
        argument.name = pointer->kind == VALUE_ADDRESS && pointer->frame == frame ? pointer->place->name : NULL;
    }
    comes_from(passing, frame);
    return argument;
}

int64_t number_of(const Value *one)
{
    return one->kind == VALUE_NUMBER && one->number >= 0 ? one->number : NOT_CONSTANT;
}

const Function *walk_start(const Walker *walker)
{
    const Frame *top = walker->frame;
    while (top->caller)
        top = top->caller;
    return top->function;
}

bool walk_is_unused(const Walker *walker)
{
    const Function *start = walk_start(walker);
    if (!start || start->callers->len || (start->node->traits & TRAIT_LAMBDA))
        return false;
    const Node *node = start->node;
    if (!path_is_included_source(node->location.file) && node->location.file != start->source->file)
        return true;
    return walker->options.has_main && node->text != intern("main") && !(node->traits & TRAIT_METHOD) &&
           start->is_wrapper;
}

void fact_add(const Passing *passing, const Invoked *call, Api api, const char *identity, const void *data, size_t size)
{
    Walker *walker = passing->walker;
    const Frame *origin = passing->origin;
    Location location = location_in(origin, walker->frame, call->node->location);
    const char *key = intern_format("fact %d %s:%u:%u %p %s", api, location.file, location.line, location.column,
                                    (const void *)call->node, identity);
    if (!g_hash_table_add(walker->visited, (void *)key))
        return;
    Fact fact = {.api = api,
                 .site = call->node,
                 .location = location,
                 .function = origin->function ? origin->function->node->text : NULL,
                 .source = origin->source,
                 .data = g_memdup2(data, size)};
    g_ptr_array_add(walker->result.facts, g_memdup2(&fact, sizeof fact));
    walker->progress++;
}
