/* What a run found: each file's sides, the things that were paired across them, and the findings. */
#pragma once

#include "model/crossing.h"
#include "model/finding.h"

typedef enum { ROLE_HOST, ROLE_DEVICE } Role;
/* A set: a plain host may have read the headers of none, one or both. */
typedef enum { VENDOR_NONE = 0, VENDOR_AMD = 1, VENDOR_NVIDIA = 2 } Vendor;
typedef enum { SIDE_OK, SIDE_SKIPPED, SIDE_FAILED } SideStatus;

typedef struct {
    const char *name;
    Role role;
    SideStatus status;
    const char *reason;         /* why it was skipped or failed */
    const char *skip_topic;     /* the reason for skipping it without its example, if it has one; else NULL */
    bool skip_is_plain;         /* the file is plainly not for this side, or a warning says that it was skipped */
    const char *diagnostics;    /* the compiler's first errors */
    const char *advice;         /* what to try */
    const char *missing_header; /* the #include for which it failed, if no folder holds that; or NULL */
    const char *compiler;
    const char *target;
    const char *family; /* shared by the passes of one compiler; NULL for a plain host */
    const char *file;   /* the file that it read */
    Vendor vendor;
    const char *sdk;       /* the release whose real headers it read, as "CUDA 12.8"; or NULL */
    const char *stand_ins; /* the release that kabicheck's stand-ins model, if it read those; or NULL */
    const char *note;      /* a sentence about its compiler or its headers; or NULL */
    bool c_language;
    bool freestanding;      /* it has no standard headers */
    bool vague;             /* its debug information leaves out alignments and the lines of members */
    const char *body_error; /* the error for which function bodies were skipped, or NULL */
    struct {
        const char *name, *driver, *architecture;
    } device;               /* on which it was probed; NULL strings if it was not */
    const char *not_probed; /* why --probe left it out, or NULL */
    GPtrArray *flags;
    GPtrArray *sources; /* the project's files that it read */
    Model *model;       /* NULL unless its status is ok */
} SideResult;

/* Indexes of a host and a device side that must agree. */
typedef struct {
    unsigned host;
    unsigned device;
} SidePair;

/* One side's view of a subject. */
typedef struct {
    const Type *type; /* NULL if the side lacks it */
    const char *name; /* of a kernel or variable, as this side has it: the passes may have other instances */
    uint64_t align;   /* 0 if it was not measured */
    const char *spelling;
    const char *symbol;
    const char *problem; /* why the side's definition could not be read */
    bool emitted;        /* of a kernel: the device has its code, or the host a stub that launches it */
    /* As the compiler's code and the device have it: a struct of the same fields in the side's model, or NULL. A field
     * that could not be measured is at OFFSET_UNKNOWN. */
    const Type *generated, *probed;
} Layout;

typedef enum { SUBJECT_TYPE, SUBJECT_KERNEL, SUBJECT_GLOBAL } SubjectKind;
typedef enum { STATUS_MATCH, STATUS_MISMATCH, STATUS_ONE_SIDED, STATUS_UNCHECKED } SubjectStatus;

/* A type, kernel or device variable, paired across the sides. */
struct Subject {
    SubjectKind kind;
    const char *name;
    const char *symbol;
    GPtrArray *aliases;
    const char *public_alias; /* one that any code may use on every side, or NULL */
    GPtrArray *kernels;       /* names of the kernels that carry it */
    Location location;
    SubjectStatus status;
    bool minor;             /* listed only if it differs: an enum, or a name that is a scalar on some side */
    bool carried;           /* a system or local type, which counts only because a kernel carries it */
    bool excluded;          /* by --type or --ignore-type */
    bool stays_on_one_side; /* it may differ, but nothing takes it across, so it is no crossing */
    bool uploaded;          /* host code copies one to the device */
    bool paired;            /* by --pair or a comment */
    const Block *block;     /* the shader's block that it is, or that it lies in; or NULL */
    const Member *holder;   /* the member of that block through which it was paired, or NULL */
    uint64_t host_start;    /* the byte of the block at which the host's struct starts */
    Layout layouts[];       /* one for each side of its file */
};

struct FileResult {
    const struct Unit *unit; /* which it is the result of, or NULL */
    const char *path;        /* as reports give it */
    const char *error;       /* why it could not be checked at all, or NULL */
    GPtrArray *sides;        /* SideResult */
    GArray *pairs;           /* SidePair */
    GPtrArray *subjects;
    GPtrArray *annexes;  /* FileResult: the two sides of each comparison with another source, which findings point to */
    GArray *crossings;   /* Crossing */
    GPtrArray *findings; /* until the run takes them */
    unsigned launches;   /* untyped launches that were compared */
    unsigned unpaired_launches;
};

typedef struct {
    GPtrArray *files;    /* FileResult */
    GPtrArray *findings; /* sorted; each stands once */
    GPtrArray *errors;   /* messages: what went wrong apart from any one file */
    GPtrArray *notes;    /* messages: what the user should know of the run as a whole */
    unsigned suppressed;
    unsigned other_files; /* of a project: those that are not GPU code */
    bool partial;         /* it is a shard, or checks only what an edit affects */
    bool strict;
} Run;

typedef enum { VERDICT_MATCH, VERDICT_MISMATCH, VERDICT_ERROR } Verdict; /* the exit status */

/* The last four add up to the first. */
typedef struct {
    unsigned total, matched, mismatched, unchecked, accepted;
} CrossingCounts;

typedef struct {
    CrossingCounts crossings; /* once the account is closed */
    unsigned files, types, kernels, globals, launches, unpaired_launches;
    unsigned errors, warnings, unchecked; /* findings: mismatches, warnings and gaps */
    bool has_failure; /* something went wrong that no user can accept, such as a side that did not compile */
    Verdict verdict;
} Summary;

FileResult *file_result_new(const char *path);
void file_result_free(FileResult *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileResult, file_result_free)
SideResult *file_add_side(FileResult *file, const char *name, Role role);
/* A side that is new takes all but the other's name, and shares its model. */
void side_result_copy(SideResult *side, const SideResult *other);
/* The file's sides must all have been added. */
Subject *file_add_subject(FileResult *file, SubjectKind kind, const char *name);
/* `subject` is NULL for a finding about the whole file. */
Finding *file_add_finding(FileResult *file, Rule rule, const Subject *subject, const char *message);

static inline SideResult *file_side(const FileResult *file, unsigned index)
{
    return file->sides->pdata[index];
}

/* Names some of a file's sides for a message: "host", "amdgcn and nvptx", "the GPU compilers". */
const char *file_describe_sides(const FileResult *file, const GPtrArray *names);
/* "8 on host, 16 on the GPU compilers" */
const char *file_describe_values(const FileResult *file, const GArray *values);

/* Whether one of the globs matches its name or an alias. */
bool subject_matches_any(const Subject *subject, const GPtrArray *globs);
/* Whether reports list it. */
bool subject_is_listed(const Subject *subject);

Run *run_new(void);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
/* Takes the file and its findings. A finding that another file has already made gains this file's name. */
void run_add_file(Run *run, FileResult *file);
Summary run_summarize(const Run *run);
