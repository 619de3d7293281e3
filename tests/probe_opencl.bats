#!/usr/bin/env bats
# Real launches, on PoCL. The host compiler's numbers are the reference.
load common

INPUTS=$BATS_TEST_DIRNAME/probe
SHAPES=("$INPUTS/shapes.h" --device-file "$INPUTS/shapes.cl")
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd

need_pocl() {
    [[ -f $OCL_ICD_VENDORS ]] || skip "pocl-opencl-icd is not installed"
}

# probe STATUS [ARGUMENT...] < BUNDLE: runs kabicheck-probe, and leaves its reply in $report and $output.
probe() {
    local expected=$1 actual=0
    shift
    report=$(kabicheck-probe "$@" 2>/dev/null) || actual=$?
    output=$report
    [[ $actual == "$expected" ]] || fail "kabicheck-probe ended with $actual, not $expected"
}

# edited FILTER: ./bundle with its programs changed, and a checksum to match.
edited() {
    jq -c ".programs |= ($1)" bundle >edited
    jq -c --arg sum "$(jq -cjS .programs edited | sha256sum | cut -d' ' -f1)" '.sha256 = $sum' edited
}

@test "a probe names the device, and reads the host's layout back from it" {
    need_pocl
    check_json 0 --probe "${SHAPES[@]}"
    reports '.files[0].sides[1] | [(.device.name, .device.driver | length > 0), .device.architecture, .target]' '[true,true,"spir64","spir64-unknown-unknown"]'
    reports '[.files[0].types[].layouts | map_values(.probed // . | [.size, [.fields[] | .name, .offset, .size]]) | .host == .opencl and .host != null]' '[true,true]'
    reports '[.files[0].types[].layouts.opencl | has("probed")]' '[true,true]'
    says "sent in an array but not by value, for opencl: 'Particle'"
}

@test "each member that the host's bytes miss is reported with the bytes, under the mismatch's cause" {
    need_pocl
    cat >types.h <<'END'
#ifndef __OPENCL_C_VERSION__
typedef struct { float x, y, z; } float3;
#endif
typedef struct { float3 position; short mass; } Body;
END
    check_json 1 --probe --sides host,opencl types.h
    # The pattern counts from 1. mass is at 12 of 16 bytes on the host, and at 16 of 32 in OpenCL C.
    says "'Body::mass' arrives changed on the device, from host, for opencl: by value, sent 0d 0e and read 11 12; in an array, sent 1d 1e and read 31 32"
    reports '[.findings[] | select(.rule == "probe").member] | sort' '["mass","position"]'
    reports '[.findings[] | select(.rule == "probe" or .rule == "offset").cause.message] | unique | length' 1
}

@test "a layout that only the device's own compiler has is found, also by a bundle that is run later" {
    need_pocl
    mkdir -p source/include
    echo 'typedef struct { INDEX index; char tag; } Entry;' >source/include/entry.h
    cat >source/types.h <<'END'
#ifdef POCL_DEVICE_ADDRESS_BITS
#define INDEX WIDE
#else
#define INDEX int
#endif
#include <entry.h>
END
    local case=(--sides "host,opencl" -Isource/include -D'WIDE=unsigned long' source/types.h)
    check 0 "${case[@]}" --probe-bundle bundle
    says "not probed: saved for later"
    check 1 "${case[@]}" --probe
    says "'Entry::tag' is at offset 8 on the device, for opencl, not the declared 4: by value, sent 05 and read 09"
    says "the device's own compiler"
    rm -r source
    probe 1 <bundle
    reports '.programs[0].types[0].moved[0]' '{"member":"tag","what":"offset","declared":4,"probed":8}'
}

@test "a source that the device's compiler refuses is an error with its log" {
    need_pocl
    printf '#ifdef POCL_DEVICE_ADDRESS_BITS\n#error not on this device\n#endif\nstruct S { int a; };\n' >types.h
    check 2 --probe --sides host,opencl types.h
    says "the device's compiler refused the source"
    says "not on this device"
}

@test "--probe-via runs the runner through the user's words, with no shell, past a greeting" {
    need_pocl
    cat >'log in' <<'END'
#!/bin/bash
printf '%s|' "$@" >>calls
echo 'Welcome {user}'
exec "$2"
END
    chmod +x 'log in'
    check 0 --probe-via "'./log in' \$HOME;" "${SHAPES[@]}"
    says "opencl probed on"
    [[ $(<calls) == "\$HOME;|kabicheck-probe|\$HOME;|kabicheck-probe|" ]]
}

@test "a command that is missing, fails, answers nothing or hangs is an error with the cause" {
    check 2 --probe-via ./absent "${SHAPES[@]}"
    says "opencl could not be probed"
    says "absent"
    check 2 --probe-via 'sh -c "echo no route to host >&2; exit 255"' "${SHAPES[@]}"
    says "ended with status 255 and no whole reply: no route to host"
    check 2 --probe-via true "${SHAPES[@]}"
    says "ended with status 0 and no whole reply"
    check 2 --probe-via 'sh -c "sleep 60"' --timeout 1 "${SHAPES[@]}"
    says "sh timed out"
}

@test "no device is an error, for kabicheck and for a saved bundle" {
    mkdir nothing
    OCL_ICD_VENDORS=$PWD/nothing check 2 --probe --probe-bundle bundle "${SHAPES[@]}"
    says "--probe found no device: there is no OpenCL"
    OCL_ICD_VENDORS=$PWD/nothing probe 2 <bundle
    reports '[.verdict, .programs[].status]' '["error","no-device"]'
}

@test "a bundle is replaced whole, and is the same bytes each time" {
    head -c 100000 /dev/zero >first
    check 0 --probe-bundle first "${SHAPES[@]}"
    check 0 --probe-bundle second "${SHAPES[@]}"
    cmp first second
    check 2 --probe-bundle absent/bundle "${SHAPES[@]}"
    says "the bundle was not saved"
}

@test "a bundle that is cut, damaged, of another version or out of bounds is refused" {
    check 0 --probe-bundle bundle "${SHAPES[@]}"
    probe 2 </dev/null
    says "it is empty"
    probe 2 < <(head -c 500 bundle)
    says "not a whole bundle"
    probe 2 <<<'{"schema": 1}'
    says "not a bundle"
    probe 2 < <(jq '.version = 2' bundle)
    says "has format version 2, and this kabicheck-probe reads version 1"
    probe 2 < <(jq '.programs[0].types[0].numbers[0].declared += 1' bundle)
    says "checksum is wrong"
    local edit
    for edit in '.[0].types[0].numbers[0].slot = 99999' '.[0].slots = -1' '.[0].types[0].send.members[0].size = 1e6' \
        '.[0].kernels = [1]' 'del(.[0].code)' '.[0].types = []'; do
        probe 2 < <(edited "$edit")
        says "the bundle is malformed"
    done
    probe 2 < <(edited '.[0].api = "metal"')
    says "no back end named 'metal'"
}
