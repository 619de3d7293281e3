#!/usr/bin/env bats
# Holds the stand-in headers of src/builtin against the vendors' own, with the compilers alone. HIP's are those under
# ROCM_PATH, or the system's, and the stand-ins are given their version.

setup() {
    set -o pipefail
    clang=${CLANG:-$(<"${KABICHECK_BUILD:-$BATS_TEST_DIRNAME/../build}/llvm-bindir")/clang}
    data=$BATS_TEST_DIRNAME/builtin
    builtin=$BATS_TEST_DIRNAME/../src/builtin
    cd "$BATS_TEST_TMPDIR" || return
}

# Skips the test unless VENDOR's SDK is installed.
need_sdk() {
    if [[ $1 == cuda ]]; then
        command -v nvcc >/dev/null || skip "no CUDA SDK: nvcc is not on PATH"
        cuda=$(nvcc --dryrun -E unit.cu 2>&1 | sed -n 's/^#\$ TOP=//p')
        grep -qs 'define CUDA_VERSION 130' "$cuda/include/cuda.h" || skip "no CUDA 13.0 headers beside nvcc"
    else
        [[ -f ${ROCM_PATH:-/usr}/include/hip/hip_version.h ]] || skip "no HIP SDK"
        rocm=(${ROCM_PATH:+-isystem "$ROCM_PATH/include"})
        hip_version=$(($(echo HIP_VERSION | g++ "${rocm[@]}" -E -P -include hip/hip_version.h - | tail -1)))
    fi
}

# compile VENDOR real|builtin SIDE ARGUMENT...: prints assembly or LLVM's text.
compile() {
    local vendor=$1 headers=$2 side=$3 command
    shift 3
    case $side in
    gcc) command=(gcc -x c) ;;
    g++) command=(g++ -x c++) ;;
    clang++) command=("$clang" -x c++ -emit-llvm) ;;
    msvc) command=("$clang" -x c++ -emit-llvm --target=x86_64-pc-windows-msvc -ffreestanding) ;;
    aarch64) command=("$clang" -x c++ -emit-llvm --target=aarch64-linux-gnu -ffreestanding) ;;
    host | device) command=("$clang" -x "$vendor" -emit-llvm "--offload-$side-only" -nogpulib) ;;
    esac
    case $vendor-$headers-$side in
    cuda-*-host | cuda-*-device) command+=(--offload-arch=sm_90 --cuda-feature=+ptx80) ;;&
    hip-*-host | hip-*-device) command+=(--offload-arch=gfx90a -nogpuinc --no-gpu-bundle-output) ;;&
    cuda-builtin-host | cuda-builtin-device)
        command+=(-nogpuinc --cuda-path=/nonexistent -D__CUDACC__ -include cuda_runtime.h) ;;
    cuda-real-host | cuda-real-device) command+=("--cuda-path=$cuda") ;;
    cuda-real-*) command+=(-isystem "$cuda/include") ;;
    hip-builtin-host | hip-builtin-device) command+=(-include kabicheck_hip_language.h) ;;
    hip-real-host | hip-real-device)
        # HIP 5 and 6 expect these of an older clang.
        command+=(-include __clang_hip_runtime_wrapper.h -D__AMDGCN_WAVEFRONT_SIZE=64
            -include "$builtin/common/before_hip_5.h") ;;
    hip-*) command+=(-D__HIP_PLATFORM_AMD__) ;;
    esac
    if [[ $headers == real ]]; then
        command+=("${rocm[@]}")
    else
        command+=(-isystem "$builtin/$vendor" ${hip_version:+"-DKABICHECK_HIP_VERSION=$hip_version"})
    fi
    "${command[@]}" -w -S -o - "$@"
}

# Prints the list on standard input in the form of declarations.awk.
expand_list() {
    local name members member vector lanes=(x y z w)
    while read -r name members; do
        case $name in
        '#') ;;
        vectors)
            for vector in {{,u}{char,short,int,long,longlong},float,double}{1,2,3,4}; do
                echo "$vector ${lanes[*]:0:${vector: -1}}"
            done | expand_list
            ;;
        *)
            echo "type $name"
            for member in $members; do echo "member $name $member"; done
            ;;
        esac
    done
}

# listed_for VENDOR: its list of types. A line that starts with "5:" or "6,7:" is for those versions of HIP alone.
listed_for() {
    local major=$((${hip_version:-70000000} / 10000000))
    sed -E "s/^([0-9],)*$major(,[0-9])*: //; /^[0-9,]+:/d" "$data/$1.types"
}

