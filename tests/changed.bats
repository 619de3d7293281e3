#!/usr/bin/env bats
# --changed: the part of a project that edited files can affect.
load project
load hook

# Two programs. The one in 'bad' has a mismatch.
two_programs() {
    params bad/params.h
    write bad/types.h '#include "params.h"'
    kernel bad/run.hip types.h
    write bad/options.h '#define WIDE'
    write bad/window.h 'struct Window;'
    write bad/main.cpp '#include "options.h"' '#include "types.h"' '#include "window.h"'
    params good/state.h State
    kernel good/run.hip state.h State
    write tool.cpp 'int main() {}'
}

@test "an edit checks the device sources that include the file, however deeply, and no others" {
    two_programs
    check_json 1 "${QUICK[@]}" --changed bad/params.h
    checks bad/run.hip
    check_json 0 "${QUICK[@]}" --changed good/state.h README.md
    checks good/run.hip
}

@test "an edit of what a host source includes before a shared header counts" {
    two_programs
    for file in bad/options.h bad/main.cpp; do
        check_json 1 "${QUICK[@]}" --changed $file
        checks bad/run.hip
    done
}

@test "a commit that touches no GPU code passes without compiling" {
    two_programs
    check 0 "${QUICK[@]}" -v --changed tool.cpp bad/window.h README.md gone.cpp
    says "the edited files affect no GPU code"
    never_says kabicheck-reader
    check 0 --changed
}

@test "a repository with no GPU code passes, even when its configuration is edited" {
    write main.cpp 'int main() {}'
    write .kabicheck.yaml 'version: 1'
    check_json 0 --changed main.cpp .kabicheck.yaml
    checks
}

@test "an edited configuration checks everything" {
    two_programs
    write .kabicheck.yaml 'flags: ["@flags.txt"]'
    write flags.txt -DUNUSED
    for file in .kabicheck.yaml flags.txt; do
        check_json 1 "${QUICK[@]}" --changed $file
        checks bad/run.hip good/run.hip
    done
}

@test "a deleted header fails the sources that still include it" {
    two_programs
    rm good/state.h
    check 2 "${QUICK[@]}" --changed good/state.h
    says "'state.h' file not found"
}

@test "a header that a macro or a flag includes counts" {
    params params.h
    write run.hip '#define HEADER "params.h"' '#include HEADER' 'Params params;'
    check_json 0 "${QUICK[@]}" --changed params.h
    checks run.hip
    check_json 0 "${QUICK[@]}" --changed README.md
    checks
    write run.hip 'Params params;'
    check_json 0 "${QUICK[@]}" -include params.h --changed params.h
    checks run.hip
}

@test "a header that the configuration lists is checked when its includer is edited" {
    two_programs
    write .kabicheck.yaml 'files: [bad/params.h, good/state.h]'
    for file in bad/options.h bad/run.hip; do
        check_json 1 "${QUICK[@]}" --changed $file
        checks bad/params.h
    done
}

@test "paths are taken from the current folder, and the project is still the whole repository" {
    two_programs
    git init -q
    cd good
    check_json 1 "${QUICK[@]}" --changed ../bad/params.h
    checks ../bad/run.hip
}

@test "a damaged database stops only the commits that need it" {
    two_programs
    write build/compile_commands.json '[{'
    check 0 --changed tool.cpp
    check 2 --changed good/state.h
    says "not JSON"
}

@test "an edit in one program does not check another that has only a library in common with it" {
    params library.h Library
    for name in one two; do
        write $name/params.h '#include "../library.h"' 'struct Params { Library library; };'
        kernel $name/run.hip params.h
        write $name/main.cpp '#include "params.h"' 'const char *kernel = "run";'
    done
    check_json 0 "${QUICK[@]}" --changed one/params.h
    checks one/run.hip
}

@test "a tool of one program does not reach another that has a class of the same name" {
    for name in run train; do
        write $name/model.cuh "struct Model { virtual void step(); int ${name}_steps; };"
        write $name/model.cu '#include "model.cuh"' "__global__ void ${name}_step(int) {}" 'void Model::step() {}'
        write $name/main.cu '#include "model.cuh"' 'int main() { Model().step(); }'
    done
    write tools/settle.cu '#include "../run/model.cuh"' \
        'void settle(Model &m, float *d, float *h) { cudaMemcpy(d, h, 4, cudaMemcpyHostToDevice); m.step(); }'
    check 0 --builtin-headers --sides cuda-host,nvptx --plan --changed tools/settle.cu
    says "tools/settle.cu: it was edited"
    never_says "train/"
}

# same_verdict STATUS FILE...: after a pass, --changed agrees with a full run.
same_verdict() {
    check "$1" "${QUICK[@]}" --changed "${@:2}"
    check "$1" "${QUICK[@]}" --no-cache
}

