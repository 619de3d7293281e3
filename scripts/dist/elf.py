"""What the archive's scripts ask of ELF files."""
import re
import subprocess
from pathlib import Path

# conda-forge's compiler and binutils.
TOOLS = "x86_64-conda-linux-gnu-"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_libraries(file: Path) -> list[str]:
    return run("patchelf", "--print-needed", file).split()


def dynamic_symbols(file: Path, *options: str) -> list[str]:
    """Each with its version, if it has one: "LLVMInitializeX86Target@@LLVM_22.1"."""
    return run(TOOLS + "nm", "--dynamic", "--format=just-symbols", *options, file).split()


def symbol_names(files: list[Path], *options: str) -> set[str]:
    return {symbol.partition("@")[0] for file in files for symbol in dynamic_symbols(file, *options)}


def newest_glibc(file: Path) -> tuple[int, int]:
    versions = re.findall(r"@GLIBC_(\d+)\.(\d+)", " ".join(dynamic_symbols(file, "--undefined-only")))
    return max(((int(major), int(minor)) for major, minor in versions), default=(0, 0))
