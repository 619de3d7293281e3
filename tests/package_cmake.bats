#!/usr/bin/env bats
# kabicheck_add_test, through the real CMake and CTest.
load common

# project LANGUAGES: reads the rest of CMakeLists.txt, and configures. Params differs only where WIDE is defined.
project() {
    command -v cmake >/dev/null || skip "cmake is not installed"
    mkdir -p "my project/include"
    cat >"my project/include/params.h" <<'EOF'
#if defined(WIDE) && (defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__))
struct Params { long count; };
#else
struct Params { int count; };
#endif
EOF
    echo '#include "params.h"' >"my project/host.cpp"
    printf '%s\n' '#include "params.h"' '__global__ void run(Params) {}' >"my project/kernels.cu"
    {
        echo "cmake_minimum_required(VERSION 3.20)"
        echo "project(sim $1)"
        echo "find_package(kabicheck 0.1 REQUIRED)"
        echo "enable_testing()"
        cat
    } >"my project/CMakeLists.txt"
    run -0 cmake -S "my project" -B out -DCMAKE_PREFIX_PATH="$BUILD" -DCMAKE_CUDA_ARCHITECTURES=80 \
        -DCMAKE_{CXX,CUDA}_{COMPILER_WORKS,ABI_COMPILED}=1
}

passes() {
    run -0 ctest --test-dir out -V --no-tests=error -R "^$1\$"
    says "1 type"
}

finds_the_mismatch() {
    run ! ctest --test-dir out -V -R "^$1\$"
    says "'Params::count' has size 4 on"
}

@test "each target is checked with its own flags, although they share a source" {
    project CXX <<'EOF'
add_library(headers INTERFACE)
target_include_directories(headers INTERFACE include)
add_library(wide_headers INTERFACE)
target_link_libraries(wide_headers INTERFACE headers)
target_compile_definitions(wide_headers INTERFACE WIDE)
add_library(narrow host.cpp)
add_library(wide host.cpp)
target_link_libraries(narrow headers)
target_link_libraries(wide wide_headers)
kabicheck_add_test(narrow ARGS --builtin-headers --sides host,amdgcn)
kabicheck_add_test(wide ARGS --builtin-headers --sides host,amdgcn)
EOF
    passes kabicheck.narrow
    finds_the_mismatch kabicheck.wide
}

@test "an interface library's headers are checked with the flags that it hands on" {
    mkdir -p "my project/vendor"
    project CXX <<'EOF'
foreach(name narrow wide)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE vendor)
  target_compile_options(${name} INTERFACE -fno-rtti)
  kabicheck_add_test(${name} NAME ${name} FILES include/params.h ARGS --builtin-headers --sides host,amdgcn)
endforeach()
target_compile_definitions(wide INTERFACE WIDE)
EOF
    passes narrow
    finds_the_mismatch wide
}

@test "a CUDA target is checked with nvcc's flags" {
    need_nvcc
    project "CXX CUDA" <<'EOF'
add_library(sim kernels.cu host.cpp)
target_include_directories(sim PRIVATE include)
target_compile_definitions(sim PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:WIDE>)
kabicheck_add_test(sim ARGS --sides host,nvcc)
EOF
    finds_the_mismatch kabicheck.sim
    says nvcc
}