@test "sources that laid a header out alike before an edit are each checked after it" {
    write s.h 'struct Params { int count = LIMIT; };'
    write main.cpp '#define LIMIT 4' '#include "s.h"'
    write a.hip '#define LIMIT 4' '#include "s.h"' '__attribute__((global)) void a(Params) {}'
    write b.hip '#define LIMIT 8' '#include "s.h"' '__attribute__((global)) void b(Params) {}'
    check 0 "${QUICK[@]}"
    write s.h 'struct Params { int count = LIMIT; float items[LIMIT]; };'
    same_verdict 1 s.h
}

@test "after a comment or a kernel's body nothing is compiled, and a finding has moved with its line" {
    params params.h
    write run.hip '#define __global__ __attribute__((global))' '#include "params.h"' '__global__ void run(Params p)' '{' \
        '    p.last++;' '}' '__global__ void other(long double x) {}'
    write main.cpp '#include "params.h"'
    check 1 --builtin-headers
    sed -i '1a // A comment,\n/* and one more. */' params.h
    sed -i 's/p.last++;/int twice = 2 * p.last;\n    p.last = twice;/' run.hip
    check 1 --builtin-headers --generated never -v --changed params.h run.hip
    never_says kabicheck-reader
    check_json 1 --builtin-headers --changed params.h run.hip
    reports '[.findings[].location.line]' '[8]'
    cached=$output
    check_json 1 --builtin-headers --changed params.h run.hip --no-cache
    [[ $output == "$cached" ]]
}

@test "after a comment nothing is compiled, although a typedef names an instance that cannot be made" {
    write params.h 'template <class T> struct Space { typename T::vector at; };' 'struct Turn { float angle; };' \
        'typedef Space<Turn> Unused;' 'struct Params { double first; };'
    write run.hip '#include <hip/hip_runtime.h>' '#include "params.h"' '__global__ void run(Params p) {}'
    write main.cpp '#include "params.h"'
    check 0 --builtin-headers
    sed -i '1i // A comment.' params.h
    check 0 --builtin-headers -v --changed params.h
    # A script in nvcc's place is asked in each run where it is installed, which compiles nothing.
    output=$(grep -v -e --dryrun <<<"$output")
    never_says kabicheck-unit
    sed -i 's/float angle;/& typedef long double vector;/' params.h
    check_json 1 --builtin-headers --changed params.h
}

@test "nvcc does not compile a slice again whose lines have only moved, and the report is that of a fresh run" {
    need_nvcc
    git init -q
    write params.h '#ifdef __CUDA_ARCH__' 'typedef float real;' '#else' 'typedef double real;' '#endif' 'struct Params {' \
        '    real first;' '    int last;' '};'
    write run.cu '#include <sstream>' '#include "params.h"' 'int helper() { return 1; }' 'template <class F> __global__ void run(Params, F) {}' \
        'void start(std::stringstream) { float r = 0; run<<<1, 1>>>(Params(), [=] __device__() { return r; }); }'
    check 1 -v
    never_says "the slice does not compile"
    sed -i 's/real first;/&\n#ifdef TRACE\n    int trace;\n#endif/' params.h
    sed -i 's/return 1;/\n    return 2;\n/' run.cu
    check 1 -v --changed params.h run.cu
    never_says " --keep "
    check_json 1 --changed params.h run.cu
    cached=$output
    check_json 1 --changed params.h run.cu --no-cache
    [[ $output == "$cached" ]]
    reports '[.findings[] | select(.member == "last") | .location.line]' '[11]'
}

@test "after a comment no call is read again, and one that fails has moved with its line" {
    write k.cl '__kernel void fill(long n) {}'
    opencl_host main.c int
    write copy.cu '__constant__ int limit;' 'void set(double value) { cudaMemcpyToSymbol(limit, &value, sizeof value); }'
    write .kabicheck.yaml 'builtin-headers: true' 'overrides: [{paths: [copy.cu], sides: [cuda-host, nvptx]}]'
    check 1
    sed -i '1i // A comment.' main.c k.cl copy.cu
    check_json 1 --no-cache
    fresh=$output
    check 1 -v
    never_says "kabicheck-reader scan"
    check_json 1
    [[ $output == "$fresh" ]]
}

@test "the hook stops at the first mismatch and says so, unless a program reads its report" {
    small_project
    kernel second.hip params.h
    write main.cpp '#define WIDE' '#include "params.h"'
    check 1 "${QUICK[@]}" -j1 --changed params.h
    says "stopped at the first mismatch, before 1 more file"
    check_json 1 "${QUICK[@]}" -j1 --changed params.h
    checks run.hip second.hip
}

@test "a mismatch in a shared header is reported from one device source and one host, and others are not missed" {
    small_project
    kernel second.hip params.h
    write tool.cpp '#include <stddef.h>' '#include "params.h"'
    sed -i 's/int last/long double last/' params.h
    check 1 "${QUICK[@]}" --no-cache -v --changed params.h
    [[ $(grep -c ' -E .*/run0/' <<<"$output") == 1 ]] || fail "more than one host was preprocessed"
    says "before 1 more file"
    params params.h
    write tool.cpp '#define WIDE' '#include "params.h"'
    check 1 "${QUICK[@]}" --changed params.h
}

