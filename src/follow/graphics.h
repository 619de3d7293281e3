/* What the followers of the graphics APIs share. Each makes Uploads: see model/upload.h. */
#pragma once

#include "follow/walker.h"
#include "model/upload.h"

/* graphics.c */
/* A new handle: the address of a place, in whose members the follower keeps what it knows. */
const Value *object_new(Walker *walker, const Invoked *call);
/* Those that a handle may be. One that came from outside is known by where it is kept. */
Objects objects_of(const Walker *walker, const Value *handle);
/* A pointer to this offset of a buffer, through which a memcpy is seen to go there. */
const Value *object_mapped(Walker *walker, const Value *buffer, const Value *offset);
/* NOT_CONSTANT unless just one number can get here. */
int64_t constant_of(const Walker *walker, const Value *value);
/* The record that a sizeof or an offsetof in the value has measured, or NULL. */
const Type *type_measured(const Value *value);
/* Gives it this size, and the record of which that is the size or a multiple. */
void upload_set_size(const Walker *walker, Upload *upload, const Value *size);
/* `map(buffer, (void **)&lights)` shows by the type of `lights` what the host writes or reads in the mapped memory. */
void upload_through_result(Walker *walker, const Invoked *call, const Value *result, const Value *mapped);
/* `origin` is a value whose maker has a say in where the upload is reported, or NULL. */
void upload_add(Walker *walker, const Invoked *call, Upload upload, const Value *origin);
/* Adds one for each thing that the pointer may lead to, with its type and this size. */
void upload_send(Walker *walker, const Invoked *call, Upload upload, const Value *pointer, const Value *size);
/* Says that the objects are used with these shaders, as Upload.shader has them. */
void upload_uses(Walker *walker, const Invoked *call, GraphicsApi api, Objects objects, const GPtrArray *shaders);

/* graphics_search.c */
/* All that can be reached from some values. */
typedef struct {
    GPtrArray *shaders; /* as Upload.shader has them */
    GPtrArray *structs; /* Place: those with a member that a library declares */
    GHashTable *seen;
} Reached;

Reached reached_new(void);
void reached_clear(Reached *reached);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reached, reached_clear)
void reach_from(Walker *walker, Reached *reached, const Value *value);
/* From the parameters of the innermost function around the walk's place that was given a shader. */
void reach_shaders_around(Walker *walker, Reached *reached);
/* What was stored in a member of a library's struct, or NULL. */
const Value *member_value(Walker *walker, Place *object, const char *name);
/* Keeps the shaders with a handle, from which they are then reached. */
void object_add_shaders(Walker *walker, const Value *handle, const GPtrArray *shaders);

/* graphics_vulkan.c and graphics_opengl.c */
const Value *follow_vulkan_call(Walker *walker, const Invoked *call, const RuntimeFunction *function);
const Value *follow_opengl_call(Walker *walker, const Invoked *call, const RuntimeFunction *function);
/* Adds the attributes, ranges and constants that the call is given, for the shaders that it is given. */
void describe_arguments(Walker *walker, const Invoked *call);
