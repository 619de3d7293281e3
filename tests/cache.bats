#!/usr/bin/env bats
# The cache is never stale, and a broken one costs time only.

load common

own_cache() {
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
}

# A header that matches for as long as Value is an int.
start() {
    own_cache
    mkdir -p first second/sub
    echo 'typedef int         Value;' >second/sub/value.h
    printf '#include <sub/value.h>\nstruct A { Value v; };\n' >a.h
    check 0 "${QUICK[@]}" a.h "$@"
}

runs_nothing() {
    check "$@" -v
    never_says kabicheck-reader
}

@test "an unchanged run starts no compiler, and changed content of the same size and time is seen" {
    start -I second
    runs_nothing 0 "${QUICK[@]}" a.h -I second
    touch second/sub/value.h unrelated.txt
    runs_nothing 0 "${QUICK[@]}" a.h -I second
    touch -r second/sub/value.h stamp
    echo 'typedef long double Value;' >second/sub/value.h
    touch -r stamp second/sub/value.h
    check 1 "${QUICK[@]}" a.h -I second
}

@test "a new header that shadows an old one is seen, also among system headers" {
    start -isystem first -isystem second
    mkdir first/sub
    check 0 "${QUICK[@]}" a.h -isystem first -isystem second
    echo 'typedef long double Value;' >first/sub/value.h
    check 1 "${QUICK[@]}" a.h -isystem first -isystem second
    echo 'typedef int Value;' >first/sub/value.h
    check 0 "${QUICK[@]}" a.h -isystem first -isystem second
}

@test "a header that __has_include missed, and a link that moved, are seen" {
    start -I second
    printf '#if __has_include("extra.h")\n#include "extra.h"\n#endif\n#include "link.h"\n' >>a.h
    echo 'struct B { int b; };' >one.h
    echo 'struct B { long double b; };' >two.h
    ln -s one.h link.h
    check 0 "${QUICK[@]}" a.h -I second
    ln -sf two.h link.h
    check 1 "${QUICK[@]}" a.h -I second
    ln -sf one.h link.h
    check 0 "${QUICK[@]}" a.h -I second
    echo 'struct C { long double c; };' >extra.h
    check 1 "${QUICK[@]}" a.h -I second
}

@test "the environment and a compiler behind a script are seen" {
    CPATH=second start
    mkdir first/sub
    echo 'typedef long double Value;' >first/sub/value.h
    CPATH=first check 1 "${QUICK[@]}" a.h
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec g++ $(cat "%s/flags") "$@"\n' "$PWD" >cxx
    chmod +x cxx
    : >flags
    CXX=./cxx check 0 "${QUICK[@]}" a.h -I second
    echo -fpack-struct >flags
    CXX=./cxx check 1 "${QUICK[@]}" a.h -I second
}

