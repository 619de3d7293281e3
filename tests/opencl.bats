#!/usr/bin/env bats
# Programs that are built while the host runs. Whole samples of each kind are in fixtures/programs/run-time.

load opencl

@test "an argument that is set through a pointer to a function is checked, or else is a gap" {
    write k.cl 'kernel void fill(int n, long count) {}'
    write main.c "${OPENCL[@]}" 'extern cl_int (*set)(cl_kernel, cl_uint, size_t, const void *);' \
        'extern void (*put)(cl_kernel, int, const void *);' 'void run(cl_program p, int n) {' \
        '    cl_kernel k = clCreateKernel(p, "fill", 0);' '    set(k, 1, sizeof n, &n);' '    put(k, 0, &n);' '}'
    check_json 1
    verdicts '[["launch-argument",7],["not-followed",8]]'
}

@test "'functions' describes a library's look-up, setter and launch" {
    write k.cl 'kernel void fill(int n, long count) {}'
    write library.h 'void *gpu_find(const char *name);' 'void gpu_set(void *k, int index, const void *value, int size);' \
        'void gpu_run(const char *name, void **arguments);'
    write main.c '#include "library.h"' 'void run(int n, long count) {' '    void *k = gpu_find("fill");' \
        '    gpu_set(k, 0, &n, sizeof n);' '    gpu_set(k, 1, &n, sizeof n);' '    void *arguments[] = {&count, &count};' \
        '    gpu_run("fill", arguments);' '}'
    write .kabicheck.yaml 'functions:' '  gpu_find: {name: 1}' '  gpu_set: {handle: 1, index: 2, value: 3, size: 4}' \
        '  gpu_run: {name: 1, value: 2}'
    check_json 1
    verdicts '[["launch-argument",5],["launch-argument",6]]'
    write .kabicheck.yaml 'functions: {gpu_set: {handle: 1, index: 2, value: 3}}'
    check 2
    says "also 'index' and 'size' if it sets one argument"
    write .kabicheck.yaml 'functions: {gpu_find: {name: 0}}'
    check 2
    says "counted from 1, not '0'"
}

@test "local memory may be empty from OpenCL 3.1 on" {
    write k.cl 'kernel void sum(local int *scratch) {}'
    for version in 300:1 310:0; do
        write main.c "#define CL_TARGET_OPENCL_VERSION ${version%:*}" '#include <CL/cl.h>' \
            'void run(cl_program p) { clSetKernelArg(clCreateKernel(p, "sum", 0), 0, 0, NULL); }'
        check "${version#*:}"
    done
}

@test "an option that a condition chooses goes with the calls under that condition" {
    write k.cl "${REAL[@]}" 'kernel void scale(real gain) {}'
    write main.c "${OPENCL[@]}" 'void run(cl_program p, int wide, float small, double large) {' \
        '    clBuildProgram(p, 0, 0, wide ? "-DWIDE" : "", 0, 0);' '    cl_kernel k = clCreateKernel(p, "scale", 0);' \
        '    if (wide) clSetKernelArg(k, 0, sizeof large, &large);' '    else clSetKernelArg(k, 0, sizeof small, &small);' '}'
    check 0
    sed -i 's/if (wide)/if (!wide)/' main.c
    check_json 1
    verdicts '[["launch-argument",6],["launch-argument",7]]'
    sed -i '/if (!wide)/d; s/else //' main.c
    check_json 2
    says "it fits one version of its kernel and not another"
}

@test "options that are not known cost only the parameters that depend on a macro, until the user gives it" {
    write k.cl "${REAL[@]}" 'kernel void scale(real gain, int n) { n = LIMIT; }'
    write main.c "${OPENCL[@]}" 'void run(cl_program p, const char *options, float gain, int n) {' \
        '    clBuildProgram(p, 0, 0, options, 0, 0);' '    cl_kernel k = clCreateKernel(p, "scale", 0);' \
        '    clSetKernelArg(k, 0, sizeof gain, &gain);' '    clSetKernelArg(k, 1, sizeof n, &n);' '}'
    check_json 2
    verdicts '[["not-followed",6]]'
    check 0 -UWIDE
    check 1 -DWIDE
}

