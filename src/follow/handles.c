/* The runtimes' calls that make programs and handles. */
#include "follow/walker.h"

#define DEVICE_FILE "([\\w./+-]+\\.(?:cl|cu|hip|ptx|cubin|fatbin|hsaco|co|code|optixir))\\z"

enum { MOST_STRINGS = 256 };

static Program *program_at(Walker *walker, Place *place)
{
    Program *program = g_hash_table_lookup(walker->made, place);
    if (!program) {
        program = g_new(Program, 1);
        *program = (Program){.headers = g_ptr_array_new(), .options = g_ptr_array_new()};
        g_hash_table_insert(walker->made, place, program);
        g_ptr_array_add(walker->result.programs, program);
    }
    return program;
}

Program *program_named_by(Walker *walker, const Value *one)
{
    if (one->kind != VALUE_TEXT)
        return one->program;
    const char *file = strchr(one->text, '\n') || !strchr(one->text, '.') ? NULL : text_capture(one->text, DEVICE_FILE);
    if (!file)
        return NULL;
    Program *program = program_at(walker, place_get(walker->lasting, walker->globals, PLACE_TERM, file, 0));
    program->file = file;
    return program;
}

/* One that comes from outside is known by where it is kept. */
static Program *program_of(Walker *walker, const Value *one)
{
    if (one->program || one->kind != VALUE_UNKNOWN || !one->place)
        return one->program;
    return program_at(walker, one->place);
}

