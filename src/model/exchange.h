/* What a source exchanges with other sources and with the device, apart from launches: what it declares for the linker,
 * and what it copies. A scan finds these. Their types belong to the model that holds them. */
#pragma once

#include "model/layout.h"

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

typedef enum {
    COPY_BY_SYMBOL, /* the source declares the device variable */
    COPY_BY_NAME,   /* a string names it, and a module holds it */
    COPY_TO_MEMORY, /* into device memory that is no variable */
    COPY_NOT_FOLLOWED,
    COPY_LOST, /* the scan had an error in it, so only its place is known */
} CopyKind;

enum { COPY_UNKNOWN = -1, COPY_ALL = -2 };

typedef struct {
    CopyKind kind;
    Location location;
    const char *function; /* that holds the call */
    bool to_device;
    const char *variable;   /* or NULL */
    const Type *target;     /* the variable's type or what the device's pointer leads to, if the source says */
    const Type *value;      /* what the host's pointer leads to before any cast, such as an array; NULL for `void *` */
    const char *value_name; /* or NULL */
    bool whole;             /* `value` is a whole variable, and not the first of what may be several */
    int64_t size;           /* in bytes; COPY_UNKNOWN; or COPY_ALL if it is the variable's, as the runtime gave it */
    int64_t offset;         /* in bytes, or COPY_UNKNOWN */
    bool size_has_sizeof;   /* the size is written with a `sizeof`, so it is meant in bytes */
    bool size_of_pointer;   /* the size is written as the `sizeof` of a pointer */
} Copy;

struct Exchange {
    GArray *declared;      /* Declared: what the source defines, and what it takes from others */
    GArray *copies;        /* Copy */
    GPtrArray *host_types; /* the bare names of the project's types that host code names or holds */
    GPtrArray *cast_types; /* the qualified names of those that device code casts an address to */
    bool complete;         /* function bodies were read, and no error in the project's files hid a part of them */
};

Exchange *exchange_new(void);
void exchange_free(Exchange *exchange);
/* Adds all that the other has. */
void exchange_extend(Exchange *exchange, const Exchange *other);
