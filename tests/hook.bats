#!/usr/bin/env bats
# The hook, taken from a git URL by the real pre-commit, and run by real commits.
load common
load publish

setup_file() {
    publish "$BATS_FILE_TMPDIR/origin"
}

# A project in which Params reaches a kernel, and takes a member's type from another header.
start_project() {
    git init -q
    git config user.name test
    git config user.email test@example.invalid
    mkdir "my include"
    echo 'typedef int index_t;' >"my include/types.h"
    printf '%s\n' '#include "my include/types.h"' 'struct Params { index_t first; float scale; };' >params.h
    printf '%s\n' '#include "params.h"' '__global__ void run(Params) {}' >kernels.hip
    echo 'int main() {}' >tool.cpp
    printf '%s\n' 'sides: [host, amdgcn]' 'builtin-headers: true' >.kabicheck.yaml
    git add .
}

with_pre_commit() {
    command -v pre-commit >/dev/null || skip "pre-commit is not installed"
    export PRE_COMMIT_HOME=$BATS_TEST_TMPDIR/pre-commit
    start_project
    cat >.pre-commit-config.yaml <<EOF
repos:
  - repo: file://$BATS_FILE_TMPDIR/origin
    rev: $(git -C "$BATS_FILE_TMPDIR/origin" rev-parse HEAD)
    hooks: [{id: kabicheck, verbose: true}]
EOF
    git add .
    pre-commit install --install-hooks
}

# commit STATUS
commit() {
    run "-$1" git commit -am change
}

break_the_typedef() {
    printf '%s\n' '#ifdef __HIP_DEVICE_COMPILE__' 'typedef long index_t;' '#else' 'typedef int index_t;' '#endif' >"my include/types.h"
}

# Hides every kabicheck on PATH, and no other program.
uninstall() {
    mkdir "$BATS_TEST_TMPDIR/bin"
    printf '#!/bin/sh\nexit 127\n' >"$BATS_TEST_TMPDIR/bin/kabicheck"
    chmod +x "$BATS_TEST_TMPDIR/bin/kabicheck"
    PATH=$BATS_TEST_TMPDIR/bin:$PATH
}

@test "a good commit passes, and a bad one is stopped, even through an included typedef" {
    with_pre_commit
    commit 0
    says "1 type"
    sed -i 's/float scale;/\n#ifdef __HIP__\nint pad;\n#endif\nfloat scale;/' params.h
    commit 1
    says "'Params::scale' is at offset 4 on host, 8 on amdgcn"
    git checkout -q HEAD params.h
    break_the_typedef
    commit 1
    says "'Params::scale' is at offset 4 on host, 8 on amdgcn"
    [[ $(git rev-list --count HEAD) == 1 ]]
}

@test "a commit that touches no GPU code passes, although the project has a mismatch" {
    with_pre_commit
    break_the_typedef
    git commit -qam start --no-verify
    echo '// edited' >>tool.cpp
    commit 0
    says "the edited files affect no GPU code"
}

@test "a commit that only deletes a file is checked, and --all-files checks the whole work tree" {
    with_pre_commit
    git commit -qm start --no-verify
    break_the_typedef
    run -1 pre-commit run --all-files
    git rm -qf "my include/types.h"
    commit 1
    says "'my include/types.h' file not found"
}

@test "with no kabicheck installed, the hook builds one in its clone" {
    [[ -z ${KABICHECK_SANITIZED-} ]] || skip "the hook does not link a sanitized build"
    with_pre_commit
    uninstall
    clone=$(echo "$PRE_COMMIT_HOME"/repo*)
    lend_build "$clone"
    break_the_typedef
    commit 1
    says "'Params::scale' is at offset 4 on host, 8 on amdgcn"
    [[ -x $clone/build/kabicheck ]]
}

@test "if kabicheck is neither installed nor can be built, the hook says what to install, and stops only commits of sources" {
    with_pre_commit
    uninstall
    LLVM_CONFIG=absent commit 1
    says "kabicheck is not installed, and could not be built"
    says "scripts/install-packages build"
    git commit -qm start --no-verify
    echo '# edited' >>.kabicheck.yaml
    echo 'all:' >Makefile
    git add .
    LLVM_CONFIG=absent commit 0
    says "nothing was checked, but no edited file is a source"
    mv kernels.hip "my kernels.CU"
    git add .
    LLVM_CONFIG=absent commit 1
}

@test "without kabicheck, neither a source in the hook's args nor a system that is not Linux stops other commits" {
    publish origin
    uninstall
    printf '#!/bin/sh\necho Darwin\n' | install /dev/stdin "$BATS_TEST_TMPDIR/bin/uname"
    touch blur.comp notes.txt
    run -0 origin/scripts/pre-commit-hook --shader blur.comp notes.txt
    says "kabicheck runs only on Linux"
    run -2 origin/scripts/pre-commit-hook --shader blur.comp notes.txt blur.comp
}

@test "the manual's plain git hook passes a good commit and stops a bad one" {
    start_project
    sed -n '/^    #!\/bin\/sh/,/^$/s/^    //p' "$ROOT/man/kabicheck-ci.7.md" >.git/hooks/pre-commit
    chmod +x .git/hooks/pre-commit
    commit 0
    break_the_typedef
    commit 1
    says "'Params::scale' is at offset 4 on host, 8 on amdgcn"
}
