#include "explain/blocks.h"

#include "base/path.h"
#include "compare/block_difference.h"
#include "compare/block_members.h"
#include "explain/cause_context.h"

#include <inttypes.h>

/* A difference, and the members that show it. */
typedef struct {
    const Block *block;
    const BlockDifference *difference;
    const Member *member; /* the shader's; NULL for the stride of a whole struct */
    GArray *fields;       /* the host's */
} Fault;

static const Member *member_of(const BlockDifference *difference)
{
    const char *name = text_capture(difference->path, "([^.[]+)(?:\\[0\\])*\\z");
    FOR_EACH_VALUE (const Member, member, difference->shader_record->members)
        if (name && member->name == name)
            return member;
    return NULL;
}

static const char *rule_name(const Block *block)
{
    if (block->packing == PACKING_CBUFFER || block->packing == PACKING_STRUCTURED)
        return block->packing == PACKING_CBUFFER ? "a cbuffer" : "a structured buffer";
    return block->packing ? block_packing_names[block->packing] : "the shader's compiler";
}

/* "a vec3", "an array", "a struct" */
static const char *kind_of(const Type *type)
{
    if (type->kind == TYPE_STRUCT)
        return "a struct";
    if (!type->name)
        return "an array";
    return intern_format("%s %s", *type->name == 'i' ? "an" : "a", type->name);
}

/* The multiple at which the packing starts the type. It only words the cause: the offsets are the compiler's. */
static uint64_t start_multiple(const Type *type, BlockPacking packing)
{
    if (type->kind == TYPE_SCALAR)
        return type->size;
    if (type->kind == TYPE_VECTOR)
        return type->target->size * (packing >= PACKING_SCALAR ? 1 : type->count == 3 ? 4 : type->count);
    uint64_t multiple = type->kind == TYPE_ARRAY ? start_multiple(type->target, packing) : 1;
    FOR_EACH_VALUE (const Member, member, type->members)
        multiple = MAX(multiple, start_multiple(member->type, packing));
    return packing == PACKING_STD140 || packing == PACKING_CBUFFER ? MAX(multiple, 16) : multiple;
}

/* The first member before the one that moved which the other side lacks, or has after it. */
static const char *explain_other_members(const Fault *fault)
{
    const Type *shader = fault->difference->shader_record;
    const Field *moved = block_partner(fault->fields, shader, fault->member);
    g_autoptr(GPtrArray) paired = g_ptr_array_new();
    const char *only_in_shader = NULL, *only_on_host = NULL;
    unsigned unpaired[2] = {0, 0};
    FOR_EACH_VALUE (const Member, member, shader->members) {
        const Field *partner = block_partner(fault->fields, shader, member);
        if (partner && (partner < moved) != (member < fault->member))
            return intern_format("the shader declares '%s' %s '%s', and the host %s it", member->name,
                                 member < fault->member ? "before" : "after", fault->member->name,
                                 member < fault->member ? "after" : "before");
        if (partner) {
            g_ptr_array_add(paired, (void *)partner);
        } else if (member < fault->member && !name_is_padding(member->name)) {
            only_in_shader = member->name;
            unpaired[ROLE_DEVICE]++;
        }
    }
    FOR_EACH_VALUE (const Field, field, fault->fields) {
        if (field < moved && field->member->kind == MEMBER_VTABLE)
            return "the host's class has virtual functions, so it starts with a pointer to their table";
        if (field < moved && field->name && !name_is_padding(field->name) && !g_ptr_array_find(paired, field, NULL)) {
            only_on_host = field->name;
            unpaired[ROLE_HOST]++;
        }
    }
    bool later_on_host = fault->difference->host > fault->difference->shader;
    if (later_on_host && unpaired[ROLE_HOST] > unpaired[ROLE_DEVICE])
        return intern_format("the host has '%s' before '%s', and the shader does not", only_on_host,
                             fault->member->name);
    if (!later_on_host && unpaired[ROLE_DEVICE] > unpaired[ROLE_HOST])
        return intern_format("the shader has '%s' before '%s', and the host does not", only_in_shader,
                             fault->member->name);
    return NULL;
}

static const char *explain_offset(const Fault *fault)
{
    const Member *member = fault->member;
    const char *rule = rule_name(fault->block), *other_members = explain_other_members(fault);
    if (other_members)
        return other_members;
    const Type *record = fault->difference->shader_record;
    unsigned index = (unsigned)(member - &g_array_index(record->members, Member, 0));
    const Member *before = index ? type_member_at(record, index - 1) : NULL;
    uint64_t end = before ? before->bit_offset / 8 + before->type->size : 0, offset = fault->difference->shader;
    uint64_t multiple = start_multiple(member->type, fault->block->packing);
    if (offset > fault->difference->host && round_up(end, multiple) == offset && offset > end)
        return intern_format("%s starts %s at a multiple of %" PRIu64, rule, kind_of(member->type), multiple);
    if (fault->block->packing == PACKING_CBUFFER && offset > fault->difference->host && offset > end &&
        round_up(end, 16) == offset)
        return intern_format("a cbuffer does not let %s cross a multiple of 16", kind_of(member->type));
    if (before && offset > end && before->type->kind == TYPE_STRUCT &&
        round_up(end, start_multiple(before->type, fault->block->packing)) == offset)
        return intern_format("%s pads the struct '%s' to a multiple of %" PRIu64, rule, before->name,
                             start_multiple(before->type, fault->block->packing));
    if (offset < fault->difference->host)
        return intern_format("%s needs %s before '%s', and the host leaves more", rule,
                             offset == end ? "no padding" : intern_format("%" PRIu64 " bytes of padding", offset - end),
                             member->name);
    if (before && offset == end)
        return intern_format("'%s' takes %" PRIu64 " bytes in the shader, and '%s' follows it", before->name,
                             before->type->size, member->name);
    return intern_format("the shader puts '%s' at offset %" PRIu64, member->name, offset);
}

