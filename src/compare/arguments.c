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
    const char *which = judgement->recipient->kind == CALL_ARGUMENT || (judgement->recipient->kind == CALL_ENQUEUE &&
                                                                        judgement->recipient->runtime == RUNTIME_OPENCL)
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

bool judge_knows_parameter(Judgement *judgement, int64_t index, bool of_target)
{
    const Definition *definition = judgement->definition;
    const Node *kernel = definition->kernel;
    /* The last parameter speaks for their number. */
    unsigned at = index >= 0 && index < node_count(kernel) ? (unsigned)index : node_count(kernel) - 1;
    const Node *parameter = node_child(kernel, at);
    const GPtrArray *open = of_target ? definition->open_elements : definition->open_types;
    const char *macro = parameter && open ? open->pdata[at] : NULL;
    unsigned traits = parameter && at == index ? parameter->traits : kernel->traits;
    if (of_target && parameter && node_count(parameter))
        traits |= node_last(parameter)->traits;
    if (macro && *macro)
        judgement->problem =
            (Problem){"its kernel's parameter depends on a macro that the program may define as it runs",
                      intern_format("'%s'", macro), "give the macro with -D, or with -U if it stays undefined"};
    else if (macro)
        judgement->problem =
            (Problem){.reason = "its kernel's parameter depends on a part of the program that is not a constant"};
    else if (traits & TRAIT_BROKEN)
        judgement->problem = (Problem){"its kernel's parameter does not compile",
                                       text_capture(definition->errors, "\\A(?:.*?error: )?(.*)"),
                                       "give the flags with which the kernel is built, such as -D and -I"};
    return !macro && !(traits & TRAIT_BROKEN);
}

static bool has_name(const Type *type, const char *expression)
{
    for (; type->kind == TYPE_TYPEDEF; type = type->target)
        if (text_matches(type->name, expression))
            return true;
    return false;
}

static bool is_address(const Type *type)
{
    return type_resolve(type)->kind == TYPE_POINTER || has_name(type, "(?i)deviceptr");
}

/* An unsigned integer of a pointer's size is how addresses and texture objects travel, unless it is called a size. */
static bool is_count(const Type *type)
{
    const Type *resolved = type_resolve(type);
    if (resolved->kind != TYPE_SCALAR || has_name(type, "(?i)ptr(_t)?\\z|Object"))
        return false;
    return resolved->encoding == ENCODING_SIGNED || has_name(type, "\\bsize_t\\z");
}

static bool is_single_value(const Type *type)
{
    return !type_is_record(type) && type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR;
}

bool judge_type(Judgement *judgement, const Argument *argument, const Type *type)
{
    const Type *wanted = judged_parameter(judgement, argument->index)->type;
    if (!judge_knows_parameter(judgement, argument->index, false))
        return true;
    const Type *ours = type_resolve(type), *theirs = type_resolve(wanted);
    Mismatch mismatch = mismatch_find(ours, theirs, judgement->recipient->side, judgement->definition->side);
    bool kinds_differ =
        is_single_value(ours) && is_single_value(theirs) && type_is_floating(ours) != type_is_floating(theirs);
    kinds_differ |= (is_address(type) && is_count(wanted)) || (is_count(type) && is_address(wanted));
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
    if (!judge_knows_parameter(judgement, NOT_CONSTANT, false))
        return;
    const char *holder = judgement->recipient->holder.name;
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
    if (argument->kind == ARGUMENT_VALUE || argument->kind == ARGUMENT_SHARED_POINTER) {
        judge_opencl_argument(judgement, argument);
    } else if (!type || !type->size || (is_start && type->size == 1)) {
        judgement->problem =
            (Problem){"what an element of its array points to is not known",
                      .detail = intern_format("element %" PRId64 " is not a constant address such as '&count'",
                                              argument->index + 1)};
    } else if (is_start && !is_single_value(wanted) && wanted->size % type->size == 0) {
        /* `&shift[0]` for a float2 */
        Type array = {.kind = TYPE_ARRAY,
                      .size = wanted->size,
                      .count = wanted->size / type->size,
                      .target = (Type *)argument->type};
        if (!judge_type(judgement, argument, &array))
            g_array_index(judgement->faults, ArgumentFault, judgement->faults->len - 1).host_type = argument->type;
    } else if (wanted->kind == TYPE_POINTER && type->kind == TYPE_STRUCT && type->size > wanted->size &&
               type_member_count(type) && !type_member_at(type, 0)->bit_offset &&
               is_address(type_member_at(type, 0)->type)) {
        /* `&buffer`, for a struct that begins with its pointer */
        judge_type(judgement, argument, type_member_at(type, 0)->type);
    } else if (!argument->is_truth_value || wanted->name != intern("bool") || type_is_floating(type)) {
        /* The first byte of a wider 0 or 1 serves as a bool. */
        judge_type(judgement, argument, argument->type);
    }
}

