#!/usr/bin/env bats
# --build, and what a run does without the build's flags.
# shellcheck disable=SC2016
load project

HIPCC="hipcc --offload-arch=gfx90a"

need() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# makefile HOST-FLAGS DEVICE-FLAGS [LINE...]
makefile() {
    write Makefile 'app: main.o run.o' "	$HIPCC \$^ -o \$@" 'main.o: main.cpp' "	@\$(CXX) $1 -c \$<" \
        'run.o: run.hip' "	$HIPCC $2 -c \$<" "${@:3}"
}

# Every file with its content and its time.
snapshot() {
    find . -path ./.git -prune -o -printf '%p %s %T@\n' | sort
}

@test "without --build, a layout that a Makefile may decide is unchecked, and the Makefile is not run" {
    small_project
    makefile "" -DWIDE 'UNUSED := $(shell touch ran)'
    check_json 2 "${QUICK[@]}"
    reports '[.findings[] | [.rule, .type]]' '[["partly-checked","Params"]]'
    check 2 "${QUICK[@]}"
    says "'WIDE', a macro that 'Makefile' may define"
    says 'kabicheck --build make'
    [[ ! -e ran ]]
    check 0 "${QUICK[@]}" -DWIDE
}

@test "a macro of the Makefile that only a function's body uses is no gap" {
    small_project
    write params.h 'struct Params { int last; int get() {' '#ifdef WIDE' 'return 1;' '#endif' 'return 0; } };'
    makefile "" -DWIDE
    check 0 "${QUICK[@]}"
}

@test "later runs and the hook use what make said, until the Makefile changes" {
    git init -q
    small_project
    makefile "" -DWIDE
    check_json 1 "${QUICK[@]}" --build make
    last_is_at '{"host":4,"amdgcn":8}'
    check 1 "${QUICK[@]}"
    says "the flags are those that --build make learnt"
    check 1 "${QUICK[@]}" --changed params.h
    makefile -DWIDE -DWIDE "UNUSED := \$(shell touch '$BATS_TEST_TMPDIR/ran')"
    check 2 "${QUICK[@]}"
    says "'Makefile' changed since"
    [[ ! -e $BATS_TEST_TMPDIR/ran ]] || fail "a run without --build ran make"
    check 0 "${QUICK[@]}" --build make
}

@test "the work tree stays as it was, and a header that the dry run generates is found" {
    small_project
    write config.def.h '#define WIDE'
    write run.hip '#include "config.h"' '#include "version.h"' '#include "params.h"' \
        '__attribute__((global)) void run(Params p) {}'
    makefile "" "" 'UNUSED := $(shell mkdir -p obj; echo "#define VERSION 1" >version.h; echo >>params.h)' \
        'run.o: config.h' 'config.h:' '	cp config.def.h config.h' 'rules.mk:' '	touch rules.mk' '-include rules.mk'
    local before
    before=$(snapshot)
    check_json 1 "${QUICK[@]}" --build "make -C '$PWD'"
    last_is_at '{"host":4,"amdgcn":8}'
    [[ $(snapshot) == "$before" ]] || fail "the work tree changed"
    write config.def.h ''
    check 0 "${QUICK[@]}"
}

@test "a header that a recipe writes is made in the copy, and a rule for an included file does not recurse" {
    small_project
    write main.cpp '#include "wide.h"' '#include "params.h"'
    makefile "" "" 'main.o: wide.h' 'wide.h:' '	echo "#define WIDE" >$@' '.depend: main.cpp' '	touch $@; $(MAKE) depend' \
        'depend:' '-include .depend'
    check_json 1 "${QUICK[@]}" --timeout 20 --build make
    last_is_at '{"host":8,"amdgcn":4}'
    [[ ! -e wide.h ]]
}

