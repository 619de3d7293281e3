/* One argument that is set for an OpenCL kernel. Each kind of parameter is set in a way of its own. */
#include "compare/arguments.h"

#include "compare/mismatch.h"

#include <inttypes.h>

/* What the host passes. */
typedef enum { GIVES_VALUE, GIVES_MEMORY, GIVES_SAMPLER, GIVES_SHARED_POINTER, GIVES_NOTHING, GIVES_ANY_HANDLE } Given;

static const char *const parameter_names[] = {
    [PARAMETER_VALUE] = "a value",
    [PARAMETER_BUFFER] = "a buffer",
    [PARAMETER_LOCAL] = "local memory, which takes a size and a null pointer",
    [PARAMETER_IMAGE] = "an image",
    [PARAMETER_SAMPLER] = "a sampler",
};

static bool is_named(const Type *type, const char *expression)
{
    return text_matches(type_resolve(type)->name, expression);
}

static Given given_by(const Argument *argument)
{
    if (argument->kind == ARGUMENT_SHARED_POINTER)
        return GIVES_SHARED_POINTER;
    if (argument->kind == ARGUMENT_NULL || is_named(argument->type, "\\Acl::LocalSpaceArg\\z"))
        return GIVES_NOTHING;
    /* The bytes of a null pointer are those of a null handle, which is how to pass no buffer. */
    if (is_named(argument->type, "nullptr_t\\z"))
        return GIVES_MEMORY;
    const Type *type = type_element(argument->type);
    const Type *target = type->kind == TYPE_POINTER ? type->target : NULL;
    if (is_named(type, "\\Acl::Sampler\\z") || (target && is_named(target, "_cl_sampler\\z")))
        return GIVES_SAMPLER;
    if (is_named(type, "\\Acl::(Buffer|Image|Memory|Pipe)") || (target && is_named(target, "_cl_mem\\z")))
        return GIVES_MEMORY;
    if (argument->kind == ARGUMENT_VALUE && (target || is_named(type, "\\Astd::(vector|unique_ptr|shared_ptr)<")))
        return GIVES_SHARED_POINTER;
    /* A project may keep handles as `void *`, or in a struct of its own. */
    bool is_wrapper = type_member_count(type) && type_resolve(type_member_at(type, 0)->type)->kind == TYPE_POINTER;
    bool is_opaque = target && (!type_resolve(target)->size || type_resolve(target)->size == 1);
    return is_wrapper || is_opaque || text_matches(argument->type->name, "intptr_t\\z") ? GIVES_ANY_HANDLE
                                                                                        : GIVES_VALUE;
}

static bool fits(Given given, ParameterKind kind)
{
    switch (kind) {
    case PARAMETER_VALUE:
        return given == GIVES_VALUE || given == GIVES_ANY_HANDLE;
    case PARAMETER_BUFFER:
        return given != GIVES_VALUE && given != GIVES_SAMPLER;
    case PARAMETER_LOCAL:
        return given == GIVES_NOTHING;
    case PARAMETER_IMAGE:
        return given == GIVES_MEMORY || given == GIVES_ANY_HANDLE;
    default:
        return given == GIVES_SAMPLER || given == GIVES_ANY_HANDLE;
    }
}

static const char *describe(const Argument *argument)
{
    if (argument->kind == ARGUMENT_SHARED_POINTER)
        return "a pointer to shared virtual memory";
    return argument->kind == ARGUMENT_NULL ? "a null pointer" : intern_format("'%s'", type_spelling(argument->type));
}

static bool judge_kind(Judgement *judgement, const Argument *argument, ParameterKind kind)
{
    const Type *wanted = judged_parameter(judgement, argument->index)->type, *type = argument->type;
    Given given = given_by(argument);
    const char *what = NULL;
    bool is_other_object = type && ((kind == PARAMETER_BUFFER && is_named(type, "\\Acl::Image")) ||
                                    (kind == PARAMETER_IMAGE && is_named(type, "\\Acl::Buffer")));
    if (type && argument->kind == ARGUMENT_ELEMENT && is_named(type, "_cl_(mem|sampler)\\z"))
        what = "is given the handle itself, where the call takes the handle's address";
    else if (type && given == GIVES_SHARED_POINTER && type_resolve(type)->kind == TYPE_POINTER &&
             is_named(type_resolve(type)->target, "_cl_(mem|sampler)\\z"))
        what = "is given a handle, which setArg() takes for a pointer to shared virtual memory from OpenCL 2.0 on";
    else if (!fits(given, kind) || (kind == PARAMETER_BUFFER && type && given == GIVES_NOTHING) || is_other_object)
        what = intern_format("is given %s for %s", describe(argument),
                             kind == PARAMETER_VALUE ? intern_format("'%s'", type_spelling(wanted))
                                                     : parameter_names[kind]);
    if (what)
        judge_fault(judgement, argument, what, type ? type->size : 0, wanted->size)->is_other_object = is_other_object;
    return !what;
}

