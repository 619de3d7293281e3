#!/usr/bin/env bats
# What cannot be read is never counted as "not GPU code".
load project

# faulty FILE: a HIP source whose kernel takes a struct that the host and the device lay out differently.
faulty() {
    write "$1" 'struct Z {' '#ifdef __HIP_DEVICE_COMPILE__' 'int more;' '#endif' 'int last; };' \
        '__attribute__((global)) void z(Z) {}'
}

# recode ENCODING FILE
recode() {
    iconv -t "$1" "$2" >"$TMPDIR/recoded"
    mv "$TMPDIR/recoded" "$2"
}

# Root reads any file, unless it gives up that right.
check_without_rights() {
    local drop=(setpriv "--bounding-set=-dac_override,-dac_read_search" "--inh-caps=-all")
    ((EUID == 0)) || drop=()
    "${drop[@]}" true || skip "root cannot give up its rights here"
    run "-$1" "${drop[@]}" kabicheck "${@:2}"
}

@test "a file in UTF-16 or UTF-32 is named as such in the first line, also if it is included" {
    for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32 UTF-32BE; do
        write wide.h 'struct S { int a; };'
        recode "$encoding" wide.h
        check 2 "${QUICK[@]}" wide.h
        output=${output%%$'\n'*}
        says "'wide.h': it is saved as ${encoding%[LB]E}"
    done
    write outer.h '#include "wide.h"'
    for encoding in UTF-16 UTF-16LE; do
        write wide.h 'struct S { int a; };'
        recode "$encoding" wide.h
        check 2 "${QUICK[@]}" outer.h
        output=${output%%$'\n'*}
        says "'wide.h': it is saved as UTF-16"
    done
}

@test "a project fails for a source in UTF-16, unless that is excluded or cannot matter" {
    small_project
    write resource.h '// Microsoft Visual C++ generated include file.' '#define IDI_ICON 101'
    recode UTF-16 resource.h
    recode UTF-16 main.cpp
    check_json 2 "${QUICK[@]}"
    says "error: 'main.cpp' was not read: it is saved as UTF-16"
    checks run.hip
    check 2 "${QUICK[@]}" --changed main.cpp
    check 0 "${QUICK[@]}" --changed README.md
    says "note: 'main.cpp' was not read"
    write .kabicheck.yaml 'exclude: [main.cpp]'
    check 0 "${QUICK[@]}"
    says "note: 'resource.h' was not read"
    never_says main.cpp
}

@test "a file or a folder without permission is named, unless git ignores it" {
    git init -q
    small_project
    write .gitignore /database/
    mkdir database closed
    write secret.cpp ''
    chmod 000 database closed secret.cpp
    check_without_rights 2 "${QUICK[@]}"
    chmod 755 database closed
    says "error: 'closed' was not read: the folder cannot be listed (Permission denied)"
    says "error: 'secret.cpp' was not read: Permission denied"
    never_says database
}

@test "a pipe, a huge file and a link to nothing are named, and none stops the run" {
    small_project
    mkfifo pipe.cpp
    truncate -s 65M huge.hip
    ln -s nowhere gone.cu
    ln -s loop.hip loop.hip
    ln -s nowhere generated.h
    ln -s someone@host.123 '.#run.hip'
    check_json 2 "${QUICK[@]}"
    says "error: 'pipe.cpp' was not read: it is not a regular file"
    says "error: 'huge.hip' was not read: it is larger than 64 MiB"
    says "error: 'gone.cu' was not read: it is a link that cannot be followed (No such file"
    says "error: 'loop.hip' was not read"
    never_says "error: 'generated.h'"
    never_says '.#run'
    checks run.hip
}

@test "sources are checked through links to files and folders, each once" {
    faulty ../shared.hip
    faulty ../library/inner.hip
    faulty ../store/3f9a
    faulty own.hip
    ln -s ../shared.hip linked.hip
    ln -s ../store/3f9a stored.hip
    ln -s ../library library
    ln -s ../library ../library/again
    ln -s own.hip alias.hip
    ln -s .. up
    ln -s /usr/include installed
    check_json 1 "${QUICK[@]}"
    checks ../library/inner.hip ../shared.hip own.hip stored.hip
    reports '[.findings[] | select(.rule == "offset")] | length' 4
    write .kabicheck.yaml "exclude: [library, '*.hip']"
    check 2 "${QUICK[@]}"
    says "no device source was found"
    says "'up' was not read: it is a link to a folder above the project"
    says "'installed' was not read: it is a link to installed software"
}

@test "an extension counts in upper case too" {
    params PARAMS.HPP
    kernel RUN.HIP PARAMS.HPP
    write MAIN.CPP '#define WIDE' '#include "PARAMS.HPP"'
    check_json 1 "${QUICK[@]}"
    last_is_at '{"host":8,"amdgcn":4}'
}