@test "a program is read as its host replaces words in it, whatever lines it may add" {
    local lines=() i
    for i in {1..30}; do lines+=("    if (options[$i]) text += \"#define OPTION_$i 1\\n\";"); done
    write main.cpp "${OPENCL[@]}" '#include <string>' 'void run(cl_context c, const bool *options, float gain) {' \
        '    std::string text;' "${lines[@]}" '    text += "kernel void scale(REAL first, REAL gain) {}";' \
        '    for (size_t at = 0; (at = text.find("REAL", at)) != std::string::npos;) text.replace(at, 4, "double");' \
        '    const char *start = text.c_str();' '    cl_program p = clCreateProgramWithSource(c, 1, &start, 0, 0);' \
        '    clSetKernelArg(clCreateKernel(p, "scale", 0), 1, sizeof gain, &gain);' '}'
    check_json 1
    verdicts '[["launch-argument",40]]'
}

@test "a program is read from a stream that a file goes into, and from an array of bytes" {
    write k.cl "${REAL[@]}" 'kernel void scale(real gain) {}'
    write main.cpp "${OPENCL[@]}" '#include <fstream>' '#include <sstream>' \
        "const char bytes[] = {$(printf 'kernel void fill(long n) {}' | od -An -v -tu1 | xargs | tr ' ' ,), 0};" \
        'static cl_kernel make(const char *text, const char *name) {' \
        '    cl_program p = clCreateProgramWithSource(0, 1, &text, 0, 0);' '    clBuildProgram(p, 0, 0, "", 0, 0);' \
        '    return clCreateKernel(p, name, 0);' '}' 'void run(float gain) {' '    std::ifstream file("k.cl");' \
        '    std::stringstream text;' "    text << \"#define WIDE\" << '\\n' << file.rdbuf();" \
        '    clSetKernelArg(make(text.str().c_str(), "scale"), 0, sizeof gain, &gain);' \
        '    clSetKernelArg(make(bytes, "fill"), 0, sizeof gain, &gain);' '}'
    check_json 1
    verdicts '[["launch-argument",15],["launch-argument",16]]'
}

@test "a buffer's elements are compared whatever the host calls them, and a struct with no partner is a gap" {
    write k.cl 'typedef struct { float3 place; int id; } Body;' 'typedef struct { int first; long second; } Scratch;' \
        'kernel void move(global Body *bodies, global float3 *forces, global Scratch *scratch, global float4 *colours) {}'
    write main.cpp '#define CL_HPP_TARGET_OPENCL_VERSION 300' '#include <CL/opencl.hpp>' \
        'struct Particle { float place[3]; int id; }; struct Force { float x, y, z; };' \
        'void run(cl::Program p, cl::Context c, cl::CommandQueue q, std::vector<Particle> &all, Force *push, float *rgba) {' \
        '    cl::Buffer bodies(c, all.begin(), all.end(), true), forces(c, 0, 64), scratch(c, 0, 64), colours(c, 0, 64, rgba);' \
        '    cl::Kernel k(p, "move");' '    k.setArg(0, bodies);' '    k.setArg(1, forces);' '    k.setArg(2, scratch);' \
        '    k.clone().setArg(3, colours);' '    q.enqueueWriteBuffer(forces, true, 0, 64, push);' '}'
    check_json 1
    verdicts '[["launch-argument",7],["launch-argument",8],["not-paired",9]]'
}

@test "a source that needs macros of the run is checked through its calls, and is a gap only if it shares types" {
    write k.cl '#ifndef WIDTH' '#error WIDTH is needed' '#endif' 'constant int width = WIDTH;' 'kernel void fill(int n) {}'
    write main.c "${OPENCL[@]}" 'void run(cl_program p, int n) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n); }'
    check 0
    params params.h
    echo '#include "params.h"' | tee -a k.cl >>main.c
    check_json 2
    verdicts '[["partly-checked",1]]'
}

