/* A project's sources, sorted into those that a GPU compiler reads and those that only a plain host does. */
#pragma once

#include "project/build/learn.h"
#include "project/build/torch.h"
#include "project/build_files.h"
#include "settings/settings.h"

/* It stays for the run. */
typedef struct {
    const Settings *settings;
    const char *database;       /* its path, or NULL */
    const char *database_fault; /* where that does not stop the run: why the database cannot be used, or NULL */
    const Learnt *learnt;       /* NULL unless --build made the database */
    GPtrArray *listed;          /* Compilation: the database's entries */
    GPtrArray *notes;           /* messages for the user */
    GPtrArray *errors;          /* messages: what could not be read, and may hold GPU code */
    GArray *gaps;               /* Warning: entries that were not used as the database has them */
    GArray *macros;             /* BuildMacro: those of the build files */
    const char *build_option;   /* the --build that would learn the build, or did; NULL if no tool is known */
    TorchFlags torch;
    Tree *tree;
    Graph *graph;
    GPtrArray *devices, *hosts; /* Compilation, sorted by file */
    GHashTable *by_file;        /* the same: a file -> its Compilations */
    GPtrArray *unbuilt;         /* the paths of device sources that the database's build leaves out */
    GPtrArray *vendored;        /* the paths of those that are a copied library's tests, examples and stray headers */
    GHashTable *reached;        /* the folders and the stems of copied libraries' files that it includes; or NULL */
    GHashTable *incomplete;     /* a device source -> the first header that it lacks, whichever branches are taken */
    GPtrArray *made;            /* Compilation: all that the database does not list */
    unsigned languages;         /* those of HIP and CUDA that it plainly uses */
    int64_t opened;             /* g_get_real_time() before any of its files was read */
} Project;

Project *project_open(const Settings *settings, GError **error);
/* The file as a device source, whatever its text shows. */
Compilation *project_as_device(Project *project, const char *file);
/* The same for a file that only hosts are known to read. It has the definitions and folders of one that does. */
Compilation *project_as_shared(Project *project, const char *file);
/* The file as a plain host reads it alone. */
Compilation *project_as_host(Project *project, const char *file);
/* Whether the configuration leaves the file out, or it is a copied library's and nothing shows that it is used. */
bool project_excludes(const Project *project, const char *file);
/* How many of its files under the folder no device source reaches. */
unsigned project_other_files(const Project *project, const char *folder);

/* guesses.c. Any thread may call these. */
/* The macros (Guess) of which it is not known how the build defines them for the file. `source` may be NULL. */
GArray *project_guesses(const Project *project, const Compilation *source, const char *file);
/* The --build that would learn how the file is compiled, or did; NULL if no tool is known. */
const char *project_build_option(const Project *project, const char *file);
/* What is said of a macro that an omitted source has from another. */
Guess project_omission_guess(const Project *project);
