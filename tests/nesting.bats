#!/usr/bin/env bats
# Small inputs that nest deeply take little time and memory, or are refused at once.

load common

# nested COUNT MEMBER: so many structs, each defined inside the last.
nested() {
    printf 'struct S%d {\n' $(seq "$1")
    echo "$2"
    printf '} m;\n%.0s' $(seq 2 "$1")
    echo '};'
}

# capped STATUS ARGUMENT...: as check, with 3 seconds of processor time for each program.
capped() {
    # shellcheck disable=SC2016
    run "-$1" bash -c 'ulimit -t 3; exec "$@"' - kabicheck "${QUICK[@]}" "${@:2}"
}

@test "structs that are defined 40 deep are checked down to the innermost" {
    nested 40 $'#ifdef __HIPCC__\nfloat a;\n#else\nint a;\n#endif' >a.h
    capped 1 a.h
    says "::S40::a' is an integer on host, floating-point on amdgcn"
}

@test "structs that are defined 1,500 deep are refused by name, also in an included file" {
    nested 1500 'int a;' >deep.h
    echo '#include "deep.h"' >a.h
    capped 2 a.h
    says "deep.h:257: more than 256 structs are defined inside one another, which is the limit"
}

@test "an array of 20,000 dimensions is refused by name" {
    echo "struct A { char a$(printf '[1]%.0s' $(seq 20000)); };" >a.h
    capped 2 a.h
    says "a.h:1: an array has more than 1024 dimensions, which is the limit"
}
