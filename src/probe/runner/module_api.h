/* HIP's module API mirrors the CUDA driver's, call for call. This is the part that they share. */
#pragma once

#include "probe/runner/backend.h"

typedef enum {
    CALL_INIT,
    CALL_COUNT_DEVICES,
    CALL_GET_DEVICE,
    CALL_GET_NAME,
    CALL_LOAD,
    CALL_GET_FUNCTION,
    CALL_ALLOCATE,
    CALL_UPLOAD,
    CALL_LAUNCH,
    CALL_WAIT,
    CALL_DOWNLOAD,
    CALL_FREE,
    CALL_COUNT
} DriverCall;

typedef struct {
    const char *title; /* "CUDA" */
    const char *symbols[CALL_COUNT];
    const char *(*error_name)(int status); /* NULL for one that it does not know */
} ModuleApi;

/* Starts the library, and gives the handle and the name of its first device. */
bool module_open(const ModuleApi *api, void *library, int *handle, Opened *device, GError **error);
/* False, with the error's name, unless the status is success. */
bool module_succeeded(const char *call, int status, GError **error);

bool module_load(const json_t *program, GError **error);
bool module_launch(const Launch *launch, GError **error);
