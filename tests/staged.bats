#!/usr/bin/env bats
# --staged: the commit that git's index would make, whatever the work tree holds.
load project
load hook

start_repository() {
    mkdir "my prøject"
    cd "my prøject" || return
    git init -q
}

# What a run must leave as it is.
snapshot() {
    find . -type f -printf '%p %s %T@ %C@\n' | sort
}

@test "half of a change is refused, and an unstaged fault is not; nothing is written" {
    start_repository
    write k.cl '__kernel void fill(int n) {}'
    opencl_host main.c int
    save
    write k.cl '__kernel void fill(long n) {}'
    opencl_host main.c long
    git add k.cl
    touch k.cl
    before=$(snapshot)
    check 1 --staged
    says "main.c:3:"
    [[ $(snapshot) == "$before" ]]
    git add main.c
    opencl_host main.c int
    check 0 --staged
    check 1
}

@test "a copy has the database's flags and ignored headers, shares the cache, and is reported with the user's paths" {
    start_repository
    params include/params.h
    kernel src/run.hip params.h
    write src/main.cpp '#include "config.h"' '#include "params.h"' '#include "../../outside.h"'
    write ../outside.h ''
    write build/gen/config.h ''
    write .gitignore build/
    database src/run.hip "hipcc -x hip '-I$PWD/include' -c src/run.hip" \
        src/main.cpp "c++ '-I$PWD/include' -Ibuild/gen -c src/main.cpp"
    git add .
    check 0 --builtin-headers
    write notes.h 'never added'
    check 0 --builtin-headers --staged -v
    never_says kabicheck-reader
    write build/gen/config.h '#define WIDE'
    cd src
    check 1 --builtin-headers --staged --json -o report.json
    says "../include/params.h:7:"
    [[ $(jq -r '.findings[0].location.file' report.json) == ../include/params.h ]]
    run ! grep -F kabicheck- report.json
    cd .. || return
    check 1 --builtin-headers
    says "include/params.h:7:"
    never_says kabicheck-
}

@test "a header that was never added is not in the commit" {
    start_repository
    small_project
    git add run.hip main.cpp
    check 2 "${QUICK[@]}" --staged
    says "'params.h' file not found"
}

@test "a deletion, a link and a submodule's commit are read from the index" {
    mkdir library
    (cd library && git init -q && write wide.h '#define WIDE' && save)
    start_repository
    params params.h
    write run.hip '#define WIDE' '#include "params.h"' '__attribute__((global)) void run(Params) {}'
    write main.cpp '#if __has_include("choice.h")' '#include "choice.h"' '#endif' '#include "params.h"'
    git -c protocol.file.allow=always submodule -q add ../library library
    write narrow.h ''
    ln -s library/wide.h choice.h
    save
    git rm -q --cached choice.h
    check 1 "${QUICK[@]}" --staged
    ln -sfn narrow.h choice.h
    git add choice.h
    ln -sfn library/wide.h choice.h
    check 1 "${QUICK[@]}" --staged
    git add choice.h
    (cd library && write wide.h '' && save)
    git add library
    git -C library checkout -q HEAD~
    check 1 "${QUICK[@]}" --staged
    check 0 "${QUICK[@]}"
}

@test "it needs a repository, and writes neither fixes nor a baseline" {
    check 2 --staged
    says "in no git repository"
    check 2 --staged --fix
    says "--staged changes no file"
}

@test "a generated header or link that leads to a tracked header gets the staged one" {
    start_repository
    write .gitignore build/
    write include/real.h 'typedef float real;'
    write main.cpp '#include "params.h"'
    write params.h '#include "config.h"' 'struct Params { real first; };'
    kernel run.hip params.h
    save
    write include/real.h 'typedef long double real;'
    git add include/real.h
    write include/real.h 'typedef float real;'
    for way in relative absolute link absolute-link; do
        rm -rf build
        mkdir -p build/gen
        case $way in
        relative) write build/gen/config.h '#include "../../include/real.h"' ;;
        absolute) write build/gen/config.h "#include \"$PWD/include/real.h\"" ;;
        link) ln -s ../../include/real.h build/gen/config.h ;;
        absolute-link) ln -s "$PWD/include/real.h" build/gen/config.h ;;
        esac
        check 0 "${QUICK[@]}" -Ibuild/gen
        check 1 "${QUICK[@]}" -Ibuild/gen --staged
        says "params.h:2:"
    done
    write ../outside/config.h "#include \"$PWD/include/real.h\""
    check 2 "${QUICK[@]}" -I../outside --staged
    says "'include/real.h' is included by a path that leads to the work tree"
}

