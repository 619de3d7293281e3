/* The #pragma pack that is in force, as a preprocessor's output is read from its start. */
#pragma once

#include "base/text.h"

typedef struct {
    unsigned value;    /* 0 for the default */
    unsigned origin;   /* what the caller gave with the pragma that set the value */
    const char *label; /* on the stack: the name under which it was pushed, or NULL */
} Packing;

typedef struct {
    Packing current;
    GArray *pushed; /* Packing; made on first use */
} PackingStack;

/* `arguments` is what follows "#pragma pack", such as "(push, 1)". */
void packing_apply(PackingStack *stack, const char *arguments, unsigned origin);
void packing_clear(PackingStack *stack);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PackingStack, packing_clear)
