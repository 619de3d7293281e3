#!/usr/bin/env bats
# Copies between host and device.

load common

CLANG=(--sides "cuda-host,nvptx" --builtin-headers)

# finds_lines RULE LINES: the errors of that rule stand on those lines, and there is no other.
finds_lines() {
    reports '[.findings[] | select(.severity != "note") | [.rule, .location.line]] | [(map(.[0]) | unique), (map(.[1]) | sort)]' \
        "[[\"$1\"],[$2]]"
}

@test "a variable's address is followed through members and sums, in both directions" {
    cat >a.cu <<'H'
__constant__ float gain, taps[16];
struct Tuner {
    void *gain_at; float *taps_at, single; double wide;
    void start() { cudaGetSymbolAddress(&gain_at, gain); cudaGetSymbolAddress((void **)&taps_at, taps); }
    void last() { cudaMemcpy(taps_at + 15, &single, 4, cudaMemcpyHostToDevice); }
    void past() { cudaMemcpy(taps_at + 16, &single, 4, cudaMemcpyHostToDevice); }
    void back() { cudaMemcpy(&wide, gain_at, 4, cudaMemcpyDeviceToHost); }
};
H
    check_json 1 a.cu "${CLANG[@]}"
    finds_lines copy 6,7
}

@test "the host's type may come from a cast, from a parameter that is written as an array, or be bytes" {
    cat >a.cu <<'H'
__constant__ float rows[4][4];
void right(float m[4][4], void *raw, const unsigned char *bytes) {
    cudaMemcpyToSymbol(rows, m, sizeof rows);
    cudaMemcpyToSymbol(rows, (float *)raw, sizeof rows);
    cudaMemcpyToSymbol(rows, bytes, sizeof rows);
}
void wide(double m[4][4]) { cudaMemcpyToSymbol(rows, m, sizeof rows); }
void cast(void *raw) { cudaMemcpyToSymbol(rows, (int *)raw, sizeof rows); }
H
    check_json 1 a.cu "${CLANG[@]}"
    finds_lines copy 7,8
}

@test "a void pointer is a gap until a caller gives it a type, even from another folder" {
    git init -q .
    mkdir gpu app
    echo 'struct Nothing {};' >common.h
    printf '%s\n' '#include "../common.h"' '__constant__ float gain;' \
        'void set_gain(const void *from) { cudaMemcpyToSymbol(gain, from, sizeof gain); }' >gpu/a.cu
    check_json 2 --sides host,cuda-host,nvptx --builtin-headers
    finds_lines not-followed 3
    printf '%s\n' '#include "../common.h"' 'void set_gain(const void *from);' 'void right(float x) { set_gain(&x); }' \
        'void wrong(int x) { set_gain(&x); }' >app/main.cpp
    check_json 1 --sides host,cuda-host,nvptx --builtin-headers
    finds_lines copy 4
}

@test "a copy is found in a file that a source only includes, and in a source that is only given the address" {
    git init -q .
    printf '%s\n' '__constant__ float gain, damping, spring;' \
        'void set_gain(double x) { cudaMemcpyToSymbol(gain, &x, sizeof gain); }' >part.cuh
    echo '#include "part.cuh"' >a.cu
    printf '%s\n' '#include <cuda.h>' 'extern CUdeviceptr spring_at;' 'void put(CUdeviceptr, const void *, size_t);' >put.h
    printf '%s\n' '#include "put.h"' 'CUdeviceptr spring_at;' 'void start(CUmodule module, double x) { CUdeviceptr at;' \
        'cuModuleGetGlobal(&at, 0, module, "damping"); put(at, &x, 4);' \
        'cuModuleGetGlobal(&spring_at, 0, module, "spring"); }' >start.cpp
    printf '%s\n' '#include "put.h"' 'void step(double x) { cuMemcpyHtoD(spring_at, &x, 4); }' \
        'void put(CUdeviceptr to, const void *from, size_t size) { cuMemcpyHtoD(to, from, size); }' >put.cpp
    check_json 1 --sides host,cuda-host,nvptx --builtin-headers
    reports '[.findings[] | select(.severity == "error") | [.rule, .type]] | sort' \
        '[["copy","damping"],["copy","gain"],["copy","spring"]]'
}

@test "a source that copies through a header's macro is read only if it may get a variable's address" {
    git init -q .
    printf '%s\n' '#define gpuMemcpy cudaMemcpy' '#define gpuGetSymbolAddress cudaGetSymbolAddress' 'extern void *shared;' >gpu.h
    printf '%s\n' '#include "gpu.h"' '__device__ float gain;' 'void *shared;' 'void start(float x) {' '    float *at;' \
        '    gpuGetSymbolAddress((void **)&at, gain);' '    gpuMemcpy(at, &x, 4, cudaMemcpyHostToDevice);' '}' >a.cu
    printf '%s\n' '#include "gpu.h"' 'void step(double x) { gpuMemcpy(shared, &x, 8, cudaMemcpyHostToDevice); }' >b.cu
    check 0 "${CLANG[@]}" -v
    [[ $(grep -c -e ' --flow ' <<<"$output") -lt 3 ]] || fail "b.cu was followed with a.cu"
    sed -i 's/^}/shared = at; }/' a.cu
    check 1 "${CLANG[@]}"
    says "the copy to device variable 'gain' does not fit it"
}

