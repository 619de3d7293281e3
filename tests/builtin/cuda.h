/* Every CUDA header that has a stand-in. */
#include <builtin_types.h>
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cuda_runtime_api.h>
#include <driver_types.h>
#include <nvrtc.h>
#include <surface_types.h>
#include <texture_types.h>
#include <vector_functions.h>
#include <vector_types.h>
#ifndef __CUDA__ /* clang has its own threadIdx for the real SDK. */
#include <device_launch_parameters.h>
#endif
