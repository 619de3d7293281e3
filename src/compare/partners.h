/* Which field of one side answers to which of the other. */
#pragma once

#include "model/layout.h"

const char *field_label(const Field *field);

/* For each of the host's fields, the index of the device's with the same name, plus one; or 0. Several bases may have
 * one name, as in std::tuple, and nvcc lists bases in another order. If one side has no names, the order decides. */
unsigned *find_partners(const GArray *host, const GArray *device);
