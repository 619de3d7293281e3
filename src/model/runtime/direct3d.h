/* The rows of API_DIRECT3D: the functions of Direct3D 11 and 12 that feed shaders. */
#pragma once

#include "model/runtime.h"

typedef enum {
    DIRECT3D_POINTER_GET,     /* of a smart pointer to an interface */
    DIRECT3D_POINTER_ADDRESS, /* the same, to be filled */

    DIRECT3D_11_DESCRIBE, /* the constructor of CD3D11_BUFFER_DESC */
    DIRECT3D_11_CREATE,   /* `extra` is the description */
    DIRECT3D_11_MAP,
    DIRECT3D_11_UPDATE, /* `extra` is the box */
    DIRECT3D_11_BIND,   /* `extra` is the stage, as Upload.stages has it */

    DIRECT3D_12_CREATE, /* its last argument gets the resource */
    DIRECT3D_12_MAP,
    DIRECT3D_12_ADDRESS,
    DIRECT3D_12_ROOT_VIEW,
    DIRECT3D_12_VIEW,
    DIRECT3D_12_DECLARE,        /* a root parameter; `index` is its register, and `size` its words if it is constants */
    DIRECT3D_12_UPDATE,         /* d3dx12.h's helper, whose last argument leads to the bytes */
    DIRECT3D_12_ROOT_CONSTANTS, /* `size` and `offset` count words of 4 bytes; with no `size`, `value` is one word */
} Direct3dAction;
