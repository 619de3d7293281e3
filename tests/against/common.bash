# Shared by the tests of --against. The binaries are built once, in a folder of their own, as in another checkout.
# shellcheck disable=SC2034
# To a plain host the kernels are functions with an unknown attribute, which is quicker than a host pass.
NVIDIA=(--sides "host,nvptx" --builtin-headers)
BUILT=$BATS_FILE_TMPDIR

copy_sources() {
    cp "$ROOT"/tests/against/{params.h,kernels.cu} .
}

hip() {
    "$LLVM/clang" -x hip --offload-arch=gfx90a -nogpuinc -nogpulib -O1 "$@"
}

code_object() {
    hip --offload-device-only --no-gpu-bundle-output -c "$@"
}

grow_params() {
    sed -i 's/double gain;/double gain, more;/' params.h
}

swap_members() {
    sed -i 's/int count;/float scale ;/; s/float scale;/int count;/' params.h
}

# against FILE...: sets $against to the options that name these built files.
against() {
    against=()
    for name in "$@"; do
        against+=(--against "$BUILT/$name")
    done
}

# stale_in NAME FILE...: each of the built files is reported for this type, kernel or variable.
stale_in() {
    local subject=$1 name
    shift
    for name in "$@"; do
        reports "any(.findings[]; .rule == \"stale-binary\" and .type == \"$subject\" and (.message | contains(\"/$name\")))" true
    done
}
