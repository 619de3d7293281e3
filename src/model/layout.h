/* How one side lays out its types: a graph of plain data that knows nothing of compilers. Strings are interned. */
#pragma once

#include "base/json.h"
#include "base/wire.h"

/* Types may nest this deep by value, typedefs included. Readers refuse more, so other code may recurse freely. */
enum { NESTING_LIMIT = 1024 };

typedef struct {
    const char *file; /* absolute, or NULL if unknown */
    unsigned line;
    unsigned column; /* 0 if unknown */
    bool system;     /* in a header of the compiler, of an SDK, or under -isystem */
} Location;

typedef enum {
    TYPE_OPAQUE, /* void, a function, or a record that was only declared */
    TYPE_SCALAR,
    TYPE_ENUM,
    TYPE_POINTER,
    TYPE_REFERENCE,
    TYPE_ARRAY,
    TYPE_VECTOR,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_TYPEDEF,
} TypeKind;

typedef enum {
    ENCODING_RAW, /* bytes whose meaning is not compared */
    ENCODING_SIGNED,
    ENCODING_UNSIGNED,
    ENCODING_FLOAT,
} Encoding;

typedef struct Type Type;
typedef struct Block Block;

typedef enum { MEMBER_FIELD, MEMBER_BASE, MEMBER_VIRTUAL_BASE, MEMBER_VTABLE } MemberKind;

#define OFFSET_UNKNOWN UINT64_MAX
#define USED_WHOLE 0xFFFFU
/* In Type.captures: `this`, or a capture with an initializer. */
#define UNNAMED_CAPTURE "..."

typedef struct {
    MemberKind kind;
    const char *name; /* NULL for a base, an anonymous struct or union, or an unnamed parameter */
    Type *type;
    uint64_t bit_offset;     /* from the start of its record; OFFSET_UNKNOWN for a virtual base not yet measured */
    uint64_t bit_size;       /* 0 unless it is a bit-field */
    uint64_t declared_align; /* an explicit alignment, or 0 */
    uint64_t slot_size;      /* of a kernel's parameter: its size in the code's own table, or 0 */
    bool hidden;             /* private or protected */
    unsigned used; /* in a shader: a bit for each component of a vector that its code touches, USED_WHOLE, or 0 */
    Location location;
} Member;

typedef struct {
    const char *name;
    int64_t value;
} Enumerator;

struct Type {
    TypeKind kind;
    Encoding encoding;
    const char *name; /* qualified, as this side's compiler spells it; NULL if it has none */
    uint64_t size;
    uint64_t align;          /* as measured, or 0. It is never estimated. */
    uint64_t declared_align; /* an explicit alignment, or 0 */
    uint64_t count;          /* of an array's or vector's elements; 0 for a flexible array */
    uint64_t stride;         /* of a shader's array, which may have gaps; else 0 */
    bool matrix;             /* it is a shader's array of columns, or of rows */
    bool resizable;          /* it is a shader's array whose length the host chooses */
    Type *target;            /* the element, the pointee, or what a typedef names */
    GArray *members;         /* Member. A record lists its indirect virtual bases too, once they are measured. */
    GArray *enumerators;     /* Enumerator; NULL unless it is an enum that has some */
    bool hidden;             /* its name is private or protected */
    bool known_empty;        /* type_is_empty() has said so, and need not look again */
    bool closure;
    bool rebuilt; /* a closure that the host pass builds with other captures than its kernel was compiled for */
    /* Of nvcc's wrapper of a lambda, whose members have no names: "low, high, out". Overloads of the function around it
     * cannot be told apart, so each has a line. NULL for any other type. */
    const char *captures;
    Location location;
    unsigned index; /* in its model */
};

typedef enum {
    ENTITY_RECORD,
    ENTITY_ENUM,
    ENTITY_ALIAS,    /* a typedef's name */
    ENTITY_INSTANCE, /* a template's instance, or a type that only a kernel leads to */
    ENTITY_GLOBAL,   /* a device variable */
    ENTITY_KERNEL,   /* its type is a struct of its parameters: the argument buffer */
    ENTITY_FUNCTOR,  /* a type that may be a SYCL kernel, or with a `symbol` one that may hold nvcc's lambda */
    ENTITY_BUFFER,   /* a struct that is passed as a kernel's argument buffer */
    ENTITY_PART,     /* a system type that one of the project's holds */
} EntityKind;