static void judge_value(Judgement *judgement, const Argument *argument)
{
    const Type *wanted = judged_parameter(judgement, argument->index)->type, *type = argument->type;
    bool is_single = type_resolve(wanted)->kind != TYPE_VECTOR && !type_is_record(wanted);
    if (argument->kind == ARGUMENT_VALUE || (type_is_record(type) && type_is_record(wanted))) {
        judge_type(judgement, argument, type);
        return;
    }
    if (type->size < wanted->size && (argument->kind == ARGUMENT_OBJECT || (is_single && type->size > 1))) {
        const char *object = argument->name ? intern_format("'%s'", argument->name) : "a variable";
        judge_fault(judgement, argument,
                    intern_format("is read as %" PRIu64 " bytes from %s, whose type '%s' has only %" PRIu64,
                                  wanted->size, object, type_spelling(type), type->size),
                    type->size, wanted->size);
        return;
    }
    /* The call may take the start of an array or a struct. The first bytes of a wider integer are its value, cut down.
     */
    while (type->size > wanted->size &&
           (type_resolve(type)->kind == TYPE_ARRAY || type_member_count(type_resolve(type))))
        type = type_resolve(type)->kind == TYPE_ARRAY ? type_resolve(type)->target
                                                      : type_member_at(type_resolve(type), 0)->type;
    if (type->size > wanted->size && type_is_integer(type) && type_is_integer(wanted))
        return;
    Type array = {
        .kind = TYPE_ARRAY, .size = wanted->size, .count = wanted->size / MAX(type->size, 1), .target = (Type *)type};
    if (type->size == 1 && wanted->size > 1)
        judgement->problem.reason = "it is given bytes whose type is not known";
    else if (type->size >= wanted->size)
        judge_type(judgement, argument, type);
    else if (!judge_type(judgement, argument, &array))
        g_array_index(judgement->faults, ArgumentFault, judgement->faults->len - 1).host_type = type;
}

/* False if it is wrong. */
static bool judge_size(Judgement *judgement, const Argument *argument, ParameterKind kind)
{
    const Type *wanted = judged_parameter(judgement, argument->index)->type;
    bool is_handle = argument->type && type_resolve(argument->type)->kind == TYPE_POINTER;
    uint64_t size = kind == PARAMETER_VALUE ? wanted->size : is_handle ? argument->type->size : sizeof(uint64_t);
    if (argument->size == NOT_CONSTANT ||
        (kind == PARAMETER_LOCAL ? argument->size > 0 || judgement->recipient->allows_empty_local
                                 : (uint64_t)argument->size == size))
        return true;
    /* What differs in a struct says more than its size. */
    if (kind == PARAMETER_VALUE && argument->type && type_is_record(argument->type) &&
        !judge_type(judgement, argument, argument->type))
        return false;
    const char *what = kind == PARAMETER_VALUE ? intern_format("'%s'", type_spelling(wanted)) : parameter_names[kind];
    if (kind == PARAMETER_LOCAL)
        what = "is local memory, and is given a size of 0, which OpenCL refuses before 3.1";
    else
        what = intern_format("is given a size of %" PRId64 " for %s, which takes %" PRIu64, argument->size, what, size);
    judge_fault(judgement, argument, what, (uint64_t)argument->size, size);
    return false;
}

void judge_opencl_argument(Judgement *judgement, const Argument *argument)
{
    const Node *kernel = judgement->definition->kernel;
    unsigned count = type_member_count(kernel->type);
    if (!judge_knows_parameter(judgement, argument->index, false))
        return;
    if (!judged_parameter(judgement, argument->index) && argument->kind == ARGUMENT_UNKNOWN) {
        judgement->problem.reason = "what its pointer points to is not known";
        return;
    }
    if (!judged_parameter(judgement, argument->index)) {
        ArgumentFault fault = {intern_format("kernel '%s' takes %u argument%s, so it has none at index %" PRId64,
                                             kernel->text, count, plural(count), argument->index),
                               argument->location, .member = intern_format("%" PRId64, argument->index + 1),
                               .host = (uint64_t)argument->index + 1, .device = count};
        g_array_append_val(judgement->faults, fault);
        return;
    }
    ParameterKind kind = (ParameterKind)node_child(kernel, (unsigned)argument->index)->number;
    bool is_known = argument->kind != ARGUMENT_UNKNOWN;
    if ((is_known && !judge_kind(judgement, argument, kind)) || !judge_size(judgement, argument, kind))
        return;
    bool needs_size =
        kind != PARAMETER_LOCAL && argument->kind != ARGUMENT_VALUE && argument->kind != ARGUMENT_SHARED_POINTER;
    if (!is_known || (kind == PARAMETER_VALUE && !argument->type->size))
        judgement->problem.reason = "what its pointer points to is not known";
    else if (needs_size && argument->size == NOT_CONSTANT)
        judgement->problem.reason = "its size is not a constant";
    else if (kind == PARAMETER_VALUE)
        judge_value(judgement, argument);
}
