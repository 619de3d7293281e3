#!/usr/bin/env bats
# Finding a project's GPU code with no set-up.
load project

# The device sources that are found, which --init lists without compiling any.
device_sources() {
    check 0 --init
    output=$(sed -n '/^# files:/,/^# exclude/s/^#   - //p' .kabicheck.yaml | paste -sd' ')
    rm .kabicheck.yaml
    [[ $output == "$*" ]] || fail "expected the device sources $*"
}

@test "a project with no device source is an error that says how to name one" {
    write main.cpp 'int main() {}'
    check_json 2
    says "no device source was found"
    says "kabicheck params.h"
    reports .verdict '"error"'
}

@test "kernels are found by extension, by keyword and behind macros, but not in strings, comments or declarations" {
    write a.cu ''
    write b.hip ''
    write c.cl ''
    write macros.h '#define ENTRY extern "C" __global__' '#define KERNEL(type) ENTRY type' \
        '#define DEFINE(name) KERNEL(void) name() {}'
    write d.h 'KERNEL(void) shade(int *out)' '{' '}'
    write e.cpp 'DEFINE(clear)'
    write f.cpp 'void start() { shade<<<1, 1>>>(0); }'
    write declared.h '__global__ void elsewhere(int);'
    write text.cpp '// __global__ void a() {}' 'const char *a = "__global__ void b() {}", *b = R"x(' \
        '__global__ void c() {})x";'
    device_sources a.cu b.hip c.cl d.h e.cpp f.cpp
}

@test "a file that a device source includes is checked through it, and a wrapper for the GPU compiler is one" {
    write kernels.h '__global__ void run() {}'
    write part.cu ''
    write whole.cu '#include "part.cu"'
    write wrapper.cpp '#ifdef __HIP_DEVICE_COMPILE__' '#include "kernels.h"' '#endif'
    write emulator.cpp '#define __global__' '#include "kernels.h"'
    device_sources whole.cu wrapper.cpp
}

@test ".gitignore is obeyed, and build folders and submodules hold no device sources" {
    printf '\xef\xbb\xbf/out/\r\n*.gen.cu \r\n!keep.gen.cu\r\nold/**/legacy\r\n' >.gitignore
    write src/.gitignore local.cu
    write .gitmodules '[submodule "lib"]' '	path = lib'
    for file in out/a.cu src/out/b.cu src/c.gen.cu src/keep.gen.cu old/x/y/legacy/d.cu src/local.cu local.cu lib/e.cu \
        cmake-out/CMakeCache.txt cmake-out/f.cu; do
        write "$file" ''
    done
    device_sources local.cu src/keep.gen.cu src/out/b.cu
}

@test "a committed file counts although .gitignore names it" {
    git init -q
    write .gitignore 'build*'
    write builder.cu ''
    write build/copy.cu ''
    git add -f builder.cu
    device_sources builder.cu
}

@test "a header gets the host's float2 from a host source, and a missing dependency beside it does no harm" {
    use_project own-float2
    check_json 1 --builtin-headers
    checks device/trace.hip
    reports '.findings[] | select(.rule == "offset") | [.type, .member, .values]' \
        '["Hit","uv",{"host":4,"hip-host":8,"amdgcn":8}]'
    finds alignment offset size
}

@test "the host's type may stand in the source itself, whether or not the rest of it compiles" {
    use_project own-float2
    for rest in 'int main() {}' '#include <not/installed.h>'; do
        write host/main.cpp 'struct float2 { float x, y; };' '#include "hit.h"' "$rest"
        check_json 1 "${QUICK[@]}"
        reports '.findings[] | select(.rule == "offset") | .values' '{"host":4,"amdgcn":8}'
    done
}

@test "other files are not compiled" {
    small_project
    write broken.cpp '#error not for kabicheck'
    write main.cpp '#include "params.h"' 'this is no C++'
    check 0 "${QUICK[@]}"
    never_says broken.cpp
}

@test "host sources that agree are compiled once, and one that sets a header up differently is checked too" {
    small_project
    write second.cpp '#define UNRELATED 1' '#include "params.h"'
    write options.h '#ifdef PRECISE' '#define WIDE' '#endif'
    write third.cpp '#define PRECISE' '#include "options.h"' '#include "params.h"'
    check_json 1 "${QUICK[@]}"
    has_sides host host@third.cpp amdgcn
    last_is_at '{"host":4,"host@third.cpp":8,"amdgcn":4}'
    reports '.findings[] | select(.rule == "offset") | .cause.location.file' '"params.h"'
}

