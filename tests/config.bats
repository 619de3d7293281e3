#!/usr/bin/env bats
# .kabicheck.yaml
load project

configure() {
    write .kabicheck.yaml 'version: 1' 'builtin-headers: true' 'sides: [host, amdgcn]' "$@"
}

@test "flags go to every side, to one, or to a group, also when a file is named from another folder" {
    small_project
    configure 'flags: [-DWIDE]'
    check_json 0
    reports '.files[0].types[0].layouts | map_values(.size)' '{"host":16,"amdgcn":16}'
    configure 'side-flags: {gpu: -D WIDE}'
    check_json 1
    last_is_at '{"host":4,"amdgcn":8}'
    write include/wide.h '#define WIDE'
    configure 'side-flags:' '  host:' '    - -I include' '    - -include wide.h'
    cd include
    check_json 1 ../params.h
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "the command line has the last word" {
    small_project
    configure 'side-flags: {cpu: [-DWIDE]}'
    check 0 -UWIDE
    check_json 1 --sides host,hip-host,amdgcn
    has_sides host hip-host amdgcn
}

@test "files and exclude choose what is checked, and overrides hold for some paths" {
    params params.h
    for name in src/a src/deep/b src/old/c other/d; do kernel $name.hip params.h; done
    configure 'files: [src]' 'exclude: [old]' 'overrides:' '  - paths: ["src/**/b.hip"]' '    side-flags: {hip: [-DWIDE]}'
    check_json 1
    checks src/a.hip src/deep/b.hip
    reports '.findings[] | select(.rule == "offset") | .files' '["src/deep/b.hip"]'
    configure 'files: [src/e.hip]'
    check 2
    says ".kabicheck.yaml:4: 'src/e.hip' matches no file"
}

@test "a rule's severity can be lowered, raised or turned off, and types can be ignored" {
    small_project
    write main.cpp '#define WIDE' '#include "params.h"'
    configure 'severity: {offset: warning, size: note, alignment: off, member-size: off}'
    check_json 0
    reports '[[.findings[] | [.rule, .severity]], .summary.suppressed]' '[[["size","note"],["offset","warning"]],2]'
    echo 'strict: true' >>.kabicheck.yaml
    check 1
    configure 'ignore-types: [Params*]'
    check_json 0
    finds
    write run.hip 'struct Alone { int x; };' '#include "params.h"'
    write main.cpp '#include "params.h"'
    configure 'severity: {one-sided: error}'
    check_json 1
    finds one-sided
}

@test "a host file is held against its device file" {
    write host.h 'struct Params { float first; int last; };'
    write kernel.hip 'struct Params { double first; int last; };'
    configure 'device-files: {host.h: kernel.hip}'
    for files in "" host.h; do
        check_json 1 $files
        checks host.h
        last_is_at '{"host":4,"amdgcn":8}'
    done
}

@test "a launch pair holds for the source that has the kernel, with a struct that only the host has" {
    small_project
    write scale.hip '__attribute__((global)) void scale(float *data, double factor) {}'
    write arguments.h 'struct ScaleArguments { float *data; float factor; };'
    write main.cpp '#include "params.h"' '#include "arguments.h"'
    configure 'launches: {scale: ScaleArguments}'
    check_json 1
    reports '[.findings[] | select(.severity != "note") | [.rule, .files]]' '[["launch-argument",["scale.hip"]]]'
}

@test "the baseline of the configuration is used" {
    small_project
    configure 'side-flags: {host: [-DWIDE]}'
    check 0 --write-baseline known.jsonl
    check 1
    echo 'baseline: known.jsonl' >>.kabicheck.yaml
    check 0
}

@test "an unknown key or a wrong type is an error with its line, and the nearest key" {
    small_project
    while IFS='|' read -r line message; do
        write .kabicheck.yaml '# A comment.' 'exclude: []' "$line"
        check 2
        says ".kabicheck.yaml:3: $message"
    done <<'END'
flag: [-DA]|unknown key 'flag' (did you mean 'flags'?)
ignore_types: [A]|unknown key 'ignore_types' (did you mean 'ignore-types'?)
overrides: [{paths: a, side: [host]}]|unknown key 'side' (did you mean 'sides'?)
overrides: [{flags: [-DA]}]|an override needs 'paths'
flags: {a: b}|'flags' needs a list of flags, not 'key: value' pairs
flags: 5|'flags' needs a list of flags, and '5' is none
flags: [-DA -DB]|'-DA -DB' holds several flags
flags: [-I]|'-I' needs a value
files: [[a]]|'files' needs a list of paths, not a list
side-flags: [-DA]|'side-flags' needs 'side: [flags]' pairs, not a list
side-flags: {amdgnc: [-DA]}|unknown side 'amdgnc' (did you mean 'amdgcn'?)
sides: [host]|'sides' needs a host and a device
strict: maybe|'strict' needs true or false, not 'maybe'
severity: {ofset: note}|unknown rule 'ofset' (did you mean 'offset'?)
severity: {offset: fatal}|'offset' needs error, warning, note or off
severity: {unchecked: off}|'unchecked' is always an error
device-files: {params.h: gone.cl}|there is no file 'gone.cl'
exclude: [a]|'exclude' stands on line 2 already
version: one|'version' needs a number
files: [*.cu]|not YAML
END
}

@test "a newer format is refused as such, whatever its keys" {
    write .kabicheck.yaml 'telepathy: true' 'version: 2'
    check 2
    says "version 2 needs a newer kabicheck"
}

@test "a configuration of the first release, with every key, opens" {
    small_project
    cp "$ROOT/fixtures/projects/version-1.yaml" .kabicheck.yaml
    check_json 0
    checks params.h
    reports '.files[0].types[0].layouts | map_values(.size)' '{"host":16,"amdgcn":16}'
}

@test "the file may have CRLF, a byte order mark, Latin-1 comments or UTF-16" {
    small_project
    printf '\xef\xbb\xbf---\r\n# gr\xf6\xdfe\r\nside-flags:\r\n  host: [-DWIDE]\r\n' >.kabicheck.yaml
    check_json 1 "${QUICK[@]}"
    last_is_at '{"host":8,"amdgcn":4}'
    printf 'side-flags: {host: [-DWIDE]}\r\n' | iconv -t UTF-16 >'other name.yaml'
    check_json 1 "${QUICK[@]}" --config 'other name.yaml'
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "--init writes what was found, changes no result, and overwrites nothing" {
    use_project own-float2
    check 0 --init
    output=$(cat .kabicheck.yaml)
    says "version: 1"
    says "#   - device/trace.hip"
    says "#   - shared/hit.h"
    says "#   - -Ishared"
    check 1 "${QUICK[@]}"
    cp .kabicheck.yaml before
    check 2 --init
    says "exists already"
    cmp before .kabicheck.yaml
}

@test "--side-flag takes the groups of side-flags" {
    printf '%s\n' 'struct S {' '#ifdef WIDE' 'long a;' '#else' 'int a;' '#endif' '};' >a.h
    check 1 "${QUICK[@]}" a.h --side-flag gpu=-DWIDE
    check 0 "${QUICK[@]}" a.h --side-flag hip=-DWIDE --side-flag cpu=-DWIDE
    check 2 "${QUICK[@]}" a.h --side-flag cuda=-DWIDE
    says "not among --sides"
    check 2 "${QUICK[@]}" a.h --side-compiler gpu=clang
    says "names several"
}
