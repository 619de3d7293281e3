#!/usr/bin/env bats
# The reports for CI services.
# shellcheck disable=SC2016,SC2034
load common

ODD='a b,c:d%é.h'

# in_format STATUS FORMAT ARGUMENT...: leaves the report in $report.
in_format() {
    check "$1" "${QUICK[@]}" --format "$2" -o "$BATS_TEST_TMPDIR/report" "${@:3}"
    report=$(cat "$BATS_TEST_TMPDIR/report")
}

demo() {
    cp "$ROOT/fixtures/demo/params.h" "${1:-params.h}"
}

@test "SARIF gives each finding its rule, its place, and its cause as a related location" {
    demo
    in_format 1 sarif params.h
    reports '[.version, .runs[0].tool.driver.name, .runs[0].invocations[0].executionSuccessful]' '["2.1.0","kabicheck",true]'
    reports '.runs[0] | .tool.driver.rules as $rules | all(.results[]; $rules[.ruleIndex].id == .ruleId)' true
    reports '.runs[0].results[] | select(.ruleId == "offset") | [.level, (.locations[0].physicalLocation | .artifactLocation.uri, .region)]' \
        '["error","params.h",{"startLine":13,"startColumn":12}]'
    reports '[.runs[0].results[].relatedLocations[0].physicalLocation.region.startLine] | unique' "[$(grep -n '^#if' params.h | cut -d: -f1)]"
}

@test "SARIF is valid by its schema, with findings, with failures and with neither" {
    demo "$ODD"
    echo 'struct Broken {' >broken.h
    echo 'struct Fine { int a; };' >fine.h
    for run in "1/$ODD" 2/broken.h 0/fine.h; do
        in_format "${run%/*}" sarif "${run#*/}"
        # SARIF_SCHEMA may name a copy of the standard's own sarif-schema-2.1.0.json.
        for schema in "$ROOT/tests/sarif.schema.json" ${SARIF_SCHEMA:+"$SARIF_SCHEMA"}; do
            /usr/bin/python3 -m jsonschema -i "$BATS_TEST_TMPDIR/report" "$schema"
        done
    done
}

@test "code scanning can show the cause and the fix: the message holds them, and links each related location" {
    demo
    in_format 1 sarif params.h
    reports '[.runs[0].results[] | .message.text as $text | .relatedLocations[] | . as $place |
        $text | contains("](\($place.id)): \($place.message.text)")] | unique' '[true]'
    reports '[.runs[0].results[].message.text | test("\n\\[Cause\\]\\(1\\): .*\n\\[Fix\\]\\(2\\): ")] | unique' '[true]'
    reports '.runs[0].tool.driver.rules[] | select(.id == "member-size") | .shortDescription.text' \
        '"A member has another size, or a bit-field another width."'
}

@test "no text of a header or of a file's name becomes a command to the CI service" {
    printf '%s\n' 'static_assert(false, "x\n::warning::one\r::warning::two\n  ::warning::three ##[error] ##vso[task]");' \
        '#error ##[group]' >'::stop-commands::a.h'
    for options in --format={text,json,sarif,github,gitlab} -v --diff; do
        check 2 "${QUICK[@]}" "$options" '::stop-commands::a.h'
        output=$(tr '\r' '\n' <<<"$output" | grep -v '^::error file=%3A%3Astop\|^::notice title=')
        run ! grep -E '^\s*::|##(vso)?\[' <<<"$output"
    done
}

@test "fingerprints survive moved lines, and no two are the same" {
    demo
    in_format 1 sarif params.h
    before=$(jq -c '[.runs[0].results[].partialFingerprints[]] | unique' <<<"$report")
    [[ $(jq length <<<"$before") == 4 ]]
    sed -i '1i // one more line' params.h
    in_format 1 gitlab params.h
    reports '[.[].fingerprint] | sort' "$before"
}

