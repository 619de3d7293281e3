/* The rows of API_GRAPHICS: the functions of Vulkan and OpenGL that feed shaders. */
#pragma once

#include "model/runtime.h"

typedef enum {
    /* Vulkan */
    VULKAN_CREATE_MODULE,
    VULKAN_CREATE_LAYOUT,
    VULKAN_CREATE_PIPELINES,
    VULKAN_PUSH,
    VULKAN_CREATE_BUFFER,
    VULKAN_ALLOCATE,
    VULKAN_BIND_MEMORY,
    VULKAN_MAP,
    VULKAN_UPDATE_BUFFER,
    VULKAN_WRITE_DESCRIPTORS,
    VULKAN_DESCRIBE,  /* it is given descriptions of attributes, and nothing of the shaders */
    VULKAN_CONSTRUCT, /* a constructor of the C++ bindings; `details` names the member that each argument sets */

    OPENGL_GENERATE,
    OPENGL_CREATE,      /* a shader or a program */
    OPENGL_ADD_SHADERS, /* to a shader its text, or to a program a shader */
    OPENGL_USE_PROGRAM,
    OPENGL_BIND_VERTEX_ARRAY,
    OPENGL_DRAW,
    OPENGL_BIND_BUFFER, /* to a target, and with an `index` to a binding */
    OPENGL_ALLOCATE,    /* and fill */
    OPENGL_UPDATE,
    OPENGL_MAP,
    OPENGL_LOOK_UP, /* a block or an input by its name */
    OPENGL_BIND_BLOCK,
    OPENGL_BIND_INPUT,
    OPENGL_ATTRIBUTE,      /* `details` is what the shader is given: "float", "integer" or "double" */
    OPENGL_BIND_VERTICES,  /* to the binding `index` */
    OPENGL_CHOOSE_BINDING, /* `value`, for the attribute `index` */
} GraphicsAction;

/* Beside its usual meanings, a row's `extra` is OpenGL's target, Vulkan's stages, or an attribute's type; and its
 * `size` is an attribute's stride, whose `count` is its components. */
