/* The functions of the GPU runtimes that name a kernel or give it arguments, and the comment that names one. */
#pragma once

#include "model/result.h"

typedef enum {
    ACTION_CREATE_PROGRAM, /* from source text */
    ACTION_BUILD_PROGRAM,
    ACTION_GET_KERNEL,
    ACTION_COPY_HANDLE,     /* gives another handle of the same kernel */
    ACTION_LOWER_NAME,      /* gives the symbol of an expression such as "fill<int>" */
    ACTION_CREATE_PIPELINE, /* of OptiX, whose options name the variable of the launch parameters */

    /* These are crossings: */
    ACTION_SET_ARGUMENT,    /* by its size and address */
    ACTION_SET_POINTER,     /* to shared virtual memory */
    ACTION_SET_VALUE,       /* by its C++ type */
    ACTION_LAUNCH,          /* with an array of pointers, or a packed buffer */
    ACTION_LAUNCH_STRUCT,   /* with a struct that holds the kernel and those */
    ACTION_LAUNCH_VALUES,   /* with the rest of the call's arguments, by their C++ types */
    ACTION_LAUNCH_PIPELINE, /* of OptiX */
} Action;

enum { RETURNED = -1 };

/* Arguments count from 1, and 0 means that there is none. A method's object is its first. */
typedef struct {
    const char *prefixes; /* "cu hip": each starts one function's name */
    const char *stem;
    Action action;
    int result;  /* where the new handle is stored, or RETURNED */
    int handle;  /* the kernel, or the program or module */
    int text;    /* the kernel's name, the program's source, or the options */
    int count;   /* of the strings, if `text` is an array of them */
    int index;   /* of the kernel's parameter */
    int size;    /* in bytes */
    int value;   /* the argument, the array of them, or the struct */
    int extra;   /* the list that gives a packed buffer */
    int headers; /* their number; their texts and their names follow */
} RuntimeFunction;

/* NULL if the name is not in the table. A suffix such as "_v2" does not count. */
const RuntimeFunction *runtime_function(const char *name);

static inline bool action_crosses(Action action)
{
    return action >= ACTION_SET_ARGUMENT;
}

typedef enum { RUNTIME_UNKNOWN, RUNTIME_OPENCL, RUNTIME_CUDA, RUNTIME_HIP } Runtime;

Runtime runtime_of(const char *function);
/* Whether a word of a source may be a call of one of the functions, or the type of a kernel's handle. */
bool runtime_has_word(const char *word);

/* `// kabicheck: launch KERNEL`, whose group is the kernel. */
#define LAUNCH_COMMENT "(?://|/\\*)\\s*kabicheck:\\s*launch\\b[ \\t]*(.*?)\\s*(?:\\*/|$)"

/* The line of the launch comment that stands on this line or among the comments right above it, or 0. */
unsigned launch_comment_find(const char *file, unsigned line);
/* The kernel that the comment on this line names, or NULL if there is no such comment. */
const char *launch_comment_kernel(const char *file, unsigned line);
