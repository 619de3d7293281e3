#!/usr/bin/env bats
# Kernels, lambdas, device variables and untyped launches.

load common

HIP=(--sides "hip-host,amdgcn" --builtin-headers)

@test "instances of a variadic kernel template are found, also in a header" {
    cat >a.h <<'H'
#include <hip/hip_runtime.h>
template <class... T> __global__ void take(T... values) {}
void go() { take<<<1, 1>>>(1, 2.0); take<<<1, 1>>>('c', 2.0L); }
H
    check_json 1 "${HIP[@]}" a.h
    reports '[.files[0].kernels[] | [.name, .status]]' '[["take<char, long double>","mismatch"],["take<int, double>","match"]]'
}

@test "a parameter's offset is the code object's, not that of C's rules" {
    printf '#include <hip/hip_runtime.h>\nextern "C" __global__ void wide(char c, __int128 x) {}\n' >a.hip
    "$LLVM/clang" -x hip --offload-device-only --offload-arch=gfx90a -nogpulib -nogpuinc -S -o a.s - \
        <<<'extern "C" __attribute__((global)) void wide(char c, __int128 x) {}'
    check_json 0 "${HIP[@]}" a.hip
    reports '.files[0].kernels[0].layouts.amdgcn.fields[1].offset' "$(awk '/\.offset:/ && ++n == 2 { print $NF }' a.s)"
}

@test "a system type that a parameter points to is checked, and the finding names the kernel" {
    mkdir library
    echo 'struct Sample { char c; long double x; };' >library/sample.h
    printf '#include <hip/hip_runtime.h>\n#include <sample.h>\n__global__ void sum(const Sample *s) {}\n' >a.hip
    check_json 1 "${HIP[@]}" -isystem library a.hip
    reports '[.findings[] | select(.rule == "offset") | [.type, .kernels]]' '[["Sample",["sum"]]]'
}

@test "a lambda that one pass alone sees gives the next one another's name" {
    cat >a.hip <<'H'
#include <hip/hip_runtime.h>
template <class F> __global__ void run(F f) { f(); }
void go(int *p) {
#ifndef __HIP_DEVICE_COMPILE__
    auto log = [=] __device__ { *p = 0; };
#endif
    run<<<1, 1>>>([=] __device__ { *p = 1; });
    run<<<1, 1>>>([=] __device__ { *p = 2; });
}
H
    check_json 1 "${HIP[@]}" a.hip
    finds kernel-name
}

@test "only what a byte copy breaks is not copyable" {
    cat >a.hip <<'H'
#include <hip/hip_runtime.h>
struct Shape { __host__ __device__ virtual float area() { return 0; } };
struct Counted { __host__ __device__ Counted(const Counted &) {} int n; };
__global__ void draw(Shape shape) {}
__global__ void count(Counted counted, Shape *shape) {}
H
    check_json 0 "${HIP[@]}" a.hip
    reports '[.findings[] | [.rule, .type]]' '[["not-copyable","draw"]]'
}

@test "parameters past NVIDIA's last limit are an error" {
    printf 'struct Big { char bytes[40000]; };\n__global__ void take(Big big) {}\n' >a.cu
    check_json 1 --sides cuda-host,nvptx --builtin-headers a.cu
    finds parameter-limit
}

launcher() {
    cat >kernel.hip <<'H'
#include <hip/hip_runtime.h>
struct View { int id; int2 size; };
extern "C" __global__ void shade(float *pixels, long count) {}
extern "C" __global__ void view(View view) {}
H
    printf 'void launch(const char *, void **);\n%s\n' "$1" >host.cpp
    shift
    check_json "$@" "${QUICK[@]}" host.cpp --device-file kernel.hip
}

@test "an array of arguments is paired by the kernel's name in its function" {
    launcher 'void go(float *pixels, int count) { void *args[] = {&pixels, &count}; launch("shade", args); }' 1
    reports '[.findings[] | select(.severity == "error") | [.rule, .member, .values]]' \
        '[["launch-argument","count",{"host":4,"amdgcn":8}]]'
    launcher 'void go(float *pixels, long count) { void *args[] = {&pixels, &count}; launch("shade", args); }' 0
    finds
    reports .summary.launches 1
}

@test "a launch is compared in number, kind and layout" {
    launcher 'void go(float *pixels) { void *args[] = {&pixels}; launch("shade", args); }' 1
    says "takes 2 arguments"
    launcher 'void go(float *p, double n) { void *args[2]; args[0] = &p; args[1] = (void *)&n; launch("shade", args); }' 1
    finds launch-argument
    launcher 'struct int2 { int x, y; }; struct HostView { int id; int2 size; int tail; };
              void go(HostView v) { void *args[] = {&v}; launch("view", args); }' 1
    says "'size' is at offset 4 on host, 8 on amdgcn"
}

