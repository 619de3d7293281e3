/* What the functions of API_KERNELS do. */
#pragma once

#include "model/runtime.h"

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
