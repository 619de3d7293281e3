#include "compare/arguments.h"

#include "compare/comparison.h"
#include "compare/mismatch.h"

#include <inttypes.h>

void judgement_clear(Judgement *judgement)
{
    g_clear_pointer(&judgement->faults, g_array_unref);
}

static const char *kernel_name(const Judgement *judgement)
{
    return judgement->definition->kernel->text;
}

static ArgumentFault *add_fault(Judgement *judgement, const char *message, uint64_t host, uint64_t device)
{
    ArgumentFault fault = {.message = message, .host = host, .device = device};
    g_array_append_val(judgement->faults, fault);
    return &g_array_index(judgement->faults, ArgumentFault, judgement->faults->len - 1);
}

ArgumentFault *judge_fault(Judgement *judgement, const Argument *argument, const char *what, uint64_t host,
                           uint64_t device)
{
    const Member *parameter = judged_parameter(judgement, argument->index);
    /* OpenCL's calls count from 0, and the user reads that number in the source. */
    const char *which = judgement->attempt->kind == CALL_ARGUMENT
                            ? intern_format("the argument at index %" PRId64, argument->index)
                            : intern_format("argument %" PRId64, argument->index + 1);
    const char *name = parameter->name ? intern_format(", '%s',", parameter->name) : "";
    ArgumentFault *fault = add_fault(
        judgement, intern_format("%s of kernel '%s'%s %s", which, kernel_name(judgement), name, what), host, device);
    fault->location = argument->location;
    fault->parameter = parameter;
    fault->member = parameter->name ? parameter->name : intern_format("%" PRId64, argument->index + 1);
    return fault;
}

static bool is_single_value(const Type *type)
{
    return !type_is_record(type) && type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR;
}

/* An integer of a pointer's size is how CUdeviceptr and texture objects travel. */
bool judge_type(Judgement *judgement, const Argument *argument, const Type *type)
{
    const Type *wanted = judged_parameter(judgement, argument->index)->type;
    const Type *ours = type_resolve(type), *theirs = type_resolve(wanted);
    Mismatch mismatch = mismatch_find(ours, theirs, judgement->attempt->side, judgement->definition->side);
    bool kinds_differ =
        is_single_value(ours) && is_single_value(theirs) && type_is_floating(ours) != type_is_floating(theirs);
    if (!mismatch.text && !kinds_differ)
        return true;
    const char *what = intern_format("is given '%s' for '%s'", type_spelling(type), type_spelling(wanted));
    uint64_t values[] = {ours->size, theirs->size};
    if (ours->size != theirs->size)
        what = intern_format("is given '%s' (%" PRIu64 " bytes) for '%s' (%" PRIu64 " bytes)", type_spelling(type),
                             ours->size, type_spelling(wanted), theirs->size);
    if (ours->size == theirs->size ? !kinds_differ : mismatch.difference.path != NULL)
        what = intern_format("%s, and %s", what, mismatch.text);
    if (ours->size == theirs->size && !kinds_differ) {
        values[0] = mismatch.difference.host;
        values[1] = mismatch.difference.device;
    }
    ArgumentFault *fault = judge_fault(judgement, argument, what, values[0], values[1]);
    fault->host_type = mismatch.pointed_to ? mismatch.host_type : type;
    fault->device_type = mismatch.pointed_to ? mismatch.device_type : wanted;
    return false;
}

static void judge_count(Judgement *judgement, unsigned given)
{
    unsigned count = type_member_count(judgement->definition->kernel->type);
    const char *holder = judgement->attempt->holder.name;
    const char *has = holder ? intern_format("'%s' holds", holder) : "it is given";
    add_fault(judgement,
              intern_format("kernel '%s' takes %u argument%s, but %s %u", kernel_name(judgement), count, plural(count),
                            has, given),
              given, count);
}