@test "the configuration is the staged one, even if the work tree's is broken" {
    start_repository
    small_project
    write .kabicheck.yaml 'version: 1'
    git add .
    write .kabicheck.yaml 'flags: ['
    check 0 "${QUICK[@]}" --staged
    git add .
    write .kabicheck.yaml 'version: 1'
    check 2 "${QUICK[@]}" --staged
    says ".kabicheck.yaml:"
}

# crowd COUNT: that many device sources which include common.h, and use nothing of it.
crowd() {
    write common.h '#pragma once' '#ifndef WORD' '#define WORD int' '#endif' 'struct Tag { char c; };' 'struct Wrap { Tag tag; };'
    for ((i = 1; i <= $1; i++)); do
        write "idle$i.hip" '#include "common.h"' "__attribute__((global)) void idle$i(int) {}"
    done
}

@test "after an edit of a shared struct, one source stands for those that do not use it" {
    start_repository
    crowd 3
    write other.h '#include <stddef.h>' 'struct Other { size_t n; };'
    sed -i '1i #include "other.h"' idle3.hip
    write main.cpp '#include "common.h"' 'Wrap wrap;'
    save
    sed -i 's/char c;/int c;/' common.h
    git add -u
    check_json 0 --builtin-headers --staged
    checks idle1.hip
    check_json 0 --builtin-headers --changed common.h
    checks idle1.hip idle2.hip idle3.hip
    sed -i 's/int c;/long double c;/' common.h
    git add -u
    check 1 --builtin-headers --staged
}

@test "a source is still checked if it uses the edited struct in any way, or sees the header in another" {
    start_repository
    crowd 2
    write holds.hip '#include "common.h"' 'struct Own { Wrap w; };' '__attribute__((global)) void holds(Own) {}'
    write pastes.hip '#include "common.h"' '#define JOIN(a, b) a##b' '__attribute__((global)) void pastes(JOIN(Wr, ap)) {}'
    write sets.hip '#define WORD long' '#include "common.h"' '__attribute__((global)) void sets(int) {}'
    write tested.hip '#include <signal.h>' '#include "common.h"' '__attribute__((global)) void tested(int) {}'
    save
    sed -i 's/char c;/WORD c;\n#ifdef SIGINT\nint more;\n#endif\n/' common.h
    git add -u
    check_json 0 --builtin-headers --staged
    checks holds.hip pastes.hip sets.hip tested.hip
}

@test "no source stands for another that has other hosts, or after a macro or a link has changed" {
    start_repository
    crowd 0
    for program in one two; do
        write $program/run.hip '#include "../common.h"' '__attribute__((global)) void run(int) {}'
        write $program/main.cpp '#include "../common.h"' 'int main() {}'
    done
    cp one/run.hip one/second.hip
    sed -i '1i #define WORD long' two/main.cpp
    ln -s one link
    save
    sed -i 's/char c;/WORD c;/' common.h
    git add -u
    check_json 1 --builtin-headers --staged
    checks one/run.hip two/run.hip
    ln -sfn two link
    git add -u
    check_json 1 --builtin-headers --staged
    checks one/run.hip one/second.hip two/run.hip
    git checkout -q HEAD link
    echo '#define OTHER' >>common.h
    git add -u
    check_json 1 --builtin-headers --staged
    checks one/run.hip one/second.hip two/run.hip
}

@test "a source that gives a header's function a type of its own is checked after an edit of that, and not after a comment" {
    start_repository
    write common.h '#include <hip/hip_runtime.h>' 'template <class T> __global__ void fill(T) {}' 'inline void start() {}'
    write a.hip 'typedef int real;' '#include "common.h"' '__global__ void a() {}'
    write b.hip 'typedef long double real;' '#include "common.h"' '__global__ void b() {}'
    save
    sed -i '1i // Why.' common.h
    git add -u
    check_json 0 --builtin-headers --staged
    checks a.hip
    sed -i 's/start() {}/start() { fill<<<1, 1>>>(real()); }/' common.h
    git add -u
    check_json 1 --builtin-headers --staged
}

@test "a name is followed from one edited header through another" {
    start_repository
    crowd 1
    write outer.h '#pragma once' '#include "common.h"' 'struct Outer { Tag tag; };'
    write a.hip '#include "outer.h"' '__attribute__((global)) void a(int) {}'
    write b.hip '#include "outer.h"' '__attribute__((global)) void b(Outer) {}'
    save
    sed -i 's/char c;/long double c;/' common.h
    echo '// Why.' >>outer.h
    git add -u
    check 1 --builtin-headers --staged
}
