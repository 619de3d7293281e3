#!/usr/bin/env bats
# --against, with what nvcc builds.
# shellcheck disable=SC2154
load common
load against/common

DESCRIBED=(debug.cubin debug.ptx)
BARE=(bare.cubin bare.ptx plain.fatbin zstd.fatbin lz4.fatbin relocatable.o)

setup_file() {
    command -v nvcc >/dev/null || return 0
    cd "$BUILT" || return
    copy_sources
    nvcc -arch=sm_90 -G -ptx kernels.cu -o debug.ptx
    nvcc -arch=sm_90 -G -cubin debug.ptx -o debug.cubin
    nvcc -arch=sm_80 -ptx kernels.cu -o bare.ptx
    nvcc -arch=sm_90 -cubin bare.ptx -o bare.cubin
    nvcc -arch=sm_80 -fatbin --no-compress bare.ptx -o plain.fatbin
    nvcc -arch=sm_80 -fatbin -Xfatbin=-compress-all --compress-mode=size bare.ptx -o zstd.fatbin
    nvcc -arch=sm_80 -fatbin -Xfatbin=-compress-all --compress-mode=speed bare.ptx -o lz4.fatbin
    nvcc -arch=sm_90 -rdc=true -c kernels.cu -o relocatable.o
}

@test "unchanged source passes against nvcc's binaries, and is partly checked without debug information" {
    need_nvcc
    copy_sources
    against "${DESCRIBED[@]}" "${BARE[@]}"
    check_json 0 "${NVIDIA[@]}" kernels.cu "${against[@]}"
    finds partly-checked
    reports '[.findings[] | select(.message | contains("/debug."))] | length' 0
    reports '.findings | length' "${#BARE[@]}"
    reports '[.notes[] | select(test("1 type, 2 kernels, 1 device variable"))] | length' $((${#DESCRIBED[@]} + ${#BARE[@]}))
}

@test "a struct that has grown is stale in each of nvcc's binaries" {
    need_nvcc
    copy_sources
    grow_params
    against "${DESCRIBED[@]}" "${BARE[@]}"
    check_json 1 "${NVIDIA[@]}" kernels.cu "${against[@]}"
    finds stale-binary
    stale_in run "${DESCRIBED[@]}" "${BARE[@]}"
    reports '[.findings[].values | [.[]] | unique] | unique' '[[24,32]]'
}

@test "swapped members are stale in nvcc's binaries with debug information" {
    need_nvcc
    copy_sources
    swap_members
    against "${DESCRIBED[@]}"
    check_json 1 "${NVIDIA[@]}" params.h "${against[@]}"
    stale_in Params "${DESCRIBED[@]}"
}

@test "nothing that nvcc describes in its own way is taken for a change, and a type in a namespace is still compared" {
    need_nvcc
    cp "$ROOT/tests/against/varied.cu" .
    nvcc -arch=sm_80 -G -rdc=true -cubin varied.cu -o debug.cubin
    nvcc -arch=sm_100 -lineinfo -cubin varied.cu -o lines.cubin
    check_json 0 "${NVIDIA[@]}" varied.cu --against debug.cubin --against lines.cubin
    reports '[.findings[] | select(.message | contains("debug.cubin")) | .type]' '["Pointed"]'
    reports '[.notes[] | select(test("10 kernels, 2 device variables"))] | length' 2
    sed -i 's/long value, next;/long next, value;/' varied.cu
    check_json 1 "${NVIDIA[@]}" varied.cu --against debug.cubin
    reports '[.findings[] | select(.rule == "stale-binary") | .type]' '["b::Node","nodes"]'
}

@test "a cubin or fat binary that is cut short cannot be checked" {
    need_nvcc
    copy_sources
    head -c 3000 "$BUILT/bare.cubin" >cut.cubin
    head -c -8 "$BUILT/zstd.fatbin" >cut.fatbin
    check_json 2 "${NVIDIA[@]}" params.h --against cut.cubin --against cut.fatbin
    reports '[.failures[] | select(test("damaged or cut short"))] | length' 2
}
