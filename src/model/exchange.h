/* What a source exchanges with other sources and with the device, apart from launches: what it declares for the linker,
 * and what it copies. A scan finds these. Their types belong to the model that holds them. */
#pragma once

#include "model/copy.h"

typedef enum { DECLARED_FUNCTION, DECLARED_KERNEL, DECLARED_VARIABLE, DECLARED_DEVICE_VARIABLE } DeclaredKind;

/* Something that the linker joins by its symbol alone. */
typedef struct {
    DeclaredKind kind;
    const char *name;
    const char *key; /* equal in two sources if the linker joins them */
    Location location;
    bool used;        /* the source calls it, or refers to it */
    bool defined;     /* by this source */
    const Type *type; /* a variable's, or a struct of a function's parameters; a method's first is `this`. Opaque after
                         an error. */
    const Type *result; /* of a function, or NULL */
} Declared;

struct Exchange {
    GArray *declared;      /* Declared: what the source defines, and what it takes from others */
    GArray *copies;        /* Copy: those with memory that is no device variable */
    GPtrArray *host_types; /* the bare names of the project's types that host code names or holds */
    GPtrArray *cast_types; /* the qualified names of those that device code casts an address to */
    GPtrArray
        *unlisted_cast_types; /* Type: the local and system structs among those, which no side is asked to lay out */
    bool complete;            /* function bodies were read, and no error in the project's files hid a part of them */
};

Exchange *exchange_new(void);
void exchange_free(Exchange *exchange);
/* Adds all that the other has. */
void exchange_extend(Exchange *exchange, const Exchange *other);
