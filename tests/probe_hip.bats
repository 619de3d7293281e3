#!/usr/bin/env bats
# The HIP back end: the real library as far as "no device", and from there a test double. No AMD GPU is involved.
load common

export CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1
TYPES=$BATS_FILE_TMPDIR/types.h
BUNDLE=$BATS_FILE_TMPDIR/bundle

has_hip() {
    [[ -f /usr/include/hip/hip_runtime_api.h && $(uname -m) == x86_64 && -x $LLVM/ld.lld ]]
}

need_hip() {
    has_hip || skip "this needs libamdhip64-dev and lld, on x86-64"
}

setup_file() {
    has_hip || return 0
    cd "$BATS_FILE_TMPDIR" || return
    cat >"$TYPES" <<'END'
struct Ray { char kind; double length; unsigned flags : 5; };
#ifdef __HIP__
extern "C" __attribute__((device)) float from_a_device_library(float);
__attribute__((device)) float (*users_variable)(float) = from_a_device_library;
__attribute__((global)) void users_kernel(float *x) { *x = from_a_device_library(*x); }
#endif
END
    kabicheck --builtin-headers --sides host,amdgcn:gfx1100 --probe-bundle "$BUNDLE" --keep-temps temps "$TYPES"
    c++ -x c++ -w -shared -fPIC -o kernels.so "$(grep -rl --include='*.hip' KABICHECK_SEND temps)"
    local major
    for major in 5 6 7; do
        mkdir -p "hip$major/lib"
        cc -shared -fPIC -D__HIP_PLATFORM_AMD__ -DMAJOR=$major -Wall -Werror -o "hip$major/lib/libamdhip64.so.$major" \
            "$BATS_TEST_DIRNAME/probe/hip_double.c"
    done
}

use_double() {
    need_hip
    export ROCM_PATH=$BATS_FILE_TMPDIR/hip$1 HIP_DOUBLE_KERNELS=$BATS_FILE_TMPDIR/kernels.so
}

@test "the real HIP runtime with no device is an error, whether the side is named or all default sides lack one" {
    need_hip
    check 2 --probe "${QUICK[@]}" "$TYPES"
    says "amdgcn could not be probed: there is no HIP device"
    check 2 --probe --builtin-headers "$TYPES"
    says "--probe found no device"
}

@test "the code object is whole, holds only the probe, and takes the struct as its third argument" {
    need_hip
    jq -r '.programs[0].code' "$BUNDLE" | base64 -d >code
    output=$("$LLVM/llvm-readelf" --file-header --dyn-syms --notes code)
    says "DYN (Shared object file)"
    says "amdhsa.target:   amdgcn-amd-amdhsa--gfx1100"
    says "kabicheck_measure_1.kd"
    says "kabicheck_send_1.kd"
    never_says users_
    [[ $("$LLVM/llvm-nm" --undefined-only code) == "" ]]
    [[ $(tr -s ' \n' ' ' <<<"$output") == *".offset: 16 .size: 24 .value_kind: by_value"* ]]
    # The stride's word is slot 1 and 24 bytes.
    output=$("$LLVM/llvm-objdump" --disassemble-symbols=kabicheck_measure_1 code)
    says ", 24"
    says s_endpgm
}

@test "HIP 5, 6 and 7 are each given a code object of their version, built for their device" {
    local major
    for major in 5 6 7; do
        use_double $major
        check_json 0 --probe "${QUICK[@]}" "$TYPES"
        reports '.files[0].sides[1] | [.target, .device[]]' "[\"amdgcn-amd-amdhsa--gfx1100\",\"Test Double\",\"$major.2.3\",\"gfx1100:xnack-\"]"
        reports '.files[0].types[0].layouts | .amdgcn.probed == (.host | del(.align))' true
    done
}

@test "a generic target is probed on a device of its family, and a HIP that is too old for it is named" {
    use_double 7
    check_json 0 --probe --builtin-headers --sides host,amdgcn:gfx11-generic "$TYPES"
    reports '.files[0].sides[1].target' '"amdgcn-amd-amdhsa--gfx11-generic"'
    reports '.files[0].types[0].layouts | .["amdgcn:gfx11-generic"].probed == (.host | del(.align))' true
    use_double 6
    check 2 --probe --builtin-headers --sides host,amdgcn:gfx11-generic "$TYPES"
    says "gfx11-generic needs HIP 6.3 or later, and the device has HIP 6.2.3"
}

