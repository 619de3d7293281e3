#!/usr/bin/env bats
# Copies in a source that nvcc accepts, and in which clang has an error.

load common

write_source() {
    printf '%s\n' '#ifdef __clang__' '#define WIDE no_such_type' '#else' '#define WIDE double' '#endif' \
        '__constant__ float table[4];' '#define PUT(x) cudaMemcpyToSymbol(table, x, sizeof x)' \
        'void put(const void *from, size_t size) { cudaMemcpyToSymbol(table, from, size); }' "$@" >a.cu
}

@test "each copy that an error hides is said, and the others are checked" {
    need_nvcc
    write_source \
        'void direct() { WIDE v[4]; cudaMemcpyToSymbol(table, v, sizeof v); }' \
        'void wrapped() { WIDE v[4]; put(v, sizeof v); }' \
        'void in_macro() { WIDE v[4]; PUT(v); }' \
        'void cast() { cudaMemcpyToSymbol(table, (WIDE *)0, 4 * sizeof(WIDE)); }' \
        'void too_long() { double v[4]; PUT(v); }' \
        'void right() { float v[4]; PUT(v); put(v, sizeof v); }' \
        'void generic() { float v[4]; [](auto &w) { cudaMemcpyToSymbol(table, w, sizeof w); }(v); }' \
        'void left_out() {' '#if 0' 'cudaMemcpyToSymbol(table, 0, 1);' '#endif' '}'
    check_json 1 a.cu --sides nvcc-host,nvcc
    reports '[.findings[] | select(.severity != "note") | [.location.line, .rule]] | sort' \
        '[[9,"not-followed"],[10,"not-followed"],[11,"not-followed"],[12,"not-followed"],[13,"copy"]]'
}

@test "a copy in a template's method is not lost for standing outside its class" {
    need_nvcc
    write_source 'WIDE unrelated;' 'template <class T> struct Table { void put(T *from); };' \
        'template <class T> void Table<T>::put(T *from) { cudaMemcpyToSymbol(table, from, sizeof table); }'
    check_json 0 a.cu --sides nvcc-host,nvcc
    reports '[.findings[] | select(.rule == "not-followed")]' '[]'
}

@test "the omp.h of GCC is no error that could hide a copy" {
    need_nvcc
    printf '%s\n' '#include <omp.h>' '__constant__ int threads;' \
        'void put() { omp_lock_t locks[2]; cudaMemcpyToSymbol(threads, locks, sizeof locks); }' >a.cu
    check_json 1 a.cu --sides nvcc-host,nvcc
    reports '[.findings[] | select(.severity != "note") | [.location.line, .rule]]' '[[3,"copy"]]'
}

@test "a copy that an error hides in a template is said, in the template or where it is called" {
    local copy='cudaMemcpyToSymbol(table, v, sizeof v);'
    need_nvcc
    write_source \
        "template <class T> void wide() { WIDE v[4]; $copy }" \
        "template <class T> struct Table { void inside() { WIDE v[4]; $copy } void outside(); void any(); };" \
        "template <class T> void Table<T>::outside() { WIDE v[4]; $copy }" \
        "template <class T> void Table<T>::any() { T v[4]; $copy }" \
        "template <class T> void fill() { T v[4]; $copy }" \
        'void a() { wide<int>(); Table<float>().inside(); Table<float>().outside(); }' \
        'void b() { Table<WIDE>().any(); }' \
        'void c() { fill<WIDE>(); }' \
        'void right() { fill<float>(); Table<float>().any(); }' \
        'struct Other { void any(); }; void generic() { [](auto other) { other.any(); }(Other()); }'
    check_json 0 a.cu --sides nvcc-host,nvcc
    reports '[.findings[] | select(.rule == "not-followed") | .location.line] | sort' '[9,10,11,15,16]'
}
