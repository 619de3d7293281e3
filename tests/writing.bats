#!/usr/bin/env bats
# No run harms a user's file, and none depends on a home folder.
load project

# refuses FILE ROLE ARGUMENT...: the run says what FILE is, and leaves it as it was.
refuses() {
    cp "$1" "$BATS_TEST_TMPDIR/before"
    check 2 "${QUICK[@]}" "${@:3}"
    says "$2"
    cmp "$1" "$BATS_TEST_TMPDIR/before"
}

# mendable FILE [NAME]: a struct that --fix can mend.
mendable() {
    write "$1" "struct ${2-C} {" '#ifdef __HIP_DEVICE_COMPILE__' '    int extra;' '#endif' '    int last;' '};'
}

@test "no option overwrites a source of the project, under any name or link" {
    small_project
    write unrelated.py 'print(1)'
    ln -s params.h soft.json
    ln main.cpp hard.json
    for option in -o --probe-bundle --write-baseline; do
        refuses run.hip "$option would overwrite 'run.hip', which is a source file" "$option" run.hip
        refuses params.h "a source file" run.hip "$option" soft.json
        refuses main.cpp "another hard link" run.hip "$option" hard.json
    done
    refuses unrelated.py "a source file" run.hip -o ./unrelated.py
}

@test "-o overwrites nothing else that the run reads" {
    git init -q
    write fields.txt 'int a;'
    write by-macro.json 'int b;'
    write a.h '#define MORE "by-macro.json"' 'struct S {' '#include "fields.txt"' '#include MORE' '};'
    write device 'struct S { int a, b; };'
    write outer '@inner'
    write inner '-DX'
    write settings 'version: 1'
    write known '{"kabicheck_baseline": 1}'
    write saved.json '{"verdict": "match"}'
    write commands.json '[]'
    refuses fields.txt "included by a file to check" a.h -o fields.txt
    refuses by-macro.json "which was compiled" a.h -o by-macro.json
    refuses device "a file to check" a.h --device-file device -o device
    refuses outer "a response file" a.h -o outer -- @outer
    refuses inner "a response file" a.h -o inner -- @outer
    refuses settings "the configuration" a.h --config settings -o settings
    refuses known "the baseline" a.h --baseline known -o known
    refuses known "written by --write-baseline" a.h --write-baseline known -o ./known
    refuses saved.json "read by --against" a.h --against saved.json -o saved.json
    refuses saved.json "read by --against" a.h --against . -o saved.json
    refuses commands.json "the compile database" a.h -p commands.json -o commands.json
    refuses .git/HEAD "git's own" a.h -o .git/HEAD
}

@test "a report that cannot be saved is refused before any compile, and an old one is replaced" {
    params a.h
    check 2 "${QUICK[@]}" -v a.h -o nowhere/report.json
    says "the report was not saved: cannot write 'nowhere/report.json': No such file"
    never_says kabicheck-reader
    check 0 "${QUICK[@]}" a.h -o report
    check 0 "${QUICK[@]}" a.h --json -o report
    [[ $(jq -r .verdict report) == match ]]
    write log earlier
    kabicheck "${QUICK[@]}" a.h -o /dev/stdout >>log
    [[ $(head -1 log) == earlier ]]
}

@test "a rewritten file keeps its mode, its owner, its line ends and the link to it" {
    mendable a.h
    printf '{"kabicheck_baseline": 1}\r\n' >real
    write report old
    ln -s real known
    chmod 660 real report a.h
    ((EUID != 0)) || chown 1234:4321 real report a.h
    before=$(stat -c '%a %u %g' real report a.h)
    check 0 "${QUICK[@]}" a.h --write-baseline known -o report
    check 1 "${QUICK[@]}" a.h --fix
    says "fixed 'a.h'"
    [[ $(stat -c '%a %u %g' real report a.h) == "$before" && -L known ]]
    grep -q offset real
    run ! grep -v $'\r$' real
}