/* Something of a source file that has a layout. */
typedef struct {
    EntityKind kind;
    const char *name;
    const char *spelling; /* how generated source names its type, or NULL if it cannot */
    const char *symbol;   /* of a kernel or device variable, on the device */
    Location location;
    Type *type;          /* NULL if it was not laid out */
    uint64_t align;      /* of `type` under this name, or 0 */
    const char *problem; /* why it was not laid out, although this side defines it */
    const char *kernel;  /* of a buffer: the name that the user gave for its kernel; else NULL */
    bool emitted;        /* of a kernel: the side has code for it */
    bool unscoped;       /* of a binary's record: its name lacks its namespaces and classes */
    bool specialized;    /* of an instance: the project writes out its data members, so it does exist */
} Entity;

typedef struct Exchange Exchange;

/* Owns its types and entities. */
typedef struct {
    GPtrArray *types;
    GPtrArray *entities;
    GArray *blocks;     /* Block; NULL unless it is a shader's */
    Exchange *exchange; /* see exchange.h */
} Model;

Model *model_new(void);
/* Gives it one more owner. It goes when the last of them frees it. */
Model *model_share(Model *model);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)
Type *model_add_type(Model *model, TypeKind kind);
Entity *model_add_entity(Model *model, EntityKind kind, const char *name);
/* Moves the other model's types into this one. Its entities stay behind, and still point to them. */
void model_take_types(Model *model, Model *other);

/* layout_wire.c */
char *model_to_line(const Model *model);
/* NULL if the line is not a model. */
Model *model_from_line(const char *line);
/* The same as a part of a line, and what other parts have of a model. */
void model_write(WireWriter *wire, const Model *model);
Model *model_read(WireReader *wire);
void type_index_write(WireWriter *wire, const Type *type);
Type *type_index_read(WireReader *wire, const Model *model);
void location_write(WireWriter *wire, Location location);
Location location_read(WireReader *wire);

static inline bool entity_is_type(const Entity *entity)
{
    return entity->kind <= ENTITY_INSTANCE;
}

/* Of a record, or of a kernel's parameters. The type may be NULL. */
static inline unsigned type_member_count(const Type *type)
{
    return type && type->members ? type->members->len : 0;
}

/* NULL past the last. */
static inline const Member *type_member_at(const Type *type, unsigned index)
{
    return index < type_member_count(type) ? &g_array_index(type->members, Member, index) : NULL;
}

static inline bool location_same_line(Location a, Location b)
{
    return a.file && a.file == b.file && a.line == b.line;
}

int location_order(Location a, Location b);
/* The path as reports give it: relative to the current folder, or absolute for a system header. */
const char *location_path(Location location);

/* What a type is once its typedefs are looked through. */
const Type *type_resolve(const Type *type);
/* The same, through arrays too. */
const Type *type_element(const Type *type);
bool type_is_record(const Type *type);
/* A record with no data. */
bool type_is_empty(const Type *type);
/* For people: "const" is left out. */
const char *type_spelling(const Type *type);
/* Its name without scope or arguments, on which compilers agree; or NULL. */
const char *type_bare_name(const Type *type);
void type_add_member(Type *record, Member member);
void type_add_enumerator(Type *enumeration, const char *name, int64_t value);
/* Gives a list of parameters the offsets, size and alignment that a struct of them would have. */
void type_pack_in_order(Type *record);
/* The measured alignment or, failing that, the one that its members imply. Never the ground for a finding. */
uint64_t type_likely_align(const Type *type);

/* A member that `offsetof` reaches without a dot. */
typedef struct {
    const char *name; /* NULL for a virtual table's pointer or an unnamed parameter */
    const Member *member;
    const Type *owner;   /* the record that declares it */
    const Type *view_of; /* the innermost union that it is part of, or NULL */
    bool inherited;
    bool hidden;         /* it, or a base or struct around it, is private or protected */
    uint64_t bit_offset; /* from the start of the whole type */
    uint64_t bit_size;   /* of the bit-field, or of the member's type */
} Field;

/* Own and inherited members, and those of anonymous structs and unions, in order of declaration.
 * `*complete`, if given, is cleared when a virtual base's members had to be left out. */
GArray *type_fields(const Type *type, bool *complete);
/* Adds the virtual bases of a record, direct or not, each once. */
void type_virtual_bases(const Type *type, GPtrArray *bases);
/* The field at a path such as "hit.uv" or "items[0].id", with its offset from the start of `type`. */
bool type_find_field(const Type *type, const char *path, Field *found);
