/* The C-family files of a project, without what .gitignore names or a build made. Paths are absolute. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *root;
    GPtrArray *files;      /* the project's own, sorted */
    GPtrArray *borrowed;   /* folders of other people's code: submodules, and what a build fetched */
    GHashTable *by_name;   /* "vec.h" -> the files of that name, those of submodules too */
    const char *complaint; /* why the list may lack files, or NULL */
} Tree;

/* All that a checkout can have written: the outermost repository around the folder, or else the folder. */
const char *tree_checkout(const char *folder);

/* It stays for the run. */
Tree *tree_read(const char *root);
/* Adds the files whose path ends in this one. */
void tree_files_ending_in(const Tree *tree, const char *name, GPtrArray *files);
/* The path from the root, or the absolute one if it lies outside. */
const char *tree_relative(const char *root, const char *path);

/* By its extension: a source or a header. */
bool tree_is_code(const char *path);
