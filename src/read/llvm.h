/* The parts of LLVM that have no C API, and nothing else. This header is C, and is implemented in C++. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

/* Debug information: llvm_dwarf.cpp */

typedef struct Dwarf Dwarf;

/* An entry. `entry` is NULL for none, and every function below accepts that. */
typedef struct {
    void *unit;
    const void *entry;
} Die;

/* From an ELF or COFF object, whose bytes must outlive the result. */
Dwarf *dwarf_open_object(GBytes *object, GError **error);
/* From bare sections: names such as "debug_info", each with a GByteArray. */
Dwarf *dwarf_open_sections(GHashTable *sections);
void dwarf_close(Dwarf *dwarf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dwarf, dwarf_close)
/* The root of a compilation unit, or none past the last. */
Die dwarf_unit(Dwarf *dwarf, unsigned index);
/* The first complaint of LLVM's parser so far, or NULL. */
const char *dwarf_damage(const Dwarf *dwarf);

unsigned die_tag(Die die);
Die die_child(Die die);
Die die_sibling(Die die);
Die die_parent(Die die);
unsigned die_address_size(Die die);
/* Attributes are also looked for in an entry's specification and abstract origin. */
bool die_number(Die die, unsigned attribute, uint64_t *value);
bool die_has(Die die, unsigned attribute);
const char *die_string(Die die, unsigned attribute);
Die die_reference(Die die, unsigned attribute);
/* The operand of an expression that only adds a constant. */
bool die_added_constant(Die die, unsigned attribute, uint64_t *value);
/* Interned, or NULL. */
const char *die_file(Dwarf *dwarf, Die die);

/* Bitcode: llvm_bitcode.cpp */

/* DWARF gives pointers no size of their own, so the debug object names each one with this and its size in bytes. */
#define POINTER_SIZE_PREFIX "kabicheck.size."

typedef struct {
    GBytes *debug_object;   /* an ELF object with the module's types, and a function for each kernel */
    GBytes *kernel_code;    /* an AMD code object or PTX whose kernels are empty, for their tables; or NULL */
    GPtrArray *kernels;     /* interned symbols */
    GHashTable *registered; /* of a host pass: the device symbol that each stub or handle launches; interned */
} Bitcode;

bool bitcode_matches(GBytes *bytes);
bool bitcode_split(GBytes *bytes, Bitcode *parts, GError **error);
void bitcode_clear(Bitcode *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bitcode, bitcode_clear)

/* Objects and symbols: llvm_object.cpp */

typedef void (*KernelVisitor)(const char *symbol, void *context);
typedef void (*ParameterVisitor)(uint64_t offset, uint64_t size, void *context);
/* Visits each kernel of an AMD code object, then its parameters. Any other object has none. */
bool amdgpu_visit_kernels(GBytes *object, KernelVisitor kernel, ParameterVisitor parameter, void *context,
                          GError **error);

/* A function's or variable's qualified name, without parameters; interned. A C symbol is its own name. */
const char *symbol_name(const char *symbol);

G_END_DECLS
