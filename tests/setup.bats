#!/usr/bin/env bats
# How the LLVM and the system's packages are chosen. Other systems are imitated: no real apt runs here.
load common

# Leaves on PATH only the plain tools that the scripts use, and what a test adds to bin/.
bare_system() {
    mkdir bin
    local tool
    for tool in bash cat cut dirname env head make pkg-config realpath sed sort uname; do
        ln -s "$(type -P $tool)" bin
    done
}

on_it() {
    env -u LLVM_CONFIG -u MAKEFLAGS PATH="$PWD/bin" "$@"
}

program() {
    printf '#!/bin/bash\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# add_llvm MAJOR [PROGRAM]
add_llvm() {
    local place=$PWD/llvm-$1
    install -D /dev/null "$place/bin/clang"
    install -D /dev/null "$place/include/llvm/IR/Module.h"
    install -D /dev/null "$place/include/clang-c/Index.h"
    program "${2:-llvm-config-$1}" \
        "case \$1 in --version) echo $1.1.0 ;; --bindir) echo '$place/bin' ;; --includedir) echo '$place/include' ;; esac"
}

# add_apt PATTERN: nothing is installed, and the packages that match are offered. What is asked for goes to a file.
add_apt() {
    program dpkg-query 'exit 1'
    program sudo '"$@"'
    program apt-cache "if [[ \$2 =~ ^($1)\$ ]]; then echo '  Candidate: 1:2.3'; else echo '  Candidate: (none)'; fi"
    program apt-get "[[ \$1 == update ]] || echo \" \$* \" >>'$PWD/installed'"
}

@test "the newest LLVM that is installed whole is taken, whatever its llvm-config is called" {
    bare_system
    for major in 18 19 20 23; do add_llvm $major; done
    rm llvm-23/include/clang-c/Index.h
    run -0 on_it "$ROOT/scripts/find-llvm"
    [[ $output == "$PWD/bin/llvm-config-20" ]]
    add_llvm 21 llvm-config
    run -0 on_it "$ROOT/scripts/find-llvm"
    [[ $output == "$PWD/bin/llvm-config" ]]
}

@test "make refuses an LLVM that is too old or incomplete, and says which" {
    bare_system
    add_llvm 18
    add_llvm 20
    rm llvm-20/bin/clang
    run -2 on_it make -C "$ROOT" BUILD="$PWD/build"
    says "kabicheck needs LLVM 19 or later"
    says "LLVM 18.1.0 is too old"
    says "LLVM 20.1.0 lacks its clang (clang-20)"
    add_llvm 22
    run -2 on_it make -C "$ROOT" BUILD="$PWD/build" LLVM_CONFIG=llvm-config-18
    says "LLVM 18.1.0 is too old"
    [[ ! -e build ]]
}

@test "with only an old LLVM installed, the newest on offer is installed, and what is not on offer is left out" {
    bare_system
    add_llvm 18
    add_apt '.*-(18|19|20)(-dev)?|g\+\+|bats'
    run -0 on_it "$ROOT/scripts/install-packages" build test
    says "have no libamdhip64-dev"
    output=$(<installed)
    says " g++ clang-20 libclang-20-dev llvm-20-dev "
    says " lld-20 "
    never_says libamdhip64
}

@test "an LLVM that will do is kept, although a newer one is on offer" {
    bare_system
    add_llvm 19
    add_apt '.*'
    run -0 on_it "$ROOT/scripts/install-packages" test
    output=$(<installed)
    says " lld-19 "
    never_says -22
}

@test "a system that offers no LLVM 19 is told so, and nothing is installed" {
    bare_system
    add_apt '.*-15(-dev)?|g\+\+'
    run -1 on_it "$ROOT/scripts/install-packages" build
    says "needs LLVM 19 or later, and this system's package sources have none"
    [[ ! -e installed ]]
}

@test "make dist says that it needs micromamba, mamba or conda" {
    [[ $(uname -m) == x86_64 ]] || skip "the archive is made on x86-64"
    bare_system
    program lowdown ''
    run -2 on_it env -u DIST_PREFIX make -C "$ROOT" dist BUILD="$PWD/build"
    says "needs micromamba, mamba or conda on PATH"
}
