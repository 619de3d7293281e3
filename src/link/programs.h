/* Which host sources share which headers with a device source, as far as their text shows.
 *
 * Two programs may build one header in two ways. A host and a device source are taken for parts of different programs
 * if each has a nearer partner that includes the header: in its own target, or else in a nearer folder. */
#pragma once

#include "project/project.h"

/* It stays for the run. For one thread at a time. */
typedef struct {
    GHashTable *hosts, *devices; /* a file -> the sources (Compilation) that may include it */
    GPtrArray *mains;            /* the sources that define main() */
    GPtrArray *computing;        /* host sources with an #include that a macro names */
    GHashTable *vague;           /* the candidates of an ambiguous #include -> the host sources that have one */
    GHashTable *strings;         /* a word or a file's name -> the host sources that have it as a string */
    GHashTable *types; /* once it is needed: the name of a type -> a host source for each file that declares it */
    GHashTable *nearest;
} Programs;

typedef struct {
    const Compilation *source;
    GHashTable *headers; /* a set */
} Sharer;

Programs *programs_new(const Project *project);
/* A Sharer for each host source of the device source's program that may include some of these headers, by file. */
GArray *programs_sharers(const Programs *programs, const Compilation *device, GHashTable *headers);
/* The host sources that have the device source's name, or that of one of its functions, in a string. If none has,
 * those that alone declare a struct of its OpenCL kernels. */
GPtrArray *programs_naming(const Programs *programs, const Compilation *device);

/* Greater for sources that are likelier to be parts of one program: by their target, or else by their folders. */
unsigned sources_nearness(const Compilation *a, const Compilation *b);
bool sources_both_have_main(const Compilation *a, const Compilation *b);
/* Whether the source has a `main`, or one lies nearer to it than the other source does. */
bool programs_has_nearer_main(const Programs *programs, const Compilation *source, const Compilation *other);
/* Whether the build keeps the sources apart, or each has a nearer `main`. */
bool programs_are_two(const Programs *programs, const Compilation *a, const Compilation *b);
/* Whether a host source that may be linked with one of these has a `main`. */
bool program_has_main(const Project *project, const GPtrArray *sources);
/* Whether one source may keep a handle for the other: they share a folder, a target or a header, and not both have a
 * `main`. */
bool sources_are_related(const Compilation *a, const Compilation *b);
/* Lists of the sources (Compilation), such that none is related to one of another list. */
GPtrArray *programs_divide(const GPtrArray *sources);
/* The types that an OpenCL source declares, and that its kernels' parameters name. */
GPtrArray *kernel_struct_names(const Compilation *device);
