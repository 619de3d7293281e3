/* What a scan finds in a source file for one side, before any compiler has run. */
#pragma once

#include "model/layout.h"

typedef struct {
    Model *model;        /* types and device variables by name; kernels and launches with libclang's layouts */
    GPtrArray *own;      /* the project's files that were read */
    GPtrArray *system;   /* the system headers that were read */
    GPtrArray *linked;   /* the paths by which any of those were included, where that was through a link */
    GPtrArray *missing;  /* includes that were not found, as written */
    const char *words;   /* every unqualified name of a type or object-like macro, each between two spaces */
    const char *errors;  /* the first errors, one to a line, or NULL */
    json_t *flow;        /* the nodes of a Flow, if that was asked for; else NULL */
    bool bodies;         /* function bodies were read */
    bool compiler_tests; /* a project's file asks which compiler reads it, so another may see other types */
} Inventory;

Inventory *inventory_new(void);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

json_t *inventory_to_json(const Inventory *inventory);
/* NULL if the value is not an inventory. */
Inventory *inventory_from_json(const json_t *json);
