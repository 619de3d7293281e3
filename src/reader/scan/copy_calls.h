/* The runtimes' functions that copy bytes between host and device, or that give a device variable's address. */
#pragma once

#include "base/text.h"

typedef enum {
    CALL_TO_DEVICE,
    CALL_FROM_DEVICE,
    CALL_EITHER_WAY, /* `device` is the destination and `host` the source, whichever they are */
    CALL_GIVES_ADDRESS,
} CopyCallKind;

/* Arguments count from 1, and 0 stands for none. */
typedef struct {
    const char *name; /* a pattern */
    CopyCallKind kind;
    unsigned symbol;    /* the device variable, or its name */
    unsigned device;    /* an address on the device, or where to store one */
    unsigned host;      /* an address on the host */
    unsigned size;      /* in bytes, or where to store that */
    unsigned offset;    /* in bytes */
    unsigned direction; /* a cudaMemcpyKind */
} CopyCall;

/* The values of cudaMemcpyKind and hipMemcpyKind. */
enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, ANY_DIRECTION };

/* NULL if the function is none of them. */
const CopyCall *copy_call_named(const char *name);
