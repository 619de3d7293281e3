/* The runtimes' calls that make handles. */
#include "follow/walker.h"

/* Stands before a name that NVRTC or hipRTC has turned into a symbol. They take "&fill" for "fill" themselves. */
#define LOWERED "&"

/* In one call. */
enum { MOST_KERNELS = 256, MOST_NAMES_BY_FILES = 64 };

Handle *handle_get(Walker *walker, Handle handle)
{
    handle.source = walker->frame->source->file;
    handle.side = walker->frame->source->side;
    const char *identity =
        intern_format("%p %p %p %p %d %d %d %d", (const void *)handle.name, (const void *)handle.declaration,
                      (const void *)handle.program, (const void *)handle.source, handle.runtime, handle.is_guess,
                      handle.is_symbol, handle.is_only_one);
    Handle *known = g_hash_table_lookup(walker->made, identity);
    if (!known) {
        known = g_memdup2(&handle, sizeof handle);
        known->definitions = g_array_new(false, false, sizeof(Definition));
        g_hash_table_insert(walker->made, (void *)identity, known);
        g_ptr_array_add(walker->result.handles, known);
    }
    note_in_turn(walker, known->name, 0);
    walker->progress += g_hash_table_add(walker->visited, known);
    return known;
}

void note_wrappers(Walker *walker, const Frame *origin)
{
    origin = frames_meet(walker->frame, origin);
    for (const Frame *frame = walker->frame; frame != origin && frame->function; frame = frame->caller) {
        if (!frame->function->is_wrapper)
            g_ptr_array_add(walker->result.wrappers, (void *)frame->function->node);
        frame->function->is_wrapper = true;
    }
}

const Value *handle_given(Walker *walker, const Invoked *call, int number)
{
    if (number == 1 && (call->node->traits & TRAIT_METHOD))
        return load(walker, targets_of(walker, given(call, 1)));
    return given(call, number);
}

static bool has_source_of(Walker *walker, const Value *value, const char *name)
{
    const Program *program = value->program;
    if (!program || program->is_binary || !program->text || !name || strstr(name, PART_OF_NAME))
        return program && !program->is_binary && (program->file || program->text);
    const char **found = text_memo(walker, "find", program->text, name);
    if (!*found)
        *found = strstr(program->text, FILE_START) || strstr(program->text, name_last_word(name)) ? name : "";
    return **found != '\0';
}

/* A member may hold any of many programs, of which few have the kernel. One that comes from a cache or from a binary,
 * beside one whose source is known, is taken for that source as it was built before. */
static const Value *programs_with(Walker *walker, const Value *programs, const char *name)
{
    const Value *known = NULL, *others = NULL;
    FOR_EACH_ALTERNATIVE (program, programs) {
        if (has_source_of(walker, program, name))
            known = value_prepend(walker->arena, *program, known);
    }
    FOR_EACH_ALTERNATIVE (program, programs) {
        bool is_binary = program->program && program->program->is_binary;
        if (known ? is_binary : !value_is_null(program))
            others = value_prepend(walker->arena, *program, others);
    }
    const Value *all = value_union(walker->arena, known, others);
    return all ? all : number_value(walker, 0);
}

/* NULL if too little of it is known to tell which kernels it may name. */
static const char *name_in(const char *text)
{
    if (!strpbrk(text, MARKS))
        return text;
    if (!text_matches(text, "\\A(?=.*\\w{3})[\\w" HOLE "]*\\z"))
        return NULL;
    g_autoptr(GString) name = g_string_new(text);
    g_string_replace(name, HOLE, PART_OF_NAME, 0);
    return intern(name->str);
}

/* A method that is walked by itself gets the names and the files of all its objects. Nothing then says which goes with
 * which, and the name alone finds a kernel's file. */
static bool are_mixed_up(const Value *names, const Value *programs)
{
    FOR_EACH_ALTERNATIVE (one, programs)
        if (one->program && (one->program->text || one->program->is_binary))
            return false;
    return names->is_doubtful && value_count(names) * value_count(programs) > MOST_NAMES_BY_FILES;
}

static const Value *make_handles(Walker *walker, const Invoked *call, const Value *names, const Value *programs,
                                 Handle handle)
{
    const Value *handles = NULL;
    bool takes_symbol = handle.is_symbol;
    handle.runtime = runtime_has_function(call->node->text) ? runtime_of(call->node->text) : RUNTIME_UNKNOWN;
    if (!names)
        names = unknown_value(walker, call->node);
    note_lacking(walker, names);
    if (are_mixed_up(names, programs))
        programs = NULL;
    FOR_EACH_ALTERNATIVE (name, names) {
        note_wrappers(walker, name->frame);
        if (value_is_null(name) || (name->kind == VALUE_UNKNOWN && !name->is_foreign && names->next))
            continue;
        handle.name = name->kind == VALUE_TEXT ? name_in(name->text) : NULL;
        /* A string that is empty has not been given the name yet. */
        if (handle.name && !*handle.name && names->next)
            continue;
        handle.is_symbol = takes_symbol && handle.name && *handle.name != *LOWERED;
        if (handle.name)
            handle.name = intern(handle.name + strspn(handle.name, LOWERED));
        const Value *holders = programs_as_built(walker, programs_with(walker, programs, handle.name));
        FOR_EACH_ALTERNATIVE (program, holders) {
            if (guards_conflict(name->guard, program->guard))
                continue;
            handle.program = program->program;
            Value made = {.kind = VALUE_HANDLE,
                          .is_doubtful = name->is_doubtful,
                          .is_picked = name->is_picked,
                          .handle = handle_get(walker, handle),
                          .frame = name->frame ? name->frame : walker->frame,
                          .guard = name->guard};
            if (!names->next && frames_meet(walker->frame, name->frame) == walker->frame)
                made.guard = guard_join(walker->arena, made.guard, walker->state.path, NULL);
            if (holders->next)
                made.guard = guard_join(walker->arena, made.guard, program->guard, NULL);
            handles = value_add(walker->arena, made, handles);
        }
    }
    return handles;
}

