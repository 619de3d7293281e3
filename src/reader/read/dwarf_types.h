/* Turns DWARF's type entries into the model's types, evening out the ways in which compilers write them. */
#pragma once

#include "model/origin.h"
#include "reader/read/llvm.h"

typedef struct DwarfTypes DwarfTypes;

/* `files` maps file numbers to paths where there is no line table, as in PTX; else it is NULL. */
DwarfTypes *dwarf_types_new(Dwarf *dwarf, GHashTable *files, Origins *origins, Model *model);
void dwarf_types_free(DwarfTypes *types);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DwarfTypes, dwarf_types_free)

/* The type of this entry, with all that it holds or points to. No entry gives void. */
Type *dwarf_type(DwarfTypes *types, Die die);
/* False if some type was past the limit on nesting, and so was not read. */
bool dwarf_types_check(const DwarfTypes *types, GError **error);

Location dwarf_location(DwarfTypes *types, Die die);
/* With its namespaces and classes; NULL if the entry has no name. */
const char *dwarf_qualified_name(Die die);
bool dwarf_is_closure(Die die);