static void judge_element(Judgement *judgement, const Argument *argument)
{
    const Type *wanted = type_resolve(judged_parameter(judgement, argument->index)->type);
    const Type *type = argument->type ? type_resolve(argument->type) : NULL;
    bool is_start = argument->kind == ARGUMENT_ELEMENT && type && type->size && type->size < wanted->size;
    if (argument->kind == ARGUMENT_VALUE) {
        judge_opencl_argument(judgement, argument);
    } else if (!type || !type->size || (is_start && type->size == 1)) {
        judgement->problem =
            intern_format("what element %" PRId64 " of its array points to is not known, as that is not a constant "
                          "address such as '&count'",
                          argument->index + 1);
    } else if (is_start && !is_single_value(wanted) && wanted->size % type->size == 0) {
        /* `&shift[0]` for a float2 */
        Type array = {.kind = TYPE_ARRAY,
                      .size = wanted->size,
                      .count = wanted->size / type->size,
                      .target = (Type *)argument->type};
        if (!judge_type(judgement, argument, &array))
            g_array_index(judgement->faults, ArgumentFault, judgement->faults->len - 1).host_type = argument->type;
    } else {
        judge_type(judgement, argument, argument->type);
    }
}

/* Of the arguments that a parameter may get, one has to fit. With a negative index, those of any parameter count. */
static bool judge_alternatives(Judgement *judgement, int64_t index, void (*judge)(Judgement *, const Argument *))
{
    unsigned before = judgement->faults->len;
    bool any = false;
    FOR_EACH_VALUE (const Argument, argument, judgement->attempt->arguments) {
        if (index >= 0 && argument->index != index)
            continue;
        unsigned faults = judgement->faults->len;
        judge(judgement, argument);
        if (judgement->faults->len == faults) {
            g_array_set_size(judgement->faults, before);
            return true;
        }
        g_array_set_size(judgement->faults, before + 1);
        any = true;
    }
    return any;
}

static void judge_array(Judgement *judgement)
{
    const Attempt *attempt = judgement->attempt;
    unsigned count = type_member_count(judgement->definition->kernel->type);
    if (attempt->most < count || attempt->fewest > count) {
        judge_count(judgement, attempt->most < count ? attempt->most : attempt->fewest);
        return;
    }
    for (unsigned i = 0; i < count; i++)
        if (!judge_alternatives(judgement, i, judge_element))
            judgement->problem = intern_format("element %u of its array is not known", i + 1);
}

static void judge_member(Judgement *judgement, const Argument *argument, uint64_t offset)
{
    uint64_t wanted = judged_parameter(judgement, argument->index)->bit_offset / 8;
    if (!judge_type(judgement, argument, argument->type) || offset == wanted)
        return;
    const char *holder = judgement->attempt->holder.name;
    ArgumentFault *fault =
        judge_fault(judgement, argument,
                    intern_format("is at offset %" PRIu64 " in %s, but the kernel reads it from %" PRIu64, offset,
                                  holder ? intern_format("'%s'", holder) : "the buffer", wanted),
                    offset, wanted);
    fault->symptom = SYMPTOM_ARGUMENT_OFFSET;
}

/* A struct that mirrors a buffer may spell out its padding, or be the kernel's one parameter itself. */
static void judge_struct(Judgement *judgement, const Argument *holder)
{
    unsigned count = type_member_count(judgement->definition->kernel->type);
    g_autoptr(GArray) fields = type_fields(holder->type, NULL);
    for (unsigned i = fields->len; fields->len > count && i-- > 0;)
        if (text_matches(g_array_index(fields, Field, i).name, "(?i)^_*(pad|reserved|unused|p\\d+$)"))
            g_array_remove_index(fields, i);
    if (count == 1 && type_is_record(judged_parameter(judgement, 0)->type) &&
        (fields->len != 1 || !type_is_record(g_array_index(fields, Field, 0).member->type))) {
        judge_type(judgement, &(Argument){.location = holder->location}, holder->type);
        return;
    }
    if (fields->len != count) {
        judge_count(judgement, fields->len);
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        const Field *field = &g_array_index(fields, Field, i);
        Argument argument = {.index = i, .type = field->member->type, .location = holder->location};
        if (field->member->location.file && !field->member->location.system)
            argument.location = locate_member(field->member->location, field->name);
        judge_member(judgement, &argument, field->bit_offset / 8);
    }
}

