/* The one table of the runtimes' functions, and the comment that names a kernel. Each API has its rows in a file of
 * runtime/, and a function in follow/ that is given their calls. */
#pragma once

#include "model/result.h"

typedef enum { API_KERNELS, API_COPIES, API_GRAPHICS, API_DIRECT3D, API_COUNT } Api;

enum { RETURNED = -1 };

/* A library's method is named as "outermost namespace::class::method", and its constructor as "cl::Kernel::Kernel".
 * Arguments count from 1, and 0 means that there is none. A method's object is its first. */
typedef struct {
    const char *prefixes; /* "cu hip": each starts one function's name */
    const char *stem;
    int action;          /* of its API's own enum */
    bool crosses;        /* each call must end in a verdict, or else is reported as not followed */
    bool is_common;      /* so many sources call it that its name is no reason to parse one */
    int result;          /* where the new handle is stored, or RETURNED */
    int handle;          /* the kernel, or the program or module */
    int text;            /* the kernel's name, the program's source, or the options */
    int count;           /* of the strings, if `text` is an array of them */
    int index;           /* of the kernel's parameter */
    int size;            /* in bytes */
    int offset;          /* in bytes */
    int value;           /* the argument, the array of them, the struct, or the host's bytes */
    int extra;           /* the list that gives a packed buffer */
    int headers;         /* their number; their texts and their names follow */
    const void *details; /* whatever else its API has to say of it; or NULL */
} RuntimeFunction;

typedef struct {
    const RuntimeFunction *functions;
    size_t count;
    /* A source is parsed if it has the name of a function, or one of these, which end with NULL. The names of methods
     * are too common to count, so those that should are listed here. */
    const char *const *words;
} RuntimeTable;

/* NULL if the API has no such function. A suffix such as "_v2" does not count. Several APIs may have one function. */
const RuntimeFunction *runtime_function(Api api, const char *name);
/* Whether any API has it. */
bool runtime_has_function(const char *name);
/* Whether it crosses in any API. */
bool runtime_function_crosses(const char *name);
/* Whether a word of a source shows that it may call a function of the API. */
bool runtime_has_word(Api api, const char *word);
/* Whether the code of a file has the name of any function of the API, a common one too. */
bool runtime_is_called_in(const char *file, Api api);
/* Whether it has the name of a function that launches or copies, or of a handle's type. */
bool file_names_runtime(const char *file);

typedef enum { RUNTIME_UNKNOWN, RUNTIME_OPENCL, RUNTIME_CUDA, RUNTIME_HIP } Runtime;

Runtime runtime_of(const char *function);

/* `// kabicheck: launch KERNEL`, whose group is the kernel. */
#define LAUNCH_COMMENT "(?://|/\\*)\\s*kabicheck:\\s*launch\\b[ \\t]*(.*?)\\s*(?:\\*/|$)"

/* The line of the launch comment that stands on this line or among the comments right above it, or 0. */
unsigned launch_comment_find(const char *file, unsigned line);
/* The kernel that the comment on this line names, or NULL if there is no such comment. */
const char *launch_comment_kernel(const char *file, unsigned line);
