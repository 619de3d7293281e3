#!/usr/bin/env bats
# How kernels, programs and numbers are followed through a host's classes, flags, caches and loops.

load opencl

@test "each class has its own program in a member of their common base, and in a cache" {
    write main.cpp "${OPENCL[@]}" '#include <map>' '#include <string>' '#include <tuple>' \
        'struct Base { cl_program program; Base(cl_context c, int bits, const char *text) {' \
        '    static std::map<std::tuple<cl_context, int>, cl_program> cache;' \
        '    if ((program = cache[std::make_tuple(c, bits)])) return;' \
        '    cache[std::make_tuple(c, bits)] = program = clCreateProgramWithSource(c, 1, &text, 0, 0);' '} };' \
        'struct Narrow : Base { Narrow(cl_context c) : Base(c, 32, "kernel void scale(float gain) {}") {}' \
        '    void run(float gain) { clSetKernelArg(clCreateKernel(program, "scale", 0), 0, sizeof gain, &gain); } };' \
        'struct Wide : Base { Wide(cl_context c) : Base(c, 64, "kernel void scale(double gain) {}") {}' \
        '    void run(double gain) { clSetKernelArg(clCreateKernel(program, "scale", 0), 0, sizeof gain, &gain); } };'
    check 0
    sed -i 's/run(double/run(float/' main.cpp
    check_json 1
    verdicts '[["launch-argument",14]]'
}

@test "a flag that is set beside a kernel's name goes with that kernel" {
    write k.cl 'kernel void fast(int n) {}' 'kernel void padded(long n, float pad) {}' 'kernel void plain(long n, long m) {}'
    write main.c "${OPENCL[@]}" 'void run(cl_program p, int small, long large, float pad, int pads) {' \
        '    int is_fast = small > 0 && large == 0, is_padded = 0;' '    const char *name = "fast";' \
        '    if (!(is_fast && small % 4 == 0)) { is_fast = 0; is_padded = pads; name = is_padded ? "padded" : "plain"; }' \
        '    cl_kernel k = clCreateKernel(p, name, 0);' '    if (is_fast) clSetKernelArg(k, 0, sizeof small, &small);' \
        '    else clSetKernelArg(k, 0, sizeof large, &large);' '    if (is_padded) clSetKernelArg(k, 1, sizeof pad, &pad);' \
        '    else if (!is_fast) clSetKernelArg(k, 1, sizeof large, &large);' '}'
    check 0
    sed -i 's/float pad/double pad/' k.cl
    check_json 1
    verdicts '[["launch-argument",10]]'
}

@test "a loop over arrays of arguments is followed to its end each time that it is met" {
    write k.cl 'kernel void fill(int a, int b, int c, int d, int e, long f) {}'
    write main.c "${OPENCL[@]}" 'static void set(cl_kernel k, int n) {' '    void *values[] = {&n, &n, &n, &n, &n, &n};' \
        '    for (int i = 0; i < 6; i++) clSetKernelArg(k, i, sizeof n, values[i]);' '}' \
        'void run(cl_program p) { cl_kernel k = clCreateKernel(p, "fill", 0); set(k, 1); set(k, 2); }'
    check_json 1
    verdicts '[["launch-argument",4]]'
}

@test "a number is not taken for known once code that was not read may have changed it" {
    write k.cl 'kernel void sum(local int *scratch, local int *more) {}'
    write main.c "${OPENCL[@]}" 'struct Out { int *size; }; struct Shape { int size; };' \
        'void measure(struct Out *out); void load(struct Shape *shape);' 'void run(cl_program p, int failed) {' \
        '    int size = 0; struct Out out = {&size}; struct Shape shape;' '    measure(&out);' '    load(&shape);' \
        '    if (failed) shape.size = 0;' '    cl_kernel k = clCreateKernel(p, "sum", 0);' \
        '    clSetKernelArg(k, 0, size, NULL);' '    clSetKernelArg(k, 1, shape.size, NULL);' '}'
    check 0
}

