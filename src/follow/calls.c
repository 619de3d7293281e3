/* Calls of the project's functions, which are stepped into. */
#include "follow/walker.h"

/* A function that leads to no runtime is only worth a visit if it is small, as one that returns a member is. */
enum {
    MOST_DEPTH = 128,
    MOST_STEPS = 2000000,
    HELPER_MOST_DEPTH = 4,
    HELPER_MOST_SIZE = 400,
    HELPER_MOST_STEPS = 100000,
    OTHERS_MOST_STEPS = 50000,
    ASIDE_MOST_STEPS = 1000,
    MOST_CALLABLES = 4,
    MOST_IDLE_VISITS = 8,
    VERY_LONG_VISIT = 2000,
    LONG_VISIT = 24, /* in steps; one that returns a member takes fewer */
};

Function *function_find(const Walker *walker, const char *key, const HostSource *source)
{
    Function *best = NULL;
    FOR_EACH (Function, function, g_hash_table_lookup(walker->functions, key))
        if (!best || walker_nearness(walker, source, function->source) > walker_nearness(walker, source, best->source))
            best = function;
    return best;
}

const Value *passed_value(const Walker *walker, const Value *argument)
{
    const Value *stored = value_is_one(argument, VALUE_ADDRESS) ? memory_stored(walker, argument->place) : NULL;
    return stored ? stored : argument;
}

static bool takes_file_name(Walker *walker, const Invoked *call)
{
    for (unsigned i = call->node->traits & TRAIT_METHOD ? 2 : 1; i <= call->values->len; i++)
        if (is_file_name(walker, passed_value(walker, given(call, (int)i))))
            return true;
    return false;
}

/* Whether it is given a name, a handle or an array of arguments. */
static bool takes_part_of_launch(Walker *walker, const Invoked *call)
{
    FOR_EACH (const Node, argument, call->node->children)
        if (argument->traits & TRAIT_POINTERS)
            return true;
    for (unsigned i = 1; i <= call->values->len; i++) {
        const Value *value = given(call, (int)i);
        /* A reference may be to an entry of a table, which another walk has filled. */
        if (value_is_one(value, VALUE_ADDRESS))
            value = memory_find(walker, value->place);
        if (value_has(value, VALUE_TEXT) || value_has(value, VALUE_HANDLE))
            return true;
    }
    return false;
}

/* An object that is only half made would get its program from others of its base class. */
static bool is_in_constructor(const Frame *frame)
{
    for (; frame->call; frame = frame->caller)
        if (frame->call->traits & TRAIT_CONSTRUCTOR)
            return true;
    return false;
}

static bool is_worth_a_visit(Walker *walker, const Function *function, const Invoked *call)
{
    if (walker->frame->depth >= MOST_DEPTH)
        return false;
    unsigned helpers = 0;
    for (const Frame *frame = walker->frame; frame && frame->function; frame = frame->caller) {
        if (frame->function == function)
            return false;
        helpers += !frame->function->matters;
    }
    /* A long function that is given no kernel is walked by itself later, so that this walk gets to its end. */
    bool uploads_for_caller = walker->options.is_shader && function->is_wrapper;
    if (walker_should_hurry(walker) && function->longest_visit > VERY_LONG_VISIT && !uploads_for_caller &&
        !is_in_constructor(walker->frame) && !takes_part_of_launch(walker, call))
        return false;
    if (function->matters)
        return function->steps < (function->is_wrapper ? MOST_STEPS : OTHERS_MOST_STEPS);
    /* Code that leads to no runtime at all, such as a renderer for the CPU, is read for what it stores. */
    bool is_aside = helpers > walker->frame->depth;
    if (is_aside && walker->steps - walker->first_step > ASIDE_MOST_STEPS && !takes_part_of_launch(walker, call))
        return false;
    /* What a function makes of a file's name is better told by that name than by its body. */
    bool reads_file = !(call->node->traits & TRAIT_CONSTRUCTOR) && takes_file_name(walker, call);
    return helpers < HELPER_MOST_DEPTH && function->size < HELPER_MOST_SIZE && function->steps < HELPER_MOST_STEPS &&
           !reads_file;
}

