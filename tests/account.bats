#!/usr/bin/env bats
# What nothing checked fails the run, and what is no crossing never does.
load common

# host LINE...: writes main.c, an OpenCL host, beside a kernel that takes 8 bytes.
host() {
    git init -q
    echo '__kernel void fill(long count) {}' >fill.cl
    printf '%s\n' '#define CL_TARGET_OPENCL_VERSION 300' '#include <CL/cl.h>' "$@" >main.c
}

gaps() {
    reports '[.findings[] | select(.severity == "error") | "\(.rule) \(.location.file):\(.location.line)"]' "$1"
}

@test "a run in which nothing was compared does not pass" {
    host 'void run(cl_program p, const char *name, int n) { clSetKernelArg(clCreateKernel(p, name, 0), 0, sizeof n, &n); }'
    check_json 2
    gaps '["not-followed main.c:3"]'
}

@test "a kernel that the host names and gives to a library is a gap, and one that nothing names is not" {
    host 'void library_run(const char *, int);' 'void run(void) { library_run("fill", 1); }'
    echo '__kernel void spare(long count) {}' >>fill.cl
    check_json 2
    gaps '["not-followed main.c:4"]'
    reports .summary.crossings.total 1
    says "'functions'"
}

@test "a label that spells the name of a kernel which the code launches itself is no gap" {
    git init -q
    printf '%s\n' '#include <hip/hip_runtime.h>' '__global__ void fill(int n) {}' 'void mark(const char *);' \
        'void run() { mark("fill"); fill<<<1, 1>>>(1); }' >fill.hip
    check 0 --builtin-headers
}

@test "a runtime's function that the table lacks is a gap" {
    host 'cl_int clSetKernelArgFutureEXT(cl_kernel, cl_uint, void *);' 'void run(cl_program p, cl_long n) {' \
        'cl_kernel kernel = clCreateKernel(p, "fill", 0);' 'clSetKernelArg(kernel, 0, sizeof n, &n);' \
        'clSetKernelArgFutureEXT(kernel, 0, &n);' '}'
    check_json 2
    gaps '["not-followed main.c:7"]'
    says clSetKernelArgFutureEXT
}

@test "calls under #if 0, in comments and in templates with no instance are no gaps" {
    host 'void run(cl_program p, cl_long n) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n); }' \
        '#if 0' 'void old(cl_kernel k) { clSetKernelArg(k, 0, 0, 0); }' '#endif' '/* clSetKernelArg(k, 0, 0, 0); */' \
        'template <class T> void set(cl_kernel k, T value) { clSetKernelArg(k, 0, sizeof value, &value); }'
    mv main.c main.cpp
    check_json 0
    reports .summary.crossings.total 1
}

@test "an end in a language that is not read is a gap only if something names it" {
    host 'void run(cl_program p, cl_long n) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n); }'
    echo '@group(0) @binding(0) var<uniform> scale : f32;' >blur.wgsl
    echo 'sources = ["fill.cl", "blur.wgsl"]' >setup.py
    check 0
    echo 'const char *shader = "shaders/blur.wgsl";' >>main.c
    echo 'const char *text = "kernel void k(constant float &gain " "[[buffer(0)]]) {}";' >>main.c
    printf '%s\n' 'import pyopencl' 'text = open("fill.cl").read()' >bench.py
    check_json 2
    gaps '["not-read bench.py:2","not-read main.c:4","not-read main.c:5"]'
    echo 'severity: {not-read: off}' >.kabicheck.yaml
    check_json 0
    reports .summary.crossings.accepted 3
}

@test "a reader that is killed leaves a gap" {
    host 'void run(cl_program p, int n) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n); }'
    local copy=$BATS_TEST_TMPDIR/installed reader=libexec/kabicheck/kabicheck-reader
    mkdir -p "$copy/libexec/kabicheck"
    cp "$BUILD/kabicheck" "$copy"
    ln -s "$BUILD/share" "$copy"
    # It dies whenever it is to read the host.
    # shellcheck disable=SC2016
    printf '%s\n' '#!/bin/sh' 'for word; do [ -f "$word" ] && grep -q "main\.c" "$word" && kill -9 $$; done' \
        'case "$*" in *main.c*) kill -9 $$;; esac' "exec '$BUILD/$reader' \"\$@\"" >"$copy/$reader"
    chmod +x "$copy/$reader"
    PATH=$copy:$PATH check_json 2
    reports '.summary.crossings.unchecked > 0' true
}

@test "with no compile commands, a Makefile's macro that turns calls on or types an argument leaves a gap" {
    local good='void run(cl_program p, cl_long n) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n); }'
    host "$good" '#ifdef WITH_MORE' 'void more(cl_kernel k, int n) { clSetKernelArg(k, 0, sizeof n, &n); }' '#endif'
    check 0
    printf 'main.o: main.c\n\tcc -DWITH_MORE -DCOUNT=int -c main.c\n' >Makefile
    check_json 2
    gaps '["partly-checked main.c:5"]'
    check 0 -UWITH_MORE
    host '#ifndef COUNT' '#define COUNT cl_long' '#endif' "${good/cl_long/COUNT}"
    check_json 2
    gaps '["partly-checked main.c:6"]'
    check 1 --build make
}

@test "calls in a file that a source includes as a part of itself are counted" {
    host 'void run(cl_program p, cl_long n) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n); }'
    printf '%s\n' '#include <CL/cl.h>' '#define PASS clSetKernelArg' 'cl_kernel outside(void);' \
        'void more(int n) { PASS(outside(), 0, sizeof n, &n); }' >more.inc
    echo '#include "more.inc"' >more.c
    check_json 2
    gaps '["not-followed more.inc:4"]'
}

@test "a launch through a loaded pointer is a gap, even where its kernel's name is not known" {
    host 'void run(cl_program p, cl_long n) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n); }'
    printf '%s\n' '#include <cuda.h>' 'extern __typeof__(cuLaunchKernel) *launch;' \
        'void start(CUmodule module, const char *name, int n) {' 'CUfunction kernel; void *all[] = {&n};' \
        'cuModuleGetFunction(&kernel, module, name);' 'launch(kernel, 1, 1, 1, 1, 1, 1, 0, 0, all, 0); }' >driver.c
    check_json 2 --builtin-headers
    gaps '["not-followed driver.c:6"]'
}

@test "a loaded pointer is known by its type, and is a gap where an error hides that" {
    host 'void run(cl_program p, cl_long n) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n); }'
    printf '%s\n' '#include <cuda.h>' 'extern __typeof__(cuLaunchKernel) *loaded;' 'CUfunction library_kernel(void);' \
        'void start(int n) { void *all[] = {&n}; loaded(library_kernel(), 1, 1, 1, 1, 1, 1, 0, 0, all, 0); }' >driver.c
    check_json 2 --builtin-headers
    gaps '["not-followed driver.c:4"]'
    printf '%s\n' '#include "absent.h"' 'extern __typeof__(clSetKernelArg) *loaded;' \
        'void start(int n) { loaded(library_kernel(), 0, sizeof n, &n); }' >driver.c
    check_json 2 --builtin-headers
    gaps '["not-followed driver.c:2"]'
}