@test "a name that is partly made at run time stands for each kernel that it fits" {
    write k.cl 'kernel void fft_16(int n) {}' 'kernel void fft_32(int n) {}' 'kernel void other(long n) {}'
    write main.c "${OPENCL[@]}" '#include <stdio.h>' 'void run(cl_context c, int n) {' \
        '    char name[20], *text = 0; size_t size; getdelim(&text, &size, 0, fopen("k.cl", "r"));' \
        '    cl_program p = clCreateProgramWithSource(c, 1, (const char **)&text, 0, 0);' '    sprintf(name, "fft_%d", n);' \
        '    clSetKernelArg(clCreateKernel(p, name, 0), 0, sizeof n, &n);' '}'
    check 0
    sed -i 's/fft_32(int/fft_32(long/' k.cl
    check 2
    sed -i 's/fft_16(int/fft_16(long/' k.cl
    check 1
}

@test "a function that is given a stream and a file's name adds that file, and structured bindings are members" {
    write types.cl "${REAL[@]}"
    write k.cl 'kernel void scale(real gain) {}'
    write main.cpp "${OPENCL[@]}" '#include <sstream>' 'void add(const char *file, std::ostream &text);' \
        'struct Made { cl_program program; cl_kernel kernel; };' \
        'static Made make(const char *text) { cl_program p = clCreateProgramWithSource(0, 1, &text, 0, 0);' \
        '    return {p, clCreateKernel(p, "scale", 0)}; }' 'void run(float gain) {' '    std::stringstream text;' \
        '    text << "#define WIDE\n";' '    add("types.cl", text);' '    add("k.cl", text);' \
        '    auto [program, kernel] = make(text.str().c_str());' '    clSetKernelArg(kernel, 0, sizeof gain, &gain);' '}'
    check_json 1
    verdicts '[["launch-argument",14]]'
}

@test "what OpenCL does not depend on fails no run: an error beside the kernels, and a host's alignment" {
    write k.cl '__constant int zero;' 'kernel void fill(int n) {}'
    write move.cl 'typedef struct { float4 place; } Body;' 'kernel void move(global Body *bodies) {}'
    write main.c "${OPENCL[@]}" 'typedef struct { float place[4]; } Body;' 'void run(cl_program p, int n, Body *all) {' \
        '    cl_mem bodies = clCreateBuffer(0, 0, sizeof *all, all, 0);' \
        '    clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n);' \
        '    clSetKernelArg(clCreateKernel(p, "move", 0), 0, sizeof bodies, &bodies);' '}'
    check_json 0
    reports '[.findings[] | select(.severity != "note") | [.rule, .severity]]' '[["alignment","warning"]]'
}

@test "a test of the index into a table says which of its kernels a call is for" {
    write k.cl 'kernel void a(int n) {}' 'kernel void b(int n) {}' 'kernel void c(long m) {}' 'kernel void d(long m) {}'
    write table.cpp "${OPENCL[@]}" '#include <stdio.h>' '#include "table.h"' \
        'Entry table[] = {{"a"}, {"b"}, {"c"}, {"d"}};' 'void load(cl_program p) { for (int i = 0; i < 4; i++) {' \
        '    printf("%s", table[i].name); table[i].kernel = clCreateKernel(p, table[i].name, 0); } }'
    write table.h 'struct Entry { char name[8]; cl_kernel kernel; };' 'extern "C" Entry table[];'
    write main.cpp "${OPENCL[@]}" '#include "table.h"' 'void run(int which, int n, long m) {' \
        '    if (which >= 0 && which < 2) clSetKernelArg(table[which].kernel, 0, sizeof n, &n);' \
        '    else clSetKernelArg(table[which].kernel, 0, sizeof m, &m);' '}'
    check 0
    sed -i 's/b(int/b(long/' k.cl
    check_json 1
    verdicts '[["launch-argument",5]]'
}

@test "a kernel is found in a literal whose way to the compiler is not followed" {
    write main.c "${OPENCL[@]}" 'const char *text = "kernel void fill(long n) {}";' 'cl_program built(void);' \
        'void run(int n) { clSetKernelArg(clCreateKernel(built(), "fill", 0), 0, sizeof n, &n); }'
    check_json 1
    verdicts '[["launch-argument",5]]'
}

