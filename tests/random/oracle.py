"""Asks a side's own compiler, with no help from kabicheck, whether reported numbers are its own."""
import os
import re
import struct
import subprocess
from pathlib import Path

BUILD = Path(os.environ.get("KABICHECK_BUILD", Path(__file__).parents[2] / "build"))
CLANG = [(BUILD / "llvm-bindir").read_text().strip() + "/clang", "-w", "-ferror-limit=0"]
CXX = ["-std=c++20", "-fno-access-control"]
HIP = [*CLANG, *CXX, "-x", "hip", "--offload-arch=gfx90a", "-nogpulib", "-nogpuinc"]
CUDA = [*CLANG, *CXX, "-x", "cuda", "--offload-arch=sm_90", "-nogpulib", "-nogpuinc", "--cuda-feature=+ptx80",
        "--cuda-path=/nonexistent"]
DEVICE = "__attribute__((device))"
# side -> (command, what puts a variable in the output; None if nothing does)
COMPILERS = {
    "host": (["g++", "-w", *CXX, "-c"], ""),
    "host-c": (["gcc", "-w", "-x", "c", "-c"], ""),
    "msvc": ([*CLANG, *CXX, "--target=x86_64-pc-windows-msvc", "-c"], ""),
    "aarch64": ([*CLANG, *CXX, "--target=aarch64-linux-gnu", "-c"], ""),
    "hip-host": ([*HIP, "--offload-host-only", "-c"], ""),
    "amdgcn": ([*HIP, "--offload-device-only", "--no-gpu-bundle-output", "-S", "-Xclang", "-emit-obj"], DEVICE),
    "cuda-host": ([*CUDA, "--offload-host-only", "-c"], ""),
    "nvptx": ([*CUDA, "--offload-device-only", "-S"], DEVICE),
    # nvcc's front end would judge the assertions before the host compiler, whose layouts these are, does.
    "nvcc-host": (["g++", "-w", *CXX, "-D__NVCC__", "-c"], ""),
    # nvcc and NVRTC crash on initialisers of bit-fields. Theirs are held against their code, by kabicheck itself.
    "nvcc": (["nvcc", "-w", "-std=c++20", "--diag-suppress=265", "-x", "cu", "-arch=compute_90", "-ptx"], None),
    "nvrtc": (["nvrtc", "-w", "-default-device", "-std=c++20", "--diag-suppress=265", "-arch=compute_90"], None),
    "hiprtc": (["hiprtc", "-w", *CXX, "--gpu-architecture=gfx90a"], "__attribute__((device, used))"),
    "sycl-host": ([*CLANG, *CXX, "-Xclang", "-fsycl-is-host", "-c"], ""),
    "sycl-device": ([*CLANG, *CXX, "-fsycl", "-fsycl-device-only", "-fsyntax-only"], None),
    "opencl": ([*CLANG, "-x", "cl", "-cl-std=CL2.0", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-fsyntax-only"], None),
}
MACROS = """
#ifdef __cplusplus
#define IS(value, number) static_assert((value) == number, #value " is not " #number);
#define ALIGNOF alignof
#else
#define IS(value, number) _Static_assert((value) == number, #value " is not " #number);
#define ALIGNOF _Alignof
#endif
#if defined(__CUDACC_RTC__) && !defined(__clang__)
#define OFFSETOF(type, member) __INTADDR__(&((type *)0)->member)
#else
#define OFFSETOF __builtin_offsetof
#endif
"""
MAGIC = 0x6B61626963686B21


def assertions(record, layout):
    name = record.spelling
    yield f"IS(sizeof({name}), {layout['size']}) IS(ALIGNOF({name}), {layout['align']})"
    for field in layout["fields"]:
        if field["name"] in record.unaddressable:
            continue
        yield f"IS(OFFSETOF({name}, {field['name']}), {field['offset']})"
        if not field["type"].endswith("[]"):
            yield f"IS(sizeof((({name} *)0)->{field['name']}), {field['size']})"


def compile_for(side, source, helper):
    """Gives the output's data, and the compiler's errors."""
    command, product = COMPILERS[side][0], source.with_suffix(".out")
    if side.endswith("rtc"):
        command = [*helper[side], source, product, *command[1:]]
    else:
        command = [*command, source, "-o", product]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    data = product.read_bytes() if product.exists() else b""
    if b".address_size" in data[:1000]:
        data = b"".join(bytes(map(int, numbers.split(b","))).ljust(int(size), b"\0")
                        for size, numbers in re.findall(rb"\.b8 \w+\[(\d+)\] = \{([\d, ]+)\}", data))
    errors = [line for line in done.stderr.splitlines() if "error" in line] or [f"exit status {done.returncode}"]
    return data, errors if done.returncode else []


def faults(side, header, records, layouts, folder, helper, refused=frozenset()):
    """A bit-field is found in the bytes of an object in which it alone is set. A mark follows each such object."""
    keep = COMPILERS[side][1]
    lines, probes = [f'#include "{header}"', MACROS], []
    for record in records:
        layout = layouts[record.name]
        lines += assertions(record, layout)
        possible = keep is not None and record.name not in refused
        fields = [field for field in layout["fields"] if field["name"] in record.bit_fields and possible]
        for field in [None] * bool(fields) + fields:
            probes.append((record, layout, field))
            value = f".{field['name']} = {all_ones(field)}" if field else ""
            lines.append(f"struct Probe{len(probes)} {{ {record.spelling} value; ALIGNED(8) unsigned long long mark[2]; }};"
                         f"{keep} struct Probe{len(probes)} probe{len(probes)} = {{{{{value}}}, {{{MAGIC}ull, {len(probes)}}}}};")
    source = Path(folder) / f"oracle-{side}.cpp"
    source.write_text("\n".join(lines) + "\n")
    data, errors = compile_for(side, source, helper)
    text = source.read_text().splitlines()
    blamed = [text[int(line) - 1] for line in re.findall(r"[:(](\d+)[:)].*dynamic initialization", "\n".join(errors))]
    more = {name for line in blamed for name in re.findall(r"(T\d+) value;", line)} - refused
    if more:
        return faults(side, header, records, layouts, folder, helper, refused | more)
    if errors:
        return errors, 0
    marks = {struct.unpack_from("<Q", data, found.end())[0]: found.start()
             for found in re.finditer(re.escape(struct.pack("<Q", MAGIC)), data)}
    for number, (record, layout, field) in enumerate(probes, 1):
        start = marks[number] - (layout["size"] + 7) // 8 * 8
        bits = int.from_bytes(data[start:start + layout["size"]], "little")
        if not field:
            blank = bits  # a null pointer to member is not zero
        elif (2 ** field["bit_size"] - 1) << field["bit_offset"] not in (bits, bits ^ blank):
            errors.append(f"{record.name}.{field['name']} has the bits {bits ^ blank:#x}, not those of {field}")
    return errors, sum(line.count("IS(") for line in lines[2:]) + 2 * len(probes)


def all_ones(field):
    return "-1" if field["type"] == "int" else f"({field['type']})-1"