@test "edits go through precompiled headers, with the same results, also when those are damaged" {
    own_cache
    edit() {
        printf '#pragma once\n#include <string>\nstruct A { size_t n; %s x; };\n' "$1" >a.h
        check "$2" "${QUICK[@]}" a.h -v
    }
    edit int 0
    never_says include-pch
    edit float 0
    edit 'long double' 1
    says include-pch
    for file in "$XDG_CACHE_HOME"/kabicheck/*.[pg]ch; do truncate -s 5000 "$file"; done
    edit double 0
}

# A library of enough headers to be precompiled. Its `wide` is a long double if WIDE was defined before it.
library() {
    mkdir -p system/lib
    for i in {1..50}; do
        echo "struct Part$i;" >"system/lib/part$i.h"
        echo "#include <lib/part$i.h>"
    done >system/lib/parts.h
    printf '%s\n' '#pragma once' '#include <lib/parts.h>' '#define HAS_LIBRARY' '#ifdef WIDE' 'typedef long double wide;' \
        '#else' 'typedef int wide;' '#endif' '#undef REAL' '#define REAL long double' >system/lib/all.h
}

# precompiles STATUS LINE...: a source with these lines has this status with a cache as without.
precompiles() {
    printf '%s\n' "${@:2}" '__attribute__((global)) void run(A) {}' >a.hip
    check "$1" --builtin-headers --sides hip-host,amdgcn -isystem system a.hip --no-cache
    check "$1" --builtin-headers --sides hip-host,amdgcn -isystem system a.hip
    echo 'struct Another {};' >>a.hip
    check "$1" --builtin-headers --sides hip-host,amdgcn -isystem system a.hip -v
}

@test "a library is precompiled after a project's macros and code, unless reading it first would change the text" {
    own_cache
    library
    precompiles 1 'struct Early {};' '#define WIDE' '#include <lib/all.h>' 'struct A { wide w; };'
    says include-pch
    precompiles 0 'struct Early {};' '#include <lib/all.h>' '#define WIDE' 'struct A { wide w; };'
    says include-pch
    precompiles 1 '#ifndef HAS_LIBRARY' 'struct A { long double x; };' '#else' 'struct A { int x; };' '#endif' \
        '#include <lib/all.h>'
    says "some system headers are not precompiled"
    printf '%s\n' '#pragma once' '#define WIDE' >wide.h
    precompiles 1 '#ifdef UNSET' '#include "wide.h"' '#endif' '#include "wide.h"' '#include <lib/all.h>' 'struct A { wide w; };'
    says include-pch
    precompiles 0 '#ifndef UNSET' '#include "wide.h"' '#endif' '#undef WIDE' '#include "wide.h"' '#include <lib/all.h>' \
        'struct A { wide w; };'
    says include-pch
    precompiles 1 '#define REAL int' '#include <lib/all.h>' 'struct A { REAL x; };'
    says "a header redefines the macro 'REAL'"
    precompiles 1 'struct A { long double HAS_LIBRARY; };' '#include <lib/all.h>'
    precompiles 0 'enum { HAS_LIBRARY, MORE };' '#include <lib/all.h>' 'struct A { wide w; };'
    says "the scan is tried with less precompiled"
}

@test "kernels in headers share a precompiled HIP header in C++20, and no side compiles twice" {
    own_cache
    git init -q
    printf '%s\n' '#pragma once' 'template <class T> using Same = T;' 'class Tree;' '#ifdef __HIP__' '#define Wide float2' \
        '#else' 'struct alignas(8) Wide { float x, y; };' 'class Tree { int t; };' '#endif' \
        'struct A { Same<A *> next; Same<Wide> wide; Tree *tree; };' '#undef Wide' >a.h
    printf '%s\n' '#include "a.h"' '__global__ void run(A a) {}' >run.h
    echo '#include "a.h"' >main.cpp
    check 0 -v --sides host,amdgcn -std=c++20 --side-flag amdgcn=-includehip/hip_runtime.h
    [[ $(grep -c ' -emit-llvm ' <<<"$output") == 1 && $(grep -c ' -emit-llvm .*-include-pch' <<<"$output") == 1 ]] ||
        fail "amdgcn did not compile once, from the precompiled header"
    [[ $(grep -c ' -fno-eliminate-unused-debug-types ' <<<"$output") == 1 ]] || fail "host did not compile once"
}

@test "a damaged or unusable cache, and runs at the same time, give the right answer" {
    start -I second
    for file in "$XDG_CACHE_HOME"/kabicheck/*; do printf X | dd of="$file" bs=1 seek=90 conv=notrunc status=none; done
    kabicheck "${QUICK[@]}" a.h -I second 3>&- &
    check 0 "${QUICK[@]}" a.h -I second
    wait $!
    XDG_CACHE_HOME=/dev/null check 0 "${QUICK[@]}" a.h -I second
}

@test "the cache is private and bounded" {
    start -I second
    [[ $(stat -c %a "$XDG_CACHE_HOME/kabicheck") == 700 ]]
    head -c 2000000 /dev/zero >"$XDG_CACHE_HOME/kabicheck/old"
    touch -d yesterday "$XDG_CACHE_HOME/kabicheck/old"
    KABICHECK_CACHE_MIB=1 check 0 "${QUICK[@]}" a.h -I second -DOTHER
    [[ ! -e $XDG_CACHE_HOME/kabicheck/old ]]
    runs_nothing 0 "${QUICK[@]}" a.h -I second -DOTHER
}

@test "a link is seen to move behind another link, in a system header, and where a macro names it" {
    own_cache
    mkdir -p src kit/v1 kit/v2 sdk
    echo 'typedef int Value;' | tee kit/v1/value.h >sdk/good.h
    echo 'typedef long double Value;' | tee kit/v2/value.h >sdk/bad.h
    ln -s v1 kit/current
    ln -s ../kit/current/value.h src/value.h
    ln -s good.h sdk/config.h
    echo '#include "config.h"' >sdk/library.h
    printf '#include HEADER\nstruct A { Value v; };\n' >src/a.h
    all_end_with() {
        for header in '"value.h"' '<library.h>' '"../sdk/config.h"'; do
            check "$1" "${QUICK[@]}" src/a.h -isystem sdk "-DHEADER=$header"
        done
    }
    all_end_with 0
    ln -sfn v2 kit/current
    ln -sfn bad.h sdk/config.h
    all_end_with 1
}

@test "a header is seen to appear where a macro gives its name to __has_include" {
    own_cache
    mkdir settings
    printf '%s\n' '#define TEXT(x) #x' '#define NAME(x) TEXT(x.h)' '#if __has_include(WANTED)' 'typedef long double Value;' \
        '#else' 'typedef int Value;' '#endif' 'struct A { Value v; };' >a.h
    check 0 "${QUICK[@]}" a.h '-DWANTED="user.h"'
    check 0 "${QUICK[@]}" a.h '-DWANTED=NAME(settings/mine)'
    touch settings/mine.h
    check 1 "${QUICK[@]}" a.h '-DWANTED=NAME(settings/mine)'
    touch user.h
    check 1 "${QUICK[@]}" a.h '-DWANTED="user.h"'
}

@test "another PATH costs nothing, unless it leads to another compiler" {
    start -I second
    mkdir tools
    PATH=$PWD/tools:$PATH runs_nothing 0 "${QUICK[@]}" a.h -I second
    printf '#!/bin/sh\nexec %s -fpack-struct "$@"\n' "$(command -v c++)" >tools/c++
    chmod +x tools/c++
    CXX='' PATH=$PWD/tools:$PATH check 1 "${QUICK[@]}" a.h -I second
}

@test "a project's own cuda.h does not keep libclang from the SDK's, which is precompiled" {
    need_nvcc
    own_cache
    mkdir include
    echo 'struct Params { int count; };' >include/cuda.h
    printf '%s\n' '#include "cuda.h"' '__constant__ int limit;' '__global__ void run(Params) {}' \
        'void set(double value) { cudaMemcpyToSymbol(limit, &value, sizeof value); }' >a.cu
    check 1 --sides nvcc-host,nvcc -Iinclude a.cu -v
    says include-pch
    never_says "not precompiled"
}

@test "GCC gets a slice of a host that includes a large library, with the layouts of the whole text" {
    own_cache
    git init -q
    mkdir -p ../system/lib
    for i in {1..500}; do
        echo "struct Part$i { char bytes[$i]; };" >"../system/lib/part$i.h"
        echo "#include <lib/part$i.h>"
    done >../system/lib/all.h
    echo 'struct A { Part3 part; long double last; };' >a.h
    printf '%s\n' '#include <lib/all.h>' '#include "a.h"' >main.cpp
    printf '%s\n' '#include <lib/part3.h>' '#include "a.h"' '__attribute__((global)) void run(A) {}' >a.hip
    check 1 "${QUICK[@]}" -isystem ../system -v
    never_says "the slice does not compile"
    slice=$(grep -l 'struct Part3 ' "$XDG_CACHE_HOME"/kabicheck/verbose/*/*/kabicheck-unit.cpp)
    run ! grep -q Part4 "$slice"
    check_json 1 "${QUICK[@]}" -isystem ../system
    sliced=$output
    KABICHECK_WHOLE_SOURCES=1 check_json 1 "${QUICK[@]}" -isystem ../system
    [[ $output == "$sliced" ]]
}