@test "the calls of a kernel that is renamed or deleted are checked again" {
    write a/k.cl '__kernel void fill(int n) {}'
    write b/k.cl '__kernel void fill(long n) {}'
    opencl_host a/main.c int
    opencl_host b/main.c long
    check 0
    write a/k.cl '__kernel void other(int n) {}'
    check_json 1 --changed a/k.cl
    reports '[.findings[].location.file] | index("a/main.c") != null' true
    rm a/k.cl
    check_json 1 --changed a/k.cl
    reports '[.findings[].location.file] | index("a/main.c") != null' true
}

@test "a template, a generator and a build file count for what is made from them" {
    git init -q
    write .gitignore gen/ build/
    write k.cl '#include "gen/config.h"' '__kernel void fill(count_t n) {}'
    write gen/config.h 'typedef long count_t;'
    opencl_host main.c int
    for file in config.h.in tools/generate.py; do
        write $file long
        check 1 --changed $file
    done
    touch -d '1 hour ago' gen/config.h
    check 0 --changed tools/generate.py
    write Makefile 'CFLAGS = -O2'
    check 1 --changed Makefile
}

@test "a project in a subfolder is checked with its own configuration, also for a header outside it" {
    git init -q
    write gpu/.kabicheck.yaml 'flags: [-DWIDE]'
    write count.h '#ifdef WIDE' 'typedef long count_t;' '#else' 'typedef int count_t;' '#endif'
    write gpu/k.cl '#include "../count.h"' '__kernel void fill(count_t n) {}'
    opencl_host gpu/main.c long
    git add .
    check 0 --changed count.h gpu/k.cl
    opencl_host gpu/main.c int
    check 1 --changed gpu/main.c
    check_json 1 --changed count.h
    checks gpu/k.cl
}

@test "an included file counts whatever its extension, and so does one that __has_include asks for" {
    write params.h '#if __has_include("narrow.h")' 'typedef float real;' '#else' 'typedef long double real;' '#endif' \
        'struct Params { real first; int last;' '#include "fields.txt"' '};'
    write narrow.h ''
    write fields.txt ''
    kernel run.hip params.h
    write main.cpp '#include "params.h"'
    check 0 "${QUICK[@]}"
    write fields.txt 'long double more;'
    check 1 "${QUICK[@]}" --changed fields.txt
    write fields.txt ''
    rm narrow.h
    check 1 "${QUICK[@]}" --changed narrow.h
}

@test "a source that cannot show its view of a header is a gap for an edit, and a warning for who names the header" {
    small_project
    write broken.cpp '#define Params_real' '#include "params.h"'
    check 2 "${QUICK[@]}" --changed params.h
    git init -q
    check 0 "${QUICK[@]}" params.h
    says "warning: the headers were not checked as this source includes them"
}

@test "when a source stops including a header, or is deleted, the one that takes its place is checked" {
    params params.h
    kernel one/run.hip ../params.h
    kernel two/run.hip ../params.h
    sed -i '1i #define WIDE' two/run.hip
    write one/main.cpp '#include "../params.h"'
    write two/main.cpp '#define WIDE' '#include "../params.h"'
    check 0 "${QUICK[@]}"
    write one/main.cpp ''
    same_verdict 1 one/main.cpp
    rm one/main.cpp
    same_verdict 1 one/main.cpp
    write one/main.cpp '#include "../params.h"'
    write one/run.hip '__attribute__((global)) void run(int) {}'
    same_verdict 1 one/run.hip
}

@test "when the last host stops including a header, a plain host reads it as the device does" {
    git init -q
    write params.h '#ifndef REAL' '#define REAL long double' '#endif' '#ifdef __HIP_DEVICE_COMPILE__' \
        'struct Params { double x; };' '#else' 'struct Params { REAL x; };' '#endif'
    kernel gpu/run.hip ../params.h
    write host/main.cpp '#define REAL double' '#include "../params.h"'
    save
    check 0 "${QUICK[@]}"
    write host/main.cpp ''
    same_verdict 1 host/main.cpp
    save
    same_verdict 1 host/main.cpp
}

@test "a source that the configuration does not list has its calls checked as by a full run" {
    write a/k.cl '__kernel void fill(int n) {}'
    write b/k.cl '__kernel void other(long n) {}'
    opencl_host a/main.c int
    opencl_host b/main.c int
    sed -i s/fill/other/ b/main.c
    write .kabicheck.yaml 'files: [a/k.cl]'
    check 0
    check 0 --changed b/main.c
    opencl_host a/main.c long
    check 1
    check 1 --changed a/main.c
}
