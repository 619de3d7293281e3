/* What the jobs of side/c/jobs.h share. */
#pragma once

#include "side/c/jobs.h"

typedef struct Job {
    const Side *side;
    const ScanJob *scan;
    const Inventory *inventory;
    Invocation request;
    const char *saves; /* where a precompiled header is to be written, or NULL */
    GBytes *(*run)(struct Job *job, GBytes **dependencies, GError **error);

    /* Set by job_work(): */
    const char *folder;
    int64_t started;
} Job;

/* A CacheWork: runs the job in a scratch folder. */
GBytes *job_work(void *context, GBytes **dependencies, GError **error);
GBytes *job_run_reader(GPtrArray *arguments, const char *folder, GError **error);
/* What the result rests on: the files of the scan, and `more`, which may be NULL. */
GBytes *job_dependencies(const Job *job, const Inventory *inventory, const GPtrArray *more, bool may_outlast_edits);
const char *job_precompiled_path(const char *extension);