static const char *explain_stride(const Fault *fault)
{
    const char *rule = rule_name(fault->block);
    uint64_t stride = fault->difference->shader;
    const Type *element = fault->member ? fault->member->type : fault->difference->shader_record;
    while (element->kind == TYPE_ARRAY && element->stride != stride)
        element = element->target;
    if (element->matrix)
        return intern_format("%s puts the columns of %s %" PRIu64 " bytes apart", rule, kind_of(element), stride);
    if (element->kind == TYPE_ARRAY)
        element = element->target;
    if (fault->block->packing && stride > fault->difference->host &&
        round_up(fault->difference->host,
                 MAX(start_multiple(element, fault->block->packing),
                     fault->block->packing == PACKING_STD140 || fault->block->packing == PACKING_CBUFFER ? 16 : 1)) ==
            stride)
        return intern_format("%s pads each %s of an array to %" PRIu64 " bytes", rule,
                             element->name ? element->name : "element", stride);
    return intern_format("each %s of the array takes %" PRIu64 " bytes in the shader",
                         element->name ? element->name : "element", stride);
}

static Cause *explain_fault(const Fault *fault, const char *key)
{
    const BlockDifference *difference = fault->difference;
    const Member *member = fault->member;
    Location place = member ? member->location : difference->shader_record->location;
    if (difference->rule == RULE_STRIDE) {
        Cause *cause = cause_new(CAUSE_SHADER_LAYOUT, key, place, explain_stride(fault));
        return propose(cause, difference->location,
                       intern_format("make each element %" PRIu64 " bytes long on the host", difference->shader));
    }
    if (!member)
        return cause_new(CAUSE_UNKNOWN, key, place,
                         "the binary has no names, so its members were taken in their order");
    if (difference->rule == RULE_OFFSET)
        return cause_new(CAUSE_SHADER_LAYOUT, key, place, explain_offset(fault));
    const Field *partner = block_partner(fault->fields, difference->shader_record, member);
    if (partner && g_strcmp0(type_element(partner->member->type)->name, "bool") == 0)
        return propose(
            cause_new(CAUSE_SHADER_LAYOUT, key, place, "a shader's bool has 4 bytes, and the host writes only one"),
            difference->location, "use 'uint32_t' on the host");
    const char *message = intern_format("the shader declares '%s' as '%s'", member->name, type_spelling(member->type));
    if (partner)
        message = intern_format("%s, and the host as '%s'", message, type_spelling(partner->member->type));
    return cause_new(CAUSE_SHADER_LAYOUT, key, place, message);
}

/* Whether the source of this binary was checked too, and has no such fault. */
static bool is_out_of_date(const Finding *finding)
{
    const Block *block = finding->subject->block;
    bool agrees = false;
    FOR_EACH (const Subject, other, path_has_extension(block->shader, "spv") ? finding->file->subjects : NULL) {
        if (other->name != finding->name || intern_format("%s.spv", other->block->shader) != block->shader)
            continue;
        if (other->status != STATUS_MATCH)
            return false;
        agrees = true;
    }
    return agrees;
}

/* What moves a member lies at it or before it. A wrong kind of number moves nothing, and is its own cause. */
static const BlockDifference *origin_of(const Finding *finding, const GArray *differences)
{
    FOR_EACH_VALUE (const BlockDifference, difference, differences) {
        bool own = difference->rule == finding->rule && difference->path == finding->member;
        bool moves = difference->rule != RULE_REPRESENTATION && difference->rule != RULE_MEMBER_MISSING;
        if (own || (moves && finding->rule != RULE_REPRESENTATION))
            return difference;
    }
    return NULL;
}

static Cause *explain_finding(const Finding *finding)
{
    const Subject *subject = finding->subject;
    const Block *block = subject->block;
    const Type *host = subject->layouts[finding->host].type, *shader = subject->layouts[finding->device].type;
    if (is_out_of_date(finding)) {
        Location binary = {.file = block->shader};
        return propose(cause_new(CAUSE_STALE, block->shader, binary,
                                 "the shader's source agrees with the host, and this binary does not"),
                       binary, "compile the shader again");
    }
    g_auto(BlockDifferences) found = block_compare(block, host, shader, subject->holder, subject->host_start);
    const BlockDifference *origin = origin_of(finding, found.differences);
    g_autoptr(GArray) fields = block_host_fields(origin->host_record, origin->shader_record);
    const char *key = intern_format("%s:%u:%u %s %s", origin->location.file, origin->location.line,
                                    origin->location.column, rules[origin->rule].name, finding->digest);
    Cause *cause = explain_fault(&(Fault){block, origin, member_of(origin), fields}, key);
    if (origin->rule == RULE_OFFSET || origin->rule == RULE_STRIDE)
        block_propose_mend(cause, finding);
    return cause;
}

void explain_blocks(FileResult *file)
{
    FOR_EACH (Finding, finding, file->findings)
        if (finding->host_type && finding->subject && finding->subject->block)
            finding->cause = explain_finding(finding);
}