@test "a marked launch that cannot be followed is unchecked, and an unmarked one is counted" {
    launcher $'void go(void **from) {\n// kabicheck: launch shade\nvoid *args[2];\nfor (int i = 0; i < 2; i++) args[i] = from[i]; }' 2
    says "not a constant"
    launcher $'// kabicheck: launch shed\nstruct Args { float *pixels; long count; };' 2
    says "did you mean 'shade'"
    launcher 'struct View { int id; alignas(8) int size[2]; };
              void go(const char *name, int n) { void *args[] = {&n}; launch(name, args); }' 0
    reports .summary.unpaired_launches 1
}

@test "a correct program that uses rocPRIM is quiet" {
    [[ -d /usr/include/rocprim ]] || skip "rocPRIM is not installed"
    [[ -z ${KABICHECK_SANITIZED-} ]] || skip "the time goes to the compiler, which is not sanitized"
    cat >a.hip <<'H'
#include <rocprim/device/device_transform.hpp>
struct Item { int key; double weight; };
void go(Item *a, float scale) { rocprim::transform(a, a, 8, [=] __device__ (Item i) { i.weight *= scale; return i; }); }
H
    check_json 0 a.hip
    finds
    reports '[.files[0].kernels[].status]' '["match"]'
}

@test "nvcc's passes are compared: captures in another order, a parameter and a variable" {
    need_nvcc
    cat >a.cu <<'H'
#ifdef __CUDA_ARCH__
#define LANES 32
#else
#define LANES 64
#endif
struct Votes { char lane[LANES]; };
__constant__ Votes votes;
__global__ void count(Votes votes) {}
template <class F> __global__ void run(F f) { f(); }
void go(float *out, double bias, int k) {
    run<<<1, 1>>>([=] __host__ __device__ {
#ifndef __CUDA_ARCH__
        out[0] = bias;
#endif
        out[1] = k + bias;
    });
}
H
    check_json 1 --sides nvcc-host,nvcc a.cu
    reports '[.files[0] | .kernels[], .globals[] | .status]' '["mismatch","mismatch","mismatch"]'
}

@test "a large parameter that a kernel never uses, which nvcc does not describe, is compared all the same" {
    need_nvcc
    cat >a.cu <<'H'
#if defined(__CUDA_ARCH__) && defined(FAULT)
#define LANES 32
#else
#define LANES 64
#endif
namespace scene { struct Camera { float m[LANES]; }; }
struct Light { int m[64]; };
template <class T> struct Table { T m[64]; };
__global__ void draw(const scene::Camera camera, Light light, Table<float> table, int n, float *out) { *out = light.m[n]; }
extern "C" __global__ void plain(scene::Camera camera, float *out) { *out = 1; }
H
    check_json 0 --sides nvcc-host,nvcc a.cu
    reports '[.files[0].kernels[] | select(.name == "draw") | .status, [.layouts.nvcc.fields[].offset]]' \
        '["match",[0,256,512,768,776]]'
    reports '[.findings[] | select(.severity != "note")]' '[]'
    check_json 1 --sides nvcc-host,nvcc a.cu -DFAULT
    reports '[.files[0].kernels[].status]' '["mismatch","mismatch"]'
}

@test "a host's class with a stream in it is no gap, unless a kernel takes it" {
    need_nvcc
    cat >a.cu <<'H'
#include <fstream>
struct Scene { std::ifstream in; int count; };
__global__ void draw(int count) {}
H
    check 0 --strict --sides nvcc-host,nvcc a.cu
    echo '__global__ void load(Scene *scene) { scene->count = 0; }' >>a.cu
    check 2 --strict --sides nvcc-host,nvcc a.cu
}

write_lambdas() {
    printf '%s\n' 'template <class F> __global__ void each(F f) { f(0); }' \
        'template <class F> struct Loop { int n; F f; __device__ void operator()(int i) const { f(i); } };' \
        'template <class F> void run(F f) { each<<<1, 1>>>(Loop<F>{1, f}); }' \
        '#define BOTH [=] __host__ __device__' 'struct View { float *data; int extent[2]; };' "$@" >a.cu
}

@test "nvcc: two captures of one type that change places are found, also inside a library's functor" {
    need_nvcc
    write_lambdas 'void go(View out, float low, float high) { run(BOTH(int i) {' '#ifdef __CUDA_ARCH__' \
        'out.data[i] = high - low;' '#else' 'out.data[i] = low - high;' '#endif' '}); }'
    check 1 a.cu --sides nvcc-host,nvcc
    says "the lambda captures [out, low, high] on nvcc-host, [out, high, low] on nvcc"
}

