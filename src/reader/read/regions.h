/* clang makes two functions of an OpenMP target region, in each pass. Their names have the file's identity, the
 * function around the region and its line:
 *
 *     __omp_offloading_fe00_a90230__Z5relaxP4Celli_l19            the entry, which takes each capture as one word
 *     __omp_offloading_fe00_a90230__Z5relaxP4Celli_l19_debug__    the body, which has their declared types */
#pragma once

#include "model/layout.h"

bool symbol_is_regions(const char *symbol);
/* NULL unless the symbol is a region's body. */
const char *region_entry_of_body(const char *symbol);
/* Adds a kernel whose parameters are the region's captures. `body` and `entry` are the two functions' parameters. */
void region_add(Model *model, const char *entry_symbol, Location location, const Type *body, const Type *entry);