@test "a plain copy is compared if both of its pointers have types, and is no crossing otherwise" {
    cat >a.cu <<'H'
__global__ void run(float *data) {}
void up(float *to, double *from) { cudaMemcpy(to, from, 8, cudaMemcpyHostToDevice); }
void down(double *to, float *from) { cudaMemcpy(to, from, 8, cudaMemcpyDeviceToHost); }
void any(void *to, void *from) { cudaMemcpy(to, from, 8, cudaMemcpyHostToDevice); }
H
    check_json 1 a.cu "${CLANG[@]}"
    finds_lines copy 2,3
    reports '.summary.crossings.total' 3
}

@test "a struct of a kernel's own body is compared with its namesake that the host copies" {
    cat >a.cu <<'H'
__global__ void run(void *data) { struct Cell { double heat; int age; }; ((Cell *)data)->age = 1; }
void wrong(void *to) { struct Cell { float heat; int age; } cell; cudaMemcpy(to, &cell, 8, cudaMemcpyHostToDevice); }
void right(void *to) { struct Cell { double heat; int age; } cell; cudaMemcpy(to, &cell, 16, cudaMemcpyHostToDevice); }
H
    check_json 1 a.cu "${CLANG[@]}"
    finds_lines copy 2
}

@test "a library's struct that a kernel casts to is compared if another source copies it, and not otherwise" {
    mkdir library project
    printf '%s\n' 'struct Probe {' '#ifdef __CUDACC__' 'int lane;' '#endif' 'int hits; };' >library/probe.h
    cd project
    git init -q .
    printf '%s\n' '#include <probe.h>' '__global__ void run(void *data) { ((Probe *)data)->hits = 1; }' >a.cu
    printf '%s\n' '#include <cuda_runtime_api.h>' '#include <probe.h>' \
        'void put(void *to, Probe *from) { cudaMemcpy(to, from, sizeof *from, cudaMemcpyHostToDevice); }' >main.cpp
    check_json 1 --sides host,cuda-host,nvptx --builtin-headers -isystem ../library
    finds_lines copy 3
    sed -i 's/Probe \*from/int *from/; $a Probe kept;' main.cpp
    check 0 --sides host,cuda-host,nvptx --builtin-headers -isystem ../library
}

@test "a copy is a gap if two kernels have a local struct of its name, and it fits only one" {
    cat >a.cu <<'H'
__global__ void narrow(void *data) { struct Cell { int id; float mass; }; ((Cell *)data)->mass = 1; }
__global__ void wide(void *data) { struct Cell { int id; double mass; }; ((Cell *)data)->mass = 1; }
void run(void *device) {
    struct Cell { int id; float mass; } cells[4];
    cudaMemcpy(device, cells, sizeof cells, cudaMemcpyHostToDevice);
    wide<<<1, 1>>>(device);
}
H
    check_json 2 a.cu "${CLANG[@]}"
    finds_lines not-paired 5
    sed -i 's/double mass/float mass/' a.cu
    check 0 a.cu "${CLANG[@]}"
    sed -i '4s/float mass/double mass/' a.cu
    check_json 1 a.cu "${CLANG[@]}"
    finds_lines copy 5
}

@test "a device source is parsed once for its types and its copies" {
    printf '%s\n' '__constant__ float gain;' 'void set(float x) { cudaMemcpyToSymbol(gain, &x, sizeof x); }' >a.cu
    check 0 a.cu "${CLANG[@]}" -v
    [[ $(grep -c 'kabicheck-reader scan.*-host-only' <<<"$output") == 1 ]]
}

@test "a variable that gets the low bytes of one wider integer is a warning, and any other such copy an error" {
    printf '%s\n' '__constant__ unsigned count[1], pair[2];' 'void put(size_t n) {' \
        '    cudaMemcpyToSymbol(count, &n, sizeof(unsigned));' '    cudaMemcpyToSymbol(pair, &n, sizeof pair / 2);' \
        '    cudaMemcpyFromSymbol(&n, count, sizeof(unsigned));' '}' >a.cu
    check_json 1 a.cu "${CLANG[@]}"
    reports '[.findings[] | select(.rule == "copy") | [.location.line, .severity]] | sort' '[[3,"warning"],[4,"error"],[5,"error"]]'
}

# The rest are about a source that nvcc accepts, and in which clang has an error.

