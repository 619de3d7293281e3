/* Which names of some files may have another layout, or not exist, if some macros are defined otherwise. It reads every
 * branch, so it gives a superset. The bodies of functions do not count. */
#pragma once

#include "text/source.h"

typedef struct Dependence Dependence;

Dependence *dependence_new(void);
void dependence_free(Dependence *dependence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dependence, dependence_free)

/* If `only_its_value`, a test of whether it is defined does not depend on it. */
void dependence_add_macro(Dependence *dependence, const char *macro, bool only_its_value);
/* Follows the macros through the files (paths), which are best in the order of their inclusion. */
void dependence_trace(Dependence *dependence, const GPtrArray *files);
/* The macro on which a word of this name depends, or NULL. The name may be NULL. */
const char *dependence_of(const Dependence *dependence, const char *name);
/* The macro on which it depends whether the branch is taken, or NULL. */
const char *dependence_of_branch(const Dependence *dependence, const Source *source, const Branch *branch);

/* A kernel that is defined only under a condition that depends on a macro. */
typedef struct {
    const char *name, *macro, *file;
    unsigned line;
} GuardedKernel;

const GArray *dependence_guarded_kernels(const Dependence *dependence);