# declared VENDOR SIDE: what the stand-ins declare, less their helpers and the compiler's typedefs.
declared() {
    local bare=(-ffreestanding -fsyntax-only -Xclang -ast-dump)
    "$clang" -x c++ "${bare[@]}" -include stddef.h -include stdint.h /dev/null |
        awk -f "$data/declarations.awk" >standard
    compile "$1" builtin "$2" "${bare[@]}" "$data/$1.h" | awk -f "$data/declarations.awk" |
        grep -vxFf standard | grep -v __kabicheck_
}

# facts VENDOR real|builtin SIDE: the name and value of each fact in facts.src.
facts() {
    compile "$@" facts.src | sed -nE \
        -e 's/^\s*\.size\s+fact_(\w+), ([0-9]+)$/\1 \2/p' \
        -e 's/^@"?\??fact_(\w+).* global \[([0-9]+) x i8\].*/\1 \2/p' |
        awk '{ print $1, $2 - 1 }'
}

# same_facts VENDOR SIDE HEADER: the declarations on standard input come out alike both ways.
same_facts() {
    local job count
    {
        printf '#include <%s>\n' "$3" "$data/facts.h"
        awk -f "$data/facts.awk"
    } >facts.src
    facts "$1" real "$2" >real.txt 3>&- &
    job=$!
    facts "$1" builtin "$2" >builtin.txt
    count=$(compile "$1" builtin "$2" -E facts.src | grep -o 'char fact_' | wc -l)
    wait "$job"
    # One line for each fact in the source, or the output was not understood.
    [[ $(wc -l <real.txt) == "$count" ]]
    diff real.txt builtin.txt
}

# same_layouts VENDOR SIDE...
same_layouts() {
    local vendor=$1 side
    shift
    need_sdk "$vendor"
    listed_for "$vendor" | expand_list >wanted
    declared "$vendor" clang++ | grep -v '^type ' >>wanted
    for side; do same_facts "$vendor" "$side" "$data/$vendor.h" <wanted; done
}

@test "every stand-in type is on the list" {
    for vendor in cuda hip; do
        listed_for "$vendor" | expand_list | sed -n 's/<.*//; /^type /p' | sort -u >listed
        for side in clang++ device; do declared "$vendor" "$side"; done | grep '^type ' | sort -u >found
        diff listed found
    done
}

@test "CUDA types match under g++ and clang++" { same_layouts cuda g++ clang++; }

@test "CUDA types match in the host and device passes" { same_layouts cuda host device; }

@test "CUDA vectors match in C, for Windows and for aarch64" {
    need_sdk cuda
    grep -E '^vectors|^dim3|4_(16|32)a$' "$data/cuda.types" | expand_list >wanted
    for side in gcc msvc aarch64; do same_facts cuda "$side" vector_types.h <wanted; done
}

@test "HIP types match under g++ and clang++" { same_layouts hip g++ clang++; }

@test "HIP types match in the host and device passes" { same_layouts hip host device; }

@test "HIP's newer bfloat16 types match in the host and device passes" {
    need_sdk hip
    ((hip_version >= 60400000)) || skip "needs HIP 6.4 or later in ROCM_PATH"
    printf '%s\n' "__hip_bfloat16_raw x" "__hip_bfloat162_raw x y" "__hip_bfloat16" "__hip_bfloat162 x y" | expand_list >wanted
    for side in host device; do same_facts hip "$side" hip/hip_bf16.h <wanted; done
}

@test "by themselves the stand-ins have the layouts of HIP 7" {
    for side in g++ device; do compile hip builtin "$side" "$data/hip_7.cpp" >/dev/null; done
    compile hip builtin msvc -U__clang__ -U__has_attribute "$data/hip_7.cpp" >/dev/null
}

@test "those are the layouts of the real HIP 7" {
    need_sdk hip
    ((hip_version / 10000000 == 7)) || skip "needs HIP 7 in ROCM_PATH"
    for side in g++ device; do compile hip real "$side" "$data/hip_7.cpp" >/dev/null; done
    compile hip real msvc -U__clang__ -U__has_attribute -I "$builtin/freestanding" -include cstdint "$data/hip_7.cpp" \
        >/dev/null
}

@test "HIP vectors match in C" {
    need_sdk hip
    expand_list <<<vectors >wanted
    same_facts hip gcc hip/hip_runtime_api.h <wanted
}

@test "the stand-ins compile in C, and for targets with no C library" {
    for vendor in cuda hip; do
        for side in gcc msvc aarch64; do compile "$vendor" builtin "$side" "$data/$vendor.h" >/dev/null; done
    done
}

@test "plain host code compiles" {
    for vendor in cuda hip; do
        for side in g++ clang++; do
            compile "$vendor" builtin "$side" -include "$data/$vendor.h" "$data/host.cpp" >/dev/null
        done
    done
}

@test "a program with kernels compiles in every pass" {
    for vendor in cuda hip; do
        for side in host device; do compile "$vendor" builtin "$side" "$data/program.cu" >/dev/null; done
    done
}