@test "packing that an unrelated header leaves open reaches the shared one" {
    write params.h 'struct Params { char first; int last; };'
    kernel run.hip params.h
    write main.cpp '#include "params.h"'
    write wire.h '#pragma pack(push, 1)' 'struct Packet { missing::Type type; };'
    write network.cpp '#include "wire.h"' '#include "params.h"'
    check_json 1 "${QUICK[@]}"
    last_is_at '{"host":4,"host@network.cpp":1,"amdgcn":4}'
}

@test "two programs that each build a header in their own way are no mismatch" {
    params common/params.h
    kernel narrow/run.hip params.h
    write narrow/main.cpp '#include "params.h"'
    write wide/run.hip '#define WIDE' '#include "params.h"'
    write wide/main.cpp '#define WIDE' '#include "params.h"'
    check_json 0 "${QUICK[@]}"
    reports '[.files[].types[] | select(.name == "Params") | .layouts.host.size]' '[8,16]'
}

@test "a test that compiles the library's code in its own way is another program, unless it calls the library" {
    params lib/params.h
    write lib/sum.inl '#include "params.h"' 'int sum(Params p) { return p.last; }'
    write lib/api.h 'void launch(Params p);'
    kernel lib/run.hip params.h
    write lib/sum.cpp '#include "sum.inl"'
    write tests/wide.cpp '#define WIDE' '#include "../lib/sum.inl"' '#include "../lib/api.h"' \
        'int main() { return sum({}); }'
    check 0 "${QUICK[@]}"
    sed -i 's/return sum({})/launch({})/' tests/wide.cpp
    check 1 "${QUICK[@]}"
    says 'as tests/wide.cpp:1 defines WIDE'
}

@test "a header that no host source includes is still read by a plain host, and its finding stands once" {
    write include/params.h '#ifdef __HIP__' '#define WIDE' '#endif' '#include "detail/real.h"'
    params include/detail/real.h
    kernel a.hip params.h
    kernel b.hip params.h
    check_json 1 "${QUICK[@]}"
    last_is_at '{"host":4,"amdgcn":8}'
    reports '.findings[] | select(.rule == "offset") | .files' '["a.hip","b.hip"]'
}

@test "each source is checked for its own vendor" {
    small_project
    cp run.hip run.cu
    write run.cl '#include "params.h"' '__kernel void run(struct Params p) {}'
    check_json 0 --builtin-headers
    reports '[.files[] | [.sides[].name] | join(" ")]' '["host opencl","host cuda-host nvptx","host hip-host amdgcn"]'
    check_json 0 "${QUICK[@]}"
    checks run.hip
    check 0 "${QUICK[@]}"
    says "'run.cl' and 1 more were not checked"
}

@test "two candidates for an include are never guessed between" {
    params one/params.h
    params two/params.h
    kernel src/run.hip params.h
    check 2 "${QUICK[@]}"
    says "'params.h' may be 'one/params.h' or 'two/params.h'"
    says "flags: [-Ione]"
    # Nor through the folder that was found for another header.
    write one/unique.h ''
    write src/run.hip '#include "unique.h"' '#include "params.h"'
    check 2 "${QUICK[@]}"
    says "'params.h' may be 'one/params.h' or 'two/params.h'"
    write .kabicheck.yaml 'flags: [-Ione]'
    check 0 "${QUICK[@]}"
}

@test "a folder that is found hides no system header, but the project's own error.h is the one that is meant" {
    params util/error.h
    write util/stddef.h '#error hides the real one'
    write src/run.hip '#include <stddef.h>' '#include "error.h"' 'Params params;'
    check_json 0 "${QUICK[@]}"
    reports '[.files[0].types[] | select(.status == "match") | .name]' '["Params"]'
}

@test "a missing dependency is reported once, with the line of configuration that mends it" {
    write params.h '#include <sdk/types.h>'
    kernel a.hip params.h
    kernel b.hip params.h
    check 2 "${QUICK[@]}"
    says "2 files cannot be checked for the error above about types.h"
    says "flags: [-IFOLDER]"
    [[ $(grep -c 'help:' <<<"$output") == 1 ]] || fail "expected one cause"
}

@test "a submodule's type is an error only if the project carries it" {
    write .gitmodules '[submodule "lib"]' '	path = lib'
    params lib/params.h
    write shared.h '#include "params.h"' 'struct Own { int id; };'
    kernel run.hip shared.h Own
    write main.cpp '#define WIDE' '#include "shared.h"'
    check_json 0 "${QUICK[@]}"
    reports '[.findings[].severity] | unique' '["warning"]'
    last_is_at '{"host":8,"amdgcn":4}'
    write shared.h '#include "params.h"' 'struct Own { Params *all; };'
    check_json 1 "${QUICK[@]}"
}

