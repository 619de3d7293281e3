#!/usr/bin/env bats
# Compilers and flags from compile_commands.json.
load project

HIP="$LLVM/clang -x hip -nogpulib -c"

configure() {
    command -v cmake >/dev/null || skip "cmake is not installed"
    use_project two-languages
    # The compilers are known to work, and testing them takes longer than the check.
    cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_CXX_COMPILER_FORCED=ON -DCMAKE_CUDA_COMPILER_FORCED=ON \
        -DHOST_DEFINITIONS=USE_DOUBLE "$@" >/dev/null
}

@test "CMake with C++ and CUDA: a definition for one language is caught" {
    need_nvcc
    configure -DGPU=CUDA -DCMAKE_CUDA_ARCHITECTURES=80
    check_json 1 -p build
    reports '.findings[] | select(.rule == "offset") | [.member, .values]' '["id",{"host":8,"nvcc-host":4,"nvcc":4}]'
    reports '.files[0].sides[2].target' '"nvptx64-nvidia-cuda--sm_80"'
}

@test "CMake with C++ and HIP: a definition for one language is caught, and only sides with sources run" {
    configure -DGPU=HIP -DCMAKE_CXX_COMPILER="$LLVM/clang++"
    check_json 1 -p build
    checks src/step.hip
    reports '.findings[] | select(.rule == "offset") | [.member, .values]' '["id",{"host":8,"hip-host":4,"amdgcn":4}]'
    reports '[.files[0].sides[0].compiler[:5], .files[0].sides[2].target]' '["clang","amdgcn-amd-amdhsa--gfx1030"]'
}

@test "a database in a usual place is found, and ccache is looked through" {
    small_project
    database main.cpp "ccache g++ -DWIDE -c main.cpp -o main.o" run.hip "/usr/bin/ccache $HIP run.hip"
    check_json 1 "${QUICK[@]}"
    last_is_at '{"host":8,"amdgcn":4}'
    finds alignment member-size offset size
    write .kabicheck.yaml 'database: false'
    check 0 "${QUICK[@]}"
}

@test "host sources with different flags are both checked, and those with the same only once" {
    small_project
    cp main.cpp same.cpp
    cp main.cpp wide.cpp
    database main.cpp "g++ -c main.cpp" same.cpp "g++ -Dsame_EXPORTS -Wall -c same.cpp" wide.cpp "g++ -D WIDE -c wide.cpp" \
        run.hip "$HIP run.hip"
    check_json 1 "${QUICK[@]}" -p build
    has_sides host host@wide.cpp amdgcn
    last_is_at '{"host":4,"host@wide.cpp":8,"amdgcn":4}'
}

@test "two targets that build the same sources in two ways are each held against themselves" {
    small_project
    database main.cpp "g++ -c main.cpp -o CMakeFiles/a.dir/main.o" run.hip "$HIP run.hip -o CMakeFiles/a.dir/run.o" \
        main.cpp "g++ -DWIDE -c main.cpp -o CMakeFiles/b.dir/main.o" run.hip "$HIP -DWIDE run.hip -o CMakeFiles/b.dir/run.o"
    check_json 0 "${QUICK[@]}" -p build
    reports '[.files[].types[] | select(.name == "Params") | .layouts.host.size]' '[8,16]'
}

@test "kernels that are a target of their own belong to the program beside them" {
    for sample in one two; do
        params $sample/params.h
        kernel $sample/run.hip params.h
        write $sample/main.cpp '#include "params.h"' 'const char *entry = "run";' 'int main() {}'
    done
    sed -i '1a #define WIDE' two/params.h
    database one/main.cpp "g++ -c one/main.cpp -o CMakeFiles/one.dir/main.o" \
        one/run.hip "$HIP one/run.hip -o CMakeFiles/one_code.dir/run.o" \
        two/main.cpp "g++ -c two/main.cpp -o CMakeFiles/two.dir/main.o" \
        two/run.hip "$HIP two/run.hip -o CMakeFiles/two_code.dir/run.o"
    check_json 0 "${QUICK[@]}" -p build
    reports '[.files[].types[] | select(.name == "Params") | .layouts.host.size]' '[8,16]'
}

