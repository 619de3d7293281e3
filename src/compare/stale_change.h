/* How one layout of a snapshot differs from the source's. */
#pragma once

#include "compare/difference.h"
#include "model/result.h"

typedef struct {
    const char *text;   /* "'b' is at offset 4 there, 8 in the source"; NULL if nothing has changed */
    const char *member; /* or NULL */
    bool has_values, in_bits;
    uint64_t built, source;
    uint64_t digest;
} LayoutChange;

/* Of a type or a device variable. */
LayoutChange value_change(Differ *differ, const Entity *built, const Layout *source);
/* `same_target` is false if the source was compiled for another architecture than the kernel was. */
LayoutChange kernel_change(Differ *differ, const Entity *built, const Layout *source, bool same_target);
/* What follows the name in a C++ function's symbol, or NULL. Compilers agree on this, but not on what precedes it. */
const char *symbol_signature(const char *symbol, const char *name);
