#!/usr/bin/env bats
# --against, with what clang builds and with saved reports.
# shellcheck disable=SC2154
load common
load against/common

DESCRIBED=(debug.hsaco debug.bc debug.ptx debug.o)
BARE=(bare.hsaco bare.ptx bare.hipfb packed.hipfb bare.o packed.o relocatable.o offload.o libk.a libthin.a libk.so program)

setup_file() {
    cd "$BUILT" || return
    copy_sources
    cat >launch.h <<'EOF'
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
EOF
    local ptx=("$LLVM/clang" -x cuda --offload-device-only --offload-arch=sm_80 -nogpuinc -nogpulib
        --cuda-path=/nonexistent --cuda-feature=+ptx80 -S kernels.cu)
    local object=(hip -include launch.h -fhip-new-launch-api -fPIC -c)
    code_object -g kernels.cu -o debug.hsaco
    code_object -g -emit-llvm kernels.cu -o debug.bc
    code_object kernels.cu -o bare.hsaco
    "${ptx[@]}" -g -o debug.ptx
    "${ptx[@]}" -o bare.ptx
    hip --offload-device-only --offload-arch=gfx1100 -c kernels.cu -o bare.hipfb
    hip --offload-device-only --offload-compress -c kernels.cu -o packed.hipfb
    "${object[@]}" -g kernels.cu -o debug.o
    "${object[@]}" kernels.cu -o bare.o
    "${object[@]}" --offload-compress kernels.cu -o packed.o
    "${object[@]}" -fgpu-rdc --no-offload-new-driver kernels.cu -o relocatable.o
    "${object[@]}" -fgpu-rdc --offload-new-driver kernels.cu -o offload.o
    echo '__attribute__((global)) void other(int *out) { *out = 1; }' >other.cu
    "${object[@]}" other.cu -o other.o
    echo 'int main() {}' | cc -x c -c - -o main.o
    ar rc libk.a main.o other.o bare.o
    ar rcT libthin.a main.o bare.o
    cc -shared other.o packed.o -o libk.so
    cc main.o other.o bare.o -Wl,--unresolved-symbols=ignore-all -o program
}

BOTH=(--sides "host,amdgcn,nvptx" --builtin-headers)

both_vendors() {
    copy_sources
    against "$@"
}

@test "unchanged source passes against every kind of binary with debug information, with no warning" {
    both_vendors "${DESCRIBED[@]}"
    check_json 0 "${BOTH[@]}" kernels.cu "${against[@]}"
    finds
    reports '[.notes[] | select(test("1 type, 2 kernels"))] | length' "${#DESCRIBED[@]}"
}

@test "without debug information unchanged source passes, and a struct parameter is partly checked" {
    both_vendors "${BARE[@]}"
    check_json 0 "${BOTH[@]}" kernels.cu "${against[@]}"
    finds partly-checked
    reports '[.findings[].type] | [unique, length]' "[[\"Params\"],${#BARE[@]}]"
}

@test "a struct that has grown is stale in every kind of binary" {
    both_vendors "${DESCRIBED[@]}" "${BARE[@]}"
    grow_params
    check_json 1 "${BOTH[@]}" kernels.cu "${against[@]}"
    finds stale-binary
    stale_in Params "${DESCRIBED[@]}" "${BARE[@]}"
    stale_in run "${DESCRIBED[@]}" "${BARE[@]}"
    reports '[.findings[].values | [.[]] | unique] | unique' '[[24,32]]'
}

@test "swapped members are stale with debug information, and partly checked without" {
    both_vendors "${DESCRIBED[@]}"
    swap_members
    check_json 1 "${BOTH[@]}" params.h "${against[@]}"
    stale_in Params "${DESCRIBED[@]}"
    reports '.findings[0] | [.member, .location.line, ([.values[]] | unique)]' '["scale",3,[0,4]]'
    check_json 0 "${QUICK[@]}" params.h --against "$BUILT/bare.hsaco"
    finds partly-checked
}

@test "a member added in padding, or given another meaning, is stale; a renamed one is not" {
    copy_sources
    sed -i 's/short bias;/short bias, extra;/' params.h
    check 1 "${QUICK[@]}" params.h --against "$BUILT/debug.hsaco"
    says "'extra' is padding there"
    copy_sources
    sed -i 's/int count/float count/' params.h
    check 1 "${QUICK[@]}" params.h --against "$BUILT/debug.hsaco"
    says "'count' is an integer there, floating-point in the source"
    copy_sources
    sed -i 's/int count/int number/' params.h
    check 0 --strict "${QUICK[@]}" params.h --against "$BUILT/debug.hsaco"
}

@test "a header that declares no kernel is held against the types in a kernel's symbol" {
    copy_sources
    grow_params
    check 1 "${QUICK[@]}" params.h --against "$BUILT/libk.a"
    says "libk.a(bare.o) (gfx90a): it has size 24 there, 32 in the source [stale-binary]"
    says "0 of 1 crossing matches; 1 differs"
}

