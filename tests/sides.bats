#!/usr/bin/env bats
# Which sides run, and what each one is.

load common

statuses() {
    reports '[.files[0].sides[] | select(.status != "ok") | .name + " " + .status] | join(", ")' "\"$1\""
}

@test "with no SDK, the five default sides run on stand-ins, and the report says so" {
    printf '#ifdef __CUDACC__\n#include <cuda_fp16.h>\n#endif\nstruct A { int a; };\n' >a.h
    check_json 0 --builtin-headers a.h
    reports '[.files[0].sides[] | [.name, .builtin_headers]]' \
        '[["host",null],["hip-host",true],["amdgcn",true],["cuda-host",true],["nvptx",true]]'
}

@test "a file for one vendor skips the other's sides, unless they are named" {
    echo '#include <cuda_runtime.h>' >inner.h
    printf '#include "inner.h"\nstruct A { float4 a; };\n' >a.h
    check_json 0 --builtin-headers a.h
    statuses "hip-host skipped, amdgcn skipped"
    check_json 2 "${QUICK[@]}" a.h
    statuses "amdgcn failed"
}

@test "the nvcc pair carries what clang's CUDA mode cannot compile" {
    need_nvcc
    printf '#include <cuda_runtime.h>\n#ifdef __CUDA__\n#error only nvcc\n#endif\nstruct A { int a; };\n' >a.h
    check_json 0 a.h
    statuses "hip-host skipped, amdgcn skipped, cuda-host skipped, nvptx skipped"
}

@test "a flag for a side covers its architectures, and wavefronts have their own widths" {
    echo 'struct A { char lanes[__AMDGCN_WAVEFRONT_SIZE]; char more[MORE]; };' >a.h
    check_json 1 --builtin-headers --sides hip-host,amdgcn:gfx90a,amdgcn:gfx1100 a.h \
        --side-flag amdgcn=-DMORE=2 --side-flag hip-host=-DMORE=2
    reports '.findings[] | select(.rule == "size") | .values' '{"hip-host":66,"amdgcn:gfx90a":66,"amdgcn:gfx1100":34}'
}

@test "a Windows host differs from kernels built on Linux, but not from its own" {
    echo 'struct A { long a; };' >a.h
    check 1 --builtin-headers --sides msvc,amdgcn,host:i686-linux-gnu a.h
    says "4 on msvc and host:i686-linux-gnu, 8 on amdgcn"
    check 0 --host-target x86_64-pc-windows-msvc a.h
}

@test "where a table pointer lies is no finding, as long as no data moves" {
    printf 'struct Base { virtual void f(); int a; };\nstruct Whole : virtual Base { long long b; };\n' >a.h
    check_json 0 --builtin-headers --sides msvc,amdgcn a.h
    finds
}

@test "a header that only may include SYCL's keeps the default sides, and clang's stricter warnings stop nothing" {
    printf '#ifdef USE_SYCL\n#include <CL/sycl.hpp>\n#endif\nstruct A { int a; };\ninline void f() { register int i; }\n' >a.h
    check_json 0 --builtin-headers a.h
    reports '[.files[0].sides[] | select(.bodies_skipped | not)] | length' 5
}

@test "hipRTC is the real library, with its own macros" {
    kabicheck --list-sides --sides hiprtc | grep -q "hipRTC [0-9]" || skip "hipRTC is not installed"
    printf 'struct A {\n#ifdef __HIPCC_RTC__\nint extra;\n#endif\nint a; };\n' >a.h
    check_json 1 --sides host,hiprtc a.h
    reports '.findings[] | select(.rule == "offset") | [.values, .cause.location.line]' '[{"host":0,"hiprtc":4},2]'
}

@test "an OpenCL kernel's file has host and opencl as its sides" {
    printf '#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl_platform.h>\nstruct Args { void *out; cl_float3 v; cl_int n; };\n' >a.h
    echo 'kernel void fill(global float *out, float3 v, long n) {}' >a.cl
    check_json 1 a.h --device-file a.cl --launch fill=Args
    reports '[.files[0].sides[].name]' '["host","opencl"]'
    reports '[.findings[] | select(.severity == "error") | .member]' '["n"]'
}

@test "the opencl side has the macro that a driver defines" {
    printf '#ifdef __OPENCL_VERSION__\ntypedef long T;\n#else\ntypedef int T;\n#endif\nstruct A { T a; };\n' >a.h
    check 1 --sides host,opencl a.h
}

@test "--list-sides says what is missing" {
    check 0 --list-sides --side-compiler nvptx=no-such-clang
    says "* amdgcn"
    says "the compiler 'no-such-clang' was not found"
}

@test "under DPC++, function objects and lambdas pass, and a capture of one pass is caught" {
    command -v icpx >/dev/null || skip "icpx is not on PATH: make test-sycl"
    check_json 0 "$ROOT/fixtures/sycl/fill.cpp"
    finds
    reports '[.files[0].kernels[].status]' '["match","match"]'
    check_json 1 "$ROOT/fixtures/sycl/fill.cpp" -DCAPTURE_ON_DEVICE
    finds kernel-parameter
}

@test "how NVIDIA's compilers describe a type raises no alarm" {
    need_nvcc
    cat >a.h <<'H'
#ifndef __CUDACC_RTC__
#include <memory>
struct Owner { std::unique_ptr<int> p; std::tuple<char, int, double> t; };
#endif
struct __attribute__((packed)) Bits { unsigned a : 2; int full : 32; };
struct Debug {
#ifdef __CUDACC_DEBUG__
    int extra;
#endif
    int x;
};
H
    check_json 0 --sides host,nvcc,nvrtc --generated never a.h
    finds
}

@test "a type on which nvcc breaks down is named, and the rest is checked" {
    need_nvcc
    cat >a.h <<'H'
struct Empty {};
struct Root { double d; char c; };
struct Middle : Root { unsigned char u; [[no_unique_address]] Empty e; };
struct alignas(16) First { int i; long l; char c; };
struct alignas(16) Last { int i; };
struct Fatal : First, Middle, Last { float f; };
struct Fine { int a; };
H
    check_json 2 -std=c++20 --sides host,nvcc,amdgcn --generated never a.h
    reports '[.findings[] | select(.severity != "note") | [.rule, .type]]' '[["partly-checked","Fatal"]]'
}

@test "a clang that finds no C++ library by itself reads that of the host's compiler" {
    printf '%s\n' '#include <array>' 'struct Tile { char kind; std::array<double, 2> corner; };' >tile.h
    # As where the only GCC is conda's, or comes from a cluster's modules.
    export CCC_OVERRIDE_OPTIONS="#+--gcc-toolchain=$PWD"
    run -1 "$LLVM/clang" -x c++ -fsyntax-only tile.h
    says "'array' file not found"
    check_json 0 "${QUICK[@]}" tile.h
    reports '[.files[0].types[] | [.name, .layouts.amdgcn.size]]' '[["Tile",24]]'
}