/* Of the arguments that a parameter may get, one has to fit. With a negative index, those of any parameter count. */
static bool judge_alternatives(Judgement *judgement, int64_t index, void (*judge)(Judgement *, const Argument *))
{
    unsigned before = judgement->faults->len;
    bool any = false;
    FOR_EACH_VALUE (const Argument, argument, judgement->recipient->arguments) {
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

/* Each of the two would pass alone, as an address in an integer. */
static void judge_swap(Judgement *judgement)
{
    const Argument *address = NULL, *number = NULL;
    FOR_EACH_VALUE (const Argument, argument, judgement->recipient->arguments) {
        const Member *parameter = judged_parameter(judgement, argument->index);
        if (!parameter || !argument->type || argument->kind == ARGUMENT_VALUE)
            continue;
        if (is_address(argument->type) && !is_address(parameter->type) &&
            type_resolve(parameter->type)->kind == TYPE_SCALAR)
            address = argument;
        else if (!is_address(argument->type) && is_address(parameter->type) &&
                 type_resolve(argument->type)->kind == TYPE_SCALAR)
            number = argument;
    }
    if (!address || !number || judgement->faults->len)
        return;
    judge_fault(judgement, number,
                intern_format("is given '%s' for a pointer, and argument %" PRId64 " a pointer for a number",
                              type_spelling(number->type), address->index + 1),
                (uint64_t)number->index, (uint64_t)address->index);
}

static void judge_array(Judgement *judgement)
{
    const Recipient *recipient = judgement->recipient;
    unsigned count = type_member_count(judgement->definition->kernel->type);
    if (recipient->most < count || recipient->fewest > count) {
        judge_count(judgement, recipient->most < count ? recipient->most : recipient->fewest);
        return;
    }
    for (unsigned i = 0; i < count; i++)
        if (!judge_alternatives(judgement, i, judge_element))
            judgement->problem =
                (Problem){"an element of its array is not known", .detail = intern_format("element %u", i + 1)};
    judge_swap(judgement);
}

static void judge_member(Judgement *judgement, const Argument *argument, uint64_t offset)
{
    uint64_t wanted = judged_parameter(judgement, argument->index)->bit_offset / 8;
    if (!judge_type(judgement, argument, argument->type) || offset == wanted || judgement->problem.reason)
        return;
    const char *holder = judgement->recipient->holder.name;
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
    const GArray *arguments = judgement->recipient->arguments;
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
    const Argument *size = &judgement->recipient->size;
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
        judgement->problem.reason = "the size of its packed buffer is not a constant";
    } else if (!judgement->faults->len &&
               ((uint64_t)size->size < end ||
                ((uint64_t)size->size > end && judgement->recipient->runtime == RUNTIME_CUDA))) {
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
        mismatch =
            mismatch_find(argument->type, variable->type, judgement->recipient->side, judgement->definition->side);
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

static int64_t parameter_at_offset(const Judgement *judgement, int64_t offset)
{
    for (int64_t i = 0; judged_parameter(judgement, i); i++)
        if (judged_parameter(judgement, i)->bit_offset / 8 == (uint64_t)offset)
            return i;
    return NOT_CONSTANT;
}

static void judge_at_offset(Judgement *judgement, const Argument *given)
{
    Argument argument = *given;
    argument.index = parameter_at_offset(judgement, given->index);
    if (!judge_knows_parameter(judgement, argument.index, false))
        return;
    if (argument.index == NOT_CONSTANT) {
        ArgumentFault *fault = add_fault(judgement,
                                         intern_format("no parameter of kernel '%s' begins at offset %" PRId64,
                                                       kernel_name(judgement), given->index),
                                         (uint64_t)given->index, judgement->definition->kernel->type->size);
        fault->member = intern_format("offset %" PRId64, given->index);
        return;
    }
    const Type *wanted = judged_parameter(judgement, argument.index)->type;
    if (!argument.type || type_element(argument.type)->size == 1 || argument.size == NOT_CONSTANT)
        judgement->problem.reason = "what its pointer points to, or its size, is not known";
    else if (!argument.index && type_is_record(argument.type) && !type_is_record(wanted))
        judge_struct(judgement, &argument);
    else if (judge_type(judgement, &argument, argument.type) && (uint64_t)argument.size != wanted->size)
        judge_fault(judgement, &argument,
                    intern_format("is given a size of %" PRId64 " for '%s', which takes %" PRIu64, argument.size,
                                  type_spelling(wanted), wanted->size),
                    (uint64_t)argument.size, wanted->size);
}

/* CUDA's older calls give offsets, and one of them may set several parameters. */
static bool is_set(const Judgement *judgement, unsigned index)
{
    int64_t offset = (int64_t)(judged_parameter(judgement, index)->bit_offset / 8);
    FOR_EACH_VALUE (const Argument, argument, judgement->recipient->arguments) {
        if (judgement->recipient->runtime == RUNTIME_OPENCL
                ? argument->index == index
                : argument->index <= offset &&
                      (argument->size == NOT_CONSTANT || offset < argument->index + argument->size))
            return true;
    }
    return false;
}

static void judge_all_are_set(Judgement *judgement)
{
    for (unsigned i = 0; judged_parameter(judgement, i); i++)
        if (!is_set(judgement, i) && judge_knows_parameter(judgement, i, false))
            judge_fault(judgement, &(Argument){.index = i}, "is never set", 0, 1);
}

static void judge_lookup(Judgement *judgement)
{
    const Handle *handle = judgement->recipient->handle;
    const Node *kernel = judgement->definition->kernel;
    if (!handle || !handle->is_symbol || kernel->key == handle->name || !g_str_has_prefix(kernel->key, "_Z"))
        return;
    const char *message =
        intern_format("the module has no symbol '%s', so the look-up of that kernel fails: its symbol is "
                      "'%s', as it is not declared extern \"C\"",
                      handle->name, kernel->key);
    add_fault(judgement, message, 0, 1)->member = intern("symbol");
}

static void judge_list_end(Judgement *judgement)
{
    const char *end = judgement->recipient->runtime == RUNTIME_HIP ? "HIP_LAUNCH_PARAM_END, which is 3"
                                                                   : "CU_LAUNCH_PARAM_END, which is 0";
    add_fault(
        judgement,
        intern_format("the list that gives kernel '%s' its buffer does not end with %s, so the runtime refuses it",
                      kernel_name(judgement), end),
        0, 1)
        ->member = intern("end of list");
}

Judgement arguments_judge(const Recipient *recipient, const Definition *definition)
{
    Judgement judgement = {recipient, definition, .faults = g_array_new(false, false, sizeof(ArgumentFault))};
    if (recipient->kind == CALL_ARRAY)
        judge_array(&judgement);
    else if (recipient->kind == CALL_ARGUMENT)
        judge_alternatives(&judgement, -1, judge_opencl_argument);
    else if (recipient->kind == CALL_BYTES)
        judge_alternatives(&judgement, -1, judge_at_offset);
    else if (recipient->kind == CALL_ENQUEUE)
        judge_all_are_set(&judgement);
    else if (recipient->kind == CALL_PIPELINE)
        judge_alternatives(&judgement, -1, judge_launch_parameters);
    else if (recipient->holder.type)
        judge_struct(&judgement, &recipient->holder);
    else
        judge_bytes(&judgement);
    if (recipient->kind == CALL_BUFFER && recipient->size.location.file)
        judge_size(&judgement);
    if (recipient->lacks_end)
        judge_list_end(&judgement);
    if (recipient->kind > CALL_BYTES)
        judge_lookup(&judgement);
    return judgement;
}
