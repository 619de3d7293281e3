#!/usr/bin/env bats
# A whole run: what it prints on the way, what an interrupted one leaves, and when it is repeated from the cache.

load project

own_cache() {
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
}

# Runs twice. The cache dates each entry that it reads or writes, and a run that is repeated whole reads only one.
settle() {
    sleep 0.05
    check "$@"
    local first=$output
    find "$XDG_CACHE_HOME/kabicheck" -type f -exec touch -d '2 hours ago' {} +
    check "$@"
    [[ $output == "$first" && $(find "$XDG_CACHE_HOME/kabicheck" -type f -mmin -60 | wc -l) == 1 ]] || fail "it was not repeated"
}

@test "an unchanged project is not planned again, and a new source, the database, the settings and a baseline are seen" {
    own_cache
    git init -q
    write .gitignore /build
    small_project
    mkdir build more
    settle 0 "${QUICK[@]}"
    write more/wide.cpp '#define WIDE' '#include "../params.h"'
    settle 1 "${QUICK[@]}"
    write .kabicheck.yaml 'exclude: [more]'
    settle 0 "${QUICK[@]}"
    database main.cpp 'c++ -DWIDE -c main.cpp' run.hip "$LLVM/clang -x hip -c run.hip"
    check 0 "${QUICK[@]}" --write-baseline build/accepted.json
    settle 0 "${QUICK[@]}" --baseline build/accepted.json
    echo '{"kabicheck_baseline": 1, "findings": []}' >build/accepted.json
    check 1 "${QUICK[@]}" --baseline build/accepted.json
}

@test "an unchanged project is checked again when an ignored header, a link or the environment changes" {
    own_cache
    git init -q
    write .gitignore /build
    small_project
    write main.cpp '#include <config.h>' '#include "params.h"'
    write build/narrow/config.h ''
    write build/wide/config.h '#define WIDE'
    ln -s narrow build/current
    settle 0 "${QUICK[@]}" -I build/current
    ln -sfn wide build/current
    settle 1 "${QUICK[@]}" -I build/current
    write build/wide/config.h ''
    settle 0 "${QUICK[@]}" -I build/current
    CXX='c++ -DWIDE' check 1 "${QUICK[@]}" -I build/current
}

@test "an unchanged project is not planned again behind a script, until the script's compiler answers otherwise" {
    own_cache
    git init -q
    write .gitignore /tools*
    small_project
    write "tools 'here'/flags" ''
    # shellcheck disable=SC2016
    write "tools 'here'/cxx" '#!/bin/sh' 'exec g++ $(cat "$(dirname "$0")/flags") "$@"'
    chmod +x tools*/cxx
    CXX="$PWD/tools 'here'/cxx" settle 0 "${QUICK[@]}"
    write "tools 'here'/flags" -DWIDE
    CXX="$PWD/tools 'here'/cxx" settle 1 "${QUICK[@]}"
}

@test "errors are printed as their files finish, and an interrupted run keeps what it finished" {
    own_cache
    echo 'struct First { char c; long double d; };' >a.h
    echo 'struct Second { int i; };' >b.h
    # shellcheck disable=SC2016
    write cxx '#!/bin/bash' 'if [[ -e hold ]] && grep -qs Second "${@: -1}"; then touch waiting; sleep 60; fi' 'exec g++ "$@"'
    chmod +x cxx
    touch hold
    export CXX=$PWD/cxx
    kabicheck "${QUICK[@]}" -j 1 a.h b.h >report 3>&- &
    timeout 60 bash -c 'until [[ -e waiting ]]; do sleep 0.05; done'
    kill -TERM $!
    wait $! || true
    grep -q "'First::d'" report
    rm hold
    check 1 "${QUICK[@]}" a.h -v
    never_says kabicheck-reader
    check 1 "${QUICK[@]}" a.h b.h
    [[ $output == "$(<report)"* && $(grep -c "error: 'First::d'" <<<"$output") == 1 ]]
}

@test "a device source takes one run of nvcc and one scan, and each pass still has its own layouts" {
    need_nvcc
    own_cache
    git init -q
    write a.cu 'struct A { int first, last; };' 'namespace n { extern "C" __constant__ A shared; }' \
        '__global__ void run(A a) {}'
    check 0 -v
    [[ $(grep -c ' -o product ' <<<"$output") == 1 && $(grep -c 'reader scan .*-include-pch' <<<"$output") == 1 ]]
    says "crossings match: 1 type, 1 kernel, 1 device variable"
    settle 0
    write "$BATS_TEST_TMPDIR/bin/nvcc" '#!/bin/sh' "exec '$(command -v nvcc)' \"\$@\""
    chmod +x "$BATS_TEST_TMPDIR/bin/nvcc"
    PATH=$BATS_TEST_TMPDIR/bin:$PATH settle 0
    write a.cu '#ifdef __CUDA_ARCH__' 'struct OnDevice { int i; };' '#define Real float' '#else' 'struct OnHost { int i; };' \
        '#define Real double' '#endif' 'struct A { Real first; int last; };' '__global__ void run(A a) {}'
    check_json 1 -v
    [[ $(grep -c ' -MF dependencies ' <<<"$output") == 1 ]]
    last_is_at '{"nvcc-host":8,"nvcc":4}'
}

@test "in a project, nvcc's code is still read for a type that is not plain" {
    need_nvcc
    write a.cu 'struct A { char c; long double wide; int last; };' '__global__ void run(A a) {}'
    check_json 1
    reports 'any(.findings[]; .rule == "generated-code" and .member == "last")' true
}
