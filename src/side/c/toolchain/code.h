/* How a device side's code is made, read and loaded. */
#pragma once

#include "side/side.h"

typedef enum {
    LOAD_TEXT,   /* the driver compiles the text that the side's compiler wrote */
    LOAD_LINKED, /* that text must first be made into a code object */
    LOAD_OBJECT, /* the side's compiler writes a code object, in which no constant can be read */
    LOAD_SOURCE, /* the driver compiles the source */
} Loading;

typedef struct {
    const char *api; /* the runner's back end */
    Loading loading;
    bool doubted;           /* its code is known to contradict its own layouts, so it is always read */
    uint64_t largest_value; /* that any device takes as a parameter, in bytes */
    bool plain_values;      /* a parameter may hold no pointer, bool or half */
} CodeKind;

/* NULL if the side has no code that can be read or run. */
const CodeKind *side_code_kind(const Side *side);

/* What the runner says of a device. Strings are interned, and NULL if there is none. */
typedef struct {
    const char *name, *driver, *architecture;
} Device;

/* The back end for whose device this side is built: a host pass follows its device. NULL for any other side. */
const char *side_follows_api(const Side *side);
/* Takes the device's architecture, unless the user named one. The side must not be located yet. */
void side_aim_at(Side *side, const Device *device);

/* A located side with flags that let the optimiser work. It shares all but `flags` with the original. */
Side side_for_code(const Side *side);
/* The `extra` arguments of GOAL_CODE. `device` is where the code will run, if that is known. */
GPtrArray *side_code_arguments(const Side *side, const Device *device);
/* Adds to those what saves time if the code is only read, and never run. */
void side_add_arguments_for_reading(const Side *side, GPtrArray *arguments);
/* For LOAD_LINKED. */
GBytes *side_link_code(const Side *side, const Device *device, const char *text, GError **error);
