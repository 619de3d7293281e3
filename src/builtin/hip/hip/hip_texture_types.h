/* Another name for texture_types.h. */
#include "texture_types.h"