@test "a kernel that a header only declares is held against its definition" {
    copy_sources
    echo 'extern "C" __global__ void fill(int first, long last, double *out);' >>params.h
    check_json 1 --builtin-headers --sides hip-host,amdgcn params.h --against "$BUILT/debug.hsaco"
    stale_in fill debug.hsaco
}

@test "changed parameters and device variables are stale" {
    copy_sources
    sed -i 's/char tag/unsigned char tag/; s/int first, int last/int first, long last/; s/weights\[4\]/weights[5]/' kernels.cu
    check_json 1 "${QUICK[@]}" kernels.cu --against "$BUILT/bare.hsaco"
    stale_in run bare.hsaco
    stale_in fill bare.hsaco
    stale_in weights bare.hsaco
    copy_sources
    sed -i 's/int first, int last/int last, int first/' kernels.cu
    check 1 "${QUICK[@]}" kernels.cu --against "$BUILT/debug.hsaco"
    says "parameter 'last' is number 2 there, 1 in the source"
}

@test "nothing that clang describes in its own way is taken for a change" {
    cp "$ROOT/tests/against/varied.cu" .
    code_object --no-offload-arch=gfx90a --offload-arch=gfx1100 -gline-tables-only varied.cu -o lines.hsaco
    code_object -g -fgpu-rdc varied.cu -o relocatable.bc
    check_json 0 "${QUICK[@]}" varied.cu --against lines.hsaco --against relocatable.bc
    reports '[.findings[] | select(.message | contains("relocatable.bc")) | .type]' '["Pointed"]'
    reports '[.notes[] | select(test("10 kernels"))] | length' 2
}

@test "an OpenCL kernel's pointers to local memory are no change" {
    echo 'typedef struct { int a, b; } Pair;' >pair.h
    cat >k.cl <<'EOF'
#include "pair.h"
typedef struct { __local int *at; int n; } Tile;
__kernel void k(Pair p, __global Tile *out, __local int *scratch) { out->at = scratch + p.b; }
EOF
    "$LLVM/clang" -x cl -cl-std=CL2.0 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O1 -g -c k.cl -o k.o
    check 0 --strict pair.h --device-file k.cl --against k.o
    says "compared with 'k.o': 2 types, 1 kernel"
    sed -i 's/a, b/b, a/' pair.h
    check 1 pair.h --device-file k.cl --against k.o
}

@test "a folder is searched, and only its stale files are named" {
    copy_sources
    mkdir -p "the cache/a" "the cache/b"
    code_object -g kernels.cu -o "the cache/a/old"
    grow_params
    code_object -g kernels.cu -o "the cache/b/new"
    echo '{"name": "run"}' >"the cache/b/new.json"
    touch "the cache/lock"
    ln -s .. "the cache/a/up"
    check 1 "${QUICK[@]}" params.h --against "the cache"
    says "'the cache/a/old' was made from other source"
    says "2 files in 'the cache' had no GPU code"
    never_says "b/new"
    rm "the cache/a/old"
    check 0 --strict "${QUICK[@]}" params.h --against "the cache"
}

@test "another program's type of the same name is no error" {
    copy_sources
    mkdir cache
    cp "$BUILT/debug.hsaco" cache
    echo 'struct Params { char c; }; __attribute__((global)) void blur(Params p, char *out) { *out = p.c; }' >blur.cu
    code_object -g blur.cu -o cache/blur.hsaco
    check_json 0 "${QUICK[@]}" params.h --against cache
    finds partly-checked
    says "may be another of the same name"
}

@test "a device's own type may differ on an architecture that was not checked" {
    cat >wave.cu <<'EOF'
#if defined(__gfx1100__)
struct Wave { int lanes[32]; };
#elif defined(__gfx90a__)
struct Wave { int lanes[64]; };
#endif
struct Shared { int n; };
#ifdef __HIP_DEVICE_COMPILE__
__attribute__((global)) void k(Shared s, Wave *w) { w->lanes[1] = s.n; }
#endif
EOF
    code_object --no-offload-arch=gfx90a --offload-arch=gfx1100 -g wave.cu -o wave.hsaco
    check_json 0 "${QUICK[@]}" wave.cu --against wave.hsaco
    finds partly-checked
    says "add a side for gfx1100"
    check 0 --strict --builtin-headers --sides host,amdgcn:gfx1100 wave.cu --against wave.hsaco
}

@test "a file that is cut short, foreign or absent cannot be checked" {
    copy_sources
    against=()
    for name in debug.hsaco debug.bc bare.hipfb packed.hipfb bare.o libk.a libk.so; do
        head -c $(($(stat -c %s "$BUILT/$name") * 9 / 10)) "$BUILT/$name" >"cut-$name"
        against+=(--against "cut-$name")
    done
    sed '/ret;/,$d' "$BUILT/bare.ptx" >cut-bare.ptx
    touch empty
    check_json 2 "${QUICK[@]}" params.h "${against[@]}" --against cut-bare.ptx --against params.h --against empty \
        --against "$BUILT/main.o" --against absent
    reports '[.failures[] | select(test("^cannot read .cut-.*damaged or cut short"))] | length' 8
    reports '[.failures[] | select(test("holds no GPU code"))] | length' 3
    says "cannot read 'absent': No such file"
}

