/* Turns a crossing into a Call, with a recipient for each kernel that may reach it. */
#include "follow/walker.h"

#include <inttypes.h>

/* A crossing as the walk meets it once. */
typedef struct {
    const Node *site; /* the call, or the comment above an array that no call takes */
    const Invoked *call;
    const RuntimeFunction *function; /* NULL if the callee is not a runtime's */
    const Value *handles;
    const Value *array, *extra;
    bool is_unknown_setter;
} CallVisit;

const char *comment_identity(const Node *comment)
{
    return intern_format("comment %s:%u", comment->location.file, comment->location.line);
}

static const Node *comment_for(Walker *walker, const CallVisit *visit)
{
    const Value *array = value_is_one(visit->array, VALUE_ADDRESS) ? visit->array : visit->extra;
    if (value_is_one(array, VALUE_ADDRESS) && g_hash_table_contains(walker->commented, array->place->parent))
        return g_hash_table_lookup(walker->commented, array->place->parent);
    Comment *comment = &walker->comment;
    if (comment->node && !comment->handle)
        comment->handle = visit->handles;
    return comment->node && values_equal(comment->handle, visit->handles) ? comment->node : NULL;
}

static Runtime runtime_at(const CallVisit *visit)
{
    return visit->function && visit->function->prefixes ? runtime_of(visit->site->text) : RUNTIME_UNKNOWN;
}

static const Value *handle_named(Walker *walker, const CallVisit *visit, Value from, bool is_guess)
{
    Handle handle = {.name = from.text, .program = from.program, .runtime = runtime_at(visit), .is_guess = is_guess};
    handle.is_variable = visit->function && visit->function->action == ACTION_LAUNCH_PIPELINE;
    from.kind = VALUE_HANDLE;
    from.handle = handle_get(walker, handle);
    return one_value(walker, from);
}

static bool is_binary(const Value *one)
{
    return one->handle && one->handle->program && one->handle->program->is_binary;
}

/* A null handle launches nothing, and one that was not found anywhere adds nothing to those that were. A binary that
 * gets the same arguments as a source is taken for that source's. */
static const Value *candidates_of(Walker *walker, const CallVisit *visit)
{
    const Value *candidates = NULL, *binaries = NULL;
    FOR_EACH_ALTERNATIVE (one, visit->handles) {
        Value named = *one;
        if (guards_conflict(one->guard, walker->state.path))
            continue;
        /* A host source may declare a kernel as a plain function, and launch it by its address. */
        if (one->kind == VALUE_CALLABLE)
            named.text = one->node->text;
        if (is_binary(one))
            binaries = value_add(walker->arena, *one, binaries);
        else if (one->kind == VALUE_HANDLE || (one->is_foreign && !one->text))
            candidates = value_add(walker->arena, *one, candidates);
        else if (named.text)
            candidates =
                value_union(walker->arena, handle_named(walker, visit, named, one->kind != VALUE_CALLABLE), candidates);
    }
    FOR_EACH_ALTERNATIVE (binary, binaries) {
        bool has_source = false;
        FOR_EACH_ALTERNATIVE (one, candidates)
            has_source |= one->handle && one->handle->name == binary->handle->name;
        if (!has_source)
            candidates = value_add(walker->arena, *binary, candidates);
    }
    return candidates ? candidates : one_value(walker, (Value){.kind = VALUE_UNKNOWN, .frame = walker->frame});
}

static const char *why_unknown(const Value *candidate)
{
    if (candidate->handle)
        return "the name of its kernel is not a constant";
    if (!candidate->frame)
        return "its kernel's handle is a parameter, and no caller that names the kernel was found";
    if (candidate->is_foreign)
        return "its kernel's handle comes from code that was not read";
    return "no call that gives its kernel's handle a name was found";
}