Handle *handle_get(Walker *walker, Handle handle)
{
    handle.source = walker->frame->source->file;
    handle.side = walker->frame->source->side;
    const char *identity =
        intern_format("%p %p %p %p %d %d", (const void *)handle.name, (const void *)handle.declaration,
                      (const void *)handle.program, (const void *)handle.source, handle.runtime, handle.is_guess);
    Handle *known = g_hash_table_lookup(walker->made, identity);
    if (!known) {
        known = g_memdup2(&handle, sizeof handle);
        known->definitions = g_array_new(false, false, sizeof(Definition));
        g_hash_table_insert(walker->made, (void *)identity, known);
        g_ptr_array_add(walker->result.handles, known);
    }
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

/* A method's object is given by its address. */
static const Value *handle_given(Walker *walker, const Invoked *call, int number)
{
    if (number == 1 && (call->node->traits & TRAIT_METHOD))
        return load(walker, targets_of(walker, given(call, 1)));
    return given(call, number);
}

static const Value *join_strings(Walker *walker, const Value *pointers, const Value *count, const char *separator)
{
    bool is_counted = value_is_one(count, VALUE_NUMBER) && count->number <= MOST_STRINGS;
    const Value *text = text_value(walker, "");
    for (int64_t i = 0; i < (is_counted ? count->number : MOST_STRINGS); i++) {
        const Value *element = advance(walker, pointers, number_value(walker, i));
        if (!is_counted && (!memory_find(walker, element->place) || (i && !place_is_element(element->place))))
            break;
        /* The C++ bindings have pairs of a string and its length. */
        const Value *first = member_of(walker, element, "first", NULL);
        text = text_append(walker, text, load(walker, memory_stored(walker, first->place) ? first : element));
        text = text_append(walker, text, text_value(walker, separator));
    }
    return text;
}

static const Value *text_given(Walker *walker, const Invoked *call, const RuntimeFunction *function,
                               const char *separator)
{
    if (function->count)
        return join_strings(walker, given(call, function->text), given(call, function->count), separator);
    if (function->text)
        return text_of(walker, given(call, function->text));
    for (unsigned i = call->node->traits & TRAIT_METHOD ? 2 : 1; i <= call->values->len; i++) {
        const Value *value = text_of(walker, given(call, (int)i));
        if (value_is_one(value, VALUE_UNKNOWN) && value->place && value->place->has_parts) {
            const Value *vector = address_value(walker, value->place);
            value = join_strings(walker, element_of(walker, vector, number_value(walker, 0)),
                                 load(walker, length_of(walker, vector)), separator);
        }
        if (value && (value->program || (value->kind == VALUE_TEXT && value->node)))
            return value;
    }
    return NULL;
}

static void take_headers(Walker *walker, const Invoked *call, int number, Program *program)
{
    const Value *count = given(call, number);
    for (int64_t i = 0; value_is_one(count, VALUE_NUMBER) && i < MIN(count->number, MOST_STRINGS); i++) {
        const Value *index = number_value(walker, i);
        const Value *text = text_of(walker, load(walker, advance(walker, given(call, number + 1), index)));
        const Value *name = text_of(walker, load(walker, advance(walker, given(call, number + 2), index)));
        if (value_is_one(text, VALUE_TEXT) && value_is_one(name, VALUE_TEXT))
            strings_add(program->headers, name->text, text->text, NULL);
    }
}

static const Value *create_program(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *texts = text_given(walker, call, function, ""), *programs = NULL;
    if (!texts)
        texts = unknown_value(walker, call->node);
    FOR_EACH_ALTERNATIVE (text, texts) {
        Value made = new_unknown(walker, call->node);
        Program *program = made.program = program_at(walker, made.place);
        program->file = text->program ? text->program->file : NULL;
        program->text = NULL;
        if (text->kind == VALUE_TEXT && text->node && !strstr(text->text, HOLE)) {
            program->text = text->text;
            program->location = text->node->location;
            program->source = walker->frame->source->file;
            program->runtime = runtime_of(call->node->text);
        }
        g_ptr_array_set_size(program->headers, 0);
        g_ptr_array_set_size(program->options, 0);
        take_headers(walker, call, function->headers, program);
        note_wrappers(walker, text->frame);
        made.guard = text->guard;
        made.is_doubtful = text->is_doubtful;
        programs = value_add(walker->arena, made, programs);
    }
    return programs;
}

static void build_program(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *options = text_given(walker, call, function, " ");
    FOR_EACH_ALTERNATIVE (one, handle_given(walker, call, function->handle)) {
        Program *program = program_of(walker, one);
        if (!program)
            continue;
        if (g_hash_table_add(walker->visited, program))
            g_ptr_array_set_size(program->options, 0);
        FOR_EACH_ALTERNATIVE (text, options) {
            if (guards_conflict(text->guard, one->guard))
                continue;
            const char *known = value_is_null(text) ? "" : HOLE;
            strings_add_once(program->options, text->kind == VALUE_TEXT ? text->text : known);
        }
    }
}

static const Value *make_handles(Walker *walker, const Invoked *call, const Value *names, const Value *programs,
                                 Handle handle)
{
    const Value *handles = NULL;
    handle.runtime = runtime_of(call->node->text);
    if (!names)
        names = unknown_value(walker, call->node);
    if (!programs)
        programs = number_value(walker, 0);
    FOR_EACH_ALTERNATIVE (name, names) {
        note_wrappers(walker, name->frame);
        if (value_is_null(name) || (name->kind == VALUE_UNKNOWN && !name->is_foreign && names->next))
            continue;
        handle.name = name->kind == VALUE_TEXT && !strstr(name->text, HOLE) ? name->text : NULL;
        FOR_EACH_ALTERNATIVE (program, programs) {
            if (guards_conflict(name->guard, program->guard) || (value_is_null(program) && programs->next))
                continue;
            handle.program = program_of(walker, program);
            Value made = {.kind = VALUE_HANDLE,
                          .is_doubtful = name->is_doubtful || programs->next,
                          .handle = handle_get(walker, handle),
                          .frame = name->frame ? name->frame : walker->frame,
                          .guard = name->guard};
            if (!names->next && frames_meet(walker->frame, name->frame) == walker->frame)
                made.guard = guard_join(walker->arena, made.guard, walker->state.path, NULL);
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
    return make_handles(walker, call, names, from, (Handle){0});
}

static const Value *create_pipeline(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *options = targets_of(walker, given(call, function->value));
    const Value *names = load(walker, member_of(walker, options, "pipelineLaunchParamsVariableName", NULL));
    return make_handles(walker, call, text_of(walker, names), NULL, (Handle){.is_pipeline = true});
}

/* A call is taken to succeed, so that the checks of its status are no branches. */
const Value *follow_kernel_call(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *made = NULL;
    switch (function->action) {
    case ACTION_CREATE_PROGRAM:
        made = create_program(walker, call, function);
        break;
    case ACTION_BUILD_PROGRAM:
        build_program(walker, call, function);
        return unknown_value(walker, call->node);
    case ACTION_GET_KERNEL:
        made = get_kernel(walker, call, function);
        break;
    case ACTION_COPY_HANDLE:
        made = given(call, function->handle);
        break;
    case ACTION_LOWER_NAME:
        made = text_of(walker, given(call, function->text));
        break;
    case ACTION_CREATE_PIPELINE:
        made = create_pipeline(walker, call, function);
        break;
    default:
        record_crossing(walker, call, function, handle_given(walker, call, function->handle));
        return number_value(walker, 0);
    }
    if (function->result != RETURNED) {
        store(walker, targets_of(walker, given(call, function->result)), made);
        return unknown_value(walker, call->node);
    }
    /* OpenCL's last argument is for the status. */
    const Value *status = given(call, (int)call->values->len);
    if (!(call->node->traits & TRAIT_CONSTRUCTOR) && value_is_one(status, VALUE_ADDRESS))
        store(walker, status, unknown_value(walker, call->node));
    return made;
}
