#include "compare/buffers.h"

#include "compare/mismatch.h"

#include <inttypes.h>

typedef enum { ELEMENTS_SAY_NOTHING, ELEMENTS_AGREE, ELEMENTS_MAY_DIFFER, ELEMENTS_DIFFER } Agreement;

static const Type *target_of(const Definition *definition, int64_t index)
{
    const Member *parameter =
        index >= 0 && index < UINT_MAX ? type_member_at(definition->kernel->type, (unsigned)index) : NULL;
    const Node *node = parameter ? node_child(definition->kernel, (unsigned)index) : NULL;
    if (!node || type_resolve(parameter->type)->kind != TYPE_POINTER)
        return NULL;
    /* The uploads of a program that a compiler builds beforehand are copies. */
    bool is_buffer = node->number == PARAMETER_BUFFER || (node->number == PARAMETER_VALUE && definition->in_string);
    return is_buffer ? type_resolve(parameter->type)->target : NULL;
}

static bool is_own_struct(const Type *type)
{
    return type_is_record(type_element(type)) && !type_element(type)->location.system;
}

/* The one kind of number that all of a type is made of, or NULL. The views of a union are its first. */
static const Type *number_in(const Type *type)
{
    type = type_element(type);
    if (type->kind == TYPE_VECTOR)
        return type_resolve(type->target);
    if (!type_is_record(type))
        return type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM ? type : NULL;
    const Type *number = NULL;
    FOR_EACH_VALUE (const Member, member, type->members) {
        if (type_is_empty(member->type))
            continue;
        const Type *own = member->bit_size ? NULL : number_in(member->type);
        if (!own || (number && (own->size != number->size || own->encoding != number->encoding)))
            return NULL;
        number = own;
        if (type->kind == TYPE_UNION)
            break;
    }
    return number;
}

/* Bytes hold anything, and 16 bits a half. Unsigned words are often only a way to move or to sort other numbers. */
static Agreement compare_numbers(const Type *host, const Type *device)
{
    bool floats[] = {host->encoding == ENCODING_FLOAT, device->encoding == ENCODING_FLOAT};
    if (host->size == device->size && (floats[0] == floats[1] || host->size == 2))
        return ELEMENTS_AGREE;
    if (host->size == 1 || device->size == 1)
        return ELEMENTS_SAY_NOTHING;
    bool has_words = host->encoding == ENCODING_UNSIGNED || device->encoding == ENCODING_UNSIGNED;
    return has_words ? ELEMENTS_MAY_DIFFER : ELEMENTS_DIFFER;
}

static Agreement compare_elements(const Judgement *judgement, const Type *host, const Type *device, Mismatch *mismatch)
{
    const Type *ours = type_element(host), *theirs = type_element(device);
    const Type *numbers[] = {number_in(ours), number_in(theirs)};
    if (!ours->size || !theirs->size)
        return ELEMENTS_SAY_NOTHING;
    if (is_own_struct(ours) && is_own_struct(theirs)) {
        *mismatch = mismatch_find(ours, theirs, judgement->recipient->side, judgement->definition->side);
        return mismatch->text ? ELEMENTS_DIFFER : ELEMENTS_AGREE;
    }
    if (!numbers[0] || !numbers[1])
        return ELEMENTS_SAY_NOTHING;
    Agreement agreement = compare_numbers(numbers[0], numbers[1]);
    /* Three floats for a float3, which has room for four. */
    bool is_out_of_step = ours->size % theirs->size && theirs->size % ours->size;
    return agreement == ELEMENTS_AGREE && is_out_of_step ? ELEMENTS_DIFFER : agreement;
}

bool buffer_crosses(const Recipient *recipient, const Definition *definition, int64_t index)
{
    const Type *target = target_of(definition, index);
    if (!target || is_own_struct(target))
        return target != NULL;
    Judgement judgement = {recipient, .definition = definition};
    FOR_EACH_VALUE (const Argument, content, recipient->contents)
        if (content->index == index && content->kind == ARGUMENT_ELEMENT &&
            compare_elements(&judgement, content->type, target, &(Mismatch){0}) != ELEMENTS_SAY_NOTHING)
            return true;
    return false;
}

static const Type *record_in(const Flow *flow, const Type *device)
{
    const char *names[] = {type_bare_name(device), type_bare_name(type_element(device))};
    FOR_EACH (const Node, node, flow->top->children)
        if (node->kind == NODE_RECORD && (node->text == names[0] || node->text == names[1]))
            return node->type;
    return NULL;
}

