/* What the parts of a comparison share. */
#pragma once

#include "compare/compare.h"
#include "compare/mismatch.h"

typedef struct {
    FileResult *file;
    const Selection *selection;
    GHashTable *by_name;  /* a type's name or alias -> Subject */
    GHashTable *by_type;  /* a record on any side -> Subject */
    GHashTable *reported; /* the same, for those that make findings of their own */
    Differ *differ;
} Comparison;

/* Whether the side has the subject, even if it could not be read. */
static inline bool layout_is_defined(const Layout *layout)
{
    return layout->type || layout->problem;
}

/* pair_types.c */
void pair_types(Comparison *comparison);
/* pair_named.c: the pairs that --pair and comments name */
void pair_named_types(Comparison *comparison);
/* pair_kernels.c */
void pair_kernels_and_globals(Comparison *comparison);
/* carried.c: makes subjects of the system and local types that kernels lead to, and notes who carries what */
void follow_kernels(Comparison *comparison);

/* types.c */
void compare_type(Comparison *comparison, Subject *subject);
/* kernels.c */
void compare_kernel(Comparison *comparison, Subject *kernel);
void compare_global(Comparison *comparison, Subject *global);
/* lambdas.c */
void compare_lambdas(Comparison *comparison);
/* named_buffers.c */
void compare_named_buffers(Comparison *comparison);

/* copy_findings.c */
void compare_copies(Comparison *comparison);

/* verdicts.c */
/* A finding about a crossing, which has no subject. `mismatch` may be NULL, or be none. */
Finding *report_mismatch(FileResult *file, SidePair pair, Rule rule, const Mismatch *mismatch, const char *message);
/* Adds its types and numbers, if it is one. The names are those of the sides. */
void finding_add_mismatch(Finding *finding, const Mismatch *mismatch, const char *host, const char *device);
/* The subject's finding for this rule and member, which is made on first use. `*made` tells which. */
Finding *subject_finding(Comparison *comparison, const Subject *subject, Rule rule, const char *member, SidePair pair,
                         bool *made);
/* Adds a pair's numbers to a finding. */
void finding_add_pair(Finding *finding, SidePair pair, uint64_t host, uint64_t device, uint64_t digest);
/* The same for its digest alone. */
void finding_add_digest(Finding *finding, uint64_t host, uint64_t device, uint64_t digest);
/* "Ray::hit.uv", or the subject's name if `path` is NULL. */
const char *subject_path(const Subject *subject, const char *path);
/* Where an enumerator stands, or else its enum. */
Location locate_enumerator(const Type *enumeration, const char *name);
/* Where a member's name stands on its line. */
Location locate_member(Location location, const char *path);
/* Sets the status of a subject that no pair compared, or says which sides were left out. False if none compared it. */
bool settle_coverage(Comparison *comparison, Subject *subject);
/* Whether the pair can compare the subject: only a compiler's own passes share kernels and device variables. */
bool pair_has(const FileResult *file, SidePair pair, const Subject *subject);
/* Reports an enumerator with two values, if there is one. `member` is as for report_meanings(). */
void report_enumerator(Comparison *comparison, Subject *subject, SidePair pair, const Differences *differences,
                       const char *member);
/* Reports the differences that move nothing, and what was left out. `member` is what their paths start from. */
void report_meanings(Comparison *comparison, Subject *subject, SidePair pair, const Differences *differences,
                     const char *member, Location location);
