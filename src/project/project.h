/* A project's sources, sorted into those that a GPU compiler reads and those that only a plain host does. */
#pragma once

#include "project/compilation.h"
#include "settings/settings.h"

/* It stays for the run. */
typedef struct {
    const Settings *settings;
    const char *database;       /* its path, or NULL */
    const char *database_fault; /* where that does not stop the run: why the database cannot be used, or NULL */
    GPtrArray *listed;          /* Compilation: the database's entries */
    GPtrArray *notes;           /* messages for the user */
    GPtrArray *errors;          /* messages: what could not be read, and may hold GPU code */
    Tree *tree;
    Graph *graph;
    GPtrArray *devices, *hosts; /* Compilation, sorted by file */
    GHashTable *by_file;        /* the same: a file -> its Compilations */
    GPtrArray *unbuilt;         /* the paths of device sources of back ends that the database's build leaves out */
    GPtrArray *made;            /* Compilation: all that the database does not list */
    unsigned languages;         /* those of HIP and CUDA that it plainly uses */
    int64_t opened;             /* g_get_real_time() before any of its files was read */
    GHashTable *device_words;
} Project;

Project *project_open(const Settings *settings, GError **error);
/* The file as a device source, whatever its text shows. */
Compilation *project_as_device(Project *project, const char *file);
/* The same for a file that only hosts are known to read. It has the definitions and folders of one that does. */
Compilation *project_as_shared(Project *project, const char *file);
/* The file as a plain host reads it alone. */
Compilation *project_as_host(Project *project, const char *file);
/* As device_words_find() gives them. */
GHashTable *project_device_words(Project *project);
bool project_excludes(const Project *project, const char *file);
/* How many of its files under the folder no device source reaches. */
unsigned project_other_files(const Project *project, const char *folder);