static void judge_bytes(Judgement *judgement)
{
    const GArray *arguments = judgement->attempt->arguments;
    if (arguments->len != type_member_count(judgement->definition->kernel->type)) {
        judge_count(judgement, arguments->len);
        return;
    }
    for (unsigned i = 0; i < arguments->len; i++) {
        Argument argument = g_array_index(arguments, Argument, i);
        uint64_t offset = (uint64_t)argument.index;
        argument.index = i;
        judge_member(judgement, &argument, offset);
    }
}

/* The CUDA driver refuses a size that takes in the padding after the last parameter, and HIP does not. */
static void judge_size(Judgement *judgement)
{
    const Argument *size = &judgement->attempt->size;
    const Member *last =
        judged_parameter(judgement, (int64_t)type_member_count(judgement->definition->kernel->type) - 1);
    uint64_t end = last ? last->bit_offset / 8 + last->type->size : 0;
    const char *name = size->name ? intern_format("'%s'", size->name) : "the size";
    ArgumentFault *fault = NULL;
    if (size->type && size->type->size != sizeof(uint64_t)) {
        fault = add_fault(judgement,
                          intern_format("%s holds the size of the arguments of kernel '%s' as '%s' (%" PRIu64
                                        " bytes), but the runtime reads a 'size_t' (8 bytes) there",
                                        name, kernel_name(judgement), type_spelling(size->type), size->type->size),
                          size->type->size, sizeof(uint64_t));
    } else if (size->size == NOT_CONSTANT || !size->type) {
        judgement->problem = "the size of its packed buffer is not a constant";
    } else if (!judgement->faults->len &&
               ((uint64_t)size->size < end ||
                ((uint64_t)size->size > end && judgement->attempt->runtime == RUNTIME_CUDA))) {
        const char *effect = (uint64_t)size->size < end ? "so the last of them are cut off"
                                                        : "and the CUDA driver refuses a larger buffer";
        fault =
            add_fault(judgement,
                      intern_format("%s is %" PRId64 ", but the arguments of kernel '%s' end at byte %" PRIu64 ", %s",
                                    name, size->size, kernel_name(judgement), end, effect),
                      (uint64_t)size->size, end);
    }
    if (fault) {
        fault->location = size->location;
        fault->member = intern("buffer size");
    }
}

static void judge_launch_parameters(Judgement *judgement, const Argument *argument)
{
    const Node *variable = judgement->definition->kernel;
    Mismatch mismatch = {0};
    if (argument->type)
        mismatch = mismatch_find(argument->type, variable->type, judgement->attempt->side, judgement->definition->side);
    if (!mismatch.text && (uint64_t)argument->size == variable->type->size)
        return;
    const char *given = argument->type
                            ? intern_format("'%s' (%" PRId64 " bytes)", type_spelling(argument->type), argument->size)
                            : intern_format("%" PRId64 " bytes", argument->size);
    const char *detail = mismatch.text && mismatch.difference.path ? intern_format(", and %s", mismatch.text) : "";
    ArgumentFault *fault =
        add_fault(judgement,
                  intern_format("the launch parameters '%s' are given %s for '%s' (%" PRIu64 " bytes)%s",
                                variable->text, given, type_spelling(variable->type), variable->type->size, detail),
                  (uint64_t)argument->size, variable->type->size);
    fault->host_type = argument->type;
    fault->device_type = variable->type;
}

Judgement arguments_judge(const Attempt *attempt, const Definition *definition)
{
    Judgement judgement = {attempt, definition, .faults = g_array_new(false, false, sizeof(ArgumentFault))};
    if (attempt->kind == CALL_ARRAY)
        judge_array(&judgement);
    else if (attempt->kind == CALL_ARGUMENT)
        judge_alternatives(&judgement, -1, judge_opencl_argument);
    else if (attempt->kind == CALL_PIPELINE)
        judge_alternatives(&judgement, -1, judge_launch_parameters);
    else if (attempt->holder.type)
        judge_struct(&judgement, &attempt->holder);
    else
        judge_bytes(&judgement);
    if (attempt->kind == CALL_BUFFER && attempt->size.location.file)
        judge_size(&judgement);
    return judgement;
}
