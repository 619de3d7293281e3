/* The rows of API_COPIES: the functions of CUDA and HIP that copy bytes, or give a device variable's address. */
#pragma once

#include "model/runtime.h"

/* A row's `text` is the device variable or its name, `handle` an address on the device, `value` one on the host, and
 * `extra` a cudaMemcpyKind. */
typedef enum {
    COPY_TO_DEVICE,
    COPY_FROM_DEVICE,
    COPY_EITHER_WAY,  /* `handle` is the destination and `value` the source, whichever they are */
    COPY_GET_ADDRESS, /* stores it in `result`, and the variable's size in `size` */
} CopyAction;

/* The values of cudaMemcpyKind and hipMemcpyKind. */
enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST };
