/* What the user is told of a project as a whole: where its flags are from, and what of it could not be read. */
#pragma once

#include "project/build/database.h"
#include "project/project.h"

/* Fills in the project's notes, errors and gaps, once its sources are sorted. */
void project_add_remarks(Project *project, const Database *database);
/* Adds the ways in which the source is not compiled as its build does. */
void project_add_gaps_of(const Project *project, const Compilation *source, GArray *gaps);
