"""pack.py PREFIX ROOT LLVM-MAJOR: makes the kabicheck that is installed under ROOT independent of the conda PREFIX.

All that is added goes under ROOT/lib/kabicheck, so the archive can be unpacked over ~/.local or /usr/local. A wheel
cannot hold symbolic links, so there are none.
"""
import os
import re
import shutil
import sys
from pathlib import Path

from elf import TOOLS, needed_libraries, newest_glibc, run
from notices import write_notices
from shrink import shrink_llvm

OLDEST_GLIBC = (2, 28)
PART_OF_GLIBC = re.compile(r"(libc|libm|libdl|librt|libpthread|ld-linux-x86-64)\.so\.\d")


def copy_libraries(file: Path, prefix: Path, folder: Path) -> None:
    """Copies what the file needs, and what those need."""
    for name in needed_libraries(file):
        if not PART_OF_GLIBC.fullmatch(name) and not (folder / name).exists():
            shutil.copy(prefix / "lib" / name, folder / name)
            copy_libraries(folder / name, prefix, folder)


def point_at(folder: Path, file: Path, *options: str) -> None:
    relative = os.path.relpath(folder, file.parent)
    run("patchelf", *options, "--set-rpath", f"$ORIGIN/{relative}", file)


def main(prefix: Path, root: Path, llvm: str) -> None:
    own = root / "lib/kabicheck"
    libraries = own / "lib"
    headers = Path("lib/clang", llvm, "include")
    shutil.copytree(prefix / headers, own / headers)
    # clang comes without conda's .cfg files, which would hide the system's headers. ld.lld links the probe for AMD.
    tools = ["bin/clang", "bin/ld.lld"]
    (own / "bin").mkdir()
    for tool in tools:
        shutil.copy(prefix / tool, own / tool)

    ours = [*root.glob("bin/*"), *root.glob("libexec/kabicheck/*")]
    programs = [*ours, *(own / tool for tool in tools)]
    for program in programs:
        copy_libraries(program, prefix, libraries)
    shrink_llvm(prefix, libraries, programs)
    shared = sorted(libraries.glob("*.so*"))

    for file in programs + shared:
        run(TOOLS + "strip", file)
        if newest_glibc(file) > OLDEST_GLIBC:
            raise SystemExit(f"make dist: {file.name} needs a glibc later than 2.28")
    # Any other run path would be the builder's own folder. An RPATH comes before LD_LIBRARY_PATH, where a cluster's
    # modules put older libraries. But it would also apply to what the vendors' libraries need, so the runner, which
    # loads those, gets a RUNPATH.
    for file in programs + shared:
        if file.name == "kabicheck-probe":
            point_at(libraries, file)
        else:
            point_at(libraries, file, "--force-rpath")

    taken = [prefix / headers / "stddef.h", *(prefix / tool for tool in tools)]
    write_notices(prefix, taken + [prefix / "lib" / file.name for file in shared], root / "share/doc/kabicheck/licences")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