static const Type *namesake_of(const Call *call, const Type *device)
{
    const Type *found = record_in(call->flow, device);
    FOR_EACH (const Flow, flow, call->flows)
        found = found ? found : record_in(flow, device);
    return found;
}

static void add_fault(Judgement *judgement, int64_t index, const Argument *content, const Mismatch *mismatch)
{
    const Type *theirs = target_of(judgement->definition, index), *ours = type_element(content->type);
    const char *held =
        content->location.file
            ? intern_format("but its buffer holds '%s'", type_spelling(type_resolve(content->type)->kind == TYPE_ARRAY
                                                                           ? type_resolve(content->type)->target
                                                                           : content->type))
            : "which the host defines otherwise";
    const char *detail =
        mismatch->text ? intern_format(": %s", mismatch->text)
                       : intern_format(" (%" PRIu64 " bytes for %" PRIu64 ")", ours->size, type_element(theirs)->size);
    if (!mismatch->text && ours->size == type_element(theirs)->size)
        detail = "";
    Argument argument = {.index = index};
    FOR_EACH_VALUE (const Argument, given, judgement->recipient->arguments)
        if (given->index == index)
            argument = *given;
    ArgumentFault *fault =
        judge_fault(judgement, &argument, intern_format("points to '%s', %s%s", type_spelling(theirs), held, detail),
                    mismatch->text ? mismatch->difference.host : ours->size,
                    mismatch->text ? mismatch->difference.device : type_element(theirs)->size);
    fault->host_type = content->type;
    fault->device_type = theirs;
}

static bool is_chosen_by_macro(const Definition *definition, int64_t index)
{
    const Node *macros = node_last(node_child(definition->kernel, (unsigned)index));
    return macros && *macros->key;
}

/* What is seen to fill the buffer counts before what only hints at it. False if none says anything. */
static bool judge_contents(Judgement *judgement, int64_t index, ArgumentKind kind)
{
    const Type *target = target_of(judgement->definition, index);
    const Argument *differing = NULL;
    Mismatch mismatch = {0};
    bool seen[ELEMENTS_DIFFER + 1] = {0};
    FOR_EACH_VALUE (const Argument, content, judgement->recipient->contents) {
        if (content->index != index || content->kind != kind)
            continue;
        Mismatch own = {0};
        Agreement agreement = compare_elements(judgement, content->type, target, &own);
        seen[agreement] = true;
        if (agreement > ELEMENTS_AGREE && (!differing || agreement == ELEMENTS_DIFFER)) {
            differing = content;
            mismatch = own;
        }
    }
    if (!differing || kind == ARGUMENT_UNKNOWN)
        return seen[ELEMENTS_AGREE] && (!differing || !is_own_struct(target));
    /* A host that builds a kernel for halves and for floats fills its buffer with each in its turn. */
    if (seen[ELEMENTS_AGREE] && is_chosen_by_macro(judgement->definition, index))
        return true;
    /* Sixteen bits are then halves, and no mere words. */
    if (is_chosen_by_macro(judgement->definition, index) && type_element(differing->type)->size == 2)
        seen[ELEMENTS_DIFFER] = true;
    if (seen[ELEMENTS_DIFFER] && !seen[ELEMENTS_AGREE])
        add_fault(judgement, index, differing, &mismatch);
    else
        judgement->problem =
            (Problem){"its buffer holds other numbers than the kernel reads, perhaps on purpose",
                      .detail = intern_format("'%s' for '%s'", type_spelling(type_element(differing->type)),
                                              type_spelling(target))};
    return true;
}

Judgement buffer_judge(const Call *call, const Recipient *recipient, const Definition *definition, int64_t index)
{
    Judgement judgement = {recipient, definition, .faults = g_array_new(false, false, sizeof(ArgumentFault))};
    if (!judge_knows_parameter(&judgement, index, true) || judge_contents(&judgement, index, ARGUMENT_ELEMENT))
        return judgement;
    const Type *target = target_of(definition, index), *namesake = namesake_of(call, target);
    Mismatch mismatch = {0};
    if (namesake && compare_elements(&judgement, namesake, target, &mismatch) == ELEMENTS_DIFFER)
        add_fault(&judgement, index, &(Argument){.type = namesake}, &mismatch);
    else if (!namesake && !judge_contents(&judgement, index, ARGUMENT_UNKNOWN))
        judgement.problem =
            (Problem){"no struct of the host was seen to fill it, and none has the name of the kernel's",
                      intern_format("'%s'", type_spelling(target)),
                      "give the host's struct that name, or accept this if only kernels use the buffer"};
    return judgement;
}
