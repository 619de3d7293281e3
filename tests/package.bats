#!/usr/bin/env bats
# Installed copies, and the completions.
load common

# The clone is given this build's objects, so that it only has to link.
setup_file() {
    [[ -z ${KABICHECK_SANITIZED-} ]] || return 0
    cd "$BATS_FILE_TMPDIR" || return
    load publish
    publish origin
    git clone -q "file://$PWD/origin" clone
    lend_build clone
    unset MAKEFLAGS MAKELEVEL
    make -s -C clone install PREFIX="$PWD/first prefix"
    if command -v dpkg-shlibdeps >/dev/null; then
        make -s -C clone deb
        mv clone/build/*.deb kabicheck.deb
    fi
    rm -rf clone
    mv "first prefix" "moved prefix"
}

PREFIX="$BATS_FILE_TMPDIR/moved prefix"

need_install() {
    [[ -z ${KABICHECK_SANITIZED-} ]] || skip "a sanitized build is not installed"
}

# does_its_job PROGRAM PREFIX: it finds the demo's mismatch with its own reader and headers.
does_its_job() {
    cp "$ROOT/fixtures/demo/params.h" .
    run -1 "$1" --no-cache -v "${QUICK[@]}" params.h
    says "'Probe::field' is at offset 8 on host, 16 on amdgcn"
    says "$2/libexec/kabicheck/kabicheck-reader"
    says "$2/share/kabicheck/builtin"
}

@test "installed from a clone that is gone, under a prefix that has moved, it runs through a link" {
    need_install
    ln -s "$PREFIX/bin/kabicheck" linked
    does_its_job ./linked "$PREFIX"
    grep -q '^.TH.*kabicheck-ci' "$PREFIX/share/man/man7/kabicheck-ci.7"
}

@test "the runner needs only the C library, and runs when it is copied alone" {
    need_install
    [[ -e $(pkg-config --variable=libdir glib-2.0)/libglib-2.0.a ]] || skip "this system has no static GLib"
    cp "$PREFIX/bin/kabicheck-probe" .
    output=$(readelf -d kabicheck-probe | grep NEEDED | grep -vE '\[(lib(c|m|dl|pthread)|ld-linux.*)\.so' || true)
    [[ -z $output ]] || fail "it needs more:"
    run ./kabicheck-probe --devices
    report=$output reports '[.programs[] | [.api, .status != "failed"]]' '[["cuda",true],["hip",true],["opencl",true]]'
}

@test "the Debian package runs, and depends on the compilers that it calls" {
    need_install
    [[ -e $BATS_FILE_TMPDIR/kabicheck.deb ]] || skip "dpkg-dev is not installed"
    dpkg-deb -x "$BATS_FILE_TMPDIR/kabicheck.deb" root
    does_its_job root/usr/bin/kabicheck "$PWD/root/usr"
    output=$(dpkg-deb -f "$BATS_FILE_TMPDIR/kabicheck.deb")
    says "Version: $(kabicheck --version | cut -d' ' -f2)"
    [[ $output =~ Depends:.*libclang1-.*\ clang-[0-9]+,\ g\+\+ ]]
    [[ -s root/usr/share/zsh/vendor-completions/_kabicheck && -s root/usr/share/man/man7/kabicheck-ci.7.gz ]]
}

@test "uninstall removes all that was installed, and nothing else" {
    need_install
    cp -r "$PREFIX" "a prefix"
    touch "a prefix"/{bin/other,share/kabicheck/mine}
    make -s -C "$BATS_FILE_TMPDIR/origin" uninstall PREFIX="$PWD/a prefix"
    [[ $(cd "a prefix" && find . -type f -o -name builtin | sort | xargs) == "./bin/other ./share/kabicheck/mine" ]]
}

# bash_offers WORD...: what bash completes the last word to.
bash_offers() {
    # shellcheck disable=SC2016
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _kabicheck kabicheck "${@: -1}" "${@: -2:1}"
        echo "${COMPREPLY[*]}"' "$BUILD/share/bash-completion/completions/kabicheck" kabicheck "$@"
}

@test "bash completes every option, and formats, sides and rules" {
    [[ $(bash_offers -) == "$(kabicheck --help | grep -oE '^  -[-a-z]+' | xargs printf '%s ' | sed 's/ $//')" ]]
    [[ $(bash_offers --format g) == "github gitlab" ]]
    [[ $(bash_offers --format = s) == sarif ]]
    [[ $(bash_offers --sides host,amd) == host,amdgcn ]]
    [[ $(bash_offers --explain stale) == stale-binary ]]
    [[ $(bash_offers --baseline '') == "" ]]
}

@test "zsh completes options and their values" {
    command -v zsh >/dev/null || skip "zsh is not installed"
    cat >drive.zsh <<'EOF'
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; kabicheck() { print \"got \$* \"end; }"
zpty -w shell $'kabicheck --write-b\tx --format sa\t--side-flag amd\t-g --sides host,amd\t'
zpty -r shell seen '*got * end*'
print -r -- $seen
EOF
    run -0 timeout 60 zsh -f drive.zsh "$BUILD/share/zsh/site-functions"
    says "got --write-baseline=x --format sarif --side-flag amdgcn=-g --sides host,amdgcn"
}
