/* Finds what a snapshot's types, kernels and variables are in the source. Names alone do not say: a library or a
 * cache may hold a 'Params' of each of its programs. */
#pragma once

#include "compare/stale.h"

typedef struct {
    FileResult *file;
    Subject *subject;
} Counterpart;

typedef struct SourceIndex SourceIndex;

SourceIndex *source_index_new(const Run *run, const GPtrArray *snapshots);
void source_index_free(SourceIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceIndex, source_index_free)

/* An array of Counterpart: one for each checked file that reaches it. `*doubtful` is set if its place shows that it
 * may be something else of the same name. */
GArray *source_index_find(const SourceIndex *index, const Snapshot *snapshot, const Entity *entity, bool *doubtful);
/* The subject that a type of this file's source is, or NULL. */
Subject *source_index_type(const SourceIndex *index, const FileResult *file, const Type *type);
