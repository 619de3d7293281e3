#!/usr/bin/env bats
# Other builds of clang, SDKs in other places and versions, and Windows. The SDKs here are small imitations.

load common

# other_clang MAJOR: a ./clang that claims to be AMD's of that version, and whose bitcode no other LLVM can read.
other_clang() {
    cat >clang <<SCRIPT
#!/bin/bash
set -o pipefail
case " \$* " in
*" -dM -v "*)
    "$LLVM/clang" "\$@" 2>&1 |
        sed -E 's/^.*clang version/AMD clang version/; s/(__clang_major__ |__clang_version__ ")[0-9]+/\\1$1/'
    exit ;;
*" -emit-llvm "*) [[ " \$* " == *" -S "* ]] || { echo "error: bitcode was asked for" >&2; exit 1; } ;;
*" -skip-function-bodies "*) (($1 >= 21)) || { echo "error: unknown argument" >&2; exit 1; } ;;
esac
exec "$LLVM/clang" -DOTHER_CLANG "\$@"
SCRIPT
    chmod +x clang
}

# hip_sdk FOLDER MAJOR: a HIP whose hipThing has MAJOR bytes.
hip_sdk() {
    mkdir -p "$1/include/hip"
    printf '#define HIP_VERSION_MAJOR %s\n#define HIP_VERSION_MINOR 2\n' "$2" >"$1/include/hip/hip_version.h"
    echo "struct hipThing { char bytes[$2]; };" >"$1/include/hip/hip_runtime.h"
}

# cuda_sdk FOLDER: the headers of a CUDA 12.4 that only a plain compiler can read.
cuda_sdk() {
    mkdir -p "$1"
    echo '#define CUDART_VERSION 12040' >"$1/cuda_runtime_api.h"
    printf '#include "cuda_runtime_api.h"\n#ifdef __CUDA__\n#error not for clang\n#endif\n' >"$1/cuda_runtime.h"
}

# database COMMAND: a project that builds k.cu so.
database() {
    git init -q
    jq -n --arg folder "$PWD" --arg command "$1 -c k.cu" '[{directory: $folder, file: "k.cu", command: $command}]' \
        >compile_commands.json
}

@test "another build of clang is never asked for bitcode, and its kernels are compared" {
    other_clang 22
    cat >k.cu <<'CU'
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
struct Own {
#ifdef OTHER_CLANG
    double seen_by_both_passes;
#endif
    int n;
};
struct Tile {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    int spill;
#endif
    int count;
};
namespace v2 { template <class T> __global__ void run(T value, float *out) { *out = sinf(threadIdx.x); } }
extern "C" __global__ void plain(Own own, char c) {}
void launch() { v2::run<<<1, 1>>>(Tile(), nullptr); v2::run<<<1, 1>>>(1.0, nullptr); }
CU
    for pair in hip-host,amdgcn:gfx11-generic cuda-host,nvptx; do
        check_json 1 --builtin-headers k.cu --sides "$pair" --side-compiler={"${pair%,*}","${pair#*,}"}=./clang
        reports '[.files[0].kernels[] | [.name, .status]] | sort' \
            '[["plain","match"],["v2::run<Tile>","mismatch"],["v2::run<double>","match"]]'
        reports '.files[0].sides[0].compiler | startswith("AMD clang 22")' true
    done
}

@test "ROCm's own clang compiles, and the plain host reads the same SDK and not the system's" {
    hip_sdk rocm 6
    other_clang 19
    install -D clang rocm/lib/llvm/bin/clang
    printf '#include <hip/hip_runtime.h>\nstruct A { hipThing thing; };\n' >a.h
    ROCM_PATH=$PWD/rocm check_json 0 --sides host,amdgcn a.h
    reports '[.files[0].types[0].layouts[].size]' '[6,6]'
    reports '[.files[0].sides[].sdk]' '["HIP 6.2","HIP 6.2"]'
    reports '.files[0].sides[1].compiler | startswith("AMD clang 19")' true

    hip_sdk elsewhere 7
    ROCM_PATH=$PWD/elsewhere check 0 --sides host,amdgcn --side-compiler amdgcn=rocm/lib/llvm/bin/clang a.h
    says "belongs to the SDK in '$PWD/rocm', which is read instead"
}

