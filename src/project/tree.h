/* The C-family files of a project, without what git ignores or a build made. Paths are absolute. */
#pragma once

#include "base/text.h"

/* A file or a folder that is the project's, and of which nothing is known. */
typedef struct {
    const char *path;
    const char *reason;     /* "it is a link that leads to no file" */
    bool may_hold_gpu_code; /* or a host's view of it; the run then cannot pass */
} Unread;

typedef struct {
    const char *root;
    GPtrArray *files;       /* the project's own that can be read, sorted, with links followed */
    GPtrArray *foreign;     /* the project's own in languages that are not read, sorted: see text/foreign.h */
    GPtrArray *build_files; /* the same of its Makefiles, CMake files and their like */
    GPtrArray *templates;   /* files such as config.h.in, from which a build makes code */
    GPtrArray *borrowed;    /* folders of other people's code: submodules, and what a build fetched */
    GHashTable *by_name;    /* "vec.h" -> the files of that name, those of submodules too */
    GHashTable *places;     /* a file that a link or a build brings into the project -> its path there */
    GArray *unread;         /* Unread, sorted */
    GPtrArray *notes;       /* messages about the list as a whole */
    GPtrArray *others;      /* the project's own that are no C or C++, sorted: a shader may have any name */
} Tree;

/* All that a checkout can have written: the outermost repository around the folder, or else the folder. */
const char *tree_checkout(const char *folder);

/* It stays for the run. What the `excluded` globs cover is listed, but never counts as unread, and no link there is
 * followed to a folder. */
Tree *tree_read(const char *root, const GPtrArray *excluded);
/* Where a user sees the file in the project: the file itself, the link that leads to it, or where a build would
 * generate it. */
const char *tree_place(const Tree *tree, const char *file);
/* Adds the files whose path ends in this one. */
void tree_files_ending_in(const Tree *tree, const char *name, GPtrArray *files);
/* The path from the root, or the absolute one if it lies outside. */
const char *tree_relative(const char *root, const char *path);

/* By its extension: a source or a header. */
bool tree_is_code(const char *path);
/* By its name: for people to read, so that no build depends on it. */
bool tree_is_document(const char *path);
/* Whether the folder is hidden, or a tool made it, so that only its committed files are the project's. */
bool tree_is_hidden_or_generated(const char *folder);
/* By its name: a file that tells a build tool how to compile. */
bool tree_is_build_file(const char *path);
/* If the file lies in a folder of copied libraries, such as third_party, its path from there; else NULL. */
const char *tree_vendored_part(const Tree *tree, const char *file);