@test "a read-only file or one with a hard link is left alone, and so is the rest of the fix" {
    mendable a.h A
    mendable b.h B
    cp a.h original
    ln b.h twin
    refuses b.h "nothing was fixed: cannot write 'b.h': it has another hard link" a.h b.h --fix
    rm twin
    chmod a-w b.h
    refuses b.h "nothing was fixed: cannot write 'b.h': it is read-only" a.h b.h --fix
    cmp a.h original
    write known '{"kabicheck_baseline": 1}'
    chmod a-w known
    refuses known "read-only" a.h --write-baseline known
    [[ $(ls -A) == $'a.h\nb.h\nknown\noriginal' ]]
}

@test "a limit on file size is exit status 2, and leaves the old file and nothing else" {
    mendable a.h
    check 0 "${QUICK[@]}" a.h --write-baseline known -o report
    before=$(cksum ./*)
    for options in "--write-baseline known" "-o report" --fix; do
        # shellcheck disable=SC2016,SC2086
        run -2 bash -c 'set -o pipefail; (ulimit -f 0; exec "$@") 2>&1 | cat' - kabicheck "${QUICK[@]}" a.h $options
        [[ $(cksum ./*) == "$before" && $(ls -A) == $'a.h\nknown\nreport' && -z $(ls -A "$TMPDIR") ]]
    done
}

@test "a warning that is accepted, in any of the three ways, does not block the fix of another type" {
    mendable a.h
    printf '%s\n' 'struct R {' '#ifdef __HIP_DEVICE_COMPILE__' 'float v;' '#else' 'int v;' '#endif' '};' >>a.h
    check 0 "${QUICK[@]}" a.h --type R --write-baseline known
    write off.yaml 'severity: {representation: off}'
    sed '/^struct R/i // kabicheck: ignore representation -- on purpose' a.h >commented.h
    for arguments in "a.h --baseline known" "a.h --config off.yaml" commented.h; do
        # shellcheck disable=SC2086
        check 1 "${QUICK[@]}" --strict --diff $arguments
        says '+++ b/'
        says "with it, all sides agree"
    done
}

@test "a fix is tried with the other sources of the program, which see the change too" {
    mendable include/c.h
    write run.hip '#include "c.h"' '__attribute__((global)) void run(C) {}' 'void start(C) {}'
    write main.cpp '#include "c.h"' 'void start(C);' 'int main() { start(C{}); }'
    write .gitignore '*.o'
    check 1 "${QUICK[@]}" --fix
    says "fixed 'include/c.h'"
    for _ in first repeated; do
        check 0 "${QUICK[@]}"
        [[ -z $(ls -A "$TMPDIR") ]]
    done
}

@test "a response file gives flags after -- and to one side, however it was saved" {
    write a.h 'struct S { REAL a; MORE b; };'
    printf '\xef\xbb\xbf-DREAL=int\r\n"-DMORE=unsigned int"\r\n' >'my flags'
    write wide '-UREAL -DREAL=double'
    check 0 "${QUICK[@]}" a.h -- '@my flags'
    check 1 "${QUICK[@]}" a.h --side-flag amdgcn=@wide -- '@my flags'
    check 2 "${QUICK[@]}" a.h -- @absent
    says "there is no response file 'absent'"
}

@test "a user with no home gets no warning" {
    ((EUID == 0)) || skip "only root can become a user whom the system does not know"
    params a.h
    local as_nobody=(setpriv --reuid=54321 --regid=54321 --clear-groups --inh-caps=+dac_override --ambient-caps=+dac_override)
    "${as_nobody[@]}" true || skip "root cannot change its user here"
    run -0 "${as_nobody[@]}" env -u HOME -u XDG_CACHE_HOME kabicheck "${QUICK[@]}" a.h
    never_says GLib
}

@test "a bound on the cache that is empty or no number is the default" {
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    for bound in '' lots; do
        params "a$bound.h"
        KABICHECK_CACHE_MIB=$bound check 0 "${QUICK[@]}" "a$bound.h"
        check 0 "${QUICK[@]}" -v "a$bound.h"
        never_says kabicheck-reader
    done
}