@test "clCreateKernelsInProgram names a kernel only if the program has one" {
    write k.cl 'kernel void fill(long n) {}'
    write main.c "${OPENCL[@]}" 'const char *load(const char *path);' 'void run(cl_context c, int n) {' \
        '    const char *text = load("k.cl");' '    cl_kernel all[2];' \
        '    clCreateKernelsInProgram(clCreateProgramWithSource(c, 1, &text, 0, 0), 2, all, 0);' \
        '    clSetKernelArg(all[0], 0, sizeof n, &n);' '}'
    check 1
    echo 'kernel void clear(int n) {}' >>k.cl
    check 2
    says "in an order that is not specified"
}

@test "arguments that hipSetupArgument pushes are compared at the launch" {
    write k.hip '#include <hip/hip_runtime.h>' '__global__ void fill(float *out, long n) {}' 'void run(float *out, int n) {' \
        '    hipSetupArgument(&out, sizeof out, 0);' '    hipSetupArgument(&n, sizeof n, 8);' '    hipLaunchByPtr((void *)fill);' '}'
    check_json 1 --builtin-headers
    verdicts '[["launch-argument",5]]'
    sed -i 's/int n/long n/' k.hip
    check 0 --builtin-headers
}

@test "a wrapper's call that does not compile is a gap" {
    write k.cl 'kernel void fill(int n) {}'
    write main.c "${OPENCL[@]}" '#include "absent.h"' \
        'static void set(cl_kernel k, size_t size, const void *value) { clSetKernelArg(k, 0, size, value); }' \
        'void run(cl_program p, int n) {' '    set(clCreateKernel(p, "fill", 0), sizeof n, &n);' \
        '    set(clCreateKernel(p, "fill", 0), sizeof absent, &absent);' '}'
    check_json 2
    verdicts '[["not-followed",7]]'
}

@test "nested conditional expressions and thousands of arguments take linear time" {
    local choice='"fill"' i
    for i in {1..60}; do choice="(n == $i ? \"fill\" : $choice)"; done
    write k.cl 'kernel void fill(int n) {}'
    write main.c "${OPENCL[@]}" 'int run(cl_program p, int n) {' "    cl_kernel k = clCreateKernel(p, $choice, 0);"
    yes '    if (clSetKernelArg(k, 0, sizeof n, &n) || clFinish(0)) return 1;' | head -5000 >>main.c
    echo '    return 0; }' >>main.c
    ulimit -t 30
    check_json 0
    reports '.summary.crossings.matched' 5000
}

@test "of two files with a kernel's name, the one that the host embeds is its program" {
    write blur.cl 'kernel void run(int n) {}'
    write trial.cl 'kernel void run(float x) {}'
    write main.c "${OPENCL[@]}" 'extern const char blur_cl[];' 'void start(cl_context c, int n) {' \
        '    const char *text = blur_cl;' \
        '    cl_kernel k = clCreateKernel(clCreateProgramWithSource(c, 1, &text, 0, 0), "run", 0);' \
        '    clSetKernelArg(k, 0, sizeof n, &n);' '}'
    check 0
    sed -i 's/int n/long n/' blur.cl
    check 1
}

@test "a host of the first C++ bindings is checked, also with its includes spelt as on Windows" {
    write k.cl 'kernel void fill(long n) {}'
    write main.cpp '#define __CL_ENABLE_EXCEPTIONS' '#include <CL/cl.hpp>' 'void run(cl::Program p, int n) {' \
        '    cl::size_t<3> origin;' '    cl::Kernel(p, "fill").setArg(0, n);' '}'
    check_json 1
    verdicts '[["launch-argument",5]]'
    sed -i 's|CL/cl|CL\\cl|' main.cpp
    check_json 1
    verdicts '[["launch-argument",5]]'
}

@test "a library's call for a format that the program never picks is no error" {
    write k.cl 'kernel void split(global float *re, global float *im) {}' 'kernel void packed(global float *both, int n) {}'
    write fft.c "${OPENCL[@]}" 'struct Plan { int is_split; cl_kernel kernel; };' \
        'static void make(struct Plan *plan, cl_program p, int is_split) {' \
        '    if (is_split) plan->kernel = clCreateKernel(p, "split", 0);' \
        '    else plan->kernel = clCreateKernel(p, "packed", 0);' '}' \
        'void start(struct Plan *plan, cl_program p) { make(plan, p, 0); }' \
        'void run_packed(struct Plan *plan, int n) { clSetKernelArg(plan->kernel, 1, sizeof n, &n); }' \
        'void run_split(struct Plan *plan, cl_mem im) { clSetKernelArg(plan->kernel, 1, sizeof im, &im); }'
    check_json 2
    verdicts '[["not-followed",10]]'
}

