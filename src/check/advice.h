/* In a project, what to do about a side that failed is a line of the configuration, not an option. */
#pragma once

#include "plan/unit.h"
#include "project/project.h"

/* It also fails the file if a compiler took one of several headers that an #include may mean. */
void advise_in_project(FileResult *file, const Unit *unit, const Project *project);
