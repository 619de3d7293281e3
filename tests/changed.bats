#!/usr/bin/env bats
# --changed: the part of a project that edited files can affect.
load project

# Two programs. The one in 'bad' has a mismatch.
two_programs() {
    params bad/params.h
    write bad/types.h '#include "params.h"'
    kernel bad/run.hip types.h
    write bad/options.h '#define WIDE'
    write bad/window.h 'struct Window;'
    write bad/main.cpp '#include "options.h"' '#include "types.h"' '#include "window.h"'
    params good/state.h State
    kernel good/run.hip state.h State
    write tool.cpp 'int main() {}'
}

@test "an edit checks the device sources that include the file, however deeply, and no others" {
    two_programs
    check_json 1 "${QUICK[@]}" --changed bad/params.h
    checks bad/run.hip
    check_json 0 "${QUICK[@]}" --changed good/state.h README.md
    checks good/run.hip
}

@test "an edit of what a host source includes before a shared header counts" {
    two_programs
    for file in bad/options.h bad/main.cpp; do
        check_json 1 "${QUICK[@]}" --changed $file
        checks bad/run.hip
    done
}

@test "a commit that touches no GPU code passes without compiling" {
    two_programs
    check 0 "${QUICK[@]}" -v --changed tool.cpp bad/window.h README.md gone.cpp
    says "the edited files affect no GPU code"
    never_says kabicheck-reader
    check 0 --changed
}

@test "a repository with no GPU code passes, even when its configuration is edited" {
    write main.cpp 'int main() {}'
    write .kabicheck.yaml 'version: 1'
    check_json 0 --changed main.cpp .kabicheck.yaml
    checks
}

@test "an edited configuration checks everything" {
    two_programs
    write .kabicheck.yaml 'flags: ["@flags.txt"]'
    write flags.txt -DUNUSED
    for file in .kabicheck.yaml flags.txt; do
        check_json 1 "${QUICK[@]}" --changed $file
        checks bad/run.hip good/run.hip
    done
}

@test "a deleted header fails the sources that still include it" {
    two_programs
    rm good/state.h
    check 2 "${QUICK[@]}" --changed good/state.h
    says "'state.h' file not found"
}

@test "a header that a macro or a flag includes counts" {
    params params.h
    write run.hip '#define HEADER "params.h"' '#include HEADER' 'Params params;'
    check_json 0 "${QUICK[@]}" --changed params.h
    checks run.hip
    check_json 0 "${QUICK[@]}" --changed README.md
    checks
    write run.hip 'Params params;'
    check_json 0 "${QUICK[@]}" -include params.h --changed params.h
    checks run.hip
}

@test "a header that the configuration lists is checked when its includer is edited" {
    two_programs
    write .kabicheck.yaml 'files: [bad/params.h, good/state.h]'
    for file in bad/options.h bad/run.hip; do
        check_json 1 "${QUICK[@]}" --changed $file
        checks bad/params.h
    done
}

@test "paths are taken from the current folder, and the project is still the whole repository" {
    two_programs
    git init -q
    cd good
    check_json 1 "${QUICK[@]}" --changed ../bad/params.h
    checks ../bad/run.hip
}

@test "a damaged database stops only the commits that need it" {
    two_programs
    write build/compile_commands.json '[{'
    check 0 --changed tool.cpp
    check 2 --changed good/state.h
    says "not JSON"
}

@test "an edit in one program does not check another that has only a library in common with it" {
    params library.h Library
    for name in one two; do
        write $name/params.h '#include "../library.h"' 'struct Params { Library library; };'
        kernel $name/run.hip params.h
        write $name/main.cpp '#include "params.h"' 'const char *kernel = "run";'
    done
    check_json 0 "${QUICK[@]}" --changed one/params.h
    checks one/run.hip
}

# Three device sources and two host sources around one header, after a full run that passed.
passed_project() {
    write params.h '#pragma once' 'struct Params { float first; int last; };'
    for name in a b c; do write $name.hip '#define __global__ __attribute__((global))' '#include "params.h"' "__global__ void $name(Params p) {}"; done
    write main.cpp '#include "params.h"'
    write tool.cpp '#include <stddef.h>' '#include "params.h"'
    check 0 "${QUICK[@]}"
}

@test "after a pass, a comment or a kernel's body is no reason to compile" {
    passed_project
    sed -i 's/{}/{ p.last++; }/' a.hip
    echo '// A comment.' >>params.h
    echo 'int main() {}' >>main.cpp
    check 0 "${QUICK[@]}" -v --changed a.hip params.h main.cpp
    says "3 device sources were not compiled again"
    never_says kabicheck-reader
}

@test "after a plain edit of a shared struct one source stands for all, until that fails" {
    passed_project
    sed -i 's/int last;/int last; short more[2];/' params.h
    check_json 0 "${QUICK[@]}" --changed params.h
    checks a.hip
    check_json 0 "${QUICK[@]}" --changed b.hip
    checks
    sed -i 's/float first/long double first/' params.h
    check_json 1 "${QUICK[@]}" --changed params.h
    last_is_at '{"host":16,"amdgcn":8}'
    echo '// A comment.' >>c.hip
    check_json 1 "${QUICK[@]}" --changed c.hip
    checks c.hip
}

@test "a conditional, or a macro that is new to a struct, has every includer compiled" {
    passed_project
    sed -i '1i #define REAL double' c.hip
    sed -i '1a #ifndef REAL\n#define REAL float\n#endif' params.h
    check_json 0 "${QUICK[@]}" --changed c.hip params.h
    checks a.hip b.hip c.hip
    sed -i 's/float first/REAL first/' params.h
    check_json 1 "${QUICK[@]}" --changed params.h
    last_is_at '{"host":4,"amdgcn":8}'
}

@test "an included file counts whatever its extension, and so does one that __has_include asks for" {
    write params.h '#if __has_include("narrow.h")' 'typedef float real;' '#else' 'typedef long double real;' '#endif' \
        'struct Params { real first; int last;' '#include "fields.txt"' '};'
    write narrow.h ''
    write fields.txt ''
    kernel run.hip params.h
    write main.cpp '#include "params.h"'
    check 0 "${QUICK[@]}"
    write fields.txt 'long double more;'
    check 1 "${QUICK[@]}" --changed fields.txt
    write fields.txt ''
    rm narrow.h
    check 1 "${QUICK[@]}" --changed narrow.h
}
