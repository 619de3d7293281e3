#!/usr/bin/env bats
# What a plain host is lent of the vendors' names, and what counts as one.

load project

# header LINE...: a.h ends with a struct whose 'last' only the plain host has at offset 8.
header() {
    printf '%s\n' "$@" '#if defined __CUDACC__ || defined __HIPCC__' 'typedef int Count;' '#else' 'typedef long Count;' \
        '#endif' 'struct Job { Count count; int last; };' >a.h
}

CUDA=(--sides "host,nvptx" --builtin-headers)

@test "handles and error codes do not cost the plain host" {
    header 'struct Queue { cudaStream_t stream; cudaError_t error; cudaTextureObject_t texture; };' \
        'inline bool fine(cudaError_t error) { return error == cudaSuccess; }' 'void wait(cudaEvent_t event);'
    check_json 1 "${CUDA[@]}" a.h
    reports '[.findings[] | select(.severity != "note") | .type] | unique' '["Job"]'
    reports '.files[0].types[] | select(.name == "Queue") | [.status, .layouts.host.size]' '["match",24]'
    header 'hipError_t run(hipStream_t stream);'
    check_json 1 "${QUICK[@]}" a.h
    last_is_at '{"host":8,"amdgcn":4}'
}

@test "vector and half types are never lent" {
    header 'void run(cudaStream_t stream);' 'struct Point { float2 at; };'
    check 2 "${CUDA[@]}" a.h
    says float2
    never_says "'cudaStream_t'"
}

@test "a name is a vendor's only if the vendor's headers have it" {
    for name in CUTOFF hipster; do
        printf '#ifdef __HIPCC__\n#define %s 4\n#endif\nstruct A { int v[%s]; };\n' $name $name >a.h
        check 2 --builtin-headers a.h
        says "does not compile on host"
    done
    printf 'struct A { int v; };\ninline void stop() { cudaDeviceSynchronize(); }\n' >a.cuh
    check 0 --builtin-headers a.cuh
    says "not checked against plain C++"
}
