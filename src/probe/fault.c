#include "probe/fault.h"

#include "probe/protocol.h"

static void add_number(GArray *numbers, Number number)
{
    g_array_append_val(numbers, number);
}

GArray *probed_type_numbers(const ProbedType *probed)
{
    GArray *numbers = g_array_new(false, false, sizeof(Number));
    if (probed->problem)
        return numbers;
    FOR_EACH_VALUE (const ProbedPart, part, probed->parts) {
        bool bits = part->field.member->bit_size;
        if (!part->problem && !type_is_empty(part->field.member->type))
            add_number(numbers,
                       (Number){part->slot, bits ? "bit" : "offset", part, part->field.bit_offset / (bits ? 1 : 8)});
    }
    add_number(numbers, (Number){probed->slot, "size", NULL, probed->type->size});
    FOR_EACH_VALUE (const ProbedPart, part, probed->parts)
        if (!part->problem && part->size_slot)
            add_number(numbers, (Number){part->size_slot, "size", part, part->field.member->type->size});
    return numbers;
}

typedef struct {
    const Collection *collection;
    const uint64_t *values;
    GHashTable *faults;
    GHashTable *seen;
} FaultSearch;

static const CodeFault *fault_of(FaultSearch *search, const ProbedType *probed);

static CodeFault own_fault(const ProbedType *probed, const uint64_t *values)
{
    g_autoptr(GArray) numbers = probed_type_numbers(probed);
    FOR_EACH_VALUE (const Number, number, numbers) {
        uint64_t value = values[number->slot];
        if (value == VALUE_UNKNOWN || value == number->declared)
            continue;
        const Field *field = number->part ? &number->part->field : NULL;
        return (CodeFault){*number, value, field ? number->part->name : NULL,
                           field ? field->member->location : (Location){0}, probed};
    }
    return (CodeFault){0};
}

static CodeFault held_fault(FaultSearch *search, const ProbedType *probed)
{
    FOR_EACH_VALUE (const ProbedPart, part, probed->parts) {
        if (part->problem)
            continue;
        const CodeFault *inner = fault_of(search, part->inner);
        if (!inner)
            continue;
        CodeFault fault = *inner;
        fault.path = inner->path ? intern_format("%s.%s", part->name, inner->path) : part->name;
        fault.location = part->field.member->location;
        return fault;
    }
    return (CodeFault){0};
}

static const CodeFault *base_fault(FaultSearch *search, const ProbedType *probed)
{
    const CodeFault *fault = NULL;
    FOR_EACH_VALUE (const Member, member, probed->type->members)
        if (!fault && member->kind == MEMBER_BASE)
            fault = fault_of(search, g_hash_table_lookup(search->collection->by_type, type_resolve(member->type)));
    return fault;
}

static const CodeFault *fault_of(FaultSearch *search, const ProbedType *probed)
{
    if (!probed || probed->problem || !g_hash_table_add(search->seen, (void *)probed))
        return g_hash_table_lookup(search->faults, probed);
    CodeFault own = own_fault(probed, search->values), held = held_fault(search, probed);
    CodeFault fault = own.innermost ? own : held;
    if (!fault.innermost)
        return NULL;
    const CodeFault *base = base_fault(search, probed);
    if (base)
        fault.innermost = base->innermost;
    else if (held.innermost)
        fault.innermost = held.innermost;
    CodeFault *kept = g_memdup2(&fault, sizeof fault);
    g_hash_table_insert(search->faults, (void *)probed, kept);
    return kept;
}

GHashTable *faults_find(const Collection *collection, const uint64_t *values)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FaultSearch search = {collection, values, g_hash_table_new_full(NULL, NULL, NULL, g_free), seen};
    FOR_EACH (const ProbedType, probed, collection->probed_types)
        fault_of(&search, probed);
    return search.faults;
}

const char *fault_help(const CodeFault *fault)
{
    if (fault->innermost->type->location.system)
        return intern_format("keep '%s' out of what the device reads", fault->innermost->name);
    const char *empty = NULL;
    FOR_EACH_VALUE (const ProbedPart, part, fault->innermost->parts) {
        const Type *type = type_element(part->field.member->type);
        if (type->kind == TYPE_SCALAR && type->encoding == ENCODING_FLOAT && type->size > sizeof(double))
            return intern_format("make '%s' a double: device code has no long double", part->name);
        if (type_is_empty(type))
            empty = part->name;
    }
    if (empty)
        return intern_format("if the empty member '%s' has [[no_unique_address]], take that off", empty);
    return "reorder or pad the members until this check passes, or use another version of the compiler";
}

static Type *resized(Type *type, uint64_t size, Model *model)
{
    if (size == VALUE_UNKNOWN || size == type->size)
        return type;
    Type *bytes = model_add_type(model, TYPE_SCALAR);
    bytes->name = type_spelling(type);
    bytes->size = size;
    return bytes;
}

const Type *probed_type_as_measured(const ProbedType *probed, const uint64_t *values, Model *model)
{
    if (probed->problem || values[probed->slot] == VALUE_UNKNOWN)
        return NULL;
    Type *type = model_add_type(model, TYPE_STRUCT);
    type->name = probed->type->name;
    type->size = values[probed->slot];
    FOR_EACH_VALUE (const ProbedPart, part, probed->parts) {
        Member member = *part->field.member;
        uint64_t value = part->problem ? VALUE_UNKNOWN : values[part->slot];
        if (value == VALUE_UNKNOWN)
            member.bit_offset = OFFSET_UNKNOWN;
        else
            member.bit_offset = member.bit_size ? value : 8 * value;
        member.type = resized(member.type, values[part->size_slot], model);
        type_add_member(type, member);
    }
    return type;
}