CallKind call_kind_of(const RuntimeFunction *function)
{
    switch (function ? function->action : ACTION_LAUNCH) {
    case ACTION_SET_ARGUMENT:
    case ACTION_SET_POINTER:
    case ACTION_SET_VALUE:
        return CALL_ARGUMENT;
    case ACTION_SET_BYTES:
        return CALL_BYTES;
    case ACTION_ENQUEUE:
        return CALL_ENQUEUE;
    case ACTION_LAUNCH_PIPELINE:
        return CALL_PIPELINE;
    default:
        return CALL_ARRAY;
    }
}

static void pass(Passing *passing, const CallVisit *visit)
{
    if (passing->recipient->kind == CALL_ENQUEUE)
        return;
    if (visit->is_unknown_setter)
        passing->recipient->problem = (Problem){
            "it goes through a function whose body was not read", .detail = intern_format("'%s'", visit->site->text),
            .help = "say what the function takes under 'functions' in .kabicheck.yaml"};
    else if (passing->recipient->kind == CALL_ARGUMENT)
        pass_argument(passing, visit->call, visit->function);
    else if (passing->recipient->kind == CALL_BYTES)
        pass_bytes_at_offset(passing, visit->call, visit->function);
    else if (visit->function && visit->function->action == ACTION_LAUNCH_PUSHED)
        pass_pushed(passing);
    else if (visit->function && visit->function->action == ACTION_LAUNCH_PIPELINE)
        pass_launch_parameters(passing, given(visit->call, visit->function->size));
    else if (visit->function && visit->function->action == ACTION_LAUNCH_VALUES)
        pass_values(passing, visit->call, visit->function);
    else
        pass_array_or_buffer(passing, visit->array, visit->extra);
}

static void describe_arguments(GString *text, const GArray *arguments)
{
    FOR_EACH_VALUE (const Argument, argument, arguments)
        g_string_append_printf(text, " %" PRId64 ":%" PRId64 ":%d:%p", argument->index, argument->size, argument->kind,
                               (const void *)argument->type);
}

static const char *describe_passed(const Recipient *recipient)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%p %u %p %" PRId64, (const void *)recipient->problem.reason, recipient->fewest,
                    (const void *)recipient->holder.type, recipient->size.size);
    describe_arguments(text, recipient->arguments);
    describe_arguments(text, recipient->contents);
    return intern(text->str);
}

static bool is_under_condition(const Walker *walker, const Frame *origin)
{
    const Frame *wrapper = walker->frame;
    while (wrapper != origin && wrapper->caller && wrapper->caller != origin)
        wrapper = wrapper->caller;
    return wrapper != origin && !guard_implies(wrapper->path, walker->state.path);
}

/* One place is met once for each caller and each turn of a loop. A wrapper or a loop that sets several arguments makes
 * a call of each. */
static void keep(Walker *walker, const CallVisit *visit, Call *met, const Frame *origin)
{
    const Recipient *first = &g_array_index(met->recipients, Recipient, 0);
    int64_t index = first->kind <= CALL_BYTES && first->arguments->len == 1
                        ? g_array_index(first->arguments, Argument, 0).index
                        : 0;
    /* A loop over a list whose end is not known may be past that end. */
    bool is_known = !first->arguments->len || g_array_index(first->arguments, Argument, 0).kind != ARGUMENT_UNKNOWN;
    if (is_known)
        note_in_turn(walker, first->handle, index);
    Location location = location_in(origin, walker->frame, visit->site->location);
    const char *identity = intern_format(
        "%s:%u:%u %p %" PRId64, location.file, location.line, location.column,
        first->kind == CALL_ARGUMENT && origin != walker->frame ? NULL : (const void *)visit->site, index);
    Call *call = g_hash_table_lookup(walker->calls, identity);
    if (!call) {
        call = call_new(location, origin->function ? origin->function->node->text : NULL, origin->source->file);
        call->comment = met->comment;
        /* Whatever is given a runtime's handle and an array of pointers launches, even if the kernel's name is unknown.
         */
        call->is_guess =
            !visit->function && !met->comment && !visit->is_unknown_setter && !value_has(visit->handles, VALUE_HANDLE);
        call->flows = walker->result.flows;
        call->flow = origin->source->flow;
        g_hash_table_insert(walker->calls, (void *)identity, call);
        g_ptr_array_add(walker->result.calls, call);
    }
    FOR_EACH_VALUE (Recipient, recipient, met->recipients) {
        FOR_EACH_VALUE (Argument, argument, recipient->arguments)
            if (!argument->location.file || (recipient->kind <= CALL_BYTES && origin != walker->frame))
                argument->location = location;
        recipient->route = is_under_condition(walker, origin) ? visit->site : NULL;
        recipient->passed = describe_passed(recipient);
        const char *whole = intern_format("%p %p %d %d %p", (const void *)call, (const void *)recipient->handle,
                                          recipient->arrival, recipient->is_alone, (const void *)recipient->passed);
        if (!g_hash_table_add(walker->visited, (void *)whole))
            continue;
        g_array_ref(recipient->contents);
        g_array_ref(recipient->arguments);
        g_array_append_val(call->recipients, *recipient);
        walker->progress += is_known && !recipient->problem.reason;
    }
}

