/* Walking DWARF's entries, with LLVM's list of the standard's codes: DW_TAG_member, DW_AT_type, DW_ATE_float. */
#pragma once

#include "reader/read/llvm.h"

enum {
#define HANDLE_DW_TAG(code, name, ...) DW_TAG_##name = (code),
#define HANDLE_DW_AT(code, name, ...) DW_AT_##name = (code),
#define HANDLE_DW_ATE(code, name, ...) DW_ATE_##name = (code),
#include <llvm/BinaryFormat/Dwarf.def>
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `child` is a name to declare. */
#define FOR_EACH_CHILD(child, parent) for (Die child = die_child(parent); child.entry; child = die_sibling(child))

static inline uint64_t die_number_or(Die die, unsigned attribute, uint64_t fallback)
{
    uint64_t value = 0;
    return die_number(die, attribute, &value) ? value : fallback;
}

static inline bool die_is_record(Die die)
{
    unsigned tag = die_tag(die);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}