@test "make is followed into folders, with the user's variables" {
    mkdir 'a folder' plain
    (cd 'a folder' && small_project && makefile '$(EXTRA)' "")
    (cd plain && small_project && makefile '$(EXTRA)' '$(EXPORTED)')
    write Makefile 'export EXPORTED = -DWIDE' 'all:' "	\$(MAKE) -s --no-print-directory -C 'a folder'" '	cd plain; make'
    check_json 1 "${QUICK[@]}" --build 'make -j8 EXTRA=-DWIDE'
    checks 'a folder/run.hip' plain/run.hip
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "what make does not compile is left out, and a build with no device source is an error" {
    small_project
    write extra.hip broken
    write Makefile 'cpu:' '	g++ -c main.cpp' 'gpu: cpu' "	$HIPCC -c run.hip"
    check 0 "${QUICK[@]}" --build 'make gpu'
    says "'extra.hip' was not checked: the build does not compile that"
    check 2 "${QUICK[@]}" --build make
    says "--build make compiles no device source"
}

@test "a source that is newer than what was learnt is still checked" {
    small_project
    write Makefile 'all:' "	$HIPCC \$(wildcard *.hip) -o app"
    check 0 "${QUICK[@]}" --build make
    kernel new.hip params.h
    check_json 0 "${QUICK[@]}"
    checks new.hip run.hip
}

@test "without --build, kernels that a macro of the Makefile hides are a gap, and so is a flag that changes layouts" {
    small_project
    write run.hip '#ifdef GPU' '#include "more.h"' '__global__ void run(int) {}' '#endif' '#include "params.h"'
    write more.h '__global__ void more(int) {}'
    makefile -fshort-enums -DGPU
    check_json 2 "${QUICK[@]}"
    reports '[.findings[] | [.location.file, .location.line]]' '[["Makefile",1],["run.hip",2],["run.hip",3]]'
}

@test "a source is not taken for unbuilt while a recipe is not understood" {
    small_project
    kernel looped/more.hip ../params.h
    write looped/host.cpp 'int unused;'
    makefile "" "" '	for f in `ls looped/*.hip`; do hipcc -c $$f; done'
    check_json 0 "${QUICK[@]}" --build make
    checks looped/more.hip run.hip
}

@test "flags that only a shell could give are a gap" {
    small_project
    makefile '`cat flags.txt`' ""
    check 2 "${QUICK[@]}" --build make
    says "the flags that 'cat flags.txt' gives were left out"
}

@test "a compiler that the build names in the work tree does not run" {
    small_project
    write tools/g++ '#!/bin/sh' "touch '$BATS_TEST_TMPDIR/ran'"
    chmod +x tools/g++
    makefile "" "" 'CXX = $(CURDIR)/tools/g++'
    check 2 "${QUICK[@]}" --build make
    says "it lies inside the work tree"
    [[ ! -e $BATS_TEST_TMPDIR/ran ]]
    write .kabicheck.yaml 'build: make'
    check 2
    says "unknown key 'build'"
}

@test "a command that cannot be learnt from says why, and keeps what was learnt before" {
    small_project
    makefile "" -DWIDE
    check 1 "${QUICK[@]}" --build make
    while IFS='|' read -r command message; do
        check 2 --build "$command"
        says "$message"
    done <<'END'
./build.sh|it takes make, cmake, meson, ninja
make missing|No rule to make target 'missing'
make 'a|a quote is not closed
cmake . && make|no shell runs it
python3|name the script
END
    check 1 "${QUICK[@]}"
}

@test "what a Makefile says about a compiler is no command, so another program stays out" {
    small_project
    write tools/tune.hip '#define WIDE' '#include "../params.h"' '__attribute__((global)) void tune(Params p) {}'
    makefile "" "" '$(info found hipcc for tools/tune.hip)'
    check_json 0 "${QUICK[@]}" --build make
    checks run.hip
}

@test "CMake is configured elsewhere, and the header that it makes is kept" {
    need cmake
    small_project
    write config.h.in '#cmakedefine WIDE'
    write main.cpp '#include "config.h"' '#include "params.h"'
    write run.hip '#include "config.h"' '#undef WIDE' '#include "params.h"' '__attribute__((global)) void run(Params p) {}'
    write CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)' 'project(demo CXX)' 'configure_file(config.h.in config.h)' \
        'add_executable(demo main.cpp)' 'target_include_directories(demo PRIVATE ${CMAKE_BINARY_DIR})'
    check 2 "${QUICK[@]}"
    says "configuring the build makes 'config.h' from 'config.h.in'; \`kabicheck --build cmake\`"
    check_json 1 "${QUICK[@]}" --build 'cmake -B build -DWIDE=ON -DCMAKE_CXX_COMPILER_FORCED=ON'
    last_is_at '{"host":8,"amdgcn":4}'
    [[ ! -e build ]]
}