@test "each architecture is a side" {
    write params.h '#ifdef __gfx1100__' '#define WIDE' '#endif' '#include "real.h"'
    params real.h
    kernel run.hip params.h
    database run.hip "hipcc --offload-arch=gfx90a:xnack+,gfx1100 -c run.hip"
    check_json 1 --builtin-headers -p build
    has_sides hip-host amdgcn:gfx90a:xnack+ amdgcn:gfx1100
    reports '.findings[] | select(.rule == "offset") | .values | [."hip-host", ."amdgcn:gfx1100"]' '[4,8]'
}

@test "nvcc's options files, lists, long forms and host flags are translated" {
    write 'one dir/a.h' '#if defined ONE && TWO == 2 && defined LONG && defined HOST && defined FIRST && !defined GONE' \
        '#if __cplusplus == 202002L && __CUDA_ARCH__ == 860 && defined __CHAR_UNSIGNED__' '#define WIDE' '#endif' '#endif'
    params two/params.h
    write first.h '#define FIRST'
    write run.cu '#include <a.h>' '#include <params.h>'
    write inner.rsp '--include-path "one dir",two'
    printf -- '-optf inner.rsp\r\n-DONE,TWO=2\r\n' >outer.rsp
    database run.cu "nvcc -forward-unknown-to-host-compiler --options-file outer.rsp --define-macro=LONG,GONE -U GONE \
        -Xcompiler=-fPIC,-funsigned-char --compiler-options '-Wall -DHOST' --pre-include first.h --std c++20 -lineinfo \
        -gencode arch=compute_80,code=sm_80 --generate-code=arch=compute_86,code=[compute_86,sm_86] -Xptxas -v \
        --expt-relaxed-constexpr -Xcudafe --diag_suppress=177 -maxrregcount 64 -x cu -dc run.cu -o run.o"
    check_json 1 --builtin-headers -p build
    has_sides cuda-host nvptx:sm_80 nvptx:sm_86
    reports '.findings[] | select(.rule == "offset") | .values | [."cuda-host", ."nvptx:sm_86"]' '[4,8]'
    never_says "was left out"
}

