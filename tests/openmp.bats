#!/usr/bin/env bats
# OpenMP offload: which sources it compiles for a GPU, and what crosses in them.

load common

NVPTX=(--sides "omp-host,omp-nvptx")
REAL=('#if defined __NVPTX__ || defined __AMDGCN__' 'typedef float real;' '#else' 'typedef double real;' '#endif')

# database FILE COMMAND...
database() {
    git init -q .
    jq -n --arg folder "$PWD" --arg file "$1" --arg command "${*:2} -c $1" \
        '[{directory: $folder, file: $file, command: $command}]' >compile_commands.json
}

write_c_source() {
    printf '%s\n' "${REAL[@]}" 'struct Cell { real heat; int class; };' 'void step(struct Cell *cells) {' \
        '#pragma omp target map(cells[0:1])' 'cells->class++;' '}' >a.c
}

@test "a source in C with a target region is checked on both GPUs, with no flags" {
    write_c_source
    check_json 1 a.c
    reports '[.files[0].sides[].name]' '["omp-host","omp-nvptx","omp-amdgcn"]'
    says "'Cell::heat'"
}

@test "a captured scalar, a local struct and a variable that is declared for the target each cross" {
    printf '%s\n' "${REAL[@]}" 'real table[4];' '#pragma omp declare target(table)' \
        'template <class T> void step(T *out) {' 'struct Local { real a; int b; } local = {}; real scale = 1;' \
        '#pragma omp target data map(out[0:1])' '#pragma omp target' '*out = scale + local.b + table[0];' '}' \
        'template void step(int *);' >a.cpp
    check_json 1 a.cpp "${NVPTX[@]}"
    says "device variable 'table' differs"
    says "parameter 'scale' of kernel 'step<int>(region:11)' differs"
    says "'Local::a'"
}

@test "a region whose function has another symbol on the device cannot be launched" {
    printf '%s\n' "${REAL[@]}" 'void f(real *unused, int n) {' '#pragma omp target' 'n++;' '}' >a.cpp
    check_json 1 a.cpp "${NVPTX[@]}"
    finds kernel-name
}

@test "an array that a region captures matches" {
    printf '%s\n' 'struct Pair { int a; char b; };' 'int f(Pair pair) {' 'float row[4] = {};' '#pragma omp target' \
        'row[0] = pair.a;' '#pragma omp target if(0)' 'pair.a = 1;' 'return row[0]; }' >a.cpp
    check_json 0 a.cpp "${NVPTX[@]}"
    finds
    reports '[.files[0].crossings[].kernel | values]' '["f(region:4)"]'
}

@test "a type that no region captures is a note, unless a region takes untyped memory" {
    printf '%s\n' "${REAL[@]}" 'struct Sum { real total; int count; };' 'int f(POINTER out) {' 'Sum sum = {};' \
        '#pragma omp target is_device_ptr(out)' '*(int *)out = 1;' 'return sum.count; }' >a.cpp
    check 0 a.cpp "${NVPTX[@]}" '-DPOINTER=int*'
    says "no target region captures it"
    check 1 a.cpp "${NVPTX[@]}" '-DPOINTER=void*'
}

@test "a type that only the device has does not fail its host pass" {
    printf '%s\n' '#ifdef __NVPTX__' 'struct Warp { int lanes[32]; };' '#endif' 'void f(int n) {' '#pragma omp target' \
        'n++;' '}' >a.cpp
    check_json 0 a.cpp "${NVPTX[@]}"
    finds
}

@test "a source whose regions come from a header's macro is a device source, and one that only includes it is not" {
    git init -q .
    printf '%s\n' '#define PRAGMA(x) _Pragma(#x)' '#ifdef _OPENMP' '#define OFFLOAD(x) PRAGMA(omp target x)' '#endif' >port.h
    printf '%s\n' '#include "port.h"' 'struct Cell {' '#ifdef __NVPTX__' 'int lane;' '#endif' 'int id; };' \
        'void step(Cell cell) {' 'OFFLOAD(map(cell))' 'cell.id++; }' >step.cpp
    echo '#include "port.h"' >other.cpp
    check_json 1 "${NVPTX[@]}"
    reports '[.files[].path]' '["step.cpp"]'
}

@test "regions under a macro that no build gives are not checked" {
    printf '%s\n' 'struct Cell { int id; };' 'void f(Cell cell) {' '#ifdef ON_GPU' '#pragma omp target' '#endif' \
        'cell.id++;' '}' >a.cpp
    check 2 a.cpp "${NVPTX[@]}"
    says "under a condition"
    check 0 a.cpp "${NVPTX[@]}" -DON_GPU
}

@test "a header that may declare for the target makes no device source of its includers" {
    git init -q .
    printf '%s\n' '#ifdef ON_GPU' '#define DEVICE _Pragma("omp declare target")' '#endif' >portable.h
    echo '#include "portable.h"' >other.c
    write_c_source
    check 0 --plan
    says "a.c: a device source"
    never_says "other.c: a device source"
}

@test "each compiler's flags for offloading choose the sides" {
    write_c_source
    database a.c clang -fopenmp -fopenmp-targets=amdgcn-amd-amdhsa -Xopenmp-target=amdgcn-amd-amdhsa -march=gfx908
    check_json 1
    reports '[.files[0].sides[].target][1:]' '["amdgcn-amd-amdhsa--gfx908"]'
    database a.c nvc -mp=gpu -gpu=cc80
    check_json 1
    reports '[.files[0].sides[].target][1:]' '["nvptx64-nvidia-cuda--sm_80"]'
    database a.c "$LLVM/clang" -fopenmp --offload-arch=sm_80,gfx90a,gfx1100
    check 0 --plan
    says "omp-amdgcn:gfx1100"
    never_says "omp-nvptx:gfx"
}

@test "another clang shows the regions and variables too" {
    printf '%s\n' '#!/bin/sh' "exec $LLVM/clang \"\$@\"" >other-clang
    chmod +x other-clang
    printf '%s\n' "${REAL[@]}" 'real table[4];' '#pragma omp declare target(table)' 'void f(void) {' 'real row[2];' \
        '#pragma omp target' 'row[0] = table[0];' '}' >a.c
    check_json 1 a.c --side-compiler=omp-{host,nvptx,amdgcn}="$PWD/other-clang" -- -O2
    finds global kernel-parameter
    reports '.findings[0].values | keys' '["omp-amdgcn","omp-host","omp-nvptx"]'
}

@test "a build with GCC lays each type out once, and says so" {
    write_c_source
    database a.c gcc -fopenmp -foffload=nvptx-none
    check 0
    says "GCC lays each type out once"
}

@test "the stand-in omp.h has the layouts of LLVM's" {
    "$LLVM/clang" -E -x c - <<<'#include <omp.h>' >/dev/null 2>&1 || skip "LLVM's omp.h is not installed"
    printf 'char %s_size[sizeof(%s)];\n' omp_lock_t{,} omp_nest_lock_t{,} omp_depend_t{,} omp_sched_t{,} \
        omp_event_handle_t{,} omp_allocator_handle_t{,} >sizes.c
    diff <("$LLVM/clang" -S -o - -include omp.h sizes.c) \
        <("$LLVM/clang" -S -o - -include "$ROOT/src/builtin/openmp/omp.h" sizes.c)
}

@test "a source that is written for OpenMP 5.2 is read as that" {
    git init -q .
    printf '%s\n' 'int count;' '#pragma omp declare target enter(count)' 'void add(int n) {' '#pragma omp target' \
        'count += n; }' >a.c
    check_json 0 "${NVPTX[@]}"
    reports '.summary.crossings.matched' 2
}
