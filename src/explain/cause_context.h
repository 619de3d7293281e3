/* What the parts of an explanation share. Arrays of two are indexed by Role. */
#pragma once

#include "explain/declaration.h"
#include "explain/explain.h"

/* One finding, between the two sides that show it. */
typedef struct {
    const FileResult *file;
    unsigned indexes[2];
    const SideResult *sides[2];
    Preprocessor preprocessor;
    void *data;
    const char *library_effect; /* inside a library's type: what differs of the one that the user named; else NULL */
} CauseContext;

/* The declaration through which a type was reached: a member, a parameter, a variable or a typedef. */
typedef struct Use {
    Location location[2];
    const char *name;
    const Type *owner; /* the host's record, if it is a member */
    const char *alias; /* the qualified name, if it is a typedef */
    const struct Use *outer;
} Use;

/* What differs. */
typedef enum { ASPECT_LAYOUT, ASPECT_ALIGNMENT } Aspect;

static inline const Preprocessed *context_text(const CauseContext *context, Role role)
{
    return context->preprocessor(context->indexes[role], context->data);
}

static inline bool context_has_texts(const CauseContext *context)
{
    return context_text(context, ROLE_HOST) && context_text(context, ROLE_DEVICE);
}

static inline const char *context_side(const CauseContext *context, Role role)
{
    return context->sides[role]->name;
}

static inline DeclarationText use_declaration(const CauseContext *context, const Use *use, Role role)
{
    return declaration_at(context_text(context, role), use->location[role], use->name);
}

/* Functions that give a Cause give NULL where they find none. `effect` is a clause: "'Phasor' is aligned to ...". */

/* explain.c */
Cause *cause_new(CauseKind kind, const char *key, Location location, const char *message);
/* "8 on host, 16 on amdgcn" */
const char *context_values(const CauseContext *context, uint64_t host, uint64_t device);

/* descent.c: always gives a cause, if only that it is not known */
Cause *explain_types(const CauseContext *context, const Type *host, const Type *device, Aspect aspect, const Use *use);

/* branches.c */
/* The branch for which only the side of this role has the line. `*found`, if given, is set to it. */
Cause *cause_of_presence(const CauseContext *context, Role role, Location location, const char *effect,
                         const Branch **found);
/* Why the sides took their definitions from two places. */
Cause *cause_of_two_places(const CauseContext *context, const Location places[2], const char *effect);
/* Why a macro has two meanings at a line. */
Cause *cause_of_macro(const CauseContext *context, const char *name, Location at, const char *effect);
/* A flag that matches the pattern, and that only one side has. */
Cause *cause_of_flag(const CauseContext *context, const char *expression, Location at, const char *effect);

/* expressions.c */
/* The macro or constant in a piece of code, at a line of both sides, that has two meanings. */
Cause *cause_in_code(const CauseContext *context, const char *code, Location at, const char *effect);
/* Why one piece of a declaration, as each side read it, has two meanings: a part that only one side reads, a macro, a
 * constant, or the size of a type. */
Cause *cause_in_expression(const CauseContext *context, const Code codes[2], const Use *use, const char *effect);

/* choices.c */
/* Always gives a cause. */
Cause *cause_of_enumerator(const CauseContext *context, const Type *const enums[2], const char *enumerator);
Cause *cause_of_instance(const CauseContext *context, const char *instance);

/* crossings.c */
/* Two files of the project each define the type. Either may be NULL. */
Cause *cause_of_two_definitions(const Type *host, const Type *device);
Cause *cause_of_copy(const Finding *finding);
Cause *cause_of_declaration(const CauseContext *context, const Finding *finding);
/* Of an argument or a copy that has the right type, where that type differs between the sides: the type's own cause. */
const Cause *cause_of_shared_type(const FileResult *file, const Finding *finding);

/* proposals.c: it does nothing to a NULL cause, or to one that has its help, and gives the cause back */
Cause *propose(Cause *cause, Location at, const char *help);
