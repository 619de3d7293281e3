/* Every HIP header that has a stand-in. */
#include <hip/hip_runtime.h>

#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime_api.h>
#include <hip/hip_texture_types.h>
#include <hip/hip_vector_types.h>
#include <hip/hiprtc.h>
#ifdef __HIP__ /* The real one is for no plain host. */
#include <hip/hip_ext.h>
#endif
