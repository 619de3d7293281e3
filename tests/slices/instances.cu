// Each kernel here exists for another reason, and a slice must keep them all.
#include <algorithm>
#include <array>
#include <complex>
#include <cuda_fp16.h>
#include <tuple>
#include <vector>

struct Library {
    std::array<float, 3> force;
    std::complex<double> phase;
    std::tuple<char, int> pair;
    __half2 halves;
    void (*callback)(int){};
};
#pragma pack(push, 2)
struct Packed {
    char tag;
    double value;
};
#pragma pack(pop)
struct Differs {
    char tag;
#ifdef __CUDA_ARCH__
    long count;
#else
    int count;
#endif
};

template <class T> __global__ void each(T value) {}
static __global__ void never_launched(Library library, const Packed *packed) {}
extern "C" __global__ void by_name(Differs differs, float4 colour) {}
template __global__ void each<short>(short);
__constant__ Packed table[4];
template <class T> __device__ T scale;

template <class T> void start()
{
    each<<<1, 1>>>(T());
}
template void start<Packed>();

template <class T> void start_twice() { start<T>(), start<T *>(); }
struct Stepper {
    void step() { start_twice<double>(); }
};

void run(std::vector<unsigned> &all)
{
    std::for_each(all.begin(), all.end(), [](unsigned value) { each<<<1, 1>>>(value); });
    Packed packed = {};
    each<<<1, 1>>>([=] __device__() { return packed.value; });
    cudaMemcpyToSymbol(scale<double>, &packed.value, sizeof packed.value);
}
