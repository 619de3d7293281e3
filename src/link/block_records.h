/* What the parts of the pairing share: the hosts' structs, and what is known of each. */
#pragma once

#include "link/block_names.h"
#include "link/block_pairs.h"

typedef struct {
    unsigned side;
    const Entity *record;
    const char *source_text; /* of the side's own file */
    GPtrArray *names;        /* its own, and those of the typedefs, variables and members that have it as their type */
    GPtrArray *uploads;      /* Upload: those that send it, or that have its size */
    const char *marked;      /* the name in its `kabicheck: pair` comment, or NULL */
    bool in_own_file;        /* the host's source, or the header of its name */
    bool is_private;         /* it is defined in another source, which has shaders of its own */
    bool is_exposed;         /* its address loses its type, or its size is taken */
    bool is_copied;          /* its bytes may be: a pointer to it loses or gains its type */
    bool is_vertex;
    bool is_claimed;     /* its names prove it to be some block's */
    const Type *element; /* a shader's struct whose members are its own, or NULL */
} HostRecord;

struct HostStructs {
    const FileResult *file;
    const Selection *selection;
    const BlockUploads *uploads;
    GPtrArray *candidates;
    GPtrArray *uploaded, *marked; /* those of them that have uploads, and a comment */
    GHashTable *by_place;         /* host_type_key() -> HostRecord */
    GHashTable *by_key;           /* the key of a member's name -> HostRecords */
    GHashTable *by_name;          /* the key of its own name -> HostRecords */
    GHashTable *plain;            /* a type -> whether it is plain data */
    GHashTable *member_lists;     /* the member_names() of each block */
    GArray *loose_cbuffers;       /* ShaderStruct: those of Direct3D for which no names prove a struct */
    /* A language's side -> the signatures of its push constants for which no names prove a struct. A source and its
     * binary are one shader, and no rivals. */
    GHashTable *loose_pushes;
};

/* block_records.c */
/* That of the type or of its elements, or NULL. */
HostRecord *host_record_of(const HostStructs *structs, const Type *type);
const char *shader_struct_name(ShaderStruct wanted);
Likeness host_record_likeness(const HostRecord *candidate, ShaderStruct wanted);
/* Whether it has the name of one of the shader's members. */
bool host_record_shares_a_key(const HostStructs *structs, const HostRecord *candidate, const Type *shader);
/* Equal for structs whose members have the same names in the same order. */
const char *member_names(const Type *record);

/* block_leftovers.c */
/* Whether it is uploaded to some cbuffer, and no other is left for it. */
bool host_record_is_left_for(const HostStructs *structs, const HostRecord *candidate, ShaderStruct wanted);
