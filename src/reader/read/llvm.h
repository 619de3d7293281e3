/* The parts of LLVM that have no C API, and nothing else. This header is C, and is implemented in C++. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

/* base/text.c */
const char *intern(const char *text);

/* Debug information: llvm_dwarf.cpp */

typedef struct Dwarf Dwarf;

/* An entry. `entry` is NULL for none, and every function below accepts that. */
typedef struct {
    void *unit;
    const void *entry;
} Die;

/* From an ELF or COFF object, whose bytes must outlive the result. */
Dwarf *dwarf_open_object(GBytes *bytes, GError **error);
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
/* NULL if this LLVM can read it. Otherwise what the user is told that it is; interned. */
const char *bitcode_foreign_form(GBytes *bytes);
bool bitcode_split(GBytes *bytes, Bitcode *parts, GError **error);
void bitcode_clear(Bitcode *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bitcode, bitcode_clear)

/* Objects and symbols: llvm_object.cpp */

typedef void (*KernelVisitor)(const char *symbol, void *context);
typedef void (*ParameterVisitor)(uint64_t offset, uint64_t size, void *context);
/* Visits each kernel of an AMD code object, then its parameters. Any other object has none. */
bool amdgpu_visit_kernels(GBytes *bytes, KernelVisitor kernel, ParameterVisitor parameter, void *context,
                          GError **error);

/* Adds the interned symbols of the functions that an object of any format defines. */
bool object_list_functions(GBytes *bytes, GPtrArray *symbols, GError **error);

/* A function's or variable's qualified name, without parameters; interned. A C symbol is its own name. */
const char *symbol_name(const char *symbol);
/* "(Params, float const*)", interned; or NULL if the symbol does not say. */
const char *symbol_parameters(const char *symbol);

/* Files that hold others: llvm_container.cpp */

typedef struct {
    const char *name; /* interned, or NULL */
    GBytes *bytes;    /* NULL if it is in a form that cannot be read, which `name` then gives */
} Part;

/* An array of Part that owns their bytes. */
GArray *parts_new(void);
void parts_add(GArray *parts, const char *name, GBytes *taken);

typedef enum { FILE_OTHER, FILE_ARCHIVE, FILE_OBJECT, FILE_OFFLOAD } FileKind;
FileKind file_kind(GBytes *bytes);
/* A thin archive's members are found from its path. */
bool archive_members(GBytes *bytes, const char *path, GArray *parts, GError **error);
/* Of an ELF or COFF object, library or executable. */
bool object_sections(GBytes *bytes, GArray *parts, GError **error);
/* What clang's newer offloading driver packs into .llvm.offloading. */
bool offload_images(GBytes *section, GArray *parts, GError **error);

typedef void (*SymbolVisitor)(const char *symbol, bool function, uint64_t size, unsigned other, void *context);
/* Visits the functions and variables that an ELF object defines. `other` is st_other. */
bool object_visit_symbols(GBytes *bytes, SymbolVisitor visit, void *context, GError **error);
/* Interned, or NULL. */
const char *bitcode_triple(GBytes *bitcode, GError **error);

typedef enum { COMPRESSION_ZLIB, COMPRESSION_ZSTD, COMPRESSION_LZ4 } Compression;
/* NULL unless the result has exactly this size. */
GBytes *decompress(GBytes *packed, Compression method, uint64_t size, GError **error);

G_END_DECLS