@test "headers that lie are refused, with no crash and no hang" {
    copy_sources
    damaged=("$ROOT"/tests/fuzz/damaged/*)
    check_json 2 "${QUICK[@]}" params.h --against "$ROOT/tests/fuzz/damaged"
    reports '[.failures[] | select(test("damaged or cut short: [^=\\n]*$"))] | length' "${#damaged[@]}"
}

@test "a binary that shares nothing with the source, or is for a vendor with no side, is no pass" {
    copy_sources
    check 2 "${QUICK[@]}" params.h --against "$BUILT/other.o" --against "$BUILT/bare.ptx"
    says "other.o' could be compared: it shows none of the types or kernels"
    says "bare.ptx' could be compared: no side compiled the source for the GPUs of"
}

@test "an edit to a part of the project that a binary does not hold passes" {
    copy_sources
    check 0 "${QUICK[@]}" --changed params.h --against "$BUILT/other.o"
    says "note: nothing in"
}

@test "today's header is held against a saved report" {
    passes=(--builtin-headers --sides "cuda-host,nvptx")
    copy_sources
    printf '%s\n' 'struct Shape { virtual ~Shape(); Params p[2]; unsigned on : 1, kind : 3; union { int i; float f; }; };' \
        'struct None {};' >>params.h
    check 0 "${passes[@]}" kernels.cu --json -o release.json
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' release.json; } >"from windows.json"
    check 0 --strict "${passes[@]}" kernels.cu --against release.json --against "from windows.json"
    says "compared with 'from windows.json': 3 types, 2 kernels, 1 device variable"
    swap_members
    sed -i 's/kind : 3/kind : 4/' params.h
    check_json 1 "${passes[@]}" kernels.cu --against release.json
    reports '[.findings[] | [.rule, .type, .member]]' '[["stale-binary","Params","scale"],["stale-binary","Shape","kind"]]'
}

@test "a report agrees with its own source, even where the passes differ or a class has only a virtual table" {
    printf '%s\n' '#ifdef __HIP_DEVICE_COMPILE__' 'typedef float real;' '#else' 'typedef double real;' '#endif' \
        'struct Shape { __device__ virtual int sides() { return 0; } };' '__global__ void scale(real factor) {}' \
        '__global__ void draw(Shape *shape) {}' | cat <(echo '#include <hip/hip_runtime.h>') - >k.hip
    check 1 --builtin-headers --sides hip-host,amdgcn k.hip --json -o own.json
    check_json 1 --builtin-headers --sides hip-host,amdgcn k.hip --against own.json
    reports '[.findings[].rule] | unique' '["kernel-name","kernel-parameter"]'
}

@test "an enumerator that has another value in a binary is stale" {
    printf '%s\n' 'enum Mode { FAST, EXACT };' 'struct Job { Mode mode; };' '__attribute__((global)) void run(Job job) {}' >k.hip
    code_object -g k.hip -o k.hsaco
    sed -i 's/FAST, EXACT/EXACT, FAST/' k.hip
    check 1 --builtin-headers --sides hip-host,amdgcn k.hip --against k.hsaco
    says "'EXACT' is 1 there, 0 in the source"
}

@test "a struct that a saved report does not describe is said to be partly checked" {
    echo 'struct Outer { struct { int a, b; } inner; };' >outer.h
    check 0 "${QUICK[@]}" outer.h --json -o release.json
    sed -i 's/a, b/b, a/' outer.h
    check_json 1 --strict "${QUICK[@]}" outer.h --against release.json
    finds partly-checked
}

@test "a Windows job's report is held against a Linux job" {
    echo 'struct Fixed { int a; long long b; }; struct Loose { long n; };' >sizes.h
    check 0 --builtin-headers --sides msvc,amdgcn --host-target x86_64-pc-windows-msvc sizes.h --json -o windows.json
    check_json 1 "${QUICK[@]}" sizes.h --against windows.json
    reports '[.findings[] | [.type, .values["windows.json (msvc)"], .values.host]]' '[["Loose",4,8]]'
}

@test "a saved report that is damaged or newer cannot be checked" {
    copy_sources
    check 0 "${QUICK[@]}" params.h --json -o good.json
    head -n 30 good.json >cut.json
    jq '.schema = 2' good.json >newer.json
    jq 'del(.files[0].types[0].layouts.host.fields[0].offset)' good.json >holed.json
    check 2 "${QUICK[@]}" params.h --against cut.json --against newer.json --against holed.json
    says "'cut.json': the report is damaged at line"
    says "'newer.json': the report has schema 2"
    says "'holed.json': the report is damaged: Object item not found: offset"
}
