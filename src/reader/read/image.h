/* One piece of device code that a user's build made: an AMD code object, a cubin, PTX, or bitcode. */
#pragma once

#include "model/origin.h"
#include "model/result.h"
#include "reader/read/llvm.h"
#include "reader/read/ptx.h"

typedef struct {
    Vendor vendor;
    const char *architecture; /* or NULL */
    GPtrArray *tables;        /* KernelTable */
    GHashTable *variables;    /* symbol -> size */
    Dwarf *dwarf;
    Bitcode bitcode;
    Ptx ptx;
} Image;

/* If the bytes are no device code, this succeeds and the image has no vendor. They must outlive the image. */
bool image_open(Image *image, GBytes *bytes, GError **error);
void image_clear(Image *image);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Image, image_clear)

/* image_model.c */
/* The model's entities are the kernels, the device variables, and the records and typedefs whose last word is among
 * `wanted`. What the debug information does not describe is an opaque type, with its size if a table gives it, and
 * its name if a symbol does. A record is `unscoped` if its name lacks its namespaces and classes. */
Model *image_read(const Image *image, GHashTable *wanted, Origins *origins, GError **error);