@test "a device source that the build generates outside the project is checked, until its template changes" {
    need cmake
    small_project
    write wide.hip.in '#define @WIDTH@' '#include "params.h"' '__attribute__((global)) void wide(Params p) {}'
    write CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)' 'project(demo CXX)' 'configure_file(wide.hip.in wide.hip)' \
        'set_source_files_properties(${CMAKE_BINARY_DIR}/wide.hip PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-x;hip")' \
        'add_executable(demo main.cpp ${CMAKE_BINARY_DIR}/wide.hip)' 'target_include_directories(demo PRIVATE .)'
    local cmake="cmake -DCMAKE_CXX_COMPILER_FORCED=ON -DCMAKE_CXX_COMPILER=$LLVM/clang++"
    check_json 1 "${QUICK[@]}" --build "$cmake -DWIDTH=WIDE"
    last_is_at '{"host":4,"amdgcn":8}'
    check 0 "${QUICK[@]}" --build "$cmake -DWIDTH=NARROW"
    sed -i '1i #pragma pack(1)' wide.hip.in
    check 2 "${QUICK[@]}"
    says 'wide.hip.in:1' 'it has changed since --build generated a file from it'
    check 2 "${QUICK[@]}" --changed wide.hip.in
}

@test "FindCUDA's scripts give the flags that its database lacks" {
    need cmake
    need_nvcc
    params params.h
    write run.cu '#include "params.h"' '__global__ void run(Params p) {}'
    write main.cpp '#include "params.h"'
    write CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)' 'project(demo C CXX)' 'set(CMAKE_BUILD_TYPE Release)' \
        'find_package(CUDA REQUIRED)' 'set(CUDA_NVCC_FLAGS_RELEASE -DWIDE)' 'cuda_add_executable(demo main.cpp run.cu)'
    check_json 1 --builtin-headers --sides host,nvptx --build cmake
    last_is_at '{"host":4,"nvptx":8}'
}

@test "Meson's and Ninja's commands are learnt" {
    need meson
    small_project
    write meson.build "project('demo', 'cpp')" "executable('demo', 'main.cpp')"
    write .kabicheck.yaml 'side-flags: {gpu: [-UWIDE], cpu: [-DWIDE]}'
    check 1 "${QUICK[@]}" --build 'meson setup out --buildtype release'
    rm .kabicheck.yaml
    write out/build.ninja 'rule host' ' command = g++ -DWIDE -c $in -o $out' 'rule device' " command = $HIPCC -c \$in -o \$out" \
        'build main.o: host ../main.cpp' 'build run.o: device ../run.hip'
    check_json 1 "${QUICK[@]}" --build 'ninja -C out'
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "a setup.py gives each compiler its flags, with --build and as far as it spells them out" {
    python3 -c 'import setuptools' || skip "setuptools is not installed"
    small_project
    write setup.py 'import setuptools' "setuptools.setup(name='demo', ext_modules=[setuptools.Extension('demo', ['main.cpp', 'run.cu']," \
        "    extra_compile_args={'cxx': [], 'nvcc': ['-DWI' + 'DE', '-arch=sm_80']})])"
    rm run.hip
    write run.cu '#include "params.h"' '__global__ void run(Params p) {}'
    check_json 1 --builtin-headers --sides host,nvptx --build 'python3 setup.py build_ext --inplace'
    last_is_at '{"host":4,"nvptx":8}'
}

@test "a PyTorch extension finds the installed headers, and its setup.py is not run" {
    write ../site/torch/include/torch/extension.h 'typedef double torch_real;'
    write params.h '#if defined WITH_TORCH && defined TORCH_EXTENSION_NAME' '#include <torch/extension.h>' '#endif' \
        'struct Params { torch_real first; int last; };'
    kernel run.hip params.h
    write main.cpp '#include "params.h"'
    write setup.py 'from torch.utils.cpp_extension import CUDAExtension' 'open("ran", "w")' \
        'flags = {"cxx": ["-DWITH_TORCH"], "nvcc": ["-DWITH_TORCH"]}'
    write sysconfig.py 'open("ran", "w")'
    PYTHONPATH=$PWD/../site check 0 "${QUICK[@]}"
    [[ ! -e ran ]]
}

@test "a missing header is told before the other sources are compiled" {
    write z.hip '#include "config.h"' '__attribute__((global)) void run(int) {}'
    params params.h
    kernel a.hip params.h
    check 2 -j1 -v --no-cache --sides hip-host,amdgcn --builtin-headers
    [[ ${output#*"error: 'z.hip'"} == *kabicheck-unit.hip* ]] || fail "expected a compile after the error"
}

@test "libclang reads what NVCC_APPEND_FLAGS gives nvcc" {
    need_nvcc
    params params.h
    write fill.cu '#include "params.h"' '__global__ void fill(Params_real value) {}' \
        'void start(float value) { void *all[] = {&value}; cudaLaunchKernel((const void *)fill, 1, 1, all, 0, 0); }'
    NVCC_APPEND_FLAGS=-DWIDE check_json 1
    finds launch-argument
}
