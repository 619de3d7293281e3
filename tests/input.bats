#!/usr/bin/env bats
# Bad input, files as people save them, and faults of the machine.

load common
declare report

good() {
    echo 'struct Sum { int n; long double x; };' >"${1:-a.h}"
}

nothing_left() {
    [[ -z $(ls -A "$TMPDIR") ]] || fail "left behind: $(ls -A "$TMPDIR")"
}

# compiler BODY: a C++ compiler that answers questions truly, and runs BODY when it is to compile.
compiler() {
    printf '#!/bin/sh\ncase "$*" in *-dM*) exec g++ "$@";; esac\n%s\n' "$1" >cxx
    chmod +x cxx
}

@test "a missing file and a folder are named" {
    check 2 nowhere.h
    says "cannot read 'nowhere.h': No such file"
    mkdir folder
    check_json 2 "${QUICK[@]}" folder
    says "folder"
    reports .verdict '"error"'
}

@test "a misspelt option, side, architecture, format or rule gets the nearest name" {
    good
    check 2 a.h --strickt
    says "did you mean '--strict'"
    check 2 a.h --sides host,amdgnc
    says "did you mean 'amdgcn'"
    check 2 a.h --sides host,amdgcn:gxf90a
    says "gfx90a"
    check 2 a.h --format jsno
    says "did you mean 'json'"
    check 2 --explain ofset
    says "did you mean 'offset'"
    check 2 a.h --sides host,msvc
    says "no device"
}

@test "a syntax error is shown at the user's line, never in generated code" {
    printf 'struct A { int a; };\nstruct B { int b }\n' >a.h
    check 2 "${QUICK[@]}" a.h
    says "a.h:2:"
    never_says "kabicheck-"
    printf 'namespace open {\nstruct A { int a; };\n' >b.h
    check 2 "${QUICK[@]}" b.h
    says "b.h:2:"
    never_says "kabicheck-"
    nothing_left
}

@test "a missing include is named, with what to try" {
    echo '#include "config/generated.h"' >a.h
    check 2 "${QUICK[@]}" a.h
    says "config/generated.h"
    says "-I"
}

@test "clang is found without PATH, and a missing assembler is named, with what to do" {
    good
    mkdir bin
    ln -s "$(command -v g++)" bin/c++
    PATH=$BUILD:$PWD/bin check 2 "${QUICK[@]}" a.h
    says "the compiler needs the program 'as': install it"
    ln -s "$(command -v as)" bin/as
    PATH=$BUILD:$PWD/bin check 1 "${QUICK[@]}" a.h
}

@test "a header that lacks stdint.h or the runtime's header is helped" {
    echo 'struct A { uint32_t a; };' >a.h
    check 0 "${QUICK[@]}" a.h
    echo 'struct B { float2 a; }; __global__ void k(B b) { b.a.x = threadIdx.x; }' >b.h
    check 0 --sides hip-host,amdgcn --builtin-headers b.h
}

@test "CRLF, a byte order mark, Latin-1 and an odd path change nothing" {
    cp "$ROOT/fixtures/demo/params.h" clean.h
    local folder=$'a "b", $c \'d\' \xe9' shape='[.findings[] | del(.files, .fingerprint, (.. | objects | .file))]' clean
    check_json 1 "${QUICK[@]}" clean.h
    clean=$(jq -c "$shape" <<<"$report")
    mkdir "$folder"
    { printf '\xef\xbb\xbf'; sed $'s/$/\r/; 1s|\r| // caf\xe9\r|' clean.h; } >"$folder/odd;.h"
    check_json 1 "${QUICK[@]}" "$folder/odd;.h"
    reports "$shape" "$clean"
}

