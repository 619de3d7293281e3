// What the headers of HIP 7.2 give, for machines that do not have them.
#include <hip/hip_vector_types.h>

template <class T, unsigned size, unsigned align> constexpr bool laid_out = sizeof(T) == size && alignof(T) == align;

static_assert(laid_out<float2, 8, 8> && laid_out<float3, 12, 4> && laid_out<float4, 16, 16>, "");
static_assert(laid_out<short4, 8, 8> && laid_out<double3, 24, 8> && laid_out<double4, 32, 32>, "");
static_assert(__builtin_offsetof(float4, y) == 4 && __is_trivially_copyable(float4), "");

#ifdef _MSC_VER
static_assert(laid_out<uchar2, 2, 1> && laid_out<uchar4, 4, 1> && laid_out<short2, 4, 2>, "");
static_assert(laid_out<long2, 8, 8> && laid_out<longlong2, 16, 16> && laid_out<longlong4, 32, 16>, "");
#else
static_assert(laid_out<uchar2, 2, 2> && laid_out<uchar4, 4, 4> && laid_out<short2, 4, 4>, "");
static_assert(laid_out<long2, 16, 16> && laid_out<longlong2, 16, 16> && laid_out<longlong4, 32, 32>, "");

#include <hip/hip_fp16.h>
#include <hip/hip_runtime_api.h>

static_assert(HIP_VERSION_MAJOR == 7, "");
static_assert(laid_out<hipDeviceProp_t, 1472, 8> && __builtin_offsetof(hipDeviceProp_t, gcnArchName) == 1160, "");
#ifdef __HIP__
static_assert(laid_out<__half2, 4, 4>, "");
#else
static_assert(laid_out<__half2, 4, 2>, "");
#endif
#endif
