/* A project's sources, sorted into those that a GPU compiler reads and those that only a plain host does. */
#pragma once

#include "project/compilation.h"

typedef struct {
    const char *root;
    const GPtrArray *listed;   /* Compilation: the database's entries */
    const GPtrArray *excluded; /* globs */
    /* Adds the flags that the user and the configuration give to a source. */
    void (*add_flags)(const Compilation *source, GPtrArray *flags, void *context);
    void *context;
} Blueprint;

/* It stays for the run. */
typedef struct {
    Blueprint blueprint;
    Tree *tree;
    Graph *graph;
    GPtrArray *devices, *hosts; /* Compilation, sorted by file */
    GPtrArray *unbuilt;         /* device sources of a vendor that the database's build leaves out */
    GPtrArray *made;            /* Compilation: all that the database does not list */
    unsigned languages;         /* those of HIP and CUDA that it plainly uses */
} Project;

Project *project_open(const Blueprint *blueprint);
/* The file as a device source, whatever its text shows. */
Compilation *project_as_device(Project *project, const char *file);
/* The same for a file that only hosts are known to read. It has the definitions and folders of one that does. */
Compilation *project_as_shared(Project *project, const char *file);
/* The file as a plain host reads it alone. */
Compilation *project_as_host(Project *project, const char *file);
bool project_excludes(const Project *project, const char *file);
/* How many of its files under the folder no device source reaches. */
unsigned project_other_files(const Project *project, const char *folder);