static const Value *get_kernel(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *from = given(call, function->handle), *names = text_of(walker, given(call, function->text));
    /* The C++ bindings also make a kernel of nothing, and of another handle. */
    if (!from && (call->node->traits & TRAIT_CONSTRUCTOR))
        return number_value(walker, 0);
    if ((call->node->traits & TRAIT_CONSTRUCTOR) && (!names || value_has(names, VALUE_NUMBER)))
        return from;
    bool takes_symbol = function->prefixes && runtime_of(call->node->text) != RUNTIME_OPENCL;
    return make_handles(walker, call, names, from, (Handle){.is_symbol = takes_symbol});
}

static const Value *lower_name(Walker *walker, const Value *names)
{
    return text_append(walker, text_value(walker, LOWERED), names);
}

static const Value *create_pipeline(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *options = targets_of(walker, given(call, function->value));
    const Value *names = load(walker, member_of(walker, options, "pipelineLaunchParamsVariableName", NULL));
    return make_handles(walker, call, text_of(walker, names), NULL, (Handle){.is_variable = true});
}

/* The kernel is in any one of them. */
static const Value *linked_programs(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *count = given(call, function->count);
    const Value *index = value_is_one(count, VALUE_NUMBER) && count->number == 1 ? number_value(walker, 0)
                                                                                 : unknown_value(walker, call->node);
    return load(walker, advance(walker, given(call, function->handle), index));
}

static void build_kernels(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *programs = function->text ? create_program(walker, call, function) : NULL;
    if (programs)
        build_program(
            walker, call,
            &(RuntimeFunction){.count = function->extra - 1, .text = function->extra, .details = function->details},
            programs);
    const Value *count = given(call, function->value - 1);
    bool is_counted = value_is_one(count, VALUE_NUMBER) && count->number <= MOST_KERNELS;
    for (int64_t i = 0; i < (is_counted ? count->number : 1); i++) {
        const Value *index = is_counted ? number_value(walker, i) : unknown_value(walker, call->node);
        const Value *names = text_of(walker, load(walker, advance(walker, given(call, function->value), index)));
        store(walker, advance(walker, given(call, function->result), index),
              make_handles(walker, call, names, programs, (Handle){0}));
    }
}

/* The handle that the call gives, or NULL. */
static const Value *handle_made(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    switch (function->action) {
    case ACTION_CREATE_PROGRAM:
    case ACTION_LOAD_BINARY:
        return create_program(walker, call, function);
    case ACTION_LINK_PROGRAMS:
        return linked_programs(walker, call, function);
    case ACTION_GET_CODE:
        return programs_as_built(walker, given(call, function->handle));
    case ACTION_GET_KERNEL:
        return get_kernel(walker, call, function);
    case ACTION_GET_ALL_KERNELS:
        return make_handles(walker, call, NULL, given(call, function->handle), (Handle){.is_only_one = true});
    case ACTION_COPY_HANDLE:
        return handle_given(walker, call, function->handle);
    case ACTION_LOWER_NAME:
        return lower_name(walker, given(call, function->text));
    case ACTION_CREATE_PIPELINE:
        return create_pipeline(walker, call, function);
    default:
        return create_buffer(walker, call, function);
    }
}

static void give_handle(Walker *walker, const Invoked *call, const RuntimeFunction *function, const Value *made)
{
    const Value *pointers = given(call, function->result);
    if (function->action == ACTION_GET_CODE && made)
        store_through(walker, pointers, made);
    else
        store(walker, targets_of(walker, pointers), made);
}

/* A crossing is taken to succeed, so that the checks of its status are no branches. */
const Value *follow_kernel_call(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    if (function->action >= ACTION_SET_ARGUMENT) {
        /* A project's own function may take the kernel's name. */
        const Value *handles =
            function->text ? make_handles(walker, call, text_of(walker, given(call, function->text)), NULL, (Handle){0})
                           : handle_given(walker, call, function->handle);
        record_crossing(walker, call, function, handles);
        return function->crosses ? number_value(walker, 0) : NULL;
    }
    if (function->action == ACTION_BUILD_PROGRAM)
        build_program(walker, call, function, handle_given(walker, call, function->handle));
    else if (function->action == ACTION_BUILD_KERNELS)
        build_kernels(walker, call, function);
    else if (function->action == ACTION_COPY_BUFFER)
        copy_buffer(walker, call, function);
    else if (function->action == ACTION_PUSH_ARGUMENT)
        push_argument(walker, call, function);
    if (!function->result || function->action == ACTION_BUILD_KERNELS)
        return NULL;
    const Value *made = handle_made(walker, call, function);
    if (function->result != RETURNED) {
        give_handle(walker, call, function, made);
        return NULL;
    }
    /* OpenCL's last argument is for the status. */
    const Value *status = given(call, (int)call->values->len);
    bool has_status = !(call->node->traits & TRAIT_METHOD) && g_str_has_prefix(call->node->text, "cl");
    if (has_status && value_is_one(status, VALUE_ADDRESS) && status->place->kind == PLACE_VARIABLE)
        store(walker, status, unknown_value(walker, call->node));
    return made;
}
