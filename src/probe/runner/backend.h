/* A way to launch kernels. A process opens one device, loads one program and ends, so nothing is ever unloaded. */
#pragma once

#include "base/json.h"

/* The three arguments of a probe's kernel. */
typedef struct {
    const char *kernel;
    void *out; /* copied to the device, and back */
    size_t out_size;
    const void *pattern; /* the array, and from its start the value */
    size_t pattern_size;
    size_t value_size; /* as the device has it */
} Launch;

typedef struct {
    const char *name, *driver, *architecture;
    bool absent; /* opening failed only because there is no such device, or no library for one */
} Opened;

typedef struct {
    const char *api;
    bool (*open)(Opened *device, GError **error);
    bool (*load)(const json_t *program, GError **error);
    bool (*launch)(const Launch *launch, GError **error);
} Backend;

extern const Backend cuda_backend, hip_backend, opencl_backend;

/* The file that the HIP back end loads. By default it is NULL, and the back end looks for one. */
void hip_choose_library(const char *path);
const char *hip_chosen_library(void);