@test "paths start at the top of the repository, wherever the check is run" {
    git init -q
    mkdir src build
    demo src/params.h
    cd build
    in_format 1 gitlab ../src/params.h
    reports '.[] | select(.check_name == "offset") | [.severity, .location]' '["major",{"path":"src/params.h","lines":{"begin":13}}]'
    before=$report
    cd "$BATS_TEST_TMPDIR/work"
    in_format 1 gitlab src/params.h
    reports '[.[].fingerprint]' "$(jq -c '[.[].fingerprint]' <<<"$before")"
}

@test "an odd file name stays text in each format" {
    demo "$ODD"
    in_format 1 sarif "$ODD"
    reports '[.runs[0].results[].locations[0].physicalLocation.artifactLocation.uri] | unique' '["a%20b%2Cc%3Ad%25%C3%A9.h"]'
    in_format 1 gitlab "$ODD"
    reports '[.[].location.path] | unique' "[\"$ODD\"]"
    in_format 1 github "$ODD"
    output=$report
    says "::error file=a b%2Cc%3Ad%25é.h,line=13,col=12,title=kabicheck [offset]::'Probe::field' is at offset 8 on host, 16 on amdgcn%0A"
}

@test "a line break or a link in a name is no command and no link" {
    name=$'x\n::stop-commands::[a](b){0}.h'
    in_format 2 github "$name"
    [[ $(wc -l <<<"$report") == 1 && $report == *"x%0A::stop-commands"* ]]
    in_format 2 sarif "$name"
    reports '.runs[0].invocations[0].toolExecutionNotifications[0].message.text | contains("\\[a\\](b){{0}}")' true
}

@test "columns count characters" {
    printf '%s\n' '#ifdef __HIP__' '#define N 2' '#else' '#define N 1' '#endif' '/* é€ */ struct Wide { int a[N]; };' >wide.h
    in_format 1 sarif wide.h
    reports '.runs[0].results[] | select(.ruleId == "size").locations[0].physicalLocation.region.startColumn' 17
}

@test "a check that is incomplete does not look clean in any format" {
    echo 'struct Broken {' >broken.h
    in_format 2 sarif broken.h
    reports '.runs[0].invocations[0] | [.executionSuccessful, .toolExecutionNotifications[0].level]' '[false,"error"]'
    in_format 2 gitlab broken.h
    reports '[.[] | [.severity, .location.path]] | unique' '[["blocker","broken.h"]]'
    in_format 2 github broken.h
    [[ $report == "::error file=broken.h,line=1,"* ]]
}

@test "a clean check has no results, and says what it suppressed" {
    demo
    in_format 0 gitlab params.h --write-baseline known
    reports . '[]'
    in_format 0 sarif params.h --baseline known
    reports '.runs[0] | [.results, .invocations[0].toolExecutionNotifications[].message.text]' '[[],"4 findings suppressed"]'
    in_format 0 github params.h --baseline known
    [[ $report == "::notice title=kabicheck::4 findings suppressed" ]]
}

@test "a run that fails before it checks anything still writes its report, and over no other file" {
    echo 'struct S { int a; };' >a.h
    echo 'sides: [' >.kabicheck.yaml
    for _ in new again; do
        check 2 --format sarif -o out.sarif a.h
        jq -e '.runs[0].invocations[0] | .executionSuccessful == false and
            (.toolExecutionNotifications[0].message.text | contains(".kabicheck.yaml"))' out.sarif
        check 2 --no-such-option --format gitlab -o quality.json a.h
        jq -e '.[0] | .severity == "blocker" and (.description | contains("--no-such-option"))' quality.json
    done
    check_json 2 a.h
    reports '[.verdict, (.failures | length)]' '["error",1]'
    echo 'FIELD(a)' >fields.txt
    check 2 --format sarif -o fields.txt a.h
    [[ $(<fields.txt) == 'FIELD(a)' ]]
}

@test "SARIF gives the fingerprint under the key that GitHub reads" {
    kabicheck "${QUICK[@]}" --format sarif "$ROOT/fixtures/demo/params.h" >out.sarif || true
    jq -e '.runs[0].results | length > 0 and all(.partialFingerprints | .primaryLocationLineHash == .["kabicheck/v1"])' out.sarif
}