@test "a ROCM_PATH or CUDA_PATH that cannot be used is said, and no other SDK takes its place" {
    echo 'struct A { int a; };' >a.h
    ROCM_PATH=$PWD/absent check 2 --sides host,amdgcn a.h
    says "ROCM_PATH is '$PWD/absent', which is no folder"
    for side in nvptx nvcc nvrtc; do
        CUDA_PATH=$PWD check 2 --sides "host,$side" a.h
        says "CUDA_PATH is '$PWD', which has no include/cuda_runtime.h"
    done
    install -D /dev/null runtime/lib/libamdhip64.so.6
    ROCM_PATH=$PWD/runtime check 0 --sides host,amdgcn a.h
    says "which has no include/hip/hip_runtime.h"
    says "stand-ins for the vendor's headers, which model HIP 7.2"
}

@test "where clang cannot read an SDK, the stand-ins serve with that SDK's version" {
    cuda_sdk conda/targets/x86_64-linux/include
    printf '#include <cuda_runtime.h>\nstruct A { char minor[CUDART_VERSION %% 1000]; };\n' >a.h
    CUDA_PATH=$PWD/conda check_json 0 --sides host,nvptx a.h
    reports '[.files[0].types[0].layouts[].size]' '[40,40]'
    reports '[.files[0].sides[] | .sdk, .stand_ins]' '["CUDA 12.4",null,null,"CUDA 12.4"]'
    reports '.files[0].sides[1].note | test("^clang .* cannot read the headers of CUDA 12.4")' true
}

@test "a compiler that is too old is named as the cause" {
    echo 'struct A { int a; };' >a.h
    other_clang 12
    check 2 "${QUICK[@]}" --side-compiler amdgcn=./clang a.h
    says "(./clang) is too old: this side needs clang 15 or later"
    printf '#!/bin/sh\necho "Cuda compilation tools, release 10.1, V10.1.243"\n' >nvcc
    chmod +x nvcc
    check 2 --sides host,nvcc --side-compiler nvcc=./nvcc a.h
    says "nvcc 10.1.243"
    says "is too old"
}

@test "a clang that cannot skip function bodies compiles without those that fail" {
    other_clang 19
    cat >a.h <<'H'
struct A {
    long double a;
    int get() const { return undeclared; }
};
inline int other() {
#define KEPT 3
    return missing();
}
struct B { char b[KEPT]; };
H
    check_json 0 --sides hip-host,amdgcn --builtin-headers --side-compiler={hip-host,amdgcn}=./clang --type B a.h
    reports '[.files[0].types[0].layouts[].size]' '[3,3]'
    reports '[.files[0].sides[].bodies_skipped]' '[true,true]'
}

@test "bitcode that cannot be read is named by --against, and is no pass" {
    echo 'struct A { int a; };' >a.h
    # Its blocks are whole, as another build's are, but the module's first records make no sense.
    "$LLVM/clang" --target=amdgcn-amd-amdhsa -nogpulib -x c -c -emit-llvm -o kernels.bc a.h
    printf '%064d' 7 | dd of=kernels.bc bs=1 seek=128 conv=notrunc status=none
    check 2 "${QUICK[@]}" a.h --against kernels.bc
    says "from another build of LLVM"
    printf 'BC\xc0\xde%064d' 7 >spoilt.bc
    check 2 "${QUICK[@]}" a.h --against spoilt.bc
    says "from another build of LLVM"
}

@test "a body that nvcc refuses costs nothing, and any other error stands" {
    need_nvcc
    printf '#include <vector_types.h>\nstruct A { int a; };\ninline void wait() {\n    __syncthreads();\n}\n' >a.h
    check 0 a.h
    says "1 of 1 crossing matches"
    printf '#ifdef __NVCC__\nstruct B { Unknown b; };\n#endif\n' >>a.h
    check 2 a.h
}

@test "the architectures are the build's, and a guess is said" {
    need_nvcc
    printf '__global__ void k(int n) {}\n#define ARCHITECTURE __CUDA_ARCH__\n' >k.cu
    database "nvcc -arch=all-major"
    check 0 --plan
    for number in $(nvcc --list-gpu-arch | sed -n 's/compute_\(.*0\)$/\1/p'); do says "nvcc:sm_$number"; done
    database "nvcc -arch=native"
    check 0 --builtin-headers
    says "the build's architecture is 'native', the GPU of whichever machine builds it, so kabicheck assumed sm_"
    check 0 --builtin-headers --sides cuda-host,nvptx:sm_80
    never_says "assumed"
}

