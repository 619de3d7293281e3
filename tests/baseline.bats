#!/usr/bin/env bats
# Known differences: baselines and ignore comments.
load common

# differing NAME [COUNT]: a struct with one more member on the device, which moves 'last'.
differing() {
    printf '%s\n' "struct $1 {" '#ifdef __HIP_DEVICE_COMPILE__' "    int extra[${2:-1}];" '#endif' '    int last;' '};'
}

with_baseline() {
    differing Ray >ray.h
    check 0 "${QUICK[@]}" ray.h --write-baseline known
}

@test "a baseline accepts what it records, counts it, and survives moved lines" {
    with_baseline
    says "'known' now records 2 findings"
    printf '\n\n// moved\n%s\n' "$(cat ray.h)" >ray.h
    check_json 0 "${QUICK[@]}" ray.h --baseline known
    reports '[.summary.suppressed, .findings, .notes]' '[2,[],[]]'
    check 0 "${QUICK[@]}" ray.h --baseline known
    says "2 findings suppressed"
}

@test "a baseline does not accept a new finding, or the same type in another file" {
    with_baseline
    cp ray.h copy.h
    differing Hit >>ray.h
    check_json 1 "${QUICK[@]}" ray.h copy.h --baseline known
    reports '[.findings[] | [.location.file, .type]] | unique' '[["copy.h","Ray"],["ray.h","Hit"]]'
}

@test "a baseline fails when the numbers change, even behind the first member that moves" {
    with_baseline
    differing Ray 2 >ray.h
    check 1 "${QUICK[@]}" ray.h --baseline known
    says "[offset] of 'Ray::last' in ray.h, but with other numbers: 0, 4"
    differing Ray | sed 's/int last;/int last, a, b;/' >ray.h
    check 0 "${QUICK[@]}" ray.h --write-baseline known
    sed -i 's/int last, a, b;/int last;\n#ifdef __HIP__\nint b, a;\n#else\nint a, b;\n#endif/' ray.h
    check 1 "${QUICK[@]}" ray.h --baseline known
    says "other members have changed since"
}

@test "a baseline holds on other sides, in another checkout and from another folder" {
    mkdir -p "first one/src"
    differing Ray >"first one/src/ray é.h"
    check 0 "${QUICK[@]}" "first one/src/ray é.h" --write-baseline "first one/known"
    mv "first one" second
    cd second/src
    check 0 --builtin-headers --sides hip-host,amdgcn:gfx1100 "ray é.h" --baseline ../known
    says "2 findings suppressed"
}

@test "entries that no longer occur are reported, unless their file or type was not checked" {
    differing Ray >ray.h
    differing Hit >hit.h
    check 0 "${QUICK[@]}" ray.h hit.h --write-baseline known
    check 0 "${QUICK[@]}" ray.h --baseline known
    never_says "no longer"
    check 0 "${QUICK[@]}" ray.h hit.h --ignore-type Hit --baseline known
    never_says "no longer"
    echo 'struct Ray { int last; };' >ray.h
    rm hit.h
    check 0 "${QUICK[@]}" ray.h --baseline known
    says "[size] of 'Ray' in ray.h, which no longer occurs"
    says "[size] of 'Hit' in hit.h, which no longer occurs"
}

@test "writing a baseline from some files keeps the entries of the others" {
    differing Ray >ray.h
    differing Hit >hit.h
    check 0 "${QUICK[@]}" ray.h hit.h --write-baseline known
    echo 'struct Ray { int last; };' >ray.h
    check 0 "${QUICK[@]}" ray.h --write-baseline known
    [[ $(jq -sc '[.[1:][].type]' known) == '["Hit","Hit"]' ]]
}

@test "an accepted break with a saved report stays recorded in runs without that report" {
    echo 'struct Ray { int a; };' >ray.h
    check 0 "${QUICK[@]}" ray.h --json -o release.json
    echo 'struct Ray { long a; };' >ray.h
    check 0 "${QUICK[@]}" ray.h --against release.json --write-baseline known
    check 0 "${QUICK[@]}" ray.h --write-baseline known
    check 0 "${QUICK[@]}" ray.h --against release.json --baseline known
    says "1 finding suppressed"
}

@test "two branches that each change a baseline merge, and a union of two baselines is one" {
    git init -q -b main
    git config user.name test
    git config user.email test@example.invalid
    for name in A B; do differing $name >$name.h; done
    commit() {
        check 0 "${QUICK[@]}" A.h B.h --write-baseline known
        git add . && git commit -qm "$1"
    }
    commit start
    git checkout -qb other
    differing A 2 >A.h
    commit other
    git checkout -q main
    differing B 2 >B.h
    commit main
    git merge -q other -m merge
    check 0 "${QUICK[@]}" A.h B.h --baseline known
    { git show other:known; git show main~1:known; } >union
    check 0 "${QUICK[@]}" A.h B.h --baseline union
}

