/* What the parts of an explanation share. Arrays of two are indexed by Role. */
#pragma once

#include "base/source.h"
#include "explain/explain.h"

/* One finding, between the two sides that show it. */
typedef struct {
    const FileResult *file;
    unsigned indexes[2];
    const SideResult *sides[2];
    Preprocessor preprocessor;
    void *data;
} CauseContext;

/* The user's declaration through which a type was reached: a member, a parameter, a variable or a typedef. */
typedef struct Use {
    Location location[2];
    const char *name;
    const Member *member; /* the host's, if it is a record's member */
    const struct Use *outer;
} Use;

/* What differs. */
typedef enum { ASPECT_LAYOUT, ASPECT_ALIGNMENT } Aspect;

static inline const Preprocessed *context_text(const CauseContext *context, Role role)
{
    return context->preprocessor(context->indexes[role], context->data);
}

/* Functions that give a Cause give NULL where they find none. `effect` is a clause: "'Phasor' is aligned to ...". */

/* explain.c */
Cause *cause_new(const char *kind, const char *key, Location location, const char *message);
/* "8 on host, 16 on amdgcn" */
const char *context_values(const CauseContext *context, uint64_t host, uint64_t device);

/* descent.c: always gives a cause, if only that it is not known */
Cause *explain_types(const CauseContext *context, const Type *host, const Type *device, Aspect aspect, const Use *use);
/* The same for the member at a path. */
Cause *explain_member(const CauseContext *context, const Type *host, const Type *device, const char *path,
                      const Use *outer);

/* directives.c */
/* The branch for which only the side of this role has the line. `*found`, if given, is set to it. */
Cause *cause_of_presence(const CauseContext *context, Role role, Location location, const char *effect,
                         const Branch **found);
/* Why the sides took their definitions from two places. */
Cause *cause_of_two_places(const CauseContext *context, const Location places[2], const char *effect);
/* The macro or constant in a piece of code, at a line of both sides, that has two meanings. `relevant` is a pattern
 * that one of the meanings must match, or NULL. `*word`, if given, is set to the name as the code has it. */
Cause *cause_in_code(const CauseContext *context, const char *code, Location at, const char *relevant,
                     const char *effect, const char **word);
/* A flag that matches the pattern, and that only one side has. */
Cause *cause_of_flag(const CauseContext *context, const char *expression, Location at, const char *effect);

/* class_rules.c: `moved` is the index of the first member that moves, or past the last */
Cause *cause_of_class_rule(const CauseContext *context, const Type *const records[2], unsigned moved);

/* declaration.c: the source text around a name */
typedef struct {
    const Source *source;
    size_t start, name, name_end, end; /* offsets; `name` is `start` if a macro made the declaration */
} Declaration;

/* `source` is NULL if the file cannot be read. */
Declaration declaration_at(Location location, const char *name);
const char *declaration_text(const Declaration *declaration, size_t from, size_t to);
/* A record's words before its opening brace, with `name` just after the keyword. */
Declaration record_head(Location location);
/* The offset just past its closing brace. */
size_t record_end(const Declaration *head);
/* Its words between the closing brace and the semicolon. */
const char *record_tail(const Declaration *head);

/* proposals.c: each does nothing to a NULL cause, and gives the cause back */
Cause *propose(Cause *cause, Location at, const char *help);
Cause *propose_alignment(Cause *cause, const CauseContext *context, const Type *const types[2], const Use *use,
                         const char *macro);
Cause *propose_fixed_width(Cause *cause, const CauseContext *context, const Type *const scalars[2], const Use *use);
Cause *propose_bound(Cause *cause, const Use *use, uint64_t value, bool is_width);
Cause *propose_unguarded_member(Cause *cause, const Branch *branch, Location member, const char *name);
Cause *propose_unguarded_packing(Cause *cause, const Branch *branch, Location pragma);
