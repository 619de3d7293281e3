#!/usr/bin/env bats
# What two sources declare twice, copies, and named pairs. fixtures/programs/crossings has a program for each fault.
load project

SIDES=(--sides "host,hip-host,amdgcn" --builtin-headers)

# launcher TYPE: a device source whose launcher takes that type.
launcher() {
    write k.hip '__attribute__((global)) void run(float *out) {}' "extern \"C\" void launch($1 value) {}"
}

@test "a declaration is an error, a warning or a note, by the harm that it can do" {
    launcher 'unsigned long'
    write wrong.cpp 'extern "C" void launch(double value);' 'void a() { launch(1); }'
    write narrow.cpp 'extern "C" void launch(int value);' 'void b() { launch(1); }'
    write unused.cpp 'extern "C" void launch(double value);'
    write right.cpp 'extern "C" void launch(long value);' 'void c() { launch(1); }'
    check_json 1 "${SIDES[@]}"
    reports '[.findings[] | [.location.file, .rule, .severity]]' \
        '[["narrow.cpp","declaration","warning"],["unused.cpp","declaration","note"],["wrong.cpp","declaration","error"]]'
    reports '[.files[].crossings[] | select(.location.file == "right.cpp") | [.kind, .kernel, .status]]' \
        '[["declaration","launch","match"]]'
}

@test "an edit of a source that declares a launcher again checks the launcher, and the finding can be accepted" {
    launcher float
    write main.cpp 'extern "C" void launch(double value);' 'int main() { launch(1); }'
    check_json 1 "${SIDES[@]}" --changed main.cpp
    checks k.hip
    check 0 "${SIDES[@]}" --write-baseline known.jsonl
    check 0 "${SIDES[@]}" --baseline known.jsonl
    sed -i '1s|$| // kabicheck: ignore declaration -- known|' main.cpp
    check 0 "${SIDES[@]}"
}

@test "a source that only includes a launcher's header is not parsed for it" {
    write api.h 'extern "C" void launch(float value);'
    write k.hip '#include "api.h"' '__attribute__((global)) void run(float *out) {}' 'void launch(float value) {}'
    write main.cpp '#include "api.h"' 'int main() { launch(1); }'
    write again.cpp 'extern "C" void launch(float value);'
    check 0 "${SIDES[@]}" --plan
    says "scans again.cpp, for launch"
    never_says "scans main.cpp"
}

@test "a copy whose variable is chosen at run time is not followed" {
    write k.hip '#include <hip/hip_runtime.h>' '__constant__ float a, b;' '__global__ void run() {}' \
        'void set(bool first, float value) { hipMemcpyToSymbol(first ? a : b, &value, sizeof value); }'
    check_json 2 "${SIDES[@]}"
    finds not-followed
    reports '[.files[].crossings[] | select(.kind == "copy") | .status]' '["not-followed"]'
}

@test "a pair that pairs nothing is no pass" {
    small_project
    check 2 "${QUICK[@]}" --pair Params=Missing
    says "the pair 'Params=Missing' was not compared"
}

@test "types that are not deduced yet do not stop the scan of a device source" {
    write k.hip 'struct Params { int count; };' '__attribute__((global)) void run(Params params) {}' \
        'int main() { auto same = [](auto value) { auto copy = value; auto *place = &copy; return *place; }; return same(0); }'
    check 0 "${SIDES[@]}" --timeout 20
    says "2 of 2 crossings match"
}

@test "a source with a struct of the device's name is parsed only if the device reads that struct" {
    write main.cpp '#include <hip/hip_runtime_api.h>' 'struct Point { double x, y; };' \
        'void put(void *to, Point *from) { hipMemcpy(to, from, sizeof *from, hipMemcpyHostToDevice); }'
    write k.hip 'struct Point { float x, y; };' '__attribute__((global)) void run(float *out) {}'
    check 0 "${SIDES[@]}" -v
    [[ $output != *"kabicheck-reader scan"*"-x c++ "* ]]
    write k.hip 'struct Point { float x, y; };' '__attribute__((global)) void run(Point *out) {}'
    check 1 "${SIDES[@]}" -v
    [[ $output == *"kabicheck-reader scan"*"-x c++ "* ]]
    says "'Point' is copied to the device"
}

@test "in a folder of several programs, a source takes definitions only from one that calls it" {
    git init -q .
    printf '%s\n' '__attribute__((global)) void run(int) {}' 'extern "C" void init(double) {}' 'int main() {}' >one.hip
    printf '%s\n' '__attribute__((global)) void run(int) {}' 'int main() {}' >two.hip
    printf '%s\n' 'void init(float);' 'void prepare(void) { init(1); }' >part.c
    check 0 --sides host-c,hip-host,amdgcn --builtin-headers
    sed -i 's/^int main() {}/extern "C" void prepare(); int main() { prepare(); }/' one.hip
    check_json 1 --sides host-c,hip-host,amdgcn --builtin-headers
    reports '[.findings[] | select(.severity == "error") | .rule]' '["declaration"]'
}