@test "a kernel with no entry is still checked, with the build's folders and none of its definitions" {
    params one/params.h
    params two/params.h
    write kernels/run.h '#include "params.h"' '__global__ void run(Params p) {}'
    write main.cpp '#include "params.h"'
    database main.cpp "g++ -DWIDE -Itwo -c main.cpp"
    check_json 1 "${QUICK[@]}" -p build
    checks kernels/run.h
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "one header takes the flags and the context of its includers" {
    use_project own-float2
    write device/trace.hip '#include <hip/hip_runtime.h>' '#include "hit.h"' 'struct Unrelated { long double x; };'
    database host/main.cpp "g++ -Ishared -c host/main.cpp" device/trace.hip "$HIP -Ishared device/trace.hip"
    check_json 1 "${QUICK[@]}" shared/hit.h -p build
    checks shared/hit.h
    reports '[.findings[] | select(.rule == "offset") | [.type, .values]]' '[["Hit",{"host":4,"amdgcn":8}]]'
    reports '[.files[0].types[].name | select(. == "Unrelated")]' '[]'
}

@test "arguments, relative folders, response files, a byte order mark and entries of other kinds are read" {
    small_project
    write build/flags.rsp '"-DWIDE"'
    write solver.f90 ''
    printf '\xef\xbb\xbf[\r\n%s,\r\n%s,\r\n%s,\r\n%s]' \
        '{"directory": "..", "file": "run.hip", "command": "hipcc -c run.hip"}' \
        '{"directory": ".", "file": "../main.cpp", "arguments": ["c++", "@flags.rsp", "-c", "../main.cpp"]}' \
        '{"directory": "..", "file": "solver.f90", "command": "gfortran -c solver.f90"}' \
        '{"directory": "..", "file": "generated.cpp", "command": "c++ -c generated.cpp"}' >build/compile_commands.json
    check_json 1 "${QUICK[@]}" -p build/compile_commands.json
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "a database that is absent, damaged or from elsewhere is an error that names the cause" {
    small_project
    check 2 -p build
    says "there is no 'build/compile_commands.json'"
    while IFS='|' read -r content message; do
        write build/compile_commands.json "$content"
        check 2 -p build
        says "$message"
    done <<'END'
[{"directory": ".",|compile_commands.json:2: not JSON
{}|a list of entries
[{"file": "main.cpp"}]|entry 1: it needs the strings "directory" and "file"
[{"directory": "..", "file": "main.cpp", "arguments": [1]}]|must hold strings
[{"directory": "..", "file": "main.cpp", "command": "c++ 'main.cpp"}]|a quote is not closed
[{"directory": "..", "file": "main.cpp", "command": "c++ @gone.rsp"}]|cannot read the response file 'gone.rsp'
[{"directory": "/elsewhere", "file": "main.cpp", "command": "c++ main.cpp"}]|names no source that exists
END
    write loop.rsp @loop.rsp
    database main.cpp "c++ @loop.rsp"
    check 2 -p build
    says "does 'loop.rsp' name itself?"
}

@test "a run in a build folder beside the project checks the project" {
    mkdir source build
    (cd source && small_project)
    database source/main.cpp "g++ -DWIDE -c source/main.cpp" source/run.hip "$HIP source/run.hip"
    cd build
    check_json 1 "${QUICK[@]}" -p .
    checks ../source/run.hip
}

@test "the sources of a back end that the build leaves out are counted once" {
    small_project
    write opencl/backend.cpp '#include <CL/missing.h>'
    write opencl/kernels/a.cl 'broken'
    write opencl/kernels/b.cl 'broken'
    database main.cpp "g++ -c main.cpp" run.hip "$HIP run.hip"
    check 0 "${QUICK[@]}"
    says "'opencl/kernels/a.cl' and 1 more were not checked: the compile database is of a build without that back end"
}

@test "a type inside a function that the optimiser drops is no type of the source" {
    need_nvcc
    printf '%s\n' '#include <vector>' 'struct Params { int count; };' 'static int count_keys() {' \
        '    struct Key { int id; bool operator==(const Key &) const { return true; } };' \
        '    static std::vector<Key> keys;' '    keys.push_back({1});' '    return (int)keys.size();' '}' \
        '__global__ void run(Params params) {}' >k.cu
    check_json 0 --sides nvcc-host,nvcc k.cu -- -O3
    reports '[.files[].types[].name]' '["Params"]'
}

@test "cl.exe's flags are read, and its layouts are a gap until the host's target is given" {
    small_project
    database main.cpp 'cl.exe /nologo /D WIDE /W4 /c main.cpp' run.hip "$HIP run.hip"
    check_json 1 "${QUICK[@]}"
    last_is_at '{"host":8,"amdgcn":4}'
    database main.cpp 'cl.exe /c main.cpp' run.hip "$HIP run.hip"
    check 2 "${QUICK[@]}"
    says "--host-target x86_64-pc-windows-msvc"
    check 0 "${QUICK[@]}" --host-target x86_64-pc-windows-msvc
}

@test "an MPI wrapper is asked what it adds" {
    small_project
    write ../bin/mpicxx '#!/bin/sh' 'echo g++ -DWIDE -lmpi'
    chmod +x ../bin/mpicxx
    database main.cpp "mpicxx -c main.cpp" run.hip "$HIP run.hip"
    PATH=$PWD/../bin:$PATH check_json 1 "${QUICK[@]}"
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "a compiler that is not installed is a gap only where a layout asks for it" {
    small_project
    database main.cpp "/nowhere/clang++ -s -fno-such-thing -c main.cpp" run.hip "$HIP run.hip"
    check 0 "${QUICK[@]}" --strict
    sed -i 's/ifdef WIDE/if __clang_major__ > 99/' params.h
    check 2 "${QUICK[@]}"
    says "'__clang_major__', a macro of the build's compiler"
}

@test "a flag that is left out of any host that meets a device is a gap" {
    small_project
    cp main.cpp second.cpp
    database main.cpp "g++ -c main.cpp" second.cpp "g++ -frandomize-layout-seed=1 -c second.cpp" run.hip "$HIP run.hip"
    check 2 "${QUICK[@]}"
    says "the flag '-frandomize-layout-seed=1' was left out"
}

@test "of the device sources with no entry, one that the program calls is checked, and the others are left out" {
    small_project
    write main.cpp '#include "params.h"' 'void start(Params);' 'int main() { start(Params()); }'
    write start.hip '#include "params.h"' 'void start(Params) {}'
    write optional.hip 'void test_it() { broken }'
    database main.cpp "g++ -c main.cpp" run.hip "$HIP run.hip"
    check_json 0 "${QUICK[@]}"
    checks run.hip start.hip
}

@test "a device source in which nothing crosses does not fail the project" {
    small_project
    write helpers.hip '__attribute__((device)) int twice(int n) { return 2 * n; }'
    check 0 --sides hip-host,amdgcn --builtin-headers
}

@test "of many architectures, those are compiled that the source tells apart" {
    write run.cu '#if __CUDA_ARCH__ >= 860 && __CUDA_ARCH__ < 900' '#endif' '__global__ void run(int) {}'
    database run.cu "nvcc $(printf -- '-gencode arch=compute_%s,code=sm_90 ' 75 80 86 87 89 90 100) -c run.cu"
    check 0 --plan --builtin-headers
    [[ $(grep -o 'sm_[0-9]*' <<<"$output" | xargs) == "sm_75 sm_86 sm_100" ]] || fail "expected three architectures"
}

@test "a framework that the build compiles counts as installed: its types are checked where a kernel takes them" {
    write external/kokkos/Kokkos_Core.hpp 'struct Unused { int a; };' 'struct View { int *data; };'
    kernel run.hip Kokkos_Core.hpp View
    database run.hip "$HIP -Iexternal/kokkos run.hip"
    check_json 0 --builtin-headers
    reports '[.files[0].types[].name | select(. == "Unused")]' '[]'
    mkdir external/kokkos/torch
    mv external/kokkos/Kokkos_Core.hpp external/kokkos/torch/extension.h
    kernel run.hip torch/extension.h View
    check_json 0 --builtin-headers
    reports '[.files[0].types[].name | select(. == "Unused")]' '[]'
}

@test "a build of the same code for the CPU alone is another program, and so is the tool that goes with it" {
    params params.h
    kernel step.hip params.h
    for name in mesh io step tool; do write $name.cpp '#include "params.h"'; done
    local gpu=(step.hip 'hipcc -DWIDE -o gpu.dir/step.o -c step.hip') cpu=(step.cpp 'c++ -o cpu.dir/step.o -c step.cpp')
    for name in mesh io; do
        gpu+=("$name.cpp" "c++ -DWIDE -o gpu.dir/$name.o -c $name.cpp")
        cpu+=("$name.cpp" "c++ -o cpu.dir/$name.o -c $name.cpp")
    done
    local narrow=(tool.cpp 'c++ -o cpu_tool.dir/tool.o -c tool.cpp') wide=(tool.cpp 'c++ -DWIDE -o gpu_tool.dir/tool.o -c tool.cpp')
    database "${gpu[@]}" "${cpu[@]}" "${narrow[@]}" "${wide[@]}"
    check 0 "${QUICK[@]}"
    # Without its twin, or without the CPU's library, the narrow tool may be the one that uses the GPU.
    database "${gpu[@]}" "${cpu[@]}" "${narrow[@]}"
    check 1 "${QUICK[@]}"
    database "${gpu[@]}" "${narrow[@]}" "${wide[@]}"
    check 1 "${QUICK[@]}"
}