write_source() {
    printf '%s\n' '#ifdef __clang__' '#define WIDE no_such_type' '#else' '#define WIDE double' '#endif' \
        '__constant__ float table[4];' '#define PUT(x) cudaMemcpyToSymbol(table, x, sizeof x)' \
        'void put(const void *from, size_t size) { cudaMemcpyToSymbol(table, from, size); }' "$@" \
        'void user(float *v) { put(v, 16); }' >a.cu
}

@test "each copy that an error hides is said, and the others are checked" {
    need_nvcc
    write_source \
        'void direct() { WIDE v[4]; cudaMemcpyToSymbol(table, v, sizeof v); }' \
        'void wrapped() { WIDE v[4]; put(v, sizeof v); }' \
        'void in_macro() { WIDE v[4]; PUT(v); }' \
        'void cast() { cudaMemcpyToSymbol(table, (WIDE *)0, 4 * sizeof(WIDE)); }' \
        'void too_long() { double v[4]; PUT(v); }' \
        'void right() { float v[4]; PUT(v); put(v, sizeof v); }' \
        'void generic() { float v[4]; [](auto &w) { cudaMemcpyToSymbol(table, w, sizeof w); }(v); }' \
        'void left_out() {' '#if 0' 'cudaMemcpyToSymbol(table, 0, 1);' '#endif' '}'
    check_json 1 a.cu --sides nvcc-host,nvcc
    reports '[.findings[] | select(.severity != "note") | [.location.line, .rule]] | sort' \
        '[[9,"not-followed"],[10,"not-followed"],[11,"not-followed"],[12,"not-followed"],[13,"copy"]]'
}

@test "a copy in a template's method is not lost for standing outside its class" {
    need_nvcc
    write_source 'WIDE unrelated;' 'template <class T> struct Table { void put(T *from); };' \
        'template <class T> void Table<T>::put(T *from) { cudaMemcpyToSymbol(table, from, sizeof table); }'
    check_json 0 a.cu --sides nvcc-host,nvcc
    reports '[.findings[] | select(.rule == "not-followed")]' '[]'
}

@test "the omp.h of GCC is no error that could hide a copy" {
    need_nvcc
    printf '%s\n' '#include <omp.h>' '__constant__ int threads;' \
        'void put() { omp_lock_t locks[2]; cudaMemcpyToSymbol(threads, locks, sizeof locks); }' >a.cu
    check_json 1 a.cu --sides nvcc-host,nvcc
    reports '[.findings[] | select(.severity != "note") | [.location.line, .rule]]' '[[3,"copy"]]'
}

@test "a copy that an error hides in a template is said, in the template or where it is called" {
    local copy='cudaMemcpyToSymbol(table, v, sizeof v);'
    need_nvcc
    write_source \
        "template <class T> void wide() { WIDE v[4]; $copy }" \
        "template <class T> struct Table { void inside() { WIDE v[4]; $copy } void outside(); void any(); };" \
        "template <class T> void Table<T>::outside() { WIDE v[4]; $copy }" \
        "template <class T> void Table<T>::any() { T v[4]; $copy }" \
        "template <class T> void fill() { T v[4]; $copy }" \
        'void a() { wide<int>(); Table<float>().inside(); Table<float>().outside(); }' \
        'void b() { Table<WIDE>().any(); }' \
        'void c() { fill<WIDE>(); }' \
        'void right() { fill<float>(); Table<float>().any(); }' \
        'struct Other { void any(); }; void generic() { [](auto other) { other.any(); }(Other()); }'
    check_json 2 a.cu --sides nvcc-host,nvcc
    reports '[.findings[] | select(.rule == "not-followed") | .location.line] | sort' '[9,10,11,15,16]'
}

@test "an array of one struct does not land on an array of its longer twin, though one object may" {
    git init -q
    upload() {
        printf '%s\n' '#include <hip/hip_runtime.h>' 'struct Point { float x, y, z; }; struct Padded { float x, y, z, w; };' \
            '__global__ void draw(Padded *points) {}' \
            "void run(Padded *device) { Point $1; hipMemcpy(device, $2, sizeof points, hipMemcpyHostToDevice); }" >draw.hip
    }
    upload 'points[4]' points
    check_json 1 --builtin-headers
    finds copy
    upload points '&points'
    check 0 --builtin-headers
}

@test "a submodule's type that is uploaded, and that a kernel casts to, crosses" {
    git init -q
    mkdir lib
    printf '%s\n' '[submodule "lib"]' 'path = lib' >.gitmodules
    printf '%s\n' 'struct Cell {' '#ifdef __HIP_DEVICE_COMPILE__' 'int lane;' '#endif' 'int count; };' >lib/cell.h
    printf '%s\n' '#include <hip/hip_runtime.h>' '#include "lib/cell.h"' \
        '__global__ void clear(void *cells) { ((Cell *)cells)->count = 0; }' >clear.hip
    check 0 --builtin-headers
    echo 'void run(void *device) { Cell cells[4]; hipMemcpy(device, cells, sizeof cells, hipMemcpyHostToDevice); }' >>clear.hip
    check 1 --builtin-headers
}