@test "a host source that names a run-time kernel is read whole, for the struct that it types again" {
    write kernels/step.cl 'typedef struct { double first; int last; } Params;' '__kernel void step(__global Params *p) {}'
    write main.c 'typedef struct { float first; int last; } Params;' 'struct Window { int id; };' \
        'const char *source = "kernels/step.cl";'
    check_json 1
    last_is_at '{"host-c":4,"opencl":8}'
    reports '[.files[0].types[].name]' '["Params"]'
}

@test "sources saved on Windows, in a folder with spaces, give the same result" {
    mkdir 'my project [1]'
    cd 'my project [1]'
    params 'shared files/params.h'
    kernel 'gpu code/run.hip' params.h
    printf '\xef\xbb\xbf/* gr\xf6\xdfe */\r\n#define \\\r\n  WIDE\r\n#include "params.h"' >main.cpp
    sed -i 's/$/\r/' 'shared files/params.h' 'gpu code/run.hip'
    check_json 1 "${QUICK[@]}"
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "shards split the files, and together check each once" {
    params params.h
    for name in a b c; do kernel $name.hip params.h; done
    check_json 0 "${QUICK[@]}" --shard 1/2
    checks a.hip c.hip
    check_json 0 "${QUICK[@]}" --shard 2/2
    checks b.hip
    check 0 "${QUICK[@]}" --shard 4/4
    says "shard 4 of 4"
    for bad in 0/2 3/2 2 1/0 a/b; do
        check 2 --shard $bad
        says "--shard needs I/N"
    done
}

@test "a host's type that a device replaces with a dummy is a warning" {
    write image.h 'struct Image { long width, height; };'
    write params.h '#ifdef __HIP__' 'using Image = int;' '#else' '#include "image.h"' '#endif' 'struct Params { int id; };'
    kernel run.hip params.h
    write main.cpp '#include "params.h"'
    check_json 0 "${QUICK[@]}"
    reports '[.findings[] | [.type, .severity]] | unique' '[["Image","warning"]]'
}

@test "device sources share one compile of their host's context" {
    params a.h A
    params b.h B
    kernel a.hip a.h A
    kernel b.hip b.h B
    write main.cpp '#include "a.h"' '#include "b.h"'
    check 0 "${QUICK[@]}" --no-cache -v
    says "2 of 2 crossings match"
    [[ $(grep -c -- -femit-class-debug-always <<<"$output") == 1 ]] || fail "expected one run of g++"
}

@test "a host source that cannot compile a header is never passed over in silence" {
    write params.h 'struct Params { float2 uv; };'
    write run.hip '#include <hip/hip_runtime.h>' '#include "params.h"'
    write main.cpp '#include "params.h"'
    check_json 2 --builtin-headers
    reports '[.findings[] | [.rule, .location.file]]' '[["partly-checked","main.cpp"]]'
}

@test "a header that a host includes in a branch that is not taken, and again later, is still read" {
    small_project
    write options.h '#pragma once' '#define WIDE' '#include "params.h"'
    write main.cpp '#ifdef _WIN32' '#include <windows.h>' '#include "options.h"' '#endif' '#include "options.h"'
    check_json 1 "${QUICK[@]}"
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "an installed header that only the host's own code needs is left out, and one that a header needs is taken" {
    write ../installed/toolkit/widgets.h 'Context context;'
    write ../installed/numbers.h 'typedef double real;'
    write params.h 'struct Params { real first; int last; };'
    write run.hip 'typedef float real;' '#include "params.h"'
    write main.cpp 'struct Context {};' '#include <toolkit/widgets.h>' 'typedef double real;' '#include "params.h"' 'broken'
    check_json 1 "${QUICK[@]}" -isystem ../installed
    last_is_at '{"host":8,"amdgcn":4}'
    write main.cpp '#include <numbers.h>' '#include "params.h"' 'broken'
    check_json 1 "${QUICK[@]}" -isystem ../installed
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "a header that is named inside a project gets its folders and its includers, unless it is to be alone" {
    git init -q
    params include/detail/real.h
    write src/params.h '#include <detail/real.h>'
    kernel src/run.hip params.h
    write src/main.cpp '#define WIDE' '#include "params.h"'
    check_json 1 "${QUICK[@]}" src/params.h
    last_is_at '{"host":8,"amdgcn":4}'
    check 2 "${QUICK[@]}" src/params.h --alone
    check 0 "${QUICK[@]}" src/params.h --alone -Iinclude
    rm src/run.hip src/main.cpp
    check 0 "${QUICK[@]}" src/params.h
}

@test "the report says when only an excerpt of a host source was read" {
    small_project
    write main.cpp '#include <not/installed.h>' '#include "params.h"'
    check 0 "${QUICK[@]}"
    says "'main.cpp' does not compile here, so only an excerpt was read"
}

@test "--plan says what would be compiled and why, and compiles nothing" {
    small_project
    write wide.cpp '#define WIDE' '#include "params.h"'
    check 0 "${QUICK[@]}" --plan -v
    says "run.hip: a device source"
    says "host@wide.cpp  reads wide.cpp, up to its last shared header"
    says "3 compiles"
    says "of processor time"
    never_says kabicheck-reader
    check 0 "${QUICK[@]}" --plan --changed params.h
    says "run.hip: 'params.h' was edited"
}

@test "a host source that sets a library up differently is checked too, and one that only includes more of it is not" {
    write ../installed/base.h '#pragma once' '#ifdef LIBRARY_DEBUG' 'struct Base { long owner; };' '#else' 'struct Base { int owner; };' '#endif'
    write ../installed/list.h '#pragma once' '#include <base.h>' 'template <class T> struct Extra;' 'struct List : Base { Extra<int> *extra[0]; } __attribute__((packed));'
    write ../installed/extra.h 'template <class T> struct Extra { T more; };'
    write params.h '#include <list.h>' 'struct Params { List list; int last; };'
    kernel run.hip params.h
    write main.cpp '#include "params.h"'
    write more.cpp '#include <extra.h>' '#include "params.h"'
    write traced.cpp '#define LIBRARY_DEBUG' '#include "params.h"'
    check_json 1 "${QUICK[@]}" -isystem ../installed
    has_sides host host@traced.cpp amdgcn
}

@test "named sides overrule a language that is only guessed from a header's macros" {
    write math.h '#ifdef __CUDACC__' '#endif' 'struct Params { int id; };'
    write a.h '#include "math.h"' '__global__ void a(Params p) {}'
    write b.h '__global__ void b() {}'
    check_json 0 "${QUICK[@]}"
    checks a.h b.h
}

@test "a copied library counts as far as the project includes it" {
    small_project
    write third_party/sorter/tests/check.hip broken
    write third_party/sorter/other/unused.hip broken
    params third_party/sorter/include/sort.h Key
    kernel third_party/sorter/src/sort.hip sort.h Key
    write user.cpp '#include "sort.h"'
    check_json 0 "${QUICK[@]}"
    checks run.hip third_party/sorter/src/sort.hip
    check 0 "${QUICK[@]}"
    says "'third_party/sorter/other/unused.hip' and 1 more were not checked"
}

@test "a header with one vendor's types is not failed for the other's sides" {
    write job.h 'struct Job { hipStream_t stream; int count; };'
    check_json 0 --builtin-headers job.h
    reports '[.files[0].sides[] | select(.status == "skipped") | .name]' '["cuda-host","nvptx"]'
}

@test "a source that needs an older CUDA is told so" {
    need_nvcc
    nvcc --version | grep -qE 'release 1[2-9]' || skip "this nvcc still has texture references"
    write old.cu 'texture<float, 2> image;' '__global__ void run(int) {}'
    check 2
    says "this needs CUDA 11 or older"
}

@test "a method that nvcc refuses does not keep its class's generated code from being read" {
    need_nvcc
    write run.cu 'struct Engine { int lanes; void report(); };' '__global__ void run(Engine engine) {}' \
        'void Engine::report() { cudaDeviceProp device; lanes = device.no_such_member; }'
    check_json 0 run.cu --sides nvcc-host,nvcc
    reports '[.findings[]]' '[]'
}

@test "a library that is installed in a folder of its own needs no flag, and its types are not the project's" {
    [[ -d /usr/include/eigen3 ]] || skip "Eigen is not installed"
    write params.h '#include <Eigen/src/Core/util/Macros.h>' 'struct Params { char version[EIGEN_WORLD_VERSION]; };'
    kernel run.hip params.h
    write main.cpp '#include "params.h"'
    check_json 0 "${QUICK[@]}"
    reports '[.files[].types[] | [.name, .layouts.host.size]]' '[["Params",3]]'
}

@test "where no form of a host source compiles, the error is that of its own text" {
    write library/tools.h 'Count tool_count();'
    write project/loader.h 'typedef int Count;'
    write project/params.h '#ifndef __HIP__' 'int broken = no_such_name;' '#endif' 'struct Params { int last; };'
    write project/main.cpp '#include "loader.h"' '#include <tools.h>' '#include "params.h"'
    cd project
    git init -q .
    kernel run.hip params.h
    check 2 "${QUICK[@]}" -isystem ../library
    says no_such_name
    never_says Count
}

@test "of several copies of one header, the nearest serves" {
    params one/include/params.h
    params two/include/params.h
    kernel two/src/run.hip params.h
    check_json 0 --sides hip-host,amdgcn --builtin-headers
    reports '[.files[0].types[].location.file]' '["two/include/params.h"]'
}
