/* What a scan finds in a source file for one side, before any compiler has run. */
#pragma once

#include "model/layout.h"

typedef struct {
    Model *model;               /* types and device variables by name; kernels and launches with libclang's layouts */
    GPtrArray *own;             /* the project's files that were read */
    GPtrArray *system;          /* the system headers that were read */
    GPtrArray *linked;          /* the paths by which any of those were included, where that was through a link */
    GPtrArray *missing;         /* includes that were not found, as written */
    GPtrArray *alias_templates; /* the names of the project's */
    const char *words;   /* every unqualified name of a type, and after a # of an object-like macro, between spaces */
    const char *errors;  /* the first errors, one to a line, or NULL */
    char *flow;          /* what flow_to_line() gives, if a flow was asked for */
    bool bodies;         /* function bodies were read */
    bool compiler_tests; /* a project's file asks which compiler reads it, so another may see other types */
    unsigned preambles;  /* how many precompiled ones the scan started from; it is not in the line */
} Inventory;

Inventory *inventory_new(void);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

char *inventory_to_line(const Inventory *inventory);
/* NULL if the line is not an inventory. */
Inventory *inventory_from_line(const char *line);
