/* A side is one compiler, language and target. This folder alone knows how to find and call each. */
#pragma once

#include "base/process.h"
#include "model/result.h"
#include "side/c/toolchain/compiler.h"

typedef struct Side Side;
typedef struct Provider Provider;

typedef enum {
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_HIP,
    LANGUAGE_CUDA,
    LANGUAGE_OPENCL,
    LANGUAGE_SYCL,
    LANGUAGE_OPENMP,
    LANGUAGE_SHADER
} Language;

typedef enum {
    GOAL_LAYOUTS,    /* something with debug information, for the reader */
    GOAL_PREPROCESS, /* the text that the side compiles, with line markers and #defines */
    GOAL_PRECOMPILE, /* a precompiled header for GOAL_LAYOUTS */
    GOAL_CODE,       /* optimised device code: PTX from NVIDIA's compilers; from clang, what `extra` asks for */
} Goal;

/* See side/c/sliced.h. */
typedef enum {
    SLICE_NONE,
    SLICE_PREPROCESS, /* GOAL_PREPROCESS prints the text, without its #defines */
    SLICE_COMPILE,    /* the text is preprocessed, and holds what it needs of the runtime's header */
} SliceStep;

/* One run of a side's compiler. */
typedef struct {
    Goal goal;
    const char *text; /* the source */
    bool skip_bodies; /* only after side_prepare_to_skip_bodies(), or for a slice */
    bool both_passes; /* of nvcc's host pass: the run gives the device pass's layouts too */
    SliceStep slice_step;
    const GPtrArray *extra;  /* more arguments, in the compiler's own terms; or NULL */
    const char *precompiled; /* the path of a precompiled header to use, or to write; or NULL */
    const char *folder;      /* an empty scratch folder to work in */

    /* Set by side_invoke(): */
    Command command;
    const char *product;
    const char *device_product; /* with `both_passes` */
    const char *dependencies;   /* a make rule that lists the files read, or NULL */
    const char *stubs;          /* nvcc's stub source, or NULL */
} Invocation;

typedef struct {
    bool (*locate)(Side *side, GError **error);
    bool (*invoke)(const Side *side, Invocation *call, GError **error);
} Toolchain;

typedef struct {
    const char *name;
    Role role;
    Language language;
    Vendor vendor;
    const char *family;       /* shared by the passes of one compiler; NULL for a plain host */
    const char *architecture; /* the default, or NULL if NAME:ARCH is not for this kind */
    const Provider *provider;
    const Toolchain *toolchain;
    bool vendors_own; /* the vendor's own offline compiler, which carries the check where clang's mode fails */
    bool run_time;    /* compiles while the program runs: no host pass, and no C library */
} SideKind;

/* What a located side can do. */
typedef struct {
    bool exact_scan;        /* libclang sees what the compiler sees */
    bool scans_kernels;     /* libclang sees the kernels that the compiler sees, which is some clang */
    bool launches_by_name;  /* a host pass whose stubs do not say which of the device's symbols they launch */
    bool lists_types;       /* its debug information holds types that nothing uses */
    bool skips_bodies;      /* it can compile without function bodies */
    bool vague;             /* its debug information has no alignments, and no members of what is only pointed to */
    bool functors;          /* its kernels are function objects, which a host pass does not mark */
    bool lists_variables;   /* each variable in its debug information is a device variable */
    bool ignores_processor; /* a device pass that does not get the host's -mavx2 */
    bool gnu_precompiled;   /* it can precompile a header itself */
    bool scan_precompiled;  /* it reads a header that libclang precompiled */
} Capabilities;

/* Strings are interned. */
struct Side {
    const SideKind *kind;
    const char *name;         /* as the user typed it */
    const char *architecture; /* or NULL */
    const char *program;      /* the compiler that the user chose, or NULL */
    const char *host_program; /* the host compiler that nvcc is to call, or NULL */
    const char *host_target;  /* or NULL */
    GPtrArray *flags;         /* as flags_add() leaves them */
    GPtrArray *found_folders; /* of the project, found by their files' names: searched last, and not the system's */
    bool named;               /* by the user, so it is never skipped */
    bool builtin_headers;     /* the stand-ins serve, even if an SDK is installed */
    bool builds_it;           /* the compile database gives the source to this compiler, so it is not skipped either */
    bool built_apart;         /* a host pass for another target than that of the device passes' own host */
    bool stands_for_run_time; /* only NVRTC or hipRTC compiles its header */
    bool reads_c;             /* a side that takes both C and C++ has a source in C */
    const char *assumption;   /* a sentence for the user, if the architecture is a guess at the build's; or NULL */