@test "HIPRT builds a program and gives its kernels in one call" {
    write trace.h 'extern "C" __global__ void trace(REAL depth) {}'
    write main.cpp '#include <fstream>' '#include <sstream>' 'typedef struct Kernel *Function;' \
        'int hiprtBuildTraceKernels(void *, unsigned, const char **, const char *, const char *, unsigned, const char **,' \
        '    const char **, unsigned, const char **, unsigned, unsigned, void *, Function *, void *, bool);' \
        'int oroModuleLaunchKernel(Function, int, int, int, int, int, int, int, void *, void **, void **);' \
        'void run(float depth) {' '    std::stringstream text;' '    text << std::ifstream("trace.h").rdbuf();' \
        '    const char *name = "trace", *options[] = {"-DREAL=double"};' '    Function kernel;' \
        '    hiprtBuildTraceKernels(0, 1, &name, text.str().c_str(), "", 0, 0, 0, 1, options, 0, 0, 0, &kernel, 0, true);' \
        '    void *arguments[] = {&depth};' '    oroModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);' '}'
    check_json 1
    verdicts '[["launch-argument",13]]'
}

@test "virtual calls on one object go to one class, whether or not that is known" {
    write k.cl 'kernel void blur(int radius) {}' 'kernel void scale(double gain) {}'
    write main.cpp "${OPENCL[@]}" 'struct Filter { virtual const char *name() = 0; virtual void set(cl_kernel) {}' \
        '    void run(cl_program p); };' 'void Filter::run(cl_program p) { set(clCreateKernel(p, name(), 0)); }' \
        'struct Blur : Filter { int radius; const char *name() { return "blur"; }' \
        '    void set(cl_kernel k) { clSetKernelArg(k, 0, sizeof radius, &radius); } };' \
        'struct Scale : Filter { double gain; const char *name() { return "scale"; }' \
        '    void set(cl_kernel k) { clSetKernelArg(k, 0, sizeof gain, &gain); } };'
    check 0
    sed -i 's/double gain/float gain/' k.cl
    check_json 1
    verdicts '[["launch-argument",9]]'
    echo 'void run(cl_program p) { Blur blur; Scale scale; blur.run(p); scale.run(p); }' >>main.cpp
    check_json 1
    verdicts '[["launch-argument",9]]'
}

@test "arguments are followed through a va_list" {
    write k.cl 'kernel void fill(global int *out, int n, float4 colour, double gain) {}'
    write main.c "${OPENCL[@]}" '#include <stdarg.h>' 'static void set_list(cl_kernel k, va_list list) {' \
        '    for (int i = 0;; i++) {' '        size_t size = va_arg(list, size_t);' '        if (!size) break;' \
        '        clSetKernelArg(k, i, size, va_arg(list, void *));' '    }' '}' \
        'static void set(cl_kernel k, ...) { va_list list; va_start(list, k); set_list(k, list); va_end(list); }' \
        'void run(cl_program p, cl_mem out, int n, double gain) {' '    float colour[4];' \
        '    set(clCreateKernel(p, "fill", 0), sizeof out, &out, sizeof n, &n, sizeof colour, colour,' \
        '        sizeof gain, &gain, (size_t)0);' '}'
    check 0
    sed -i 's/double gain/long gain/' k.cl
    check_json 1
    verdicts '[["launch-argument",14]]'
}

@test "a loop over a list whose end is not known sets no argument too many" {
    write k.cl 'kernel void fill(int n) {}'
    write main.c "${OPENCL[@]}" 'void run(cl_program p, void **values) {' '    cl_kernel k = clCreateKernel(p, "fill", 0);' \
        '    for (int i = 0; i < 64; i++) { if (!values[i]) break; clSetKernelArg(k, i, 4, values[i]); }' '}'
    check_json 2
    finds not-followed
}

@test "a loader may read a file behind a preamble, and give a null pointer if it fails" {
    write k.cl "${REAL[@]}" 'kernel void scale(real gain) {}'
    write other/k2.cl 'kernel void scale(float gain) {}'
    write main.c "${OPENCL[@]}" '#include <stdio.h>' '#include <stdlib.h>' '#include <string.h>' 'char *find(const char *);' \
        'static char *load(const char *path, const char *preamble) {' '    size_t length = strlen(preamble);' \
        '    char *text = malloc(9999);' '    memcpy(text, preamble, length);' \
        '    return fread(text + length, 1, 9000, fopen(path, "r")) ? text : NULL;' '}' 'void run(float gain) {' \
        '    const char *text = load(find("k.cl"), "#define WIDE\n");' \
        '    cl_program p = clCreateProgramWithSource(0, 1, &text, 0, 0);' \
        '    clSetKernelArg(clCreateKernel(p, "scale", 0), 0, sizeof gain, &gain);' '}'
    check_json 1
    verdicts '[["launch-argument",16]]'
}