@test "nvcc: lambdas that capture alike are quiet, whatever they hold and wherever they stand" {
    need_nvcc
    write_lambdas 'struct Solver { float *p; template <class T> void step(T a) { int row[2] = {};' \
        '    run(BOTH(int i) { p[i] = a; }); run([*this, z = a] __device__(int i) -> void { p[i] = z; });' \
        '    run([=] __device__(int i) { p[i] = row[i]; }); }' \
        '  template <class T> void fill() { T a = 1, *q = 0; each<<<1, 1>>>([=] __device__(int i) { q[i] = a; }); } };' \
        'void order(int x, int y, int *o) { run(BOTH(int i) { o[i] = x < y; }); }' \
        'void order(float y, float x, int *o) { run(BOTH(int i) { o[i] = y < x; }); }' \
        'void go(Solver s, View a, View b) { s.step(1.f); s.fill<int>(); s.fill<double>();' \
        '    auto inner = BOTH(int i) { return b.data[i]; }; run(BOTH(int i) { a.data[i] = inner(i); }); }'
    check_json 0 a.cu --sides nvcc-host,nvcc
    reports '[.files[0].kernels[].status] | [length, unique]' '[8,["match"]]'
}

@test "nvcc: a kernel whose launch bound is a template's constant is compared too" {
    need_nvcc
    printf '%s\n' 'template <int A, int B> struct Shape { enum { threads = A * B }; };' \
        'template <class S, class F> __global__ __launch_bounds__(S::threads) void each(F f) { f(); }' \
        'void go(int *p) { each<Shape<2, 16>><<<1, 32>>>([=] __device__ { *p = 1; }); }' >a.cu
    check_json 0 a.cu --sides nvcc-host,nvcc
    reports '[.files[0].kernels[].status]' '["match"]'
}

@test "nvcc: a lambda that a kernel reads from memory is compared, and counted once" {
    need_nvcc
    write_lambdas '__constant__ char storage[512];' \
        'template <class F> __global__ void stored() { const F &f = *(const F *)storage; f(0); }' \
        'template <class F> void store(F f) { Loop<F> l{1, f}; cudaMemcpyToSymbol(storage, &l, sizeof l); stored<Loop<F>><<<1, 1>>>(); }' \
        'void right(View out, float a) { store(BOTH(int i) { out.data[i] = a; }); run(BOTH(int i) { out.data[i] = a; }); }' \
        'void wrong(View out, float low, float high) { store(BOTH(int i) {' '#ifdef __CUDA_ARCH__' \
        'out.data[i] = high - low;' '#else' 'out.data[i] = low - high;' '#endif' '}); }'
    check_json 1 a.cu --sides nvcc-host,nvcc
    reports '[.files[0].crossings[] | select(.type == "lambda") | [.location.line, .status]] | sort' \
        '[[9,"match"],[10,"mismatch"]]'
}

@test "under nvcc, a condition inside a kernel's list of parameters is seen, though the stub is the device's" {
    need_nvcc
    kernel() {
        printf '%s\n' '__global__ void fill(float *out,' '#ifdef __CUDA_ARCH__' "$1" '#else' 'int count' '#endif' ') {}' >fill.cu
    }
    kernel 'long count'
    check_json 1 --sides nvcc-host,nvcc fill.cu
    finds kernel-parameter
    kernel 'int count, int stride'
    check 1 --sides nvcc-host,nvcc fill.cu
    kernel 'int number'
    check 0 --sides nvcc-host,nvcc fill.cu
}

@test "a std::unique_ptr matches, though nvcc's passes give its empty deleter different members" {
    need_nvcc
    printf '%s\n' '#include <memory>' 'struct Owner { std::unique_ptr<int> count; } owner;' '__global__ void run(int) {}' >a.cu
    check_json 0 a.cu --sides nvcc-host,nvcc -std=c++14
    reports '[.files[].types[] | [.name, .status]]' '[["Owner","match"]]'
}

@test "a type that a kernel assigns or uses in a lambda stays on the device, until any source's host code names it" {
    printf '%s\n' 'struct Scratch {' '#ifdef __CUDA_ARCH__' 'int lane;' '#endif' 'int sum; };' >scratch.cuh
    printf '%s\n' '#include "scratch.cuh"' '__global__ void add(int *out) { Scratch a, b; a = b;' \
        '*out = [](Scratch all) { return all.sum; }(a); }' >a.cu
    git init -q .
    check_json 0 --sides cuda-host,nvptx --builtin-headers
    reports '[.findings[].severity] | unique' '["note"]'
    printf '%s\n' '#include "scratch.cuh"' '__global__ void clear(void *) {}' 'int size() { return sizeof(Scratch); }' >b.cu
    check 1 --sides cuda-host,nvptx --builtin-headers
    never_says 'cannot cross'
}