static Frame *frame_new(Walker *walker, Function *function, const Node *call)
{
    const Frame *caller = call ? walker->frame : NULL;
    Frame frame = {function,
                   function->source,
                   new_place(walker, PLACE_SCOPE, call ? (const void *)call : function),
                   caller,
                   call,
                   .depth = caller ? caller->depth + 1 : 0,
                   .path = walker->state.path};
    return arena_copy(walker->lasting, &frame, sizeof frame);
}

static Value outside_value(Walker *walker, const void *origin)
{
    Value unknown = new_unknown(walker, origin);
    if (!walker->frame->caller)
        unknown.frame = NULL;
    return unknown;
}

const Value *variadic_arguments(Walker *walker)
{
    return address_value(walker, place_get(walker->lasting, walker->frame->place, PLACE_VARIABLE, intern("..."), 0));
}

/* Parameters for which there is no argument are unknown. */
static const Value *run_frame(Walker *walker, Frame *frame, const GPtrArray *arguments, unsigned first)
{
    Walker outer = *walker;
    Function *function = frame->function;
    walker->frame = frame;
    walker->at_break = walker->at_continue = NULL;
    walker->within = NULL;
    walker->labels = NULL;
    if (!frame->self)
        frame->self = one_value(walker, outside_value(walker, function));
    for (unsigned i = 0; i + 1 < node_count(function->node); i++) {
        const Node *parameter = node_child(function->node, i);
        Place *place = variable_place(walker, parameter);
        bool is_given = arguments && first + i < arguments->len;
        place->is_parameter = true;
        memory_store(walker, place,
                     is_given ? arguments->pdata[first + i] : one_value(walker, outside_value(walker, parameter)));
    }
    for (unsigned named = first + node_count(function->node) - 1, i = named; arguments && i < arguments->len; i++)
        store(walker, element_of(walker, variadic_arguments(walker), number_value(walker, i - named)),
              arguments->pdata[i]);
    walk(walker, node_last(function->node));
    function->steps += walker->steps - outer.steps;
    function->longest_visit = MAX(function->longest_visit, walker->steps - outer.steps);
    if (!walker_is_exhausted(walker))
        function->round = walker->round;
    if (walker->labels)
        g_hash_table_unref(walker->labels);
    walker->state = states_merge(walker, walker->state, frame->at_return);
    walker->state.path = outer.state.path;
    walker->frame = outer.frame;
    walker->at_break = outer.at_break;
    walker->at_continue = outer.at_continue;
    walker->within = outer.within;
    walker->labels = outer.labels;
    walker->exits = outer.exits;
    walker->breaks = outer.breaks;
    return frame->returned;
}

void walk_function(Walker *walker, Function *function)
{
    walker->state = (State){.reached = true};
    walker->comment = (Comment){0};
    run_frame(walker, frame_new(walker, function, NULL), NULL, 0);
}

static void capture(Frame *frame, const Value *lambda)
{
    if (!lambda || lambda->kind != VALUE_CALLABLE || !(frame->function->node->traits & TRAIT_LAMBDA))
        return;
    frame->captured = lambda->captured;
    frame->self = lambda->captured->self;
}

static const Value *step_into(Walker *walker, const Invoked *call, Function *function, const Value *lambda)
{
    Frame *frame = frame_new(walker, function, call->node);
    site_visit(walker, call->node);
    bool has_object = call->node->traits & (TRAIT_METHOD | TRAIT_CONSTRUCTOR);
    if (has_object)
        frame->self = given(call, 1);
    capture(frame, lambda);
    State before = walker->state;
    unsigned steps = walker->steps, outermost_store = walker->outermost_store;
    walker->outermost_store = frame->place->depth;
    const Value *result = run_frame(walker, frame, call->values, has_object);
    if (walker->outermost_store < frame->place->depth || !value_is_plain(result) ||
        value_is_one(result, VALUE_NUMBER) || !walker->state.reached)
        function->was_of_use = true;
    function->idle_visits += walker->steps - steps > LONG_VISIT;
    walker->outermost_store = MIN(walker->outermost_store, outermost_store);
    if (walker->state.reached || !takes_every_branch(walker))
        return result;
    /* That the function never returns may be what was wrongly believed. */
    walker->state = before;
    return unknown_value(walker, call->node);
}

void run_lambda(Walker *walker, const Invoked *call, const Value *value)
{
    value = passed_value(walker, value);
    if (!value_is_one(value, VALUE_CALLABLE))
        return;
    Function *function = function_find(walker, value->node->key, value->captured->source);
    if (!function || !function->matters || !(function->node->traits & TRAIT_LAMBDA) ||
        !is_worth_a_visit(walker, function, call))
        return;
    Frame *frame = frame_new(walker, function, call->node);
    State before = walker->state;
    capture(frame, value);
    run_frame(walker, frame, NULL, 0);
    walker->state = states_merge(walker, before, walker->state);
}

