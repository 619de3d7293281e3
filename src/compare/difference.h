/* How two layouts differ: in bytes, not in spelling. */
#pragma once

#include "model/finding.h"

/* The first place where one rule is broken. */
typedef struct {
    bool found;
    const char *path;  /* "hit.uv", or NULL for the type as a whole */
    Location location; /* of the innermost member that the user declared */
    uint64_t host, device;
    bool in_bits;
    bool on_host;                              /* member-missing: the host has the member */
    const char *host_meaning, *device_meaning; /* representation: "an integer" */
    const char *enumerator;                    /* enumerator: its name */
    const Type *enums[2];                      /* enumerator: the host's enum and the device's */
    bool is_harmless; /* the device reads the same bits, as of a plain `char` of another sign, or reads none */
} Difference;

typedef struct {
    Difference
        first[RULE_COUNT]; /* offset, member-size, size, member-missing, representation, partly-checked, enumerator */
    bool broken;           /* an error, here or in a type that is reported by itself */
    GPtrArray *through;    /* those types of the device, where they differ; or NULL */
    uint64_t digest;       /* of every size and offset that differs */
} Differences;

/* Remembers each pair of types, so that shared members cost what their declarations do. */
typedef struct Differ Differ;

/* `reported` holds records whose own differences are not repeated by the types that hold them. It may be NULL. */
Differ *differ_new(GHashTable *reported);
void differ_free(Differ *differ);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Differ, differ_free)

/* The result belongs to the differ. Alignment is left to the caller: it belongs to a name, not to a layout. */
const Differences *differ_compare(Differ *differ, const Type *host, const Type *device);

/* The first error, or NULL if there is none of its own. An enumerator comes last. */
const Difference *differences_first_error(const Differences *differences, Rule *rule);
/* "'uv' is at offset 20 on host, 24 on amdgcn" */
const char *difference_describe(const Difference *difference, Rule rule, const char *host, const char *device);