@test "a long list of files is read in its order" {
    write types.cl 'typedef struct { float gain; } Params;'
    write last.cl 'kernel void run(Params p) {}'
    for name in a b c d; do write $name.cl "void $name(Params p) {}"; done
    write main.cpp "${BINDINGS[@]}" '#include <fstream>' 'struct Params { double gain; };' \
        'cl::Program make(std::vector<std::string> names) {' '    cl::Program::Sources sources;' \
        '    for (const auto &name : names) {' '        std::ifstream file(name);' \
        '        sources.push_back(std::string(std::istreambuf_iterator<char>(file), {}));' '    }' \
        '    return cl::Program(cl::Context(), sources);' '}' \
        'int main() { cl::Kernel(make({"types.cl", "a.cl", "b.cl", "c.cl", "d.cl", "last.cl"}), "run").setArg(0, Params()); }'
    check_json 1
    says "is given 'Params' (8 bytes) for 'Params' (4 bytes)"
}

@test "a function that looks each argument up among buffers and images takes the one that fits" {
    write k.cl 'kernel void mix(global float *a, int n, global float *b) {}'
    write main.cpp "${BINDINGS[@]}" '#include <map>' 'std::map<std::string, cl::Buffer> buffers;' \
        'std::map<std::string, cl::Image2D> images;' 'void make(cl::Program p, std::string name, std::vector<std::string> names) {' \
        '    cl::Kernel kernel(p, name.c_str());' '    for (cl_uint i = 0; i < names.size(); i++) {' \
        '        if (names[i].empty()) continue;' '        if (buffers.count(names[i])) kernel.setArg(i, buffers[names[i]]);' \
        '        else kernel.setArg(i, images[names[i]]);' '    }' '}' 'void run(cl::Program p) { make(p, "mix", {"a", "", "b"}); }'
    check 0
    write k.cl 'kernel void mix(global float *a, int n, float b) {}'
    check 1
}

@test "a .cl file that defines a string is read through its host" {
    write k.cl '#define QUOTE(...) #__VA_ARGS__' 'static const char *const text = QUOTE(' '__kernel void fill(long n) {}' ');'
    write main.c "${OPENCL[@]}" '#include "k.cl"' 'void run(cl_context c, int n) {' \
        '    cl_program p = clCreateProgramWithSource(c, 1, (const char **)&text, 0, 0);' \
        '    clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n);' '}'
    check_json 1
    verdicts '[["launch-argument",6]]'
}

@test "a buffer is followed through a pointer and an offset" {
    write k.cl 'kernel void fill(global float *out) {}'
    write main.c "${OPENCL[@]}" '#include <stdlib.h>' 'void run(cl_context c, cl_program p, double *values, int i) {' \
        '    cl_mem *all = calloc(4, sizeof *all);' '    all[i] = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 64, values, 0);' \
        '    clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof(cl_mem), (void *)(all + i));' '}'
    check 1
    says "but its buffer holds 'double'"
}

@test "a kernel that a macro names is found under an extension, also in a file that is included there" {
    write k.cl '#ifdef cl_vendor_matrices' '#include "tiles.h"' '#endif'
    write tiles.h '#define NAME(n) tile_##n' '#ifdef cl_vendor_blocks' 'kernel void NAME(8)(long n) {}' '#endif'
    write main.c "${OPENCL[@]}" 'cl_program load(const char *);' 'void run(int n) {' \
        '    clSetKernelArg(clCreateKernel(load("k.cl"), "tile_8", 0), 0, sizeof n, &n);' '}'
    check_json 1
    verdicts '[["launch-argument",5]]'
}