    /* Set by side_locate(): */
    const Compiler *compiler; /* for nvcc, its host compiler; for a run-time compiler, clang if there is one */
    const char *tool;         /* the program or library that compiles */
    const char *description;  /* "nvcc 13.0.88" */
    const char *target;
    const char *keep;           /* what a variable needs before it, to be emitted on this side */
    const char *runtime_header; /* the vendor's, if the language does not include it unasked; else NULL */
    GPtrArray *arguments;       /* that choose the language, the target and the SDK */
    GPtrArray *scan_arguments;  /* the same for libclang */
    GPtrArray *system_folders;
    GPtrArray *sdk_folders;  /* searched after those of the user's flags, and before the compiler's own */
    GPtrArray *last_folders; /* searched after all others */
    bool follows_sdk;        /* if it reads stand-ins, they model the version of the SDK that the other sides read */
    const char *sdk_refusal; /* why its clang cannot read the installed SDK; or NULL */
    const char *note;        /* a sentence for the user about its headers; or NULL */
    Capabilities can;

    /* Set by side_prepare_to_skip_bodies(): */
    const char *failing_bodies; /* as bodies_with_errors() gives them; or NULL */

    /* Set by side_search_around(): */
    const char *installed; /* a file or folder among the system's that is checked as a project's is; or NULL */
};

extern const SideKind side_kinds[];
extern const unsigned side_kind_count;

/* From a name such as "amdgcn:gfx1100" or "host@debug". NULL if there is no such side or architecture. */
Side *side_new(const char *name, GError **error);
/* The name must be a side's. */
const SideKind *side_kind_named(const char *name);
/* The copy is not located. */
Side *side_copy(const Side *side);
void side_free(Side *side);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Side, side_free)

/* A host of another target cannot read a .cu or .hip source as plain C++, so it becomes the host pass of that language
 * for its target. `names` are the file's sides. */
void side_fit_to_source(Side *side, const char *file, const GPtrArray *names);
/* A shader's host that is written for Direct3D becomes `msvc`, unless the user or the build chose its compiler. Such a
 * side only scans: see toolchain/windows.h. */
void side_fit_to_windows(Side *side, const char *file);
/* Whether side_fit_to_source() changes a side of this kind. */
bool side_kind_fits_source(const SideKind *kind, const char *file);
/* Those of a build's architectures that a side of this kind compiles for. OpenMP may build for two vendors at once. */
GPtrArray *side_kind_architectures(const SideKind *kind, const GPtrArray *architectures);
/* Whether `name`, as in --side-flag, means this side. */
bool side_answers_to(const Side *side, const char *name);
/* The names of the sides for this device file, when the user names none. */
GPtrArray *side_default_names(const char *device_file, bool builtin_headers);

/* Finds the compiler and the SDK. The error says what to install. */
bool side_locate(Side *side, GError **error);
/* Lets a located side find what this file includes: in the folders above it, and in those that were found for it. */
void side_search_around(Side *side, const char *file);
/* Whether a compile with `skip_bodies` might get past these errors of the side's compiler. */
bool side_prepare_to_skip_bodies(Side *side, const char *errors);
/* Says in the result which headers a located side read. `headers` are the system's among them; it may be NULL. */
void side_describe_headers(const Side *side, const GPtrArray *headers, SideResult *result);
/* Writes the source into the call's folder, and sets the command that compiles it. */
bool side_invoke(const Side *side, Invocation *call, GError **error);
/* The whole command line for libclang, without the source. */
GPtrArray *side_scan_command(const Side *side);
/* Every folder in which an include may be looked for. */
GPtrArray *side_search_folders(const Side *side);
/* Differs whenever the same source might be compiled differently, the files that it includes aside. */
const char *side_fingerprint(const Side *side);
/* The name for a source of the side's language. */
const char *side_source_name(const Side *side);

static inline bool side_is_cxx(const Side *side)
{
    return side->kind->language != LANGUAGE_C && side->kind->language != LANGUAGE_OPENCL && !side->reads_c;
}