/* The same call, as one of another function. */
static const Node *node_renamed(Walker *walker, const Node *call, const char *name)
{
    const char *identity = intern_format("%p as %s", (const void *)call, name);
    Node renamed = *call;
    renamed.text = name;
    if (!g_hash_table_contains(walker->made, identity))
        g_hash_table_insert(walker->made, (void *)identity,
                            flow_add_copy((Flow *)walker->frame->source->flow, &renamed));
    return g_hash_table_lookup(walker->made, identity);
}

const Value *call_through(Walker *walker, const Invoked *call, const Value *callables)
{
    State before = walker->state, after = {0};
    const Value *result = NULL;
    if (value_count(callables) > MOST_CALLABLES)
        return call_outside(walker, call);
    FOR_EACH_ALTERNATIVE (one, callables) {
        /* `set = clSetKernelArg`, or `set = dlsym(library, "clSetKernelArg")` */
        const char *name = one->kind == VALUE_CALLABLE ? one->node->text : one->text;
        if ((call->node->traits & TRAIT_INDIRECT) && runtime_has_function(name))
            return call_runtime(walker, &(Invoked){node_renamed(walker, call->node, name), call->values});
        Function *function =
            one->kind == VALUE_CALLABLE ? function_find(walker, one->node->key, one->captured->source) : NULL;
        if (!function || !is_worth_a_visit(walker, function, call))
            continue;
        walker->state = before;
        result = value_union(walker->arena, step_into(walker, call, function, one), result);
        after = states_merge(walker, after, walker->state);
    }
    walker->state = after.reached ? after : before;
    return after.reached ? result : call_outside(walker, call);
}

/* Logging, checks of a status and arithmetic on unknowns are most of what a host calls. */
static bool is_idle(const Function *function, const Invoked *call)
{
    bool takes_constants = call->values->len > 0;
    FOR_EACH (const Value, value, call->values)
        takes_constants &= value_is_one(value, VALUE_NUMBER);
    return !function->matters && !function->was_of_use && function->idle_visits >= MOST_IDLE_VISITS && !takes_constants;
}

const Value *call_function(Walker *walker, const Invoked *call, Function *function)
{
    if (!walker->options.is_shader && is_idle(function, call))
        return unknown_value(walker, call->node);
    if (!is_worth_a_visit(walker, function, call)) {
        function->was_passed_over |= function->matters;
        return call_outside(walker, call);
    }
    bool is_lambda = (function->node->traits & TRAIT_LAMBDA) && (call->node->traits & TRAIT_METHOD);
    return step_into(walker, call, function, is_lambda ? load(walker, targets_of(walker, given(call, 1))) : NULL);
}

const Value *walk_call(Walker *walker, const Node *node, const Value *object)
{
    bool runtime = is_runtime_call(walker, node);
    if (object && !runtime && g_str_has_prefix(node->text, "std::")) {
        construct_in_library(walker, node, object);
        return NULL;
    }
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    Invoked call = {node, values};
    if (object && !runtime)
        g_ptr_array_add(values, (void *)object);
    FOR_EACH (const Node, argument, node->children)
        g_ptr_array_add(values, (void *)walk(walker, argument));
    const Value *result = NULL;
    if (!walker->state.reached)
        return NULL;
    if (runtime) {
        result = call_runtime(walker, &call);
        if (object)
            store(walker, object, result);
        return result;
    }
    if (node->traits & TRAIT_INDIRECT)
        return call_through(walker, &call, g_ptr_array_steal_index(values, values->len - 1));
    if (!node->key && call_c_library(walker, &call, &result))
        return result;
    if (!node->key && !object && (g_str_has_prefix(node->text, "std::") || g_str_has_prefix(node->text, "cl::")))
        return call_cxx_library(walker, &call);
    Function *function = function_find(walker, node->key, walker->frame->source);
    if (function && (node->traits & TRAIT_VIRTUAL) && g_hash_table_contains(walker->overrides, node->key))
        return call_virtual(walker, &call, function);
    return function ? call_function(walker, &call, function) : call_outside(walker, &call);
}