@test "a baseline saved with CRLF and a byte order mark is the same baseline" {
    with_baseline
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' known; } >saved
    check 0 "${QUICK[@]}" ray.h --baseline saved
    says "2 findings suppressed"
}

@test "a damaged or newer baseline cannot be used, and is left as it is" {
    with_baseline
    head -c -20 known >short
    sed '1s/2/3/' known >newer
    sed '2s/^/<<<<<<< HEAD/' known >conflict
    sed 's/"digest"/"digets"/' known >misspelt
    for fault in "short:damaged at line 5" "newer:has version 3" "conflict:merge conflict" "misspelt:digets" "ray.h:no baseline"; do
        cp "${fault%:*}" before
        for option in --baseline --write-baseline; do
            check_json 2 "${QUICK[@]}" ray.h $option "${fault%:*}"
            says "${fault#*:}"
            cmp "${fault%:*}" before
        done
    done
    check 2 "${QUICK[@]}" ray.h --baseline absent
    says "'absent' does not exist"
}

@test "an incomplete check writes no baseline" {
    with_baseline
    cp known before
    echo 'struct Broken {' >broken.h
    check 2 "${QUICK[@]}" ray.h broken.h --write-baseline known
    says "was not written"
    cmp known before
}

# Users have committed such files. If this fails, mend the code and not the file.
@test "a baseline of the first release is still accepted" {
    cd "$ROOT/tests/baseline"
    check_json 0 --strict "${QUICK[@]}" known.h --baseline version-1.jsonl
    reports '[.summary.suppressed, .notes]' "[$(grep -c '"rule"' version-1.jsonl),[]]"
}

@test "a comment above a type or a member ignores the rules that it names, there only" {
    {
        echo '// kabicheck: ignore offset, size -- never copied'
        echo '// More words.'
        differing Whole
        differing Part | sed 's|^ *int last;|/* kabicheck: ignore offset -- host only */\n&|'
        differing Loud
    } >comments.h
    check_json 1 "${QUICK[@]}" comments.h
    reports '[.summary.suppressed, [.findings[] | "\(.type) \(.rule)"]]' '[3,["Part size","Loud size","Loud offset"]]'
}

@test "a comment reaches a template and a typedef's struct, in a file with CRLF" {
    {
        printf '%s\n' '// kabicheck: ignore offset size -- on purpose' 'template <class T>'
        differing Box
        printf '%s\n' 'typedef Box<int> IntBox;' '// kabicheck: ignore offset,size -- on purpose'
        differing "" | sed 's/^struct/typedef struct/; s/^};/} Plain;/'
    } | sed 's/$/\r/' >comments.h
    check_json 0 "${QUICK[@]}" comments.h
    reports .summary.suppressed 4
}

@test "a comment on another declaration, or in a string, ignores nothing" {
    {
        echo 'struct Before { int a; }; // kabicheck: ignore offset, size -- not for the next one'
        differing First
        differing Second | sed '1s|^|static const char *s = "// kabicheck: ignore offset, size -- text"; |'
    } >comments.h
    check_json 1 "${QUICK[@]}" comments.h
    reports '[.summary.suppressed, .summary.errors]' '[0,4]'
}

@test "a comment with no reason or an unknown rule has no effect, and says so" {
    { echo '// kabicheck: ignore size'; differing A; echo '// kabicheck: ignore ofset -- why'; differing B; } >comments.h
    check 1 "${QUICK[@]}" comments.h
    says "comments.h:1 has no effect: it needs a rule and a reason"
    says "there is no rule 'ofset' (did you mean 'offset'?)"
    never_says suppressed
}

@test "a comment that starts like ours and cannot be understood gets a note, and prose does not" {
    printf '%b\n' '// kabicheck:\xc2\xa0ignore offset -- why' '// kabicheck: ignore\xc2\xa0offset -- why' \
        '// kabicheck:\xa0ignore offset -- Latin-1' '/* Kabicheck: Ignore offset -- why */' '// kabicheck-ignore offset' \
        '/// kabicheck : ignore offset -- why' '// kabicheck: ingore offset -- why' \
        '// kabicheck checks this file.' '// kabicheck: ignore size -- 16\xc2\xa0bytes' 'struct S { int a; };' >comments.h
    check_json 0 "${QUICK[@]}" comments.h
    reports '[.notes[] | capture("comments.h:(?<line>[0-9]+) has no effect").line | tonumber]' '[1,2,3,4,5,6,7]'
    reports '[.notes[] | select(contains("no-break space"))] | length' 3
}

@test "a baseline accepts a finding with no numbers only for the cause that it recorded" {
    echo 'struct S { int a; };' >a.h
    echo 'flags: [-fone-thing]' >.kabicheck.yaml
    check 0 "${QUICK[@]}" a.h --write-baseline known
    printf '# moved\nflags: [-fone-thing]\n' >.kabicheck.yaml
    check 0 "${QUICK[@]}" a.h --strict --baseline known
    for flags in -fanother-thing '-fone-thing, -fanother-thing'; do
        echo "flags: [$flags]" >.kabicheck.yaml
        check 2 "${QUICK[@]}" a.h --baseline known
        says -fanother-thing
    done
}

