/* Where the project's text defines, declares and gives a meaning to each name. It sees every branch and no macro's
 * meaning, so it only narrows which sources a compiler is asked about. For one thread at a time. */
#pragma once

#include "project/project.h"
#include "text/outline.h"

/* It stays for the run. */
typedef struct {
    GHashTable *mentions;  /* a name -> GArray of Mention */
    GHashTable *readers;   /* a file -> the sources (Compilation) that may include it */
    GPtrArray *packing;    /* the files that have a #pragma pack */
    GArray *pair_comments; /* PairComment */
    GHashTable *virtuals;  /* the set of those that have the word `virtual` */
} Names;

Names *names_new(const Project *project);

/* NULL if there are none. */
static inline const GArray *names_mentions(const Names *names, const char *name)
{
    return g_hash_table_lookup(names->mentions, name);
}

/* The sources that reach a mention of this kind, each once. */
GPtrArray *names_sources(const Names *names, const char *name, MentionKind kind);
/* The first mention of this kind that the source reaches, or NULL. */
const Mention *names_find(const Names *names, const char *name, MentionKind kind, const Compilation *source);

/* Whether two sources may read one declaration, in a header that both include, differently. `sides` are theirs. */
bool names_may_differ(const Names *names, const Mention *declaration, const Compilation *const sources[2],
                      const Side *const sides[2]);
/* The same for the shared structs that the second source's kernels take. */
bool names_of_kernels_may_differ(const Names *names, const Compilation *const sources[2], const Side *const sides[2]);
