#include "params.h"

#ifndef __global__
#define __global__ __attribute__((global))
#define __constant__ __attribute__((constant))
#endif

__constant__ float weights[4];

__global__ void run(char tag, Params params, float *out)
{
    *out = tag + params.count * params.scale + params.gain + weights[params.bias];
}

extern "C" __global__ void fill(int first, int last, double *out)
{
    out[first] = last;
}
