/* Whether the bytes of one type serve as another's, where a crossing says that they must. The types' names play no
 * part. */
#pragma once

#include "compare/difference.h"

typedef struct {
    const char *text; /* "'mass' is at offset 16 on main.cpp, 12 on sim.cu"; NULL if the types agree */
    /* Where they differ: the types that were given, or the ones that their pointers lead to. */
    const Type *host_type, *device_type;
    bool pointed_to;
    Rule rule;             /* what differs in those */
    Difference difference; /* and where */
    uint64_t digest;
} Mismatch;

/* Goes on through pointers, wherever both sides define what they point to. `host_name` and `device_name` are for the
 * text. */
Mismatch mismatch_find(const Type *host, const Type *device, const char *host_name, const char *device_name);

/* Whether at least half of the smaller record's members have a namesake in the other. */
bool types_share_member_names(const Type *host, const Type *device);
/* A float or a double. Hosts commonly keep half-precision values in integers. */
bool type_is_floating(const Type *type);
/* An integer, or an enum. */
bool type_is_integer(const Type *type);
/* Why a byte copy breaks it: "'Shape' holds a pointer to the host's virtual table"; or NULL. A copy constructor is no
 * reason, since libraries pass those on purpose. */
const char *type_uncopyable_part(const Type *type);
