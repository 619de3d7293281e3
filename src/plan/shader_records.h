/* The structs of a project and the blocks of a shader, as far as their text shows them. */
#pragma once

#include "project/tree.h"
#include "side/shader/files.h"

/* A struct or a block, by its text. */
typedef struct {
    const char *file, *name; /* the name may be NULL */
    GPtrArray *keys;         /* of its members' names */
} TextRecord;

typedef struct {
    GPtrArray *all;     /* TextRecord */
    GHashTable *by_key; /* the key of a member's name -> TextRecords */
} ProjectRecords;

ProjectRecords project_records_new(const Tree *tree);
void project_records_clear(ProjectRecords *records);
/* A TextRecord -> how many names it shares with the shader's, for those that share enough to be worth a parse. */
GHashTable *project_records_like(const ProjectRecords *records, const TextRecord *wanted);
/* TextRecord: the shader's blocks, and the structs that they hold. */
GPtrArray *shader_records(const ShaderFiles *shader);
