#!/usr/bin/env bats
# A repository's configuration and compile database are data: they run nothing and write nothing.
load project

# spy PATH: a compiler that works, and logs each of its command lines.
spy() {
    write "$1" '#!/bin/sh' "echo \"\$*\" >>'$BATS_TEST_TMPDIR/calls'" "exec $(command -v g++) \"\$@\""
    chmod +x "$1"
}

spy_never_ran() {
    [[ ! -e $BATS_TEST_TMPDIR/calls ]] || fail "the repository's program ran"
}

@test "a compiler inside the work tree runs only if the user trusts it" {
    small_project
    spy tools/g++
    database main.cpp "tools/g++ -c main.cpp"
    check 2 "${QUICK[@]}"
    says "it lies inside the work tree; --trust-compiler"
    spy_never_ran
    check_json 0 "${QUICK[@]}" --trust-compiler 'tools/*'
    finds
    grep -q kabicheck-unit "$BATS_TEST_TMPDIR/calls"
}

@test "a compiler outside the work tree runs only under a known compiler's name" {
    small_project
    spy ../outside/helper
    database main.cpp "../outside/helper -c main.cpp"
    check 2 "${QUICK[@]}"
    says "its name is not that of a known compiler"
    spy_never_ran
    spy ../outside/x86_64-linux-gnu-g++-12
    database main.cpp "../outside/x86_64-linux-gnu-g++-12 -c main.cpp"
    check_json 0 "${QUICK[@]}"
    finds
    grep -q kabicheck-unit "$BATS_TEST_TMPDIR/calls"
}

@test "a link, a launcher or a nested configuration does not make the work tree's program trusted" {
    git init -q
    mkdir project
    cd project
    small_project
    write .kabicheck.yaml 'version: 1'
    spy ../tools/g++
    spy ../tools/ccache
    spy ../tools/mpicxx
    spy ../../outside/helper
    ln -s ../../outside/helper g++
    ln -s "$PWD/../tools" ../../outside/tools
    for compiler in ../tools/g++ ./g++ ../../outside/tools/g++; do
        database main.cpp "$compiler -c main.cpp"
        check 2 "${QUICK[@]}"
    done
    for compiler in "../tools/ccache g++" "env PATH=../tools g++" ../tools/mpicxx; do
        database main.cpp "$compiler -c main.cpp"
        check 0 "${QUICK[@]}"
    done
    spy_never_ran
}

@test "nvcc's -ccbin is vetted as a compiler" {
    small_project
    spy tools/g++
    for option in "-ccbin tools/g++" "--compiler-bindir=tools"; do
        database main.cpp "nvcc $option -c main.cpp"
        check 2 "${QUICK[@]}"
        says "it lies inside the work tree"
        spy_never_ran
    done
    write .kabicheck.yaml 'side-flags: {nvcc: [-ccbin, tools/g++]}'
    check 2 "${QUICK[@]}"
    says "the flag '-ccbin tools/g++' was left out"
}

LOADERS=(-fplugin=planted.so "-Xclang -load -Xclang planted.so" -Bplanted "-B planted" -specs=planted "-wrapper planted"
    -fpass-plugin=planted.so "--config planted" --sysroot=planted --gcc-toolchain=planted "-mllvm -load=planted.so"
    "-Wp,-fplugin=planted.so" "-Xpreprocessor -fplugin=planted.so" "-Xarch_host -fplugin=planted.so" -D@planted
    "-march=x86-64,-fplugin=planted.so" -fdump-tree-all=planted -fmodules-cache-path=planted "-include-pch planted")

never_reach_a_compiler() {
    spy ../outside/g++
    check_json 2 "${QUICK[@]}" --no-cache --side-compiler "host=$PWD/../outside/g++"
    finds partly-checked
    says "the flag '-fplugin=planted.so' was left out"
    says "the flag '-Xclang -load' was left out"
    output=$(cat "$BATS_TEST_TMPDIR/calls")
    says -fshort-enums
    never_says planted
}

@test "flags that load or run code never reach a compiler from a database, not through a response file either" {
    small_project
    write flags.rsp "${LOADERS[@]}" -fshort-enums
    database main.cpp "g++ @flags.rsp -c main.cpp"
    never_reach_a_compiler
}

@test "nor through nvcc's options" {
    small_project
    write flags.rsp "-Xcompiler '-Xclang -load' -Xcompiler -fshort-enums,-fplugin=planted.so,-Bplanted" \
        "-Xcicc planted -Xptxas planted --run-args=planted -rdc=planted.so"
    database main.cpp "nvcc --options-file flags.rsp -c main.cpp"
    never_reach_a_compiler
}

@test "nor from the configuration" {
    small_project
    write .kabicheck.yaml "flags: ${LOADERS[*]} -fshort-enums"
    never_reach_a_compiler
}

@test "the user's own flags are not held to the allow-list" {
    small_project
    check_json 1 "${QUICK[@]}" --side-flag amdgcn=-Xclang --side-flag amdgcn=-DWIDE
    last_is_at '{"host":4,"amdgcn":8}'
}

@test "the configuration cannot name a program or a file to write" {
    small_project
    for key in compiler side-compiler trust-compiler probe probe-via fix output write-baseline; do
        write .kabicheck.yaml "$key: planted"
        check 2
        says "unknown key '$key'"
    done
}

@test "a command's output files are not written, and no shell reads its words or a file's name" {
    small_project
    # shellcheck disable=SC2016
    local name='$(touch planted);`touch planted`.cpp'
    cp main.cpp "$name"
    database "$name" "g++ -DWIDE=\$(touch\\ planted) -MD -MF planted -Wp,-MD,planted -o planted -save-temps -c; touch planted" \
        run.hip "hipcc --offload-arch=gfx90a -c run.hip"
    check_json 1 "${QUICK[@]}"
    last_is_at '{"host":8,"amdgcn":4}'
    [[ -z $(find .. -name 'planted*') ]]
}

@test "the cache is private to its user" {
    small_project
    XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache check 0 "${QUICK[@]}"
    [[ $(stat -c %a "$BATS_TEST_TMPDIR/cache/kabicheck") == 700 ]]
}

@test "a database cannot move the project so that the work tree's compiler counts as outside it" {
    (mkdir ../elsewhere && cd ../elsewhere && small_project)
    spy tools/g++
    database ../elsewhere/main.cpp "tools/g++ -c ../elsewhere/main.cpp"
    check 2 "${QUICK[@]}" -p build
    says "it lies inside the work tree"
    check 2 "${QUICK[@]}"
    says "names no source under"
    spy_never_ran
}
