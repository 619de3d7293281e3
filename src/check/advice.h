/* In a project, what to do about a side that failed is a line of the configuration, not an option. */
#pragma once

#include "check/check.h"

/* It also fails the file if a compiler took one of several headers that an #include may mean. */
void advise_in_project(FileResult *file, const Unit *unit, const Project *project);
/* Planning a large project takes minutes, so a few device sources that seem to lack a header are compiled before it.
 * The listener gets each that does fail for one. */
void advise_before_planning(const Settings *settings, Project *project, FileListener listener);
