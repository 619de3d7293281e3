#!/usr/bin/env bats
# What the first release wrote gives the same results. See fixtures/released/README.md.
load common

RELEASED=$ROOT/fixtures/released

# The tests share one copy, and so its cached compiles.
use_released_project() {
    [[ -d $BATS_FILE_TMPDIR/project ]] || cp -r "$RELEASED/project" "$BATS_FILE_TMPDIR"
    cd "$BATS_FILE_TMPDIR/project" || return
}

@test "its configuration gives the same files, findings and fingerprints" {
    use_released_project
    echo '{"kabicheck_baseline": 1}' >none
    check_json 1 --baseline none
    findings='[.findings[] | select(.severity != "note") | [.rule, .type, .member, .location.file, .fingerprint]]'
    reports "$(jq "$findings" "$RELEASED/report.json") - $findings" '[]'
    reports "$(jq '[.files[].path]' "$RELEASED/report.json") - [.files[].path]" '[]'
    reports '[.findings[] | select(.type == "Scratch" or (.type == "Demo" and .rule == "size"))]' '[]'
}

@test "its baseline accepts every finding and has no entry left over, until a number changes" {
    use_released_project
    check 0
    never_says "no longer occurs"
    cp -r . "$BATS_TEST_TMPDIR/edited"
    cd "$BATS_TEST_TMPDIR/edited"
    sed -i 's/BITS 5/BITS 6/' include/params.h
    check_json 1 --sides host,amdgcn include/params.h
    reports '[.findings[] | select(.severity != "note") | .type] | unique' '["Flags"]'
}

@test "its saved report agrees with the source, until that changes" {
    use_released_project
    # It holds one symbol for this kernel, whose passes give it two, and no member of this class.
    options=(--against "$RELEASED/report.json" --ignore-type scale --ignore-type Shape --ignore-type draw)
    check 0 "${options[@]}"
    check_json 1 "${options[@]}" --sides host,amdgcn -UCOUNT -DCOUNT=4 include/params.h
    reports 'any(.findings[]; .rule == "stale-binary" and .type == "Same")' true
}

@test "what its --init wrote is a configuration" {
    echo 'struct S { int a; };' >a.h
    cp "$RELEASED/init.yaml" .kabicheck.yaml
    check 0 --strict "${QUICK[@]}" a.h
}

@test "its probe bundle runs, and finds the same" {
    export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
    [[ -f $OCL_ICD_VENDORS ]] || skip "pocl-opencl-icd is not installed"
    run -1 --separate-stderr kabicheck-probe <"$RELEASED/bundle.json"
    # shellcheck disable=SC2034
    report=$output
    reports '.programs[0].types | map([.name, [.moved[]? | select(.member == "tag") | .declared, .probed]])' \
        '[["Entry",[4,8]],["Body",[]]]'
}

@test "its baseline of calls, gaps and blocks accepts what it recorded, and no new gap" {
    command -v glslangValidator >/dev/null || skip "glslang is not installed"
    cp -r "$RELEASED/calls/." .
    git init -q
    check 0 --strict --baseline known.jsonl
    never_says "no longer occurs"
    sed -i 's/^    clSetKernelArg(kernel, index + 1, size, value);/&\n    clSetKernelArg(kernel, index + 2, size, value);/' host.c
    check_json 2 --baseline known.jsonl
    reports .summary.unchecked 1
    check 0 --write-baseline known.jsonl
    check 0 --baseline known.jsonl
}