@test "a program may be in a file of any name that a library reads, and its options in a string from asprintf" {
    write k.txt 'kernel void fill(T n) {}'
    write main.c '#define _GNU_SOURCE' "${OPENCL[@]}" '#include <stdio.h>' 'char *slurp(const char *);' 'void run(int n) {' \
        '    char *options, *text = slurp("k.txt");' '    asprintf(&options, "-DT=%s", "long");' \
        '    cl_program p = clCreateProgramWithSource(0, 1, (const char **)&text, 0, 0);' \
        '    clBuildProgram(p, 0, 0, options, 0, 0);' '    clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof n, &n);' '}'
    check_json 1
    verdicts '[["launch-argument",11]]'
}

@test "a branch that today's constants rule out is checked as if they allowed it" {
    write k.cl "${REAL[@]}" 'kernel void scale(real gain) {}'
    write main.c "${OPENCL[@]}" 'static cl_kernel build(cl_program p, int wide) {' \
        '    clBuildProgram(p, 0, 0, wide ? "-DWIDE" : "", 0, 0);' '    return clCreateKernel(p, "scale", 0);' '}' \
        'void run(cl_program p, float small, double large) {' '    int wide = 0;' \
        '    if (wide) clSetKernelArg(build(p, wide), 0, sizeof large, &large);' \
        '    else clSetKernelArg(build(p, wide), 0, sizeof small, &small);' '}'
    check 0
}

@test "a wrapper that nothing in a program calls is no gap, though the source with main() calls no runtime" {
    write k.cl 'kernel void fill(int n) {}'
    write gpu.h 'void run(void);'
    write gpu.c "${OPENCL[@]}" '#include "gpu.h"' 'void unused(cl_kernel k, int n) { clSetKernelArg(k, 0, sizeof n, &n); }' \
        'void run(void) { int n; clSetKernelArg(clCreateKernel(0, "fill", 0), 0, sizeof n, &n); }'
    check 2
    write main.c '#include "gpu.h"' 'int main(void) { run(); }'
    check 0
}

@test "an object's handle is of the kernel that it names, wherever it is made" {
    write k.cl 'kernel void probe() {}' 'kernel void fill(int n) {}' 'kernel void scale(double gain) {}'
    write main.cpp "${OPENCL[@]}" 'struct Kernel { const char *label, *name; cl_kernel handle;' \
        '    Kernel(const char *l, const char *n) : label(l), name(n) {}' \
        '    void load(cl_program p) { handle = clCreateKernel(p, name, 0); } };' \
        'void load_later(Kernel *kernel, cl_program p) { kernel->load(p); }' \
        'void test(cl_program p) { Kernel probe("test", "probe"); probe.load(p); }' \
        'struct Engine { Kernel fill, scale; Engine(); void run(int n); };' \
        'Engine::Engine() : fill("first", "fill"), scale("second", "scale") {}' 'void Engine::run(int n) {' \
        '    clSetKernelArg(fill.handle, 0, sizeof n, &n);' '    clSetKernelArg(scale.handle, 0, sizeof n, &n);' '}'
    check_json 1
    verdicts '[["launch-argument",12]]'
}

@test "a long walk leaves long functions to walks of their own, but never a part of a constructor" {
    write main.cpp "${OPENCL[@]}" '#define TEN(x) x x x x x x x x x x' '#define WORK TEN(TEN(TEN(n++;)))' \
        'struct Base { const char *text; cl_program program; Base(const char *t) : text(t) { build(); }' \
        '    void build() { int n = 0; WORK WORK program = clCreateProgramWithSource(0, 1, &text, 0, 0); } };' \
        'struct Narrow : Base { Narrow() : Base("kernel void scale(float gain) {}") {}' \
        '    void run(float gain) { clSetKernelArg(clCreateKernel(program, "scale", 0), 0, sizeof gain, &gain); } };' \
        'struct Wide : Base { Wide(const char *text = "kernel void scale(double gain) {}") : Base(text) {}' \
        '    void run(float gain) { clSetKernelArg(clCreateKernel(program, "scale", 0), 0, sizeof gain, &gain); } };' \
        'void start(int n) { Narrow narrow; n = 0; TEN(TEN(WORK)) Wide wide; }'
    check_json 1
    verdicts '[["launch-argument",10]]'
}