static Arrival arrival_of(const Walker *walker, const Value *candidate)
{
    /* A test of the index into a table says which of its kernels the call is for. */
    if (candidate->is_picked && guard_implies_any(candidate->guard, walker->state.path))
        return ARRIVES_IF_PICKED;
    if (!guard_implies(candidate->guard, walker->state.path)) {
        bool was_chosen = !guard_implies(walker->state.path, candidate->guard);
        return was_chosen && guard_leaves_flag_open(candidate->guard, walker->state.path) ? ARRIVES_IF_FLAGGED
                                                                                          : ARRIVES_PERHAPS;
    }
    if (!candidate->is_doubtful)
        return ARRIVES_SURELY;
    return candidate->is_picked ? ARRIVES_IF_PICKED : ARRIVES_PERHAPS;
}

static void record(Walker *walker, const CallVisit *visit)
{
    if (!visit->function && !site_visit(walker, visit->site))
        return;
    Call *met = call_new(visit->site->location, NULL, NULL);
    const Value *candidates = NULL;
    met->comment = comment_for(walker, visit);
    if (met->comment) {
        Value named = {.text = met->comment->text, .frame = walker->frame, .guard = walker->state.path};
        candidates = handle_named(walker, visit, named, false);
        g_hash_table_add(walker->visited, (void *)comment_identity(met->comment));
    } else {
        candidates = candidates_of(walker, visit);
    }
    const Frame *origin = walker->frame;
    bool is_followed = false;
    FOR_EACH_ALTERNATIVE (candidate, candidates) {
        Recipient *recipient = call_add_recipient(
            met, visit->is_unknown_setter ? CALL_ARGUMENT : call_kind_of(visit->function), walker->frame->source->side);
        recipient->site = visit->site;
        recipient->arrival = arrival_of(walker, candidate);
        recipient->allows_empty_local = visit->site->traits & TRAIT_OPENCL_3_1;
        recipient->is_alone = !candidates->next;
        recipient->is_uncalled = candidate->is_recalled && walk_start(walker) && !walk_start(walker)->callers->len &&
                                 !g_str_equal(walk_start(walker)->node->text, "main");
        recipient->runtime = runtime_at(visit);
        Passing passing = {walker, guard_join(walker->arena, walker->state.path, candidate->guard, NULL), origin,
                           recipient};
        pass(&passing, visit);
        if (recipient->kind == CALL_ENQUEUE)
            comes_from(&passing, candidate->frame);
        note_wrappers(walker, candidate->frame);
        origin = passing.origin;
        if (candidate->handle && (candidate->handle->name || candidate->handle->is_only_one))
            recipient->handle = candidate->handle;
        else
            recipient->problem =
                (Problem){why_unknown(candidate), .help = "write '// kabicheck: launch KERNEL' above the call"};
        is_followed |= !recipient->problem.reason;
    }
    if (is_followed || met->comment || !walk_is_unused(walker))
        keep(walker, visit, met, origin);
    call_free(met);
}