# shellcheck disable=SC2016
@test "names and definitions with spaces, commas, quotes and dollars reach nvcc whole" {
    need_nvcc
    local folder='in c, "l" $HOME'
    mkdir "$folder"
    echo 'typedef Pair<ARGUMENTS> Both; struct Text { char c[sizeof(TEXT)]; Both b; };' >"$folder/it's.h"
    printf 'template <class A, class B> struct Pair { A a; B b; };\n#include <it'"'"'s.h>\n' >'z$b, c.h'
    check_json 0 'z$b, c.h' -I "$folder" '-DARGUMENTS=char, double' '-DTEXT="$(a) `b`, c"' --sides host,nvcc-host,nvcc
    reports '[.files[0].types[] | select(.name == "Text") | .layouts[].fields[0].size]' '[12,12,12]'
}

@test "no byte of a user's file steers the terminal, and colour obeys NO_COLOR" {
    printf 'struct Sum { int n; long double x; }; // \033[2J\n' >a.h
    check 1 "${QUICK[@]}" a.h
    never_says $'\033'
    check 1 "${QUICK[@]}" a.h --color always
    says $'\033[1;31merror'
    output=$(TERM=xterm script -qec "kabicheck ${QUICK[*]} a.h" /dev/null) || true
    says $'\033[1;31merror'
    output=$(NO_COLOR=1 TERM=xterm script -qec "kabicheck ${QUICK[*]} a.h" /dev/null) || true
    never_says $'\033[1'
}

@test "a slow run shows its progress on a terminal only" {
    good
    compiler 'sleep 1.2; exec g++ "$@"'
    output=$(CXX=./cxx TERM=xterm script -qec "kabicheck ${QUICK[*]} --ignore-type Sum a.h" /dev/null)
    says "[0/1] checking a.h"
    CXX=./cxx check 0 "${QUICK[@]}" --ignore-type Sum a.h --no-cache
    never_says "checking"
}

@test "each command of -v can be pasted into a shell" {
    good 'a b.h'
    kabicheck -v --no-cache "${QUICK[@]}" 'a b.h' 2>commands >/dev/null || true
    [[ $(grep -c -- '-emit-llvm' commands) == 1 ]]
    bash -e commands >/dev/null 2>&1
    nothing_left
}

@test "-o takes the report, and the text still goes to the terminal" {
    good
    check 1 "${QUICK[@]}" a.h --json -o report.json
    says "[offset]"
    [[ $(jq -r .verdict report.json) == mismatch ]]
    check 2 "${QUICK[@]}" a.h -o a.h
    grep -q Sum a.h
}

@test "a compiler that crashes, hangs or writes rubbish fails its side" {
    good
    compiler 'kill -KILL $$'
    CXX=./cxx check 2 "${QUICK[@]}" a.h
    says "on host: cxx crashed"
    compiler 'sleep 600'
    CXX=./cxx check 2 "${QUICK[@]}" a.h --timeout 3
    says "cxx timed out"
    # shellcheck disable=SC2016
    compiler 'while [ "$1" != -o ]; do shift; done; echo rubbish >"$2"'
    CXX=./cxx check 2 "${QUICK[@]}" a.h
    says "on host"
    nothing_left
}

@test "Ctrl-C ends the compilers and leaves no file" {
    good
    compiler "echo \$\$ >'$PWD/pid'; exec sleep 600"
    set -m
    CXX=./cxx kabicheck "${QUICK[@]}" a.h 3>&- &
    until [[ -s pid ]]; do sleep 0.05; done
    kill -INT $!
    local status=0
    wait $! || status=$?
    ((status == 130))
    run ! kill -0 "$(<pid)"
    nothing_left
}

@test "a full disk and a closed pipe are exit status 2" {
    good
    local status=0
    kabicheck "${QUICK[@]}" a.h >/dev/full 2>errors || status=$?
    ((status == 2))
    grep -q "No space left" errors
    run -2 python3 -c 'import os, subprocess, sys
read, write = os.pipe()
os.close(read)
sys.exit(subprocess.call(sys.argv[1:], stdout=write))' kabicheck "${QUICK[@]}" a.h
    # No file may grow past a kilobyte.
    run -2 bash -c 'trap "" XFSZ; ulimit -f 1; exec "$@"' - kabicheck --no-cache "${QUICK[@]}" a.h
    nothing_left
}
