# Shared by the command-line tests. Each runs in an empty folder of its own.
bats_require_minimum_version 1.5.0

ROOT=$(realpath "$BATS_TEST_DIRNAME/..")
BUILD=${KABICHECK_BUILD:-$ROOT/build}
PATH=$BUILD:$PATH
# The tools of the LLVM that kabicheck was built with: "$LLVM/clang", "$LLVM/llvm-nm".
# shellcheck disable=SC2034
LLVM=$(<"$BUILD/llvm-bindir")
# The cheapest pair of sides: no SDK header is parsed.
# shellcheck disable=SC2034
QUICK=(--sides "host,amdgcn" --builtin-headers)

setup() {
    mkdir "$BATS_TEST_TMPDIR/work" "$BATS_TEST_TMPDIR/tmp"
    export TMPDIR=$BATS_TEST_TMPDIR/tmp XDG_CACHE_HOME=${XDG_CACHE_HOME:-$BATS_RUN_TMPDIR/cache}
    cd "$BATS_TEST_TMPDIR/work" || return
}

need_nvcc() {
    command -v nvcc >/dev/null || skip "nvcc is not installed"
}

# check STATUS ARGUMENT...: runs kabicheck, which must exit with STATUS. Sets $output to all that it printed.
check() {
    local expected=$1 actual=0
    shift
    output=$(kabicheck "$@" 2>&1) || actual=$?
    [[ $actual == "$expected" ]] || fail "kabicheck $* ended with $actual, not $expected"
}

# check_json STATUS ARGUMENT...: the same, and leaves the JSON report in $report.
check_json() {
    local expected=$1 actual=0
    shift
    report=$(kabicheck --json "$@" 2>"$BATS_TEST_TMPDIR/stderr") || actual=$?
    output=$(cat "$BATS_TEST_TMPDIR/stderr"; jq -c '.findings[]' <<<"$report")
    [[ $actual == "$expected" ]] || fail "kabicheck --json $* ended with $actual, not $expected"
}

fail() {
    printf '%s\n' "$1" "${output-}" >&2
    return 1
}

says() {
    [[ $output == *"$1"* ]] || fail "expected to see: $1"
}

never_says() {
    [[ $output != *"$1"* ]] || fail "expected not to see: $1"
}

# reports FILTER VALUE: jq's compact answer for the last JSON report must be VALUE.
reports() {
    local actual
    actual=$(jq -c "$1" <<<"$report")
    [[ $actual == "$2" ]] || fail "$1 is $actual, not $2"
}

# finds RULE...: the last JSON report has errors or warnings of exactly these rules, in alphabetical order.
finds() {
    reports '[.findings[] | select(.severity != "note") | .rule] | unique | join(" ")' "\"$*\""
}