@test "a parameter that is called as a macro with arguments does not depend on that" {
    write k.cl 'typedef struct { float mass; } Body;' '#define Y(i) Y[i * COUNT]' 'kernel void step(global Body *Y) { Y(1).mass = 0; }'
    write main.c "${OPENCL[@]}" '#include <stdio.h>' 'typedef struct { float mass; } Body;' 'cl_program load(const char *);' \
        'void run(cl_mem bodies, int n) {' '    char options[32];' '    sprintf(options, "-DCOUNT=%d", n);' \
        '    cl_program p = load("k.cl");' '    clBuildProgram(p, 0, 0, options, 0, 0);' \
        '    clSetKernelArg(clCreateKernel(p, "step", 0), 0, sizeof bodies, &bodies);' '}'
    check 0
}

@test "a shared struct that each side keeps to itself may differ, unless any kernel may take it" {
    write work.h 'typedef struct {' '    int next;' '#ifndef __OPENCL_VERSION__' '    int thread;' '#endif' '} Work;'
    write k.cl '#include "work.h"' 'int take(Work *w) { return w->next++; }' 'kernel void run(global int *out) { Work w = {0}; *out = take(&w); }'
    write main.c "${OPENCL[@]}" '#include "work.h"' 'Work own;' \
        'void run(cl_program p, cl_mem out) { clSetKernelArg(clCreateKernel(p, "run", 0), 0, sizeof out, &out); }'
    check 0
    says "it cannot cross"
    cp k.cl plain
    for use in 'int peek(global int *out) { return ((global Work *)out)[1].next; }' \
        $'#ifdef MORE\nkernel void more(Work w) {}\n#endif' $'#define SPACE_GLOBAL global\nvoid more(SPACE_GLOBAL Work *w);' \
        $'#define ITEM \\\n Work\nint peek(global int *out) { return ((global ITEM *)out)[1].next; }' \
        'int peek(int3 v) { union { int3 raw; Work w; } both = {v}; return both.w.next; }'; do
        cp plain k.cl
        echo "$use" >>k.cl
        check 1
    done
}

@test "an argument that differs is a gap while a macro of the build may choose its type, or how it is set" {
    git init -q
    write CMakeLists.txt 'add_definitions(-DWIDE)'
    write k.cl 'kernel void fill(double x, int n, long count) {}'
    write main.c "${OPENCL[@]}" "${REAL[@]}" '#ifdef WIDE' '#define SET(k, n) clSetKernelArg(k, 1, sizeof n, &n)' '#else' \
        '#define SET(k, n) clSetKernelArgSVMPointer(k, 1, &n)' '#endif' 'void run(cl_program p, real x, int n) {' \
        '    cl_kernel k = clCreateKernel(p, "fill", 0);' '    clSetKernelArg(k, 0, sizeof x, &x);' '    SET(k, n);' \
        '    clSetKernelArg(k, 2, sizeof n, &n);' '}'
    check_json 1
    reports '[.findings[] | select(.severity == "error") | [.rule, .location.line]] | unique' \
        '[["launch-argument",17],["partly-checked",15],["partly-checked",16]]'
    check_json 1 -DWIDE
    verdicts '[["launch-argument",17]]'
}

@test "a .cl file that is a raw string is read as its text, though only a generated source includes it" {
    git init -q
    write kernels/fill.cl 'R"cl(' '// Fills.' 'kernel void fill(int n) {}' ')cl"'
    write main.c "${OPENCL[@]}" 'const char *text_of(const char *name);' 'void run(cl_context c, int n) {' \
        '    const char *text = text_of("all");' '    cl_program p = clCreateProgramWithSource(c, 1, &text, 0, 0);' \
        '    clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n);' '}'
    check 0
    sed -i 's/int n/long n/' kernels/fill.cl
    check 1 --changed kernels/fill.cl
    says "kernels/fill.cl:3:"
}

@test "a string that a parser of options may fill is not taken to stay empty" {
    write k.cl 'kernel void plain(int n) {}' 'kernel void match(long n) {}'
    write main.cpp "${OPENCL[@]}" '#include <string>' 'struct Parser { std::string *to; void add(std::string &s) { to = &s; } void parse(); };' \
        'int main() {' '    std::string pattern;' '    Parser parser;' '    parser.add(pattern);' '    parser.parse();' '    int n = 1;' \
        '    const char *name = pattern.empty() ? "plain" : "match";' '    clSetKernelArg(clCreateKernel(0, name, 0), 0, sizeof n, &n);' '}'
    check 1
}
