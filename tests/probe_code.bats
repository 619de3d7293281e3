#!/usr/bin/env bats
# The generated level: layouts as the compiler's optimised code has them. The host compiler's numbers are the reference.
load common
load probe/code

INPUTS=$BATS_TEST_DIRNAME/probe

# Makes ./compiler: a clang whose optimised code is compiled with these flags too.
two_faced_compiler() {
    printf '#!/bin/bash\n[[ " $* " != *" -O2 "* ]] || set -- "$@" %s\nexec %q "$@"\n' "$*" "$LLVM/clang" >compiler
    chmod +x compiler
}

@test "private, inherited, hidden, anonymous and bit-field members are measured in IR and in PTX" {
    check_json 0 --builtin-headers --sides host,amdgcn,nvptx --generated=always "$INPUTS/reach.h"
    reports '[.findings[].message]' '[]'
    reports '.summary.types > 8' true
    code_is_as_on_host amdgcn nvptx
}

@test "what cannot be measured is named with its reason, and fails nothing" {
    check_json 0 "${QUICK[@]}" --generated=always --strict "$INPUTS/gaps.h"
    reports '[.files[0].types[].layouts.amdgcn.generated.unmeasured // empty | .[]] | sort' '["bits","shared","target"]'
    reports '[.findings[] | .severity, .rule]' '["note","partly-checked"]'
    says "'Virtual::shared' (a virtual base has no fixed place)"
    says "'Reference::target' (a reference has no address of its own)"
}

@test "a function's own type is not mistaken for another of its name, and a closure is listed" {
    cat >kernel.hip <<'END'
#include <hip/hip_runtime.h>
struct Same { int a; char b; int c; };
template <class T> __global__ void kernel(T value) {}
void launch(int captured) {
    struct Same { char b; int c; int a; };
    kernel<<<1, 1>>>(Same{});
    kernel<<<1, 1>>>([=] __device__() { return captured; });
}
END
    check_json 0 --builtin-headers --sides hip-host,amdgcn --generated=always kernel.hip
    finds
    says "'Same' (it cannot be named outside its function)"
    says "a lambda's captures cannot be named"
}

@test "code that moves a bit-field, or a member of a system type, is an error" {
    mkdir system
    echo 'struct Inner { FIRST; SECOND; };' >system/inner.h
    cat >types.h <<'END'
#ifdef OTHER
#define FIRST int b
#define SECOND int a
#define WIDTH 5
#else
#define FIRST int a
#define SECOND int b
#define WIDTH 3
#endif
#include <inner.h>
struct Outer { char c; Inner inner[2]; };
struct Flags { unsigned low : WIDTH, high : 2; };
END
    two_faced_compiler -DOTHER
    check_json 1 "${QUICK[@]}" --generated=always --side-compiler amdgcn=./compiler -isystem system types.h
    reports '[.findings[] | [.type, .member, .values.declared, .values.amdgcn, .unit]]' '[["Outer","inner.a",0,4,"byte"],["Flags","high",3,5,"bit"]]'
}

@test "code that cannot be compiled or read is a gap, not a pass and not a mismatch" {
    echo 'struct Plain { int a; };' >types.h
    two_faced_compiler -O0
    check_json 2 "${QUICK[@]}" --generated=always --side-compiler amdgcn=./compiler types.h
    finds partly-checked
    says "the optimiser left no constants in it"
    two_faced_compiler -include absent.h
    check_json 2 "${QUICK[@]}" --generated=always --side-compiler amdgcn=./compiler types.h
    finds partly-checked
    says "'absent.h' file not found"
}

@test "the code is of the source whose layouts were read: same macros, and no bodies if those were skipped" {
    cat >types.h <<'END'
struct Tuned {
#ifdef __OPTIMIZE__
    long cache;
#endif
    int value : 5;
};
inline int broken() { return undeclared; }
END
    echo 'struct Tuned { int value : 5; };' >host.h
    check_json 0 "${QUICK[@]}" --generated=always host.h --device-file types.h
    finds
    code_is_as_on_host amdgcn
}

@test "two thousand types take one compile" {
    seq 2000 | sed 's/.*/struct S& { char a[&]; double b; };/' >many.h
    check_json 0 "${QUICK[@]}" --generated=always --no-cache -v many.h
    [[ $(grep -c -- ' -S ' <<<"$output") == 1 ]]
    reports '.summary.types' 2000
    code_is_as_on_host amdgcn
}

@test "bad values of the probe's options are bad usage" {
    check 2 --generated=sometimes any.h
    says "--generated needs auto, always or never, not 'sometimes'"
    check 2 --probe-via "ssh 'node" any.h
    says "--probe-via needs a command"
    check 2 --probe-bundle . any.h
    says "--probe-bundle needs a regular file"
}
