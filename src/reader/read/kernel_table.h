/* Where device code takes each kernel parameter from. This needs no debug information. */
#pragma once

#include "base/text.h"

typedef struct {
    uint64_t offset;
    uint64_t size;
} Slot;

typedef struct {
    const char *symbol;
    GArray *slots; /* Slot; NULL if the target has no table */
} KernelTable;

GPtrArray *kernel_tables_new(void);
KernelTable *kernel_tables_add(GPtrArray *tables, const char *symbol);
void kernel_table_add_slot(KernelTable *table, uint64_t offset, uint64_t size);

/* Adds the kernels of an AMD code object. Any other object has none. */
bool kernel_tables_from_amdgpu(GPtrArray *tables, GBytes *object, GError **error);

/* Without the hashes that nvcc puts in the symbols of static functions and anonymous namespaces. */
const char *symbol_normalize(const char *symbol);
/* The types that a C++ symbol names for its function's parameters, as the demangler spells them. */
GPtrArray *symbol_parameter_types(const char *symbol);
