/* What the functions of API_KERNELS do. */
#pragma once

#include "model/runtime.h"

typedef enum {
    ACTION_CREATE_PROGRAM, /* from source text */
    ACTION_LOAD_BINARY,    /* makes a program whose source is not given */
    ACTION_BUILD_PROGRAM,
    ACTION_LINK_PROGRAMS,
    ACTION_GET_CODE, /* of a program that has been built */
    ACTION_GET_KERNEL,
    ACTION_GET_ALL_KERNELS,
    ACTION_BUILD_KERNELS,   /* of HIPRT: `value` is a list of names and `extra` one of options, each after its count.
                             * `details` are the options that it adds. */
    ACTION_COPY_HANDLE,     /* gives another handle of the same kernel or module */
    ACTION_LOWER_NAME,      /* gives the symbol of an expression such as "fill<int>" */
    ACTION_CREATE_PIPELINE, /* of OptiX, whose options name the variable of the launch parameters */
    ACTION_CREATE_BUFFER,
    ACTION_COPY_BUFFER,   /* between a buffer and host memory, either way */
    ACTION_PUSH_ARGUMENT, /* for the next launch, at an offset */

    /* These are crossings: */
    ACTION_SET_ARGUMENT,    /* by its size and address */
    ACTION_SET_POINTER,     /* to shared virtual memory */
    ACTION_SET_VALUE,       /* by its C++ type */
    ACTION_SET_BYTES,       /* at an offset among the parameters */
    ACTION_ENQUEUE,         /* launches with the arguments that have been set */
    ACTION_LAUNCH,          /* with an array of pointers, or a packed buffer */
    ACTION_LAUNCH_PUSHED,   /* with the arguments that have been pushed */
    ACTION_LAUNCH_STRUCT,   /* with a struct that holds the kernel and those */
    ACTION_LAUNCH_VALUES,   /* with the rest of the call's arguments, by their C++ types */
    ACTION_LAUNCH_PIPELINE, /* of OptiX */
} Action;