@test "a header that a baseline excuses for one missing type is not excused for another" {
    printf '%s\n' '#ifdef __HIP__' '#include <hip/hip_runtime.h>' '#endif' 'struct S { float2 a; };' >a.h
    check 0 --builtin-headers a.h --write-baseline known
    says "now records 1 finding"
    sed -i '1i // moved' a.h
    check 0 --builtin-headers a.h --strict --baseline known
    sed -i 's/float2/int4/' a.h
    check 1 --builtin-headers a.h --strict --baseline known
    says "for another reason"
}

@test "a zero byte in a comment and lines that end in CR hide no ignore comment and no entry" {
    with_baseline
    tr '\n' '\r' <known >old-mac
    { printf '// a\0b\n// kabicheck: ignore offset, size -- why\n'; differing Hit; } >>ray.h
    check_json 0 "${QUICK[@]}" ray.h --baseline old-mac
    reports .summary.suppressed 4
}

@test "a run of a part of the project neither drops an entry nor calls it unused" {
    git init -q
    printf '%s\n' 'struct Params { int count;' '#if defined WIDE && defined __HIP_DEVICE_COMPILE__' 'int extra;' '#endif' '};' >params.h
    printf '%s\n' '#include "params.h"' '__attribute__((global)) void plain(Params params) {}' >a.hip
    printf '%s\n' '#define WIDE' '#include "params.h"' '__attribute__((global)) void wide(Params params) {}' >b.hip
    echo '{sides: [hip-host, amdgcn]}' >.kabicheck.yaml
    check 0 --builtin-headers --write-baseline known.jsonl
    check 0 --builtin-headers --baseline known.jsonl --shard 1/2
    never_says "unused"
    check 0 --builtin-headers --write-baseline known.jsonl --shard 1/2
    check 0 --builtin-headers --baseline known.jsonl
}

opencl_host() {
    printf '%s\n' '#define CL_TARGET_OPENCL_VERSION 300' '#include <CL/cl.h>' "$@"
}

# sets_int FUNCTION [CALLS]: a function that gives 4 bytes to the kernel 'fill'.
sets_int() {
    echo "void $1(cl_program program, int n) {"
    for _ in $(seq "${2:-1}"); do
        echo '    clSetKernelArg(clCreateKernel(program, "fill", 0), 0, sizeof n, &n);'
    done
    echo '}'
}

@test "an entry accepts one call, wherever its line moves, and not the same fault in another place" {
    git init -q
    echo '__kernel void fill(long n) {}' >k.cl
    opencl_host "$(sets_int first)" >m.c
    check 0 --write-baseline known
    opencl_host '// moved' '' "$(sets_int first)" >m.c
    check 0 --baseline known
    opencl_host "$(sets_int second)" >m.c
    check 1 --baseline known
    opencl_host "$(sets_int first 2)" >m.c
    check_json 1 --baseline known
    reports '[.summary.errors, .summary.suppressed]' '[1,1]'
    check 0 --write-baseline known
    check 0 --baseline known
    [[ $(jq -s '.[1:] | map(.count)' -c known) == '[2]' ]]
}

@test "a recorded warning is not accepted once it is an error" {
    differing Ray >ray.h
    echo 'severity: {size: warning, offset: warning}' >.kabicheck.yaml
    check 0 "${QUICK[@]}" ray.h --write-baseline known
    check 0 "${QUICK[@]}" ray.h --strict --baseline known
    rm .kabicheck.yaml
    check 1 "${QUICK[@]}" ray.h --baseline known
    says "but as a warning"
}

@test "a gap fails the run until a baseline, a comment or the configuration accepts it, and then only a new one does" {
    git init -q
    blind() { echo "void $1(cl_kernel kernel, int index, void *value) { clSetKernelArg(kernel, index, 4, value); }"; }
    echo '__kernel void fill(int n) {}' >k.cl
    opencl_host "$(sets_int known)" "$(blind first)" >m.c
    check 2
    says "1 of 2 crossings match; 1 was not checked"
    says "--write-baseline"
    check 0 --write-baseline known
    check_json 0 --baseline known
    reports .summary.crossings '{"total":2,"matched":1,"mismatched":0,"unchecked":0,"accepted":1}'
    blind second >>m.c
    check_json 2 --baseline known
    reports .summary.crossings '{"total":3,"matched":1,"mismatched":0,"unchecked":1,"accepted":1}'
    sed -i '/void second/i // kabicheck: ignore not-followed -- only tests call it' m.c
    check 0 --baseline known
    echo 'severity: {not-followed: warning}' >.kabicheck.yaml
    check_json 0
    reports .summary.crossings.accepted 2
    check 2 --strict
}
