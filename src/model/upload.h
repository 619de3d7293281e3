/* What a host does to feed its shaders, whatever the API. An Upload is the data of a Fact: follow/ makes one for each
 * step that it sees, and link/block_uploads.c puts the steps together. It is plain data, and its strings are interned.
 *
 *     glBindBufferBase(GL_UNIFORM_BUFFER, 2, buffer)            STEP_BIND  the object `buffer` is at binding 2
 *     glNamedBufferSubData(buffer, 0, sizeof light, &light)     STEP_SEND  a Light goes to offset 0 of that object */
#pragma once

#include "model/call.h"

typedef enum { GRAPHICS_UNKNOWN, GRAPHICS_VULKAN, GRAPHICS_OPENGL, GRAPHICS_DIRECT3D } GraphicsApi;

typedef enum {
    STEP_SEND,      /* `size` bytes of `type` go to `offset` */
    STEP_RANGE,     /* a buffer is made with `size` bytes, or push constants are declared from `offset` on */
    STEP_BIND,      /* `size` bytes of a buffer, from `offset` on, are for `binding`; see `buffer` for vertices */
    STEP_USE,       /* a pipeline's layout, a vertex array or their like is used with `shader` */
    STEP_NAME,      /* the block or the vertex input `target` is given `binding` */
    STEP_ATTRIBUTE, /* the vertex input at `binding`, or `target`, has `format`, `offset` and `stride` */
    STEP_CONSTANT,  /* the specialization constant `binding` has `size` bytes at `offset` of `type` */
    STEP_EXPOSE,    /* somewhere a pointer to `type` loses or gains its type */
    STEP_MEASURE,   /* somewhere the size of `type` is taken, or an offset in it */
    STEP_COUNT
} UploadStep;

typedef enum {
    UPLOAD_ANYWHERE, /* into memory of which no more is known */
    UPLOAD_UNIFORM,  /* or a constant buffer */
    UPLOAD_STORAGE,  /* or a structured buffer */
    UPLOAD_PUSH_CONSTANT,
    UPLOAD_VERTICES,
    UPLOAD_ELSEWHERE, /* indices, pixels, and whatever else no block reads */
} UploadKind;

/* The first of VkShaderStageFlagBits. */
enum {
    STAGE_VERTEX = 1,
    STAGE_HULL = 2,
    STAGE_DOMAIN = 4,
    STAGE_GEOMETRY = 8,
    STAGE_FRAGMENT = 16,
    STAGE_COMPUTE = 32
};

/* How an attribute lies in memory, and what the shader is given. */
typedef struct {
    const char *name;    /* "VK_FORMAT_R16G16_UNORM"; NULL if the format is not known */
    unsigned components; /* 1 to 4 */
    unsigned size;       /* of all of them, in bytes */
    bool is_packed;      /* its components are bits of one word */
    bool is_wide;        /* the shader is given components of 64 bits */
    Encoding stored, delivered;
} VertexFormat;

enum { MOST_OBJECTS = 4 };

/* A buffer, a layout or a vertex array, by a number of the follower's. It is one of these; with none it is unknown. */
typedef struct {
    unsigned count;
    unsigned numbers[MOST_OBJECTS];
} Objects;

typedef struct {
    UploadStep step;
    UploadKind kind;
    GraphicsApi api;
    const Type *type; /* the host's object, an element of its array, or its vertex; or NULL */
    const char *name; /* of the host's variable, or NULL */
    bool is_whole;    /* `type` is all that the pointer leads to, and no element of an array */
    bool is_punned;   /* the host has copied other bytes into the object, so its type does not tell what they are */
    bool is_in_place; /* the host writes or reads it through a pointer into the mapped buffer */
    int64_t offset, size, stride, binding; /* each may be NOT_CONSTANT */
    /* Tells the vertex buffers of one pipeline or vertex array apart; or NOT_CONSTANT. A STEP_BIND gives it its
     * `stride`, or else says that the attribute at `binding` is in it. */
    int64_t buffer;
    int64_t root_parameter; /* the index of Direct3D's root constants, or NOT_CONSTANT */
    unsigned stages;        /* as VkShaderStageFlags; 0 if they are not known */
    VertexFormat format;
    Objects objects;
    const char *target; /* the name of the block or of the vertex input, or NULL */
    /* As the host mentions it: a string that ends in its file's name, the name of the array that holds its binary, or
     * shader_text_mention() of a string that holds its text. NULL if it is not known. */
    const char *shader;
    Location location; /* where the host wrote its numbers, if that is not the place of the Fact */

    /* Set by follow_uploads(), as is a `location` that was left out: */
    unsigned source;      /* the index of the source that has that place */
    const char *function; /* in which it stands, or NULL */
} Upload;

/* One of which nothing else is known yet. */
static inline Upload upload_new(GraphicsApi api, UploadStep step, UploadKind kind)
{
    return (Upload){.step = step,
                    .kind = kind,
                    .api = api,
                    .offset = NOT_CONSTANT,
                    .size = NOT_CONSTANT,
                    .stride = NOT_CONSTANT,
                    .binding = NOT_CONSTANT,
                    .buffer = NOT_CONSTANT,
                    .root_parameter = NOT_CONSTANT};
}

/* vertex_format.c. One that is not known has no name. `delivered` is "float", "integer" or "double". */
VertexFormat vertex_format_of_vulkan(int64_t format);
/* By an enumerator of SDL_GPU or of WebGPU, whose numbers change from one version to the next. NULL is none. */
VertexFormat vertex_format_named(const char *name);
VertexFormat vertex_format_of_opengl(int64_t type, int64_t components, const char *delivered);

/* For fact_add(): equal for equal uploads. */
const char *upload_identity(const Upload *upload);
/* Stands for the shader whose text is in the string at this place. */
const char *shader_text_mention(Location literal);
