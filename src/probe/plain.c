#include "probe/plain.h"

typedef struct {
    bool vague;         /* the side's debug information has no alignments */
    GHashTable *aligns; /* plain Type -> its alignment */
} Judge;

static uint64_t plain_align(Judge *judge, const Type *type);

/* A gap that no alignment explains holds something that the debug information leaves out. */
static uint64_t plain_record_align(Judge *judge, const Type *record)
{
    uint64_t align = MAX(record->declared_align, 1), end = 0;
    FOR_EACH_VALUE (const Member, member, record->members) {
        uint64_t member_align = plain_align(judge, member->type);
        if (member->kind != MEMBER_FIELD || member->bit_size || !member_align)
            return 0;
        member_align = MAX(member_align, member->declared_align);
        uint64_t offset = record->kind == TYPE_UNION ? 0 : round_up(end, member_align);
        if (!judge->vague && member->bit_offset != 8 * offset)
            return 0;
        end = MAX(end, offset + member->type->size);
        align = MAX(align, member_align);
    }
    bool packed = record->align && record->align != align;
    return end && (judge->vague || (record->size == round_up(end, align) && !packed)) ? align : 0;
}

static uint64_t find_plain_align(Judge *judge, const Type *type)
{
    switch (type->kind) {
    case TYPE_SCALAR:
    case TYPE_ENUM:
    case TYPE_POINTER:
        return type->size <= sizeof(uint64_t) ? type->size : 0;
    case TYPE_ARRAY:
        return type->count ? plain_align(judge, type->target) : 0;
    case TYPE_TYPEDEF:
        return type->declared_align ? 0 : plain_align(judge, type->target);
    case TYPE_STRUCT:
    case TYPE_UNION:
        return type->closure ? 0 : plain_record_align(judge, type);
    default:
        return 0;
    }
}

/* 0 if the type is not plain. */
static uint64_t plain_align(Judge *judge, const Type *type)
{
    uint64_t align = GPOINTER_TO_SIZE(g_hash_table_lookup(judge->aligns, type));
    if (!align)
        align = find_plain_align(judge, type);
    g_hash_table_insert(judge->aligns, (void *)type, GSIZE_TO_POINTER(align));
    return align;
}

static bool subject_is_plain(Judge *judge, const Subject *subject, const Type *type)
{
    if (subject->kind != SUBJECT_KERNEL)
        return !type_is_record(type_element(type)) || type_is_empty(type) || plain_align(judge, type_element(type));
    FOR_EACH_VALUE (const Member, parameter, type->members)
        if (type_is_record(parameter->type) && !plain_align(judge, parameter->type))
            return false;
    return true;
}

GHashTable *plain_subjects(const FileResult *file)
{
    g_autoptr(GHashTable) aligns = g_hash_table_new(NULL, NULL);
    GHashTable *plain = g_hash_table_new(NULL, NULL);
    FOR_EACH (Subject, subject, file->subjects) {
        bool is_plain = true, seen_clearly = false;
        for (unsigned side = 0; side < file->sides->len && is_plain; side++) {
            Judge judge = {file_side(file, side)->vague, aligns};
            const Type *type = subject->layouts[side].type;
            is_plain = !type || subject_is_plain(&judge, subject, type);
            seen_clearly |= type && !judge.vague;
        }
        if (is_plain && seen_clearly)
            g_hash_table_add(plain, subject);
    }
    return plain;
}