@test "an object keeps its own kernel after a method that was not visited" {
    write k.cl 'kernel void fill(int n) {}' 'kernel void scale(double gain) {}'
    write main.cpp "${OPENCL[@]}" '#define TEN(x) x x x x x x x x x x' \
        'struct Kernel { cl_kernel handle; int runs; void count() { TEN(TEN(TEN(runs++;))) } };' \
        'void run(cl_program p, int n) {' \
        '    Kernel fill = {clCreateKernel(p, "fill", 0)}, scale = {clCreateKernel(p, "scale", 0)};' '    scale.count();' \
        '    clSetKernelArg(scale.handle, 0, sizeof n, &n);' '}'
    check_json 1
    verdicts '[["launch-argument",8]]'
}

# The host reads trace.h, and launches its kernel through a class that compiles it when it is first needed.
write_tracer() {
    mkdir -p lib/hiprt/impl
    write lib/hiprt/impl/hiprt_device_impl.h '#define ON_DEVICE'
    write scene.h '#ifdef ON_DEVICE' 'typedef float2 Pair;' '#else' 'struct Pair { float x, y; };' '#endif' \
        'struct Hit { float t; Pair uv; };' 'struct Scene { int count; float *points; };'
    write trace.h '#include "scene.h"' '#ifdef ON_DEVICE' \
        'extern "C" __global__ void trace(Scene scene, void *hits) { Hit hit; hit.t = BOUNCES; }' '#endif'
    write main.cpp '#include "scene.h"' '#include <fstream>' '#include <map>' '#include <memory>' '#include <sstream>' \
        'typedef struct Code *Function;' \
        'int hiprtBuildTraceKernels(void *, unsigned, const char **, const char *, const char *, unsigned, const char **,' \
        '    const char **, unsigned, const char **, unsigned, unsigned, void *, Function *, void *, bool);' \
        'int oroModuleLaunchKernel(Function, int, int, int, int, int, int, int, void *, void **, void **);' \
        'struct Kernel { std::string file, name; Function code = nullptr; void compile(const char *option); void run(void **); };' \
        'void Kernel::compile(const char *option) { std::stringstream text; text << std::ifstream(file).rdbuf();' \
        '    const char *word = name.c_str();' \
        '    hiprtBuildTraceKernels(0, 1, &word, text.str().c_str(), "", 0, 0, 0, 1, &option, 0, 0, 0, &code, 0, true); }' \
        'void Kernel::run(void **arguments) { oroModuleLaunchKernel(code, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0); }' \
        'float on_the_processor(Hit hit) { return hit.t; }' \
        'void draw(Scene scene, void *hits, const char *option) { Kernel kernel; kernel = Kernel{"trace.h", "trace"};' \
        '    kernel.compile(option); void *arguments[] = {&scene, &hits}; kernel.run(arguments); }'
}

@test "a header that is built at run time has no host pass, gets what HIPRT includes, and may lack its bodies' macros" {
    write_tracer
    check_json 0 --builtin-headers
    reports '[.files[] | select(.path == "trace.h") | .sides[].name]' '["host","amdgcn","nvptx"]'
    reports '[.findings[] | select(.type == "Hit") | .severity] | unique' '["note"]'
    sed -i 's/int count;/int count; Pair size;/' scene.h
    check 1 --builtin-headers
}

@test "such a header gets what HIPRT includes, also where HIPRT is installed outside the project" {
    mkdir project
    cd project
    write_tracer
    mv lib ../installed
    check_json 0 --builtin-headers -isystem ../installed
    reports '[.findings[] | select(.type == "Hit") | .severity] | unique' '["note"]'
}

