/* A source in a form that another machine's compiler can read: with its headers, and not preprocessed, since what the
 * device defines may decide a layout. */
#pragma once

#include "side/side.h"

typedef struct {
    char *text;          /* starts with the side's definitions */
    GHashTable *headers; /* the plain name by which it is now included -> its text */
    const char *options; /* for the device's compiler */
} Portable;

Portable side_portable_source(const Side *side, const char *text);
void portable_clear(Portable *portable);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Portable, portable_clear)
