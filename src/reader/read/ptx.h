/* PTX: its kernels' parameters, its variables, and the DWARF that it carries as data directives.
 * Reading that here saves running ptxas, which rejects OptiX programs. */
#pragma once

#include "reader/read/kernel_table.h"

typedef struct {
    GHashTable *sections;     /* "debug_info" -> GByteArray */
    GHashTable *files;        /* number -> path */
    GHashTable *variables;    /* symbol in global or constant memory -> its size */
    const char *architecture; /* "sm_90", or NULL */
} Ptx;

bool ptx_matches(GBytes *bytes);
/* Adds the kernels to `tables`. */
bool ptx_parse(GBytes *bytes, Ptx *ptx, GPtrArray *tables, GError **error);
void ptx_clear(Ptx *ptx);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ptx, ptx_clear)
