/* What the parts of the descent share: it follows a difference down to the first thing that differs. */
#pragma once

#include "explain/expressions.h"

/* One definition of a record, as each side laid it out. */
typedef struct {
    const CauseContext *context;
    const Type *types[2];
    const Use *outer;
} Records;

/* Something of a record that lies further on for one side: a member, or an end. */
typedef struct {
    const Member *members[2]; /* NULL for the end of the record, or of its data */
    uint64_t bits[2];         /* where it lies */
    Role late;                /* the side that has it further on */
    const Member *before;     /* what that side has just before it, or NULL */
    uint64_t end_before;      /* where that ends */
} Shift;

/* descent.c */
/* The innermost declaration that is the user's. */
const Use *own_use(const Use *use);
Location own_place(const Use *use);
bool types_differ(const Type *const types[2], Aspect aspect);
const char *effect_on(const CauseContext *context, const char *name, const Type *const types[2], Aspect aspect);
/* Sets `whole` to the types, with the class itself for what nvcc calls a base. */
void find_whole_classes(const CauseContext *context, const Type *const types[2], const Type *whole[2]);
bool is_one_definition(const CauseContext *context, const Type *const types[2]);
Cause *explain_scalars(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use);

/* members.c */
/* The other side's member for one of this role's, or NULL. */
const Member *member_partner(const Records *records, Role role, const Member *member);
/* For people. An unnamed record goes by the name of its typedef or member, or of the record that holds it. */
const char *records_name(const Records *records);
const char *member_label(const Member *member);
bool member_is_base(const Member *member);
Use member_use(const Records *records, const Member *const members[2]);
Cause *explain_extra_member(const Records *records, Role role, const Member *member);

/* positions.c */
Cause *explain_record_layout(const Records *records);
/* For the member at a path such as "hit.uv": why it has two offsets, or else why it differs in itself. */
Cause *explain_member(const CauseContext *context, const Type *const types[2], const char *path, bool of_offset,
                      const Use *outer);

/* alignment.c */
Cause *explain_record_alignment(const Records *records);
Cause *explain_typedef_alignment(const CauseContext *context, const Type *const typedefs[2], const Use *use);
/* The later side leaves room before it, in which the earlier side has it. */
Cause *explain_padding(const Records *records, const Shift *shift);

/* class_rules.c: the same members, which the compilers place by different rules */
typedef enum {
    CLASS_BIT_FIELDS,
    CLASS_EMPTY_STRUCT,
    CLASS_EMPTY_BASES,
    CLASS_EMPTY_MEMBERS,
    CLASS_VIRTUAL_BASES,
    CLASS_VIRTUAL_TABLE,
    CLASS_PACKED_BASES,
    CLASS_PACKED_ALIGNMENT,
    CLASS_PACKED_MEMBERS,
} ClassRule;

Cause *cause_of_class_rule(const Records *records, ClassRule rule);
/* The earlier side has it inside the member before it, which starts at the same place on both sides. */
Cause *explain_overlap(const Records *records, const Shift *shift);
/* Neither an alignment nor packing asks for the room that the later side leaves before it. */
Cause *explain_unasked_padding(const Records *records, const Shift *shift);
/* An empty member or base that only one side gives room. */
Cause *explain_empty_member(const Records *records, const Member *const members[2]);
bool has_virtual_bases(const Type *record);
bool has_unnamed_bit_field(const Records *records);

/* proposals.c: each does nothing to a NULL cause, and gives the cause back */
/* For a record, or else for the member that has the type. */
Cause *propose_alignment(Cause *cause, const CauseContext *context, const Type *const types[2], const Use *use,
                         const Culprit *culprit);
Cause *propose_member_alignment(Cause *cause, const CauseContext *context, const Use *use, uint64_t align,
                                const Culprit *culprit);
Cause *propose_fixed_width(Cause *cause, const CauseContext *context, const Type *const scalars[2], const Use *use);
/* For an array's length, or a bit-field's width. */
Cause *propose_bound(Cause *cause, const CauseContext *context, const Use *use, Code bound, uint64_t value);
Cause *propose_unguarded_member(Cause *cause, const Branch *branch, Location member, const char *name);
Cause *propose_unguarded_packing(Cause *cause, const Branch *branch, Location pragma);
