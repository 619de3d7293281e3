#!/usr/bin/env bats
# What is compared, and what is quiet.

load common
declare report

DEVICE='#ifdef __HIP_DEVICE_COMPILE__'

@test "private, nested, hidden and macro-shadowed types are all checked" {
    cat >a.h <<'H'
class Outer { struct Secret { char c; long double x; }; Secret *s; };
namespace { struct Local { char c; long double x; }; }
struct stat2 { char c; long double x; };
int stat2(int);
struct Shadowed { char c; long double x; };
#define Shadowed int
struct Abstract { virtual void f() = 0; char c; long double x; };
template <class T> struct Tree { struct Node { char c; T x; }; int n; };
typedef Tree<long double> Wide;
H
    check_json 1 "${QUICK[@]}" a.h
    reports '[.files[0].types[] | select(.status == "mismatch") | .name]' \
        '["Outer::Secret","Local","stat2","Shadowed","Abstract","Tree<long double>::Node"]'
}

@test "members of virtual bases have the offsets that the compiler's code uses" {
    cat >a.h <<'H'
struct Root { int root; };
struct Left : virtual Root { char left; };
struct Right : virtual Root { double right; };
struct Both : Left, Right { short both; };
H
    printf '#include "a.h"\n#include <stdio.h>\nint main() { Both b; printf("%%td", (char *)&b.root - (char *)&b); }' >m.cpp
    g++ m.cpp -o m
    check_json 0 "${QUICK[@]}" a.h
    finds
    reports '[.files[0].types[] | select(.name == "Both") | .layouts[].fields[] | select(.name == "root") | .offset]' \
        "[$(./m),$(./m)]"
}

@test "a type that only g++ sees is found, and paired with the device's" {
    cat >a.h <<'H'
#if defined(__GNUC__) && !defined(__clang__)
struct OnlyGcc { int a; };
struct Both { int a; char b; };
#elif defined(__HIPCC__)
struct Both { char b; int a; };
#endif
H
    check_json 1 "${QUICK[@]}" a.h
    reports '[.files[0].types[] | [.name, .status]]' '[["OnlyGcc","one-sided"],["Both","mismatch"]]'
}

@test "a difference inside a member of equal size is found, and its holder is listed under it" {
    cat >a.h <<H
struct Inner {
$DEVICE
    int b, a;
#else
    int a, b;
#endif
};
struct Holder { Inner items[4]; };
H
    check_json 1 "${QUICK[@]}" a.h
    reports '[.files[0].types[].status]' '["mismatch","mismatch"]'
    reports '[.findings[] | [.type, .holders]]' '[["Inner",["Holder"]]]'
    check_json 1 "${QUICK[@]}" a.h --type Holder
    reports '[.findings[] | [.type, .member]]' '[["Holder","items[0].a"]]'
    check_json 0 "${QUICK[@]}" a.h --ignore-type 'In*'
}

@test "a member that the device reads from the host's padding is an error" {
    printf 'struct Ray { double t; int id;\n%s\nint lane;\n#endif\n};\n' "$DEVICE" >a.h
    check_json 1 "${QUICK[@]}" a.h
    reports '[.findings[] | [.rule, .severity, .member]]' '[["member-missing","error","lane"]]'
}

@test "a member that the host keeps in the device's padding is a warning, which --strict fails" {
    printf 'struct Ray { double t; int id;\n%s\n#else\nint lane;\n#endif\n};\n' "$DEVICE" >a.h
    check_json 0 "${QUICK[@]}" a.h
    finds member-missing
    check_json 1 "${QUICK[@]}" a.h --strict
    reports .verdict '"mismatch"'
}

@test "an integer against a float is an error, and other spellings of the same bytes are quiet" {
    cat >a.h <<H
$DEVICE
struct Meaning { float value; };
struct Same { unsigned long long id; float xyz[3]; int renamed; char kind; char pad[3]; };
#else
struct Meaning { int value; };
struct Same { void *id; float x, y, z; int name; char kind; };
#endif
H
    check_json 1 "${QUICK[@]}" a.h
    reports '[.findings[] | [.rule, .type]]' '[["representation","Meaning"]]'
}

@test "types with other names are paired by a typedef" {
    printf '%s\nstruct D { int a; long b; }; typedef D T;\n#else\nstruct H { int a; int b; }; typedef H T;\n#endif\n' \
        "$DEVICE" >a.h
    check_json 1 "${QUICK[@]}" a.h
    reports '[.files[0].types[] | [.name, .aliases]]' '[["T",["D","H"]]]'
}

@test "a type in a namespace that only the host opens is paired with the vendor's" {
    cat >a.h <<'H'
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#else
namespace engine {
struct int3 { int x, y, z, w; };
#endif
struct Shared { int a; };
#ifndef __HIPCC__
}
namespace detail { struct float2 { double x, y; }; }
#endif
H
    check_json 1 "${QUICK[@]}" a.h
    reports '[.files[0].types[] | [.name, .status]]' \
        '[["engine::int3","mismatch"],["engine::Shared","match"],["detail::float2","one-sided"]]'
}

@test "HIP's vector types are quiet also where its headers count as the project's own" {
    [[ -d /usr/include/hip ]] || skip "the HIP headers are not installed"
    check_json 0 --sides host,amdgcn /usr/include/hip/hip_vector_types.h
    finds
}

