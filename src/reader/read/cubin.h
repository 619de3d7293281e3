/* What a cubin says of its kernels without debug information. */
#pragma once

#include "reader/read/kernel_table.h"

/* "sm_90" */
const char *cubin_architecture(GBytes *cubin);
bool kernel_tables_from_cubin(GPtrArray *tables, GBytes *cubin, GError **error);
/* Reads the contents of the section .nv.info.KERNEL. */
bool kernel_table_from_attributes(KernelTable *table, GBytes *section, GError **error);
