/* nvcc's debug information leaves out a large struct that a kernel takes by value and never uses. The kernel's table
 * still has its slot, and a C++ symbol still names its type. */
#pragma once

#include "reader/read/dwarf_types.h"
#include "reader/read/kernel_table.h"

/* Gives `parameters` a member for each slot of `table`. `records` holds the Die of each record that is defined. A type
 * that is not found there is opaque. Changes nothing if it is not certain which were left out. */
void left_out_parameters_restore(Type *parameters, const KernelTable *table, const GArray *records, DwarfTypes *types,
                                 Model *model);
