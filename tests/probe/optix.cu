// As an OptiX program does, this calls a function that only OptiX's own compiler supplies: no driver loads it.
struct LaunchParams {
    unsigned width;
    float *frame;
};

extern "C" {
__constant__ LaunchParams params;
}

extern "C" __global__ void __raygen__render()
{
    unsigned index;
    asm volatile("call (%0), _optix_get_launch_index_x, ();" : "=r"(index));
    params.frame[index] = 1;
}
