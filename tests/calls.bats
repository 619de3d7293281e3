#!/usr/bin/env bats
# Calls that pass arguments to kernels. The ways to spell one are in fixtures/programs/crossings.

load project

OPENCL=('#define CL_TARGET_OPENCL_VERSION 120' '#include <CL/cl.h>')

@test "calls that cannot be followed are one entry for each function, and --show lists every crossing" {
    write k.cl 'kernel void fill(int n, int m) {}'
    write main.c "${OPENCL[@]}" 'void known(cl_program p, int n) {' \
        '    clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n);' '}' \
        'void open(cl_kernel k, int n) {' '    clSetKernelArg(k, 0, sizeof n, &n);' '    clSetKernelArg(k, 1, sizeof n, &n);' '}'
    check_json 2
    reports '[.findings[] | [.rule, .type, .location.line]]' '[["not-followed","open",7],["not-followed","open",8]]'
    reports '[.files[].crossings[] | [.location.line, .kernel, .status]] | sort' \
        '[[4,"fill","match"],[7,null,"not-followed"],[8,null,"not-followed"]]'
    check 2
    says "write '// kabicheck: launch KERNEL' above the call"
    says "main.c:8"
    check 2 --show
    says "main.c:4:5: note: an argument of 'fill' matches"
}

@test "a call that does not compile is not followed, and one that constants rule out is still checked" {
    write k.cl 'kernel void fill(long n) {}'
    write main.c "${OPENCL[@]}" '#include "absent.h"' 'void lost(cl_kernel k) {' '    clSetKernelArg(k, 0, 4, &absent);' '}' \
        'void rare(cl_program p, int n, int use) {' '    if (use) clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n);' '}' \
        'void caller(cl_program p) { rare(p, 1, 0); }'
    check_json 1
    reports '[.findings[] | select(.rule == "not-followed" or .severity == "error") | [.rule, .location.line]]' \
        '[["not-followed",5],["launch-argument",8]]'
    says "'absent.h' file not found"
}

@test "a finding's cause points into the string that holds the kernel" {
    write main.c "${OPENCL[@]}" 'const char *text = "kernel void fill(global int *out,\n"' '    "    long count) {}\n";' \
        'void run(cl_context c, int n) {' '    cl_program p = clCreateProgramWithSource(c, 1, &text, 0, 0);' \
        '    clSetKernelArg(clCreateKernel(p, "fill", 0), 1, sizeof n, &n);' '}'
    check 1
    says "main.c:4:15: note: the kernel declares 'count' here"
}

@test "a parameter that depends on a build option that is not constant is no error" {
    write k.cl '#ifdef WIDE' 'typedef long count_t;' '#else' 'typedef int count_t;' '#endif' 'kernel void fill(count_t n, int m) {}'
    write main.c "${OPENCL[@]}" 'void run(cl_program p, const char *options, long n) {' \
        '    clBuildProgram(p, 0, 0, options, 0, 0);' '    cl_kernel k = clCreateKernel(p, "fill", 0);' \
        '    clSetKernelArg(k, 0, sizeof n, &n);' '    clSetKernelArg(k, 1, sizeof n, &n);' '}'
    check_json 1
    reports '[.findings[] | [.rule, .location.line]]' '[["not-followed",6],["launch-argument",7]]'
}

@test "--changed checks a call after an edit to the caller, to the source that names its kernel, or to the kernel" {
    write k.cl 'kernel void fill(long n) {}'
    write state.h "${OPENCL[@]}" 'extern cl_kernel filler;' 'void set_int(cl_kernel k, int index, int n);'
    write load.c '#include "state.h"' 'cl_kernel filler;' 'void load(cl_program p) { filler = clCreateKernel(p, "fill", 0); }' \
        'void set_int(cl_kernel k, int index, int n) { clSetKernelArg(k, index, sizeof n, &n); }'
    write run.c '#include "state.h"' 'void run(void) { set_int(filler, 0, 1); }'
    for edited in run.c load.c k.cl; do
        check_json 1 --changed "$edited"
        reports '[.findings[] | select(.severity == "error") | [.rule, .location.file]]' '[["launch-argument","run.c"]]'
    done
}

@test "a kernel is found in a string that another source keeps, or that a .cl file is" {
    write text.h 'extern const char *text;'
    write main.cpp "${OPENCL[@]}" '#include "text.h"' 'void run(cl_context c, int n) {' \
        '    cl_program p = clCreateProgramWithSource(c, 1, &text, 0, 0);' \
        '    clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n);' '}'
    write text.cpp '#include "text.h"' 'const char *text = "kernel void fill(long count) {}";'
    check_json 1
    finds launch-argument
    check 1 --changed text.cpp
    echo 'files: ["**"]' >.kabicheck.yaml
    check 1
    write text.cpp '#include "text.h"' '#define QUOTE(...) #__VA_ARGS__' 'const char *text =' '#include "fill.cl"' ';'
    for start in 'R"(' 'QUOTE('; do
        end=')"'
        [[ $start == R* ]] || end=')'
        write fill.cl "$start" 'kernel void fill(int count) {}' "$end"
        check_json 0
        reports '[.files[].crossings[].status]' '["match"]'
        write fill.cl "$start" 'kernel void fill(long count) {}' "$end"
        check_json 1 --changed fill.cl
        finds launch-argument
    done
}

