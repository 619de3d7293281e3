/* The rows of API_GRAPHICS: the functions of Vulkan and OpenGL that feed shaders. SDL_GPU and WebGPU describe
 * things as Vulkan does, and have its actions. */
#pragma once

#include "model/runtime.h"

/* Calls that the reader makes up: see reader/flow/vulkan_bindings.c. */
#define VULKAN_SETTER "vk::set"
#define VULKAN_NEW_ATTRIBUTE "vk::attribute"
#define VULKAN_CREATOR "vk::create::" /* and then the struct that describes what is made */

typedef enum {
    /* Vulkan */
    VULKAN_CREATE_MODULE, /* `details` is the member that has the code */
    VULKAN_CREATE_LAYOUT,
    VULKAN_CREATE_PIPELINES, /* `details` is the member that describes the vertices */
    VULKAN_PUSH,
    VULKAN_PUSH_UNIFORMS, /* to the binding `index`; `extra` is the stage itself */
    VULKAN_CREATE_BUFFER,
    VULKAN_ALLOCATE,
    VULKAN_BIND_MEMORY,
    VULKAN_MAP,
    VULKAN_UPDATE_BUFFER,
    VULKAN_WRITE_DESCRIPTORS,
    VULKAN_DESCRIBE,       /* it is given descriptions of attributes, and nothing of the shaders */
    VULKAN_NOTE_ATTRIBUTE, /* one is made, for a pipeline that may not be followed */
    VULKAN_SET,            /* its arguments are a struct, a member's name and a value */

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
