/* Reads what a compiler wrote (bitcode, an object, or PTX) into a model. */
#pragma once

#include "model/origin.h"

typedef struct {
    Origins *origins;
    const char *stubs;       /* the text of nvcc's stub source, or NULL */
    const char *host_source; /* the text that nvcc gave the host's compiler, or NULL */
    bool discover;           /* also list the project's types by name, for those that a scan cannot see */
    bool functors;           /* also list the project's closures and records as possible SYCL kernels */
    bool variables;          /* each variable is a device variable, as in an OpenMP device pass */
} ReadOptions;

/* The model's entities are:
 * - for each entry of a harness, an instance named as its struct is, with the entry's number as its `align`;
 * - the kernels of device code, with their parameters;
 * - the kernels that a host pass can launch. Those of clang have no type, and the symbol of their stub as `spelling`;
 * - with no type, the device variables of PTX, and whatever `discover` found. */
Model *artifact_read(GBytes *bytes, const ReadOptions *options, GError **error);