@test "an element that may be any of very many does not stop the check" {
    write k.cl 'kernel void fill(long n) {}'
    write main.c "${OPENCL[@]}" 'int grid[31][31];' "const int steps[] = {$(seq -s, 30)};" \
        'void run(cl_program p, int i, int j) {' '    int n = grid[steps[i]][steps[j]];' \
        '    clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n);' '}'
    check_json 1
    finds launch-argument
}

@test "a call that passes a shared type has that type's cause, and a wrong argument beside it has its own" {
    write p.h 'typedef struct {' '    int a;' '#ifdef __OPENCL_VERSION__' '    int planted;' '#endif' '    int b;' '} Inner;' \
        'typedef struct { int n; Inner inner; } Outer;'
    write k.cl '#include "p.h"' 'kernel void fill(Inner inner, Outer outer, long n) {}'
    write main.c "${OPENCL[@]}" '#include "p.h"' 'void run(cl_program p, Outer outer, int n) {' \
        '    cl_kernel k = clCreateKernel(p, "fill", 0);' '    clSetKernelArg(k, 0, sizeof outer.inner, &outer.inner);' \
        '    clSetKernelArg(k, 1, sizeof outer, &outer);' '    clSetKernelArg(k, 2, sizeof n, &n);' '}'
    check_json 1
    reports '[.findings[] | select(.rule == "launch-argument") | [.location.line, .cause.kind, .cause.location.line]]' \
        '[[6,"branch",3],[7,"branch",3],[8,"launch",2]]'
    check 1
    says "from 2 causes"
}

@test "a copy of a shared instance has that type's cause" {
    write p.h 'namespace n {' 'template <class T> struct Box {' '#ifdef __HIPCC__' '    T planted;' '#endif' '    T last;' '};' '}' \
        'typedef n::Box<int> Params;'
    write k.hip '#include <hip/hip_runtime.h>' '#include "p.h"' '__constant__ Params table;'
    write main.cpp '#include <hip/hip_runtime_api.h>' '#include "p.h"' 'void put(hipModule_t module, Params p) {' \
        '    hipDeviceptr_t to;' '    size_t size;' '    hipModuleGetGlobal(&to, &size, module, "table");' \
        '    hipMemcpyHtoD(to, &p, sizeof p);' '}'
    check_json 1
    reports '[.findings[] | select(.rule == "copy") | [.location.line, .cause.kind, .cause.location.line]]' '[[7,"branch",3]]'
}

@test "a template's method that is defined outside its class counts only through its instances" {
    write k.cl 'kernel void fill(long n) {}'
    write main.cpp "${OPENCL[@]}" 'template <class T> struct Setter { void set(cl_kernel k); struct Inner { void set(cl_kernel k); }; };' \
        'template <class T> void Setter<T>::set(cl_kernel k) { long n = 1; clSetKernelArg(k, 0, sizeof n, &n); }' \
        'template <class T> void Setter<T>::Inner::set(cl_kernel k) { int n = 1; clSetKernelArg(k, 0, sizeof n, &n); }' \
        'void run(cl_program p) { Setter<char>().set(clCreateKernel(p, "fill", 0)); }'
    check_json 0
    reports '.findings' '[]'
    reports '[.files[].crossings[] | .status]' '["match"]'
}

@test "a long chain of operators whose types are not known is read, and so is the call beside it" {
    local chain
    chain=$(printf ' << log%.0s' {1..60})
    write k.cl 'kernel void fill(long n) {}'
    write main.cpp "${OPENCL[@]}" 'struct Log {}; Log operator<<(Log, Log);' \
        'template <class T> struct Logger { void say(T log); };' "template <class T> void Logger<T>::say(T log) { log $chain; }" \
        "void broken(Log log) { absent() $chain; }" \
        'void run(cl_program p, int n) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n); }'
    check_json 1
    reports '[.findings[] | select(.severity == "error") | [.rule, .location.line]]' '[["launch-argument",7]]'
}

@test "a call in a generic lambda is checked if only a library calls the lambda" {
    local set='clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n);'
    write k.cl 'kernel void fill(long n) {}'
    write main.cpp "${OPENCL[@]}" '#include <algorithm>' '#include <variant>' \
        "void right(cl_program p, long *a) { std::for_each(a, a + 2, [&](auto n) { $set }); }" \
        "void wrong(cl_program p, int *a) { std::for_each(a, a + 2, [&](auto n) { $set }); }" \
        "void one_is_wrong(cl_program p, std::variant<long, short> v) { std::visit([&](auto n) { $set }, v); }"
    check_json 1
    reports '[.findings[] | [.rule, .location.line]]' '[["launch-argument",6],["launch-argument",7]]'
}

@test "an element of a launch's array may be a struct that begins with the pointer, and no other" {
    write k.cu 'extern "C" __global__ void sort(int *keys) {}'
    for members in 'int *keys; long count;:0' 'long count; int *keys;:1'; do
        write main.cpp '#include <cuda.h>' "struct Buffer { ${members%:*} };" 'void run(CUmodule module, Buffer buffer) {' \
            '    CUfunction sort;' '    cuModuleGetFunction(&sort, module, "sort");' '    void *arguments[] = {&buffer};' \
            '    cuLaunchKernel(sort, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);' '}'
        check "${members#*:}" --builtin-headers
    done
}
