"""Links LLVM's two large libraries again from its static ones, with only what the archive's programs use."""
import re
import tempfile
from pathlib import Path

from elf import TOOLS, dynamic_symbols, run, symbol_names

# The GPUs, and the processors that host them. clang still lays types out for any other, as that needs no back end.
KEPT_TARGETS = {"AMDGPU", "NVPTX", "SPIRV", "X86", "AArch64", "PowerPC"}


def relink(library: Path, archives: list[Path], users: list[Path], libraries: list[str], source: str = "") -> None:
    """Replaces the library by what its users need of the archives. The C source goes first, and so overrides them."""
    offered = dict(symbol.partition("@@")[::2] for symbol in dynamic_symbols(library, "--defined-only"))
    version = max(offered.values())
    # A template's static variable is defined on both sides, and stays one variable only if it is exported.
    exported = sorted(symbol_names(users) & offered.keys())
    required = sorted(symbol_names(users, "--undefined-only") & offered.keys())
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "exports").write_text(f"{version} {{ global: {'; '.join(exported)}; local: *; }};\n")
        (work / "required").write_text("".join(f"--undefined={name}\n" for name in required))
        (work / "first.c").write_text(source)
        library.unlink()
        run(TOOLS + "g++", "-shared", "-fPIC", "-fuse-ld=lld", "-pthread", "-s", "-o", library,
            f"-Wl,-soname,{library.name},-z,defs,--gc-sections,--as-needed",
            f"-Wl,-Bsymbolic-functions,--undefined-version,--version-script={work}/exports,@{work}/required",
            "-x", "c", work / "first.c", "-x", "none", *archives, *libraries)


def without_other_targets(library: Path) -> str:
    """C source in which the functions that register the other back ends do nothing, so that none is linked."""
    others = "|".join(set(run("llvm-config", "--targets-built").split()) - KEPT_TARGETS)
    registers = re.compile(f"LLVMInitialize({others})(Target|Asm|Disassembler).*")
    names = sorted(filter(registers.fullmatch, symbol_names([library], "--defined-only")))
    return "".join(f"void {name}(void) {{}}\n" for name in names)


def shrink_llvm(prefix: Path, folder: Path, programs: list[Path]) -> None:
    """The folder holds copies of the prefix's shared libraries, for these programs."""
    [llvm], [clang], [libclang] = (folder.glob(f"{name}.so*") for name in ("libLLVM", "libclang-cpp", "libclang"))
    of_tools = re.compile("libclang(d|Daemon|Tidy|Doc).*")
    clang_archives = [path for path in sorted(prefix.glob("lib/libclang*.a")) if not of_tools.fullmatch(path.name)]
    relink(clang, clang_archives, programs, [str(llvm), "-ldl"])

    llvm_archives = [Path(word) for word in run("llvm-config", "--link-static", "--libfiles").split()]
    compression_and_xml = [str(path) for name in ("z", "zstd", "xml2") for path in folder.glob(f"lib{name}.so*")]
    relink(llvm, llvm_archives, [*programs, clang, libclang], [*compression_and_xml, "-ldl", "-lrt"],
           without_other_targets(llvm))
