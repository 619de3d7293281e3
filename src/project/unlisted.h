/* Device sources that the compile database does not list, or all of them if there is none: which are the user's, and
 * with what flags. */
#pragma once

#include "project/project.h"

typedef enum {
    STANDING_ALONE,    /* no build is known to compile it, or it is compiled while the program runs */
    STANDING_OMITTED,  /* the build compiles it, and its database does not say how */
    STANDING_UNBUILT,  /* the build leaves it out */
    STANDING_VENDORED, /* a test, an example or a stray header of a copied library */
} Standing;

/* What the listed sources tell of the others. */
typedef struct Survey Survey;

/* `idle_hosts` are the files of the host sources that are not built. */
Survey *survey_new(const Project *project, const GPtrArray *idle_hosts);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

Standing survey_standing(Survey *survey, const Compilation *source);
/* Gives an omitted source the definitions and folders of the nearest listed one, as a guess. */
void source_borrow_flags(const Project *project, Compilation *source);