@test "a trait's typedef may differ, since it is no data" {
    cat >a.h <<H
struct Narrow { float v[1]; };
struct Wide { float v[4]; };
template <class T> struct Packet;
$DEVICE
template <> struct Packet<float> { typedef Narrow type; };
#else
template <> struct Packet<float> { typedef Wide type; };
#endif
H
    check_json 0 "${QUICK[@]}" a.h
    finds
}

@test "a specialization is checked though its arguments have their names only in its namespace" {
    cat >a.h <<'END'
struct Tag {};
namespace n {
typedef signed char byte;
struct Tag {};
enum class Color { Red, Blue };
constexpr Color blue = Color::Blue;
template <class T, Color C = Color::Red> struct Box { int i; };
template <> struct Box<byte> { long double a; };
template <> struct Box<Tag> { long double b; };
template <> struct Box<Box<byte>, blue> { long double c; };
template <class T> struct Wide { T t; long double d; };
template struct Wide<byte>;
}
END
    check_json 1 "${QUICK[@]}" a.h
    reports '[.findings[] | select(.rule == "member-size") | [.member, .values.host, .values.amdgcn]] | sort' \
        '[["a",16,8],["b",16,8],["c",16,8],["d",16,8]]'
    echo 'namespace n { template <class> struct X; template <template <class> class> struct Y; template <> struct Y<X> { int i; }; }' >a.h
    check_json 2 "${QUICK[@]}" a.h
    finds unchecked
}

@test "--type reaches system types and instances, and must match something" {
    printf '#include <time.h>\ntemplate <class T, int N> struct Vec { char c; T v[N]; };\nstruct Params { int n; };\n' >a.h
    check_json 1 "${QUICK[@]}" a.h --type timespec --type 'Vec<long double,3>'
    reports '[.files[0].types[].name] | sort' '["Vec<long double,3>","timespec"]'
    check 2 "${QUICK[@]}" a.h --type Parms
    says "did you mean 'Params'"
}

@test "a file with nothing to compare is never a plain pass" {
    echo 'int f(void);' >empty.h
    check_json 2 "${QUICK[@]}" empty.h
    finds nothing-checked
    printf '%s\nstruct A { int a; };\n#else\nstruct B { int b; };\n#endif\n' "$DEVICE" >apart.h
    check_json 2 "${QUICK[@]}" apart.h
    finds unchecked
}

@test "an alias that no side can instantiate is no failure" {
    printf 'template <class T> struct Bad { typename T::nothing x; };\ntypedef Bad<int> Never;\nstruct Good { int a; };\n' >a.h
    check_json 0 "${QUICK[@]}" a.h
    finds
    reports '[.files[0].types[].name]' '["Good"]'
}

@test "shared members and huge arrays cost what their declarations do" {
    {
        echo 'struct L0 { char c[1 << 20]; void *x; };'
        for i in {1..36}; do echo "union L$i { $( ((i > 1)) && echo union || echo struct) L$((i - 1)) a, b; };"; done
    } >a.h
    # g++ itself takes a time that doubles with each level; gcc does not.
    check_json 1 --sides host-c,opencl:spir a.h --timeout 60
    reports .summary.types 37
}

@test "nesting past the limit is refused, with the limit" {
    {
        echo 'struct L0 { int a; };'
        for i in {1..1100}; do echo "struct L$i { L$((i - 1)) a; };"; done
    } >a.h
    check 2 "${QUICK[@]}" a.h
    says "1024 levels"
}

@test "nesting far past the limit is refused before any compile, by members, bases, typedefs or arrays" {
    for shape in 'struct L%d { L%d a; };' 'struct L%d : L%d {};' 'using L%d = L%d;' 'struct L%d { L%d a[1][1]; };'; do
        awk -v shape="$shape" 'BEGIN { print "struct L0 { int a; };"; for (i = 1; i < 3000; i++) printf shape "\n", i, i - 1 }' >a.h
        check 2 "${QUICK[@]}" -v a.h
        says "1024 levels"
        never_says "kabicheck-reader read"
    done
}

@test "a finding that several files reach stands once, and the report has the same bytes each time" {
    echo 'struct Sum { int n; long double x; };' >shared.h
    echo '#include "shared.h"' | tee a.h >b.h
    check_json 1 "${QUICK[@]}" a.h b.h
    reports '[.findings[] | select(.rule == "offset") | .files]' '[["a.h","b.h"]]'
    local first=$report
    check_json 1 "${QUICK[@]}" a.h b.h --no-cache -j 1
    [[ $report == "$first" ]]
}

@test "a member that is named like padding is none once device code reads it" {
    kernel() {
        printf '%s\n' 'struct S { double a; int b;' '#ifdef __HIP_DEVICE_COMPILE__' 'int padding;' '#endif' '};' \
            '#ifdef __HIP_DEVICE_COMPILE__' "__attribute__((device)) void use(S &s) { $1; }" '#endif' >a.h
    }
    kernel 's.padding = 0'
    check 0 "${QUICK[@]}" a.h
    kernel 's.b = s.padding'
    check_json 1 "${QUICK[@]}" a.h
    finds member-missing
}
