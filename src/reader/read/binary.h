/* Finds the device code in whatever a build made, through archives, objects, bundles and fat binaries. */
#pragma once

#include "model/origin.h"

/* An array with an object for each image: its "vendor", "architecture" and "model"; or, in place of those, the "form"
 * in which it cannot be read. One from an archive names its "member". The array is empty for a file with no device
 * code, and NULL for a damaged one. `wanted` is as for image_read(). */
json_t *binary_read(GBytes *bytes, const char *path, GHashTable *wanted, Origins *origins, GError **error);