@test "a .cu source that the build compiles as HIP is checked as HIP" {
    printf '#include <cuda_runtime.h>\nstruct S { long double d; };\n__global__ void k(S s) {}\n' >k.cu
    mkdir shim
    echo '#include <hip/hip_runtime.h>' >shim/cuda_runtime.h
    database "$LLVM/clang -x hip --offload-arch=gfx90a -Ishim"
    check_json 1 --builtin-headers
    reports '[.files[0].sides[] | [.name, .status]]' '[["hip-host","ok"],["amdgcn","ok"]]'
}

@test "a Windows host is held against the kernels of a .cu file that is built on Linux" {
    cat >k.cu <<'CU'
#include <cstdint>
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
__global__ void same(size_t n, std::int64_t i) {}
__global__ void other(long n) {}
CU
    for device in nvptx amdgcn; do
        check_json 1 --builtin-headers --sides "msvc,$device" k.cu
        reports '[.files[0].kernels[] | [.name, .status]] | sort' '[["other","mismatch"],["same","match"]]'
        finds kernel-parameter
    done
}

@test "msvc defines what Microsoft's compiler does, and still has its intrinsics and fixed-width types" {
    cat >a.h <<'H'
#include <cstdint>
#ifdef _MSC_VER
#include <emmintrin.h>
static_assert(alignof(__m128) == 16 && _M_X64 && _WIN64 && __AVX2__, "");
#if defined(__clang__) || defined(__SSE__) || defined(__SSE4_2__) || defined(__x86_64__) || defined(__has_attribute) || \
    defined(__SIZEOF_INT128__) || defined(__SIZEOF_POINTER__) || defined(__BYTE_ORDER__) || !defined(__SSE2__)
#error not as Microsoft's
#endif
#endif
struct A { std::uint64_t a; };
H
    check 0 --builtin-headers --sides msvc,amdgcn --side-flag msvc=-mavx2 --side-flag msvc=-D__SSE2__ a.h
}

@test "msvc reads the vendors' runtime headers, though it has no C++ library" {
    cuda_sdk cuda/include
    echo '#include <utility>' >>cuda/include/cuda_runtime.h
    printf '#include <cuda_runtime.h>\n#include <cuda_fp16.h>\nstruct A { char c; float4 v; __half2 h; };\n' >a.h
    CUDA_PATH=$PWD/cuda check_json 0 --sides msvc,nvptx a.h
    reports '.files[0].sides[0].stand_ins' '"CUDA 12.4"'
}

@test "HIP's small vectors have less alignment under Microsoft's compiler" {
    printf '#include <hip/hip_vector_types.h>\nstruct A { char a; uchar4 b; };\n' >a.h
    check_json 1 --builtin-headers --sides msvc,amdgcn a.h
    reports '.findings[] | select(.rule == "offset") | .values' '{"msvc":1,"amdgcn":4}'
}

@test "hipRTC's errors name no temporary folder" {
    cat >double.c <<'C'
#include <string.h>
static const char text[] = "/tmp/a b/comgr-551cde/include/hiprtc_runtime.h:25:3: error: no room\n";
int hiprtcCreateProgram(void **program) { *program = program; return 0; }
int hiprtcCompileProgram(void) { return 6; }
int hiprtcGetProgramLogSize(void *program, size_t *size) { *size = sizeof text; return 0; }
int hiprtcGetProgramLog(void *program, char *log) { strcpy(log, text); return 0; }
int hiprtcGetCodeSize(void) { return 1; }
int hiprtcGetCode(void) { return 1; }
C
    cc -shared -fPIC -o libhiprtc.so.6 double.c
    echo 'struct A { int a; };' >a.h
    check 2 --sides host,hiprtc --side-compiler hiprtc=libhiprtc.so.6 a.h
    says "hiprtc_runtime.h:25:3: error: no room"
    never_says "comgr-"
}

@test "every pass of a source sees one list of architectures" {
    need_nvcc
    printf '%s\n' 'template <int...> struct For {};' '__global__ void k(For<__CUDA_ARCH_LIST__>) {}' >k.cu
    check 0 --sides nvcc-host,nvcc:sm_80,nvcc:sm_86 --generated never k.cu
    database "nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_86,code=sm_86"
    check 0 --generated never
}
