/* The real header asks for the platform without including hip_common.h. */
#include <hip/hip_common.h>

#include_next <hip/channel_descriptor.h>
