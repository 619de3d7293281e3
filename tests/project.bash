# Small projects for the tests of whole-project checks.
load common

# write FILE LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

use_project() {
    cp -r "$ROOT/fixtures/projects/$1/." .
}

# params FILE [NAME]: a struct whose 'last' is at offset 4, or at 8 where WIDE is defined.
params() {
    write "$1" '#pragma once' '#ifdef WIDE' "typedef double ${2-Params}_real;" '#else' "typedef float ${2-Params}_real;" \
        '#endif' "struct ${2-Params} { ${2-Params}_real first; int last; };"
}

# kernel FILE HEADER [NAME]: a HIP source that needs no runtime header.
kernel() {
    write "$1" "#include \"$2\"" "__attribute__((global)) void run(${3-Params} p) {}"
}

# A host source and a device source around params.h. They agree.
small_project() {
    params params.h
    kernel run.hip params.h
    write main.cpp '#include "params.h"'
}

# database FILE COMMAND [FILE COMMAND]...: writes build/compile_commands.json. The commands run in this folder.
database() {
    mkdir -p build
    jq -n '[$ARGS.positional | range(0; length; 2) as $i | {directory: env.PWD, file: .[$i], command: .[$i + 1]}]' \
        --args "$@" >build/compile_commands.json
}

# checks FILE...: the last JSON report is of exactly these files.
checks() {
    reports '[.files[].path] | join(" ")' "\"$*\""
}

# has_sides NAME...: those of the last JSON report's first file.
has_sides() {
    reports '[.files[0].sides[].name] | join(" ")' "\"$*\""
}

# last_is_at JSON: the offsets of 'last' that the last report's one offset finding gives.
last_is_at() {
    reports '[.findings[] | select(.rule == "offset" and .member == "last") | .values]' "[$1]"
}
