#!/usr/bin/env bats
# Causes, checked fixes, and the header of assertions.

load common

DEVICE='#ifdef __HIP_DEVICE_COMPILE__'

causes() {
    reports '[.findings[].cause | select(.) | "\(.kind) \(.location.file):\(.location.line)"] | unique | join(", ")' "\"$1\""
}

@test "the README shows the real report" {
    cd "$ROOT/fixtures/demo"
    check 1 params.h --sides host,amdgcn,nvptx --builtin-headers
    [[ $(grep -v "stand-ins" <<<"$output") == "$(sed -n '/^params.h:/,/^```/p' "$ROOT/README.md" | sed '$d')" ]] ||
        fail "README.md differs from this:"
}

@test "a cause three includes away is found, and forty structs are one entry" {
    printf '#if defined(__HIPCC__)\n#define GPU 1\n#endif\n' >platform.h
    printf '#include "platform.h"\n#if GPU\n#define WIDTH 8\n#else\n#define WIDTH 4\n#endif\n' >config.h
    printf '#include "config.h"\nconstexpr int lanes = 2 * WIDTH;\nstruct Row { int v[lanes]; };\n' >row.h
    { echo '#include "row.h"'; for i in {1..40}; do echo "struct S$i { Row row; int last; };"; done; } >a.h
    check_json 1 "${QUICK[@]}" a.h
    causes "branch config.h:2"
    check 1 "${QUICK[@]}" a.h
    says "platform.h:2 defines GPU for amdgcn"
    says "41 of 41 types differ, from 1 cause"
    [[ $(grep -c ': error: ' <<<"$output") == 1 ]]
}

@test "a flag of one side is the cause, whether it defines a macro or changes the rules" {
    printf '#ifndef N\n#define N 2\n#endif\nstruct A { int v[N]; };\n' >a.h
    check_json 1 "${QUICK[@]}" a.h --side-flag amdgcn=-DN=3
    causes "flag a.h:2"
    printf 'enum E { X };\nstruct B { char c; E e; };\n' >b.h
    check 1 "${QUICK[@]}" b.h --side-flag host=-fshort-enums
    says "only host has the flag -fshort-enums"
    echo 'struct C { char c; int i; };' >c.h
    check 1 "${QUICK[@]}" c.h --side-flag host=-fpack-struct
    says "only host has the flag -fpack-struct"
}

@test "a macro that differs but moves nothing is not blamed" {
    cat >a.h <<'H'
#ifdef __HIPCC__
#define BOTH __attribute__((host, device))
#define SMALL __attribute__((aligned(2)))
#else
#define BOTH
#define SMALL
#endif
struct SMALL A { BOTH int get(); int n; long double x; };
H
    check_json 1 "${QUICK[@]}" a.h
    causes "scalar a.h:8"
}

@test "--diff prints a patch that git takes, and after it all sides agree" {
    git init -q .
    mkdir 'my dir'
    printf '%s\n#define A alignas(16)\n#else\n#define A\n#endif\nstruct A P { double a, b; };\nstruct Q {\n%s\n  int extra;\n#endif\n  int q;\n};' \
        "$DEVICE" "$DEVICE" >'my dir/a.h'
    run -1 --separate-stderr kabicheck "${QUICK[@]}" --diff 'my dir/a.h'
    git apply <<<"$output"
    check 0 "${QUICK[@]}" 'my dir/a.h'
}

@test "--fix keeps the mode, the line endings and the encoding" {
    printf '\xef\xbb\xbf#pragma once\r\n// caf\xe9\r\nstruct A { long a; int b; };\r\n' >a.h
    printf '\xef\xbb\xbf#pragma once\r\n// caf\xe9\r\n#include <stdint.h>\r\nstruct A { int64_t a; int b; };\r\n' >expected
    chmod 751 a.h
    check 1 --sides msvc,amdgcn --builtin-headers --fix a.h
    cmp a.h expected
    [[ $(stat -c %a a.h) == 751 && $(ls -A) == $'a.h\nexpected' ]]
    check 0 --sides msvc,amdgcn --builtin-headers a.h
}

@test "--fix leaves alone what would lose precision, break the build, or lie outside the project" {
    echo 'struct A { int n; long double x; };' >lossy.h
    printf 'struct B {\n%s\n  int extra;\n#endif\n  int b;\n};\n#ifndef __HIPCC__\nstatic_assert(sizeof(B) == 4, "");\n#endif\n' "$DEVICE" >pinned.h
    printf 'struct C {\n%s\n  int extra;\n#endif\n  int c;\n};\n' "$DEVICE" | tee mendable.h | sed s/C\ /D\ / >../outside.h
    printf '#include "%s"\n' lossy.h pinned.h mendable.h ../outside.h >a.h
    cksum lossy.h pinned.h ../outside.h >before
    check 1 "${QUICK[@]}" --fix a.h
    says "no safe fix for 'A'"
    says "no safe fix for 'B': with the change, 'a.h' does not compile on host"
    says "outside the project"
    cksum lossy.h pinned.h ../outside.h | cmp - before
    check 0 "${QUICK[@]}" mendable.h
}

@test "--emit-asserts compiles on every side, and fails once a layout changes" {
    cat >a.h <<'H'
namespace n { struct Base { double d; }; struct Derived : Base { unsigned bits : 3; int after; }; }
class Closed { struct Secret { int s; }; int hidden; public: float shown; };
template <class A, class B> struct Pair { A a; B b; };
using Both = Pair<char, double>;
typedef struct { union { int i; float f; }; WIDE last; } Plain;
H
    local sides=host,amdgcn
    ! command -v nvcc >/dev/null || sides+=,nvcc,nvrtc
    kabicheck --builtin-headers --sides $sides -DWIDE=int --emit-asserts a.h >asserts.h
    grep -q 'OFFSETOF(struct Closed, shown)' asserts.h
    grep -q 'OFFSETOF(Both, b)' asserts.h
    printf '#include "a.h"\n#include "asserts.h"\n#include "asserts.h"\n' >both.h
    check 0 --builtin-headers --sides $sides -DWIDE=int both.h
    g++ -Wall -Werror -fsyntax-only -x c++ -DWIDE=int both.h
    run ! g++ -fsyntax-only -x c++ -DWIDE=long both.h
    says "size of Plain"
}

@test "--explain has a meaning and a remedy for every rule" {
    check 2 --explain none
    for rule in $(tr -d , <<<"${output##*the rules are}"); do
        check 0 --explain "$rule"
        says "Remedy:"
        [[ $(grep -c Remedy <<<"$output") == 1 ]]
    done
}
