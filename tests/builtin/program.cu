// An ordinary program for either vendor, which only has to compile.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <memory>
#include <vector>

#ifdef __HIP__
// These need no header.
__managed__ int early;
__host__ __device__ float root(float x) { return sqrtf(x); }

#include "hip.h"
#define API(name) hip##name
#define PARAMETER
texture<uchar4, hipTextureType2D, hipReadModeNormalizedFloat> picture;
#else
#include "cuda.h"
#define API(name) cuda##name
#define PARAMETER __grid_constant__
#endif

namespace {
struct __align__(16) Particle {
    float3 at;
    half2 weight;
    API(TextureObject_t) texture;
};
}

__constant__ float4 table[4];
__managed__ unsigned count;

__device__ __forceinline__ float shade(float x, int n)
{
    return sqrt(x) + std::sqrt(x) + std::pow(x, 2) + sqrt(n) + std::abs(x) + fminf(x, 1) + rsqrtf(x) +
           __expf(x) + min(n, 1) + max(x, 0.0) + std::min(x, 1.0f) + isnan(x) + std::floor(1.0 * x);
}

__device__ __noinline__ half blend(half a, half2 b)
{
    half sum = 0;
    sum += a * __low2half(b + b) - __float2half(1.0f);
    return sum < a ? __hadd(sum, a) : -sum;
}

template <class T, int n>
__global__ void __launch_bounds__(256, 2) step(const PARAMETER Particle particle, T *out)
{
    __shared__ float2 tile[warpSize];
    dim3 block = blockDim;
    unsigned i = blockIdx.x * block.x + threadIdx.x;
    tile[i] = make_float2(shade(particle.at.x, n), blend(1.0f, particle.weight));
    __syncthreads();
    atomicAdd(out, __shfl_down_sync(~0u, tile[0].y, 1) + tex2D<float>(particle.texture, 0, 0));
    atomicCAS(&count, 0, 1);
    __threadfence();
    assert(i < gridDim.x);
    printf("%f\n", table[i].w);
    delete new int;
#ifdef __HIP__
    float4 colour = tex2D(picture, 0, 0) * 2 + float4(1) - float4{1, 2, 3, 4};
    colour /= hipThreadIdx_x;
#endif
}

int main()
{
    Particle particle{}, *copy;
    float *out;
    API(Stream_t) stream;
    API(StreamCreate)(&stream);
    API(Malloc)(&copy, sizeof *copy);
    API(MallocManaged)((void **)&out, sizeof *out);
    API(Memcpy)(copy, &particle, sizeof particle, API(MemcpyHostToDevice));
    API(MemcpyToSymbol)(table, out, sizeof *out);
    step<float, 1><<<dim3(2, 2), 64, 0, stream>>>(particle, out);
#ifdef __HIP__
    hipLaunchKernelGGL(HIP_KERNEL_NAME(step<float, 2>), 1, 64, 0, 0, particle, out);
#endif
    return API(DeviceSynchronize)() != API(Success);
}