/* The first of these members that is set. */
static const Value *member_value(Walker *walker, const Value *object, const char *const names[])
{
    for (const char *const *name = names; *name; name++) {
        const Value *member = member_of(walker, object, *name, NULL), *found = memory_find(walker, member->place);
        if (found && !(value_is_null(found) && !found->next))
            return load(walker, member);
    }
    return NULL;
}

static void record_struct(Walker *walker, CallVisit visit)
{
    int number = visit.function->value;
    const Value *object = targets_of(walker, given(visit.call, number ? number : (int)visit.call->values->len));
    if (!number)
        object = member_of(walker, object, "kernel", NULL);
    visit.handles = member_value(walker, object, (const char *[]){"func", "function", "kern", NULL});
    visit.array = member_value(walker, object, (const char *[]){"kernelParams", "args", NULL});
    visit.extra = member_value(walker, object, (const char *[]){"extra", NULL});
    /* A node of another type. */
    if (!number && !visit.handles && !visit.array)
        return;
    const Value *stored = memory_stored(walker, object->place);
    if (!visit.array && !visit.extra && (!visit.handles || (stored && stored->is_foreign)))
        visit.array = unknown_value(walker, visit.site);
    record(walker, &visit);
}

void record_crossing(Walker *walker, const Invoked *call, const RuntimeFunction *function, const Value *handles)
{
    CallVisit visit = {call->node, call, function, .handles = handles};
    if (function->action == ACTION_LAUNCH_STRUCT) {
        record_struct(walker, visit);
        return;
    }
    if (function->action == ACTION_LAUNCH) {
        visit.array = given(call, function->value);
        visit.extra = given(call, function->extra);
    }
    record(walker, &visit);
    if (function->action == ACTION_LAUNCH_PUSHED)
        forget_pushed(walker);
}

void record_unknown_setter(Walker *walker, const Invoked *call, const Value *handles)
{
    record(walker, &(CallVisit){call->node, call, .handles = handles, .is_unknown_setter = true});
}

/* The list of a packed buffer starts with a small number, where an array of arguments has an address. */
static void take_array(Walker *walker, CallVisit *visit, const Value *array)
{
    const Value *first = memory_find(walker, array->place);
    if (value_is_one(first, VALUE_NUMBER) && first->number)
        visit->extra = array;
    else
        visit->array = array;
}

/* The kernel is a handle among the other arguments, or what a name went into, or else a name itself. */
void record_guess(Walker *walker, const Invoked *call, int number)
{
    CallVisit visit = {call->node, .call = call};
    take_array(walker, &visit, given(call, number));
    const Value *first = memory_find(walker, given(call, number)->place), *name = NULL;
    for (unsigned i = 1; i <= call->values->len; i++) {
        const Value *value = given(call, (int)i);
        if (value_is_one(value, VALUE_ADDRESS) && !place_is_element(value->place))
            value = memory_find(walker, value->place);
        value = text_of(walker, value);
        if (value_has(value, VALUE_HANDLE) || (value_is_one(value, VALUE_UNKNOWN) && value->text))
            visit.handles = value;
        else if (value_has(value, VALUE_TEXT))
            name = value_union(walker->arena, value, name);
    }
    if (!visit.handles)
        visit.handles = name;
    if (visit.extra || (first && first->typed))
        record(walker, &visit);
}

void record_commented_array(Walker *walker, const Node *comment)
{
    if (g_hash_table_contains(walker->visited, comment_identity(comment)))
        return;
    Place *array = variable_place(walker, node_child(comment, 0));
    if (!g_hash_table_contains(walker->commented, array))
        return;
    CallVisit visit = {.site = comment};
    take_array(walker, &visit, element_of(walker, address_value(walker, array), number_value(walker, 0)));
    record(walker, &visit);
}
