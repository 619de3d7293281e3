/* Where the user has dxc, its offsets replace those of our rules. It lists only the buffers that the shader uses. */
#pragma once

#include "side/side.h"

/* The one that the user named, or else the one on PATH. NULL if there is none. */
const char *dxc_find(const Side *side);
/* Gives the model's blocks the offsets that dxc has for them. `text` is preprocessed. The error is dxc's first. */
bool dxc_give_offsets(const Side *side, const char *text, bool has_16_bit_types, Model *model, GError **error);