@test "of two HIPs, the one whose headers were read is loaded" {
    need_hip
    mkdir -p sdk/{bin,include}
    ln -s /usr/include/hip sdk/include
    cp -r "$BATS_FILE_TMPDIR/hip6/lib" sdk
    install /bin/true sdk/bin/hipcc
    unset ROCM_PATH
    PATH=$PWD/sdk/bin:$PATH LD_LIBRARY_PATH=$BATS_FILE_TMPDIR/hip7/lib HIP_DOUBLE_KERNELS=$BATS_FILE_TMPDIR/kernels.so \
        check_json 0 --probe --sides host,amdgcn "$TYPES"
    reports '.files[0].sides[1].device.driver' '"6.2.3"'
}

@test "a ROCM_PATH whose runtime is missing or does not load is said, and no other takes its place" {
    need_hip
    mkdir -p rocm/lib
    export ROCM_PATH=$PWD/rocm LD_LIBRARY_PATH=$BATS_FILE_TMPDIR/hip7/lib
    run -2 kabicheck-probe <"$BUNDLE"
    says "ROCM_PATH is '$PWD/rocm', which has no libamdhip64"
    touch rocm/lib/libamdhip64.so.6
    run -2 kabicheck-probe <"$BUNDLE"
    says "rocm/lib/libamdhip64.so.6 does not load"
}

@test "default sides with no device are named, and pass if another has one; a named side does not" {
    use_double 5
    check 0 --probe --builtin-headers "$TYPES"
    says "amdgcn probed on Test Double"
    says "nvptx not probed: there is no CUDA"
    check 2 --probe --builtin-headers --sides host,amdgcn,nvptx "$TYPES"
    says "nvptx could not be probed: there is no CUDA"
}

@test "an architecture that the user names is kept, and the driver's refusal is an error" {
    use_double 5
    check 2 --probe --builtin-headers --sides host,amdgcn:gfx90a "$TYPES"
    says "refused the code for amdgcn-amd-amdhsa--gfx90a: hipModuleLoadDataEx failed with hipErrorNoBinaryForGpu"
}

@test "bytes that a launch changes are found, though every offset is right" {
    use_double 5
    HIP_DOUBLE_FAULT='shift' check_json 1 --probe "${QUICK[@]}" "$TYPES"
    reports '[.findings[] | [.rule, .member]] | sort' '[["probe","flags"],["probe","kind"],["probe","length"]]'
    says "'Ray::kind' arrives changed on the device, for amdgcn: by value, sent 01 and read 02\""
}

@test "after a launch that faults the other types are still sent, and it is a mismatch only if that type has moved" {
    use_double 5
    echo 'struct First { long a, b, c; }; struct Second { long a, b, c; };' >two.h
    check 0 --builtin-headers --sides host,amdgcn:gfx1100 --probe-bundle bundle --keep-temps temps two.h
    local source
    source=$(grep -rl --include='*.hip' KABICHECK_SEND temps)
    export HIP_DOUBLE_KERNELS=$PWD/kernels.so HIP_DOUBLE_FAULT=kabicheck_send_1
    c++ -x c++ -w -shared -fPIC -o kernels.so "$source"
    check_json 2 --probe "${QUICK[@]}" two.h
    says "as 'First' was sent, hipDeviceSynchronize failed with hipErrorLaunchFailure"
    reports '[.files[0].types[].layouts.amdgcn.probed.size]' '[24,24]'
    c++ -x c++ -w -shared -fPIC -o kernels.so -D'a=padding, a' "$source"
    run -1 kabicheck-probe <bundle
    report=$output reports '[.programs[0].types[] | [.name, has("failed"), (.changed | length)]]' '[["First",true,0],["Second",false,3]]'
}

@test "a driver's error, crash, exit, silence or hang is status 2 with the cause" {
    use_double 5
    HIP_DOUBLE_FAULT=crash check 2 --probe "${QUICK[@]}" "$TYPES"
    says "amdgcn could not be probed"
    says "crashed"
    local fault
    for fault in "fail:hipDeviceSynchronize failed with hipErrorLaunchFailure" "exit:ended the process with status 0" \
        "silent:did not write its result"; do
        HIP_DOUBLE_FAULT=${fault%%:*} run -2 kabicheck-probe <"$BUNDLE"
        says "${fault#*:}"
    done
    HIP_DOUBLE_FAULT=hang run -2 kabicheck-probe --timeout 1 <"$BUNDLE"
    says "timed out"
}
