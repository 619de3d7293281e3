/* What the two halves of the descent share. */
#pragma once

#include "explain/cause_context.h"

/* descent.c */
const char *context_side(const CauseContext *context, Role role);
/* The innermost declaration that is the user's. */
const Use *own_use(const Use *use);
Location own_place(const Use *use);
bool types_differ(const Type *const types[2], Aspect aspect);
const char *effect_on(const CauseContext *context, const char *name, const Type *const types[2], Aspect aspect);
Cause *unknown_cause(const Type *type, const Use *use);
/* A macro or constant in the declarations that led here, the nearest first. A template's argument stands further out.
 */
Cause *cause_in_uses(const CauseContext *context, const Use *use, bool outwards, const char *effect);
bool is_one_definition(const Type *const types[2]);

/* members.c */
Cause *explain_member_alignment(const CauseContext *context, const Member *const members[2], const Use *use);
/* The member that sets the larger of the two alignments. */
Cause *explain_record_alignment(const CauseContext *context, const Type *const records[2], const Use *outer);
Cause *explain_record_layout(const CauseContext *context, const Type *const records[2], const Use *outer);
