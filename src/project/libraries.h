/* Tells a project's own code from the libraries that it has copied, or builds along with it. */
#pragma once

#include "project/project.h"

/* With no build to say, a copied library's file counts if the project includes one beside it or of its name. */
void libraries_find_used(Project *project);
bool library_file_is_unused(const Project *project, const char *file);
/* Whether a listed source is a submodule's, or lies in another checkout. */
bool file_is_of_other_repository(const Project *project, const char *file);

/* The set of the folders that hold the project's own code, and of those above them. */
GHashTable *tree_own_folders(const Tree *tree);
/* CMake's SYSTEM puts a project's own headers under -isystem, to silence their warnings. Those flags become -I,
 * and the folder of a framework such as Kokkos becomes a system's, as if it were installed. */
void source_sort_folders(const Project *project, Compilation *source, GHashTable *own_folders);
