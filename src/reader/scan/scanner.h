/* What the parts of a scan share. */
#pragma once

#include "model/exchange.h"
#include "reader/scan/libclang.h"
#include "reader/scan/scan.h"

typedef struct {
    const ScanOptions *options;
    CXTranslationUnit unit;
    Inventory *inventory;
    GHashTable *files;    /* CXFile -> Location */
    GHashTable *listed;   /* names of the entities so far */
    GHashTable *words;    /* see Inventory */
    GHashTable *visited;  /* cursors: functions and variables that were looked at */
    GHashTable *layouts;  /* canonical type -> Type */
    GArray *functions;    /* CXCursor: bodies that are still to be read */
    GArray *pointees;     /* pointers whose targets are still to be laid out */
    GString *completions; /* source that instantiates the templates that hide more types */
} Scanner;

/* cursor.c */
const char *take_string(CXString string);
const char *cursor_name(CXCursor cursor);
/* Without anonymous namespaces. NULL if source outside cannot name it: it is local, or in an unnamed type. */
const char *cursor_qualified_name(CXCursor cursor);
/* Where a macro made it, this is where the macro was used. */
Location cursor_location(Scanner *scanner, CXCursor cursor);
/* CXSourceLocation: where the unit has errors. */
GArray *error_locations(const Scanner *scanner);
/* CXCursor */
GArray *cursor_children(CXCursor cursor);
bool cursor_has_child(CXCursor cursor, enum CXCursorKind kind);
bool cursor_is_record(CXCursor cursor);
/* The class of a lambda. */
bool cursor_is_closure(CXCursor cursor);
bool cursor_is_function(CXCursor cursor);
/* As `template <class T> void Buffer<T>::upload() {...}` is. Only its instances are code. */
bool cursor_is_in_template(CXCursor declaration);
bool cursor_is_unnamed(CXCursor cursor);
/* A kernel, or what only device code can use. */
bool cursor_is_device_only(CXCursor cursor);
bool cursor_is_written_cast(CXCursor cursor);
/* A null cursor if it has none. */
CXCursor cursor_last_child(CXCursor cursor);
CXCursor cursor_without_casts(CXCursor expression);
/* What a pointer or a reference leads to. For any other type, the kind is CXType_Invalid. */
CXType type_pointee(CXType type);
/* Without its typedefs, pointers and arrays. */
CXType type_innermost(CXType type);
GHashTable *cursor_set_new(void);
/* False if it was there already. */
bool cursor_set_add(GHashTable *set, CXCursor cursor);

/* declarations.c */
void scan_declarations(Scanner *scanner);
/* Lists the instances of the project's templates that a type holds, points to or has as arguments. */
void scan_instances(Scanner *scanner, CXType type);

/* spelling.c */
/* Whether the source itself writes this instance out, as in `template <> struct Box<int>`. */
bool cursor_is_specialization(CXCursor record);
/* `name` is how libclang prints the type. */
const char *spelling_at_file_scope(const char *name, CXType type);
/* The same type, with no long row of classes in its name. */
const char *spelling_in_short_steps(const char *name, CXCursor declaration);

/* kernels.c */
/* Notes a function: lists it if it is a kernel, and has its body read later. */
void scan_function(Scanner *scanner, CXCursor function);
void scan_variable(Scanner *scanner, CXCursor variable);
void scan_bodies(Scanner *scanner);
/* Adds a function's parameters to a struct. */
void scan_parameters(Scanner *scanner, CXCursor function, Type *parameters);
bool variable_is_on_device(Scanner *scanner, CXCursor variable);
/* To a plain host, a device variable looks like any other that another source defines. */
bool variable_may_be_symbol(Scanner *scanner, CXCursor variable);

/* declared.c: fills in the model's exchange, once the bodies have been read */
void scan_exchange(Scanner *scanner);
/* host_code.c: adds the flow, and the copies with memory */
void scan_host_code(Scanner *scanner);

/* named_buffers.c */
bool named_buffers_need_bodies(const char *path);
void scan_marked_struct(Scanner *scanner, CXCursor declaration, CXType type);
void scan_local_marked_structs(Scanner *scanner, CXCursor function);

/* structs.c */
void scan_structs(Scanner *scanner);

/* unknown_types.c */
/* What a type that is declared for an SDK's points to. Its size is not that type's. */
#define UNKNOWN_TYPE "kabicheck_unknown"
/* One line that declares the types for want of which members or parameters do not compile; NULL if there are none. */
const char *declarations_of_unknown_types(CXTranslationUnit unit);

/* layouts.c: libclang's own numbers, for what a host's DWARF does not hold */
Type *scan_layout(Scanner *scanner, CXType written);
