/* What the jobs of side/c/jobs.h share. */
#pragma once

#include "jobs/dependencies.h"
#include "side/c/jobs.h"

/* A preamble as libclang has precompiled it. */
typedef struct {
    const char *path;  /* in the cache */
    GBytes *inventory; /* its line, which covers the preambles before it too */
    const char *words; /* those of that inventory */
    unsigned headers;  /* how many system headers that has */
    bool passes_code;  /* as its Preamble does */
} Precompiled;

typedef struct Job {
    const Side *side;
    const ScanJob *scan;
    const Inventory *inventory;
    Invocation request;
    const Precompiled *start; /* what a scan starts from, or NULL */
    const char *saves;        /* where a precompiled header is to be written, or NULL */
    GBytes *(*run)(struct Job *job, GBytes **dependencies, GError **error);

    /* Set by job_work(): */
    const char *folder;
    int64_t started;
} Job;

/* A CacheWork: runs the job in a scratch folder. */
GBytes *job_work(void *context, GBytes **dependencies, GError **error);
GBytes *job_run_reader(GPtrArray *arguments, const char *folder, GError **error);
/* What the result rests on: the files of the scan, and `more`, which may be NULL. */
GBytes *job_dependencies(const Job *job, const Inventory *inventory, const GPtrArray *more, Outlasting outlasts);
const char *job_precompiled_path(const char *extension);

/* Precompiles a preamble on top of `before`, which may be NULL. False if it has an error, or reads a project's file. */
bool job_precompile_scan(const Side *side, const char *text, const Precompiled *before, Precompiled *made);
/* The same with the side's own compiler, in one piece. Gives the path, or NULL. */
const char *job_precompile(const Side *side, const Inventory *inventory, const char *text);

/* precompile.c */
/* The text's preambles (Precompiled) that are worth it, from the shortest on. NULL or empty if none is. */
GArray *precompile_for_scan(const Side *side, const ScanJob *request);
/* The header that the side's compiler can start from, where the text's scan did so; or NULL. */
const char *precompile_for_compiler(const Side *side, const Inventory *inventory, const char *text);
