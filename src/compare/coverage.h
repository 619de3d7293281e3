/* Compares a member that has no partner of its name with whatever the other side keeps in the same bytes. */
#pragma once

#include "model/finding.h"

typedef struct Coverage Coverage;

/* What the bits of these fields (Field) hold. */
Coverage *coverage_new(const GArray *fields);
void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

typedef struct {
    Rule rule; /* member-missing, representation or partly-checked; RULE_COUNT if the bytes agree */
    const char *meaning, *other_meaning;
} Cover;

/* `field` is one of `fields`. If it is part of a union, any view that agrees will do. */
Cover coverage_test(const Coverage *other, const GArray *fields, const Field *field);
