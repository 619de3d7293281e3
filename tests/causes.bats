#!/usr/bin/env bats
# Causes, checked fixes, and the header of assertions.

load common

DEVICE='#ifdef __HIP_DEVICE_COMPILE__'

causes() {
    reports '[.findings[].cause | select(.) | "\(.kind) \(.location.file):\(.location.line)"] | unique | join(", ")' "\"$1\""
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
    says "0 of 41 crossings match; 41 differ, from 1 cause"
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

# mends FILE ARGUMENT...: the file has one cause, and --fix leaves no mismatch.
mends() {
    check 1 "${QUICK[@]}" --fix "$@"
    says "from 1 cause"
    says "all sides agree"
}

@test "an alignas is followed to the constant, function or type that gives it two values" {
    {
        printf '%s\nconstexpr int line = 32;\n#else\nconstexpr int line = 16;\n#endif\n' "$DEVICE"
        printf 'constexpr int width() {\n%s\n return 16;\n#else\n return 8;\n#endif\n}\n' "$DEVICE"
        printf '%s\ntypedef float real;\n#else\ntypedef double real;\n#endif\n' "$DEVICE"
    } >a.h
    cat >>a.h <<H
template <int N> struct alignas(N) Slot { char bytes[32]; };
struct ByConstant { char c; alignas(line / 2) int i; };
struct ByArgument { Slot<line> slot; };
struct alignas(width()) ByFunction { char bytes[16]; };
struct ByTypedef { char c; alignas(real) char bytes[8]; };
struct alignas(2 * sizeof(long double)) BySize { char bytes[32]; };
struct
$DEVICE
alignas(16)
#endif
ByBranch { char bytes[16]; };
H
    check_json 1 "${QUICK[@]}" a.h
    reports '[.findings[] | select(.type | startswith("By")) | "\(.type) \(.cause.kind) \(.cause.location.line)"] | unique' \
        '["ByArgument branch 1","ByBranch branch 25","ByConstant branch 1","ByFunction branch 7","BySize scalar 23","ByTypedef branch 13"]'
    printf '#include <stddef.h>\nstruct A { char c; alignas(max_align_t) char bytes[32]; };\n' >b.h
    mends b.h
    grep -q 'alignas(16) char bytes' b.h
}

@test "a length that measures a type has that type's cause, and is not replaced by a number" {
    printf 'struct In { int a;\n%s\n double d;\n#endif\n};\nstruct Line { In in; char pad[64 - sizeof(In)]; };\n' "$DEVICE" >a.h
    mends a.h
    grep -q 'sizeof(In)' a.h
}

@test "on a 32-bit host, size_t and a double have the flag as their cause, and a checked fix" {
    [[ $(uname -m) == x86_64 ]] || skip "the host's compiler has no -m32"
    printf '#include <stddef.h>\nstruct A { int k; size_t n; };\nstruct B { int k; double d; };\n' >a.h
    mends a.h --side-flag host=-m32 --side-flag host=-ffreestanding
    says "only host has the flag -m32"
    grep -q 'alignas(8) uint64_t n' a.h
}

@test "a library's flag is the cause, however many of its macros lie between" {
    printf '#include <vector>\nstruct A { std::vector<int> v; int n; };\n' >a.h
    check 1 "${QUICK[@]}" a.h --side-flag host=-D_GLIBCXX_DEBUG
    says "a.h:2:29: note: only host has the flag -D_GLIBCXX_DEBUG; so 'std::vector' has size"
    mkdir system
    printf '#if LIB_LEVEL > 1\n#define LIB_CHECKED\n#endif\nstruct Handle {\n#ifdef LIB_CHECKED\nint owner;\n#endif\nint id; };\n' >system/lib.h
    printf '#include <lib.h>\nstruct B { Handle handle; };\n' >b.h
    check 1 "${QUICK[@]}" b.h -isystem system --side-flag amdgcn=-DLIB_LEVEL=2 --side-flag host=-DUNRELATED
    says "b.h:2:19: note: only amdgcn has the flag -DLIB_LEVEL=2; so 'Handle' has size 4 on host, 8 on amdgcn"
    says "help: build host with -DLIB_LEVEL=2 too"
}

@test "a packed attribute is one cause, also for the types that derive from its struct or hold it" {
    cat >a.h <<H
struct Wire { char c; int i; short s; }
$DEVICE
__attribute__((packed))
#endif
;
struct Derived : Wire { virtual void run(); char last; };
struct Twice : Derived { double d; };
struct Holder { char c; Wire wires[2]; };
H
    check_json 1 "${QUICK[@]}" a.h
    causes "branch a.h:2"
    says "'Wire' is packed on amdgcn only"
}

@test "a member that only one side has is not blamed for what it does not move" {
    printf 'struct A { char c;\n%s\n char extra;\n#endif\n int i;\n long double x; };\n' "$DEVICE" >a.h
    check_json 1 "${QUICK[@]}" a.h
    causes "scalar a.h:6"
}

@test "a constructor or a virtual function that one side sees is the cause" {
    printf 'struct Base { double d; int i;\n%s\n Base();\n#endif\n};\nstruct A : Base { int j; };\n' "$DEVICE" >a.h
    printf 'struct B {\n%s\n virtual ~B();\n#endif\n int b; };\n' "$DEVICE" >>a.h
    check_json 1 "${QUICK[@]}" a.h
    causes "branch a.h:2, branch a.h:8"
}

@test "a clean run is one line, which names the sides; --show says why the others were skipped" {
    printf '#include <hip/hip_runtime.h>\nstruct A { int a; };\n__global__ void k(A a) {}\nvoid f() { k<<<1, 1>>>(A{}); }\n' >a.hip
    check 0 --builtin-headers a.hip
    [[ $(grep -v stand-ins <<<"$output") == "2 of 2 crossings match: 1 type, 1 kernel (on hip-host, amdgcn)" ]] || fail "expected one line"
    check 0 --builtin-headers a.hip --show
    says "host skipped: the file is in a GPU language"
    says "skipped: the file is for HIP: it includes hip/hip_runtime.h"
}

@test "a constant is told from its namesakes, and a choice of type from the type that it chooses" {
    printf '#include <type_traits>\n%s\n#define GPU 1\n#else\n#define GPU 0\n#endif\n' "$DEVICE" >a.h
    cat >>a.h <<H
struct Traits { static constexpr int lanes = GPU ? 32 : 8; };
struct Other {
$DEVICE
    static constexpr int lanes = 1;
#else
    static constexpr int lanes = 2;
#endif
};
struct Row { int v[Traits::lanes]; };
struct Chosen { std::conditional_t<GPU, float, double> value; };
enum class Mode : std::conditional_t<GPU, char, int> { only };
typedef float Lanes __attribute__((vector_size(8 << GPU)));
struct Both { Mode mode; Lanes lanes; };
H
    check_json 1 "${QUICK[@]}" a.h
    causes "branch a.h:2"
}

@test "an alignment that nvcc's debug information hides is read from the source, also through a base" {
    need_nvcc
    cat >a.h <<'H'
struct Pair { int a; char b; };
#pragma pack(push, 1)
struct Packed : Pair { char c; unsigned char : 7; Pair pair __attribute__((aligned(16))); };
#pragma pack(pop)
struct alignas(8) Derived : Packed { char last; };
H
    check_json 1 --builtin-headers --sides host,nvcc --generated=never a.h
    reports '[.findings[].cause.message] | unique' \
        "[\"host and nvcc disagree on whether the packing of 'Packed' overrides an explicit alignment in it\"]"
}

@test "a flag is not the remedy for a macro that a header defines for that side anyway" {
    printf '%s\n' '#ifdef __HIPCC__' '#define ON_DEVICE' '#endif' 'struct A {' '#ifdef ON_DEVICE' 'int extra;' '#endif' 'int n; };' >a.h
    check 1 "${QUICK[@]}" a.h --side-flag amdgcn=-DON_DEVICE
    says "as a.h:2 defines ON_DEVICE for amdgcn"
    [[ $output != *"build host with"* ]]
}
