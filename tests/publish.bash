# For the tests that take kabicheck from a git URL, as a user does.

# publish FOLDER: makes a repository of the working tree, edits included.
publish() {
    mkdir "$1"
    cp -r "$ROOT"/{Makefile,src,man,scripts,.pre-commit-hooks.yaml} "$1"
    git -C "$1" init -q
    commit_all "$1"
}

# commit_all FOLDER
commit_all() {
    git -C "$1" add -A
    git -C "$1" -c user.name=test -c user.email=test@example.invalid commit -qm change
}

# lend_build CLONE: gives it this build's objects, as if it had just compiled them.
lend_build() {
    mkdir -p "$1/build"
    cp "$BUILD/llvm-bindir" "$1/build"
    cp -r "$BUILD/obj" "$1/build"
    find "$1/build" -name '*.d' -delete
}