@test "a type of such a header may cross if the device's text casts to it" {
    write_tracer
    sed -i 's/Hit hit; hit.t/((Hit *)hits)->t/' trace.h
    check_json 1 --builtin-headers
    reports '[.findings[] | select(.type == "Hit") | .severity] | unique' '["error"]'
}

@test "nvcc's code is read for such a header, though a method needs a macro of the run" {
    need_nvcc
    write_tracer
    sed -i 's/struct Scene {/struct Base { int id; }; struct Scene : Base {\n#ifdef ON_DEVICE\n__device__ int depth() { return BOUNCES; }\n#endif\n/' scene.h
    check_json 0
    reports '[.files[] | select(.path == "trace.h") | .sides[].name]' '["host","amdgcn","nvcc"]'
}

@test "a pointer that a loop sets keeps its object's kernel" {
    write k.cl 'kernel void blur(int radius) {}' 'kernel void scale(double gain) {}'
    write main.cpp "${OPENCL[@]}" 'struct Step { cl_kernel kernel; };' 'int more();' \
        'void run(cl_program p, float gain) { Step other{clCreateKernel(p, "blur", 0)}, *step = nullptr;' \
        '    while (more()) step = new Step{clCreateKernel(p, "scale", 0)};' \
        '    clSetKernelArg(step->kernel, 0, sizeof gain, &gain); }'
    check 1
}

@test "of kernels that are written out for several sizes, one that no call fits is an error" {
    write k.cl 'kernel void fft_8(int n) {}' 'kernel void fft_16(int n) {}' 'kernel void fft_32(int n) {}'
    write main.c "${OPENCL[@]}" '#include <stdio.h>' 'void run(cl_program p, int n) { char name[20];' \
        '    sprintf(name, "fft_%d", n); clSetKernelArg(clCreateKernel(p, name, 0), 0, sizeof n, &n); }'
    check 0
    sed -i '3s/int n/long n/' k.cl
    check 1
    sed -i 1d k.cl
    check 2
}

@test "a kernel's twin under an option is an error if the host names that option, and otherwise a gap" {
    write k.cl '#if TENSOR == 1' 'kernel void multiply(long n, float gain) {}' '#else' \
        'kernel void multiply(int n, float gain) {}' '#endif'
    write main.c "${OPENCL[@]}" 'const char *options_of(const char *);' 'void run(cl_program p, int n, float gain) {' \
        '    clBuildProgram(p, 0, 0, options_of("TENSOR"), 0, 0);' '    cl_kernel k = clCreateKernel(p, "multiply", 0);' \
        '    clSetKernelArg(k, 0, sizeof n, &n); clSetKernelArg(k, 1, sizeof gain, &gain); }'
    check 1
    sed -i 's/"TENSOR"/"all"/' main.c
    check 2
    sed -i 's/"all"/"TENSOR"/' main.c
    sed -i 's/long n, float/int n, double/' k.cl
    check 2
}

@test "a table's kernel is known although several objects may hold the table" {
    write k.cl 'kernel void first(int n) {}' 'kernel void second(long n) {}'
    write main.c "${OPENCL[@]}" 'struct Gpu { cl_kernel kernels[2]; } left, right, *current;' \
        'static void make(struct Gpu *gpu, cl_program p) {' \
        '    gpu->kernels[0] = clCreateKernel(p, "first", 0);' '    gpu->kernels[1] = clCreateKernel(p, "second", 0);' '}' \
        'void use_left(cl_program p) { make(&left, p); current = &left; }' \
        'void use_right(cl_program p) { make(&right, p); current = &right; }' \
        'void run(int wide, int n) { clSetKernelArg(current->kernels[wide ? 1 : 0], 0, sizeof n, &n); }'
    check_json 1
    verdicts '[["launch-argument",10]]'
}

@test "a library's method or a member that has a wrapper's name is no lost call" {
    write k.cl 'kernel void fill(int n) {}'
    write main.cpp "${OPENCL[@]}" '#include <atomic>' '#include "absent.h"' 'std::atomic<int> count;' \
        'void load(cl_kernel k, int n) { clSetKernelArg(k, 0, sizeof n, &n); }' \
        'struct Timer { int load; Timer() : load(0) {} };' \
        'void run(cl_program p) { int n = count.load();' '    load(clCreateKernel(p, "fill", 0), n); }'
    check_json 0
}
