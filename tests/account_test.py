#!/usr/bin/python3
"""Exit status 0 must be true, however a fault is hidden.

Each seed gives a project whose host passes arguments to a few kernels, through OpenCL or CUDA's driver. One argument
has 4 bytes where its kernel takes 8, and that call's handle, flags and source are hidden in random ways. The run may
give 1 or 2, and never 0. The same project without the fault may give 0 or 2, and never 1.

usage: account_test.py [COUNT [FIRST-SEED]]
"""
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("KABICHECK_BUILD", ROOT / "build"))

OPENCL = {
    "prelude": "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl.h>\ntypedef cl_kernel Kernel;\ntypedef cl_program Module;\n"
               "static Kernel find(Module module, const char *name) { return clCreateKernel(module, name, 0); }\n",
    "function": "clSetKernelArg",
    "pass": "{function}({kernel}, 0, sizeof value, &value);",
    "kernel": "__kernel void {name}(long count) {{}}\n",
    "device": "kernels.cl",
    "python": "import pyopencl as cl\nkernel = cl.Kernel(program, '{name}')\n",
}
CUDA = {
    "prelude": "#include <cuda.h>\ntypedef CUfunction Kernel;\ntypedef CUmodule Module;\n"
               "static Kernel find(Module module, const char *name) { Kernel k; cuModuleGetFunction(&k, module, name); return k; }\n",
    "function": "cuLaunchKernel",
    "pass": "void *all[] = {{&value}}; {function}({kernel}, 1, 1, 1, 1, 1, 1, 0, 0, all, 0);",
    "kernel": 'extern "C" __global__ void {name}(long count) {{}}\n',
    "device": "kernels.cu",
    "python": "import cupy\nkernel = cupy.RawKernel(text, '{name}')\n",
}

# Each gives what stands before the function, what the function does first, and the expression for the kernel.
HANDLES = {
    "plain": ("", "", 'find(module, "NAME")'),
    "global": ('static Kernel kept;\nvoid load(Module module) { kept = find(module, "NAME"); }', "", "kept"),
    "member": ("struct Engine { Kernel kernel; };", 'struct Engine engine; engine.kernel = find(module, "NAME");', "engine.kernel"),
    "table": ("extern int choice;", 'Kernel table[4] = {0}; table[choice] = find(module, "NAME");', "table[choice]"),
    "library": ("Kernel library_find(Module, const char *);", "", 'library_find(module, "NAME")'),
    "outside": ("Kernel library_kernel(void);", "", "library_kernel()"),
    "run-time name": ("extern const char *chosen_name;", "", "find(module, chosen_name)"),
    "erased": ("", 'void *erased = find(module, "NAME");', "(Kernel)erased"),
}
# Each gives what stands before the function, and what is called in place of the runtime's FUNCTION.
CALLS = {
    "plain": ("", "FUNCTION"),
    "macro": ("#define PASS FUNCTION", "PASS"),
    "pointer": ("static __typeof__(FUNCTION) *const pass_on = FUNCTION;", "pass_on"),
    "loaded": ("extern __typeof__(FUNCTION) *loaded;", "loaded"),
    "loader's macro": ("extern __typeof__(FUNCTION) *loaded;\n#undef FUNCTION\n#define FUNCTION (*loaded)", "FUNCTION"),
    "later version": ("__typeof__(FUNCTION) FUNCTIONNextEXT;", "FUNCTIONNextEXT"),
}
FLAGS = ["none", "none", "database", "second entry", "response file", "cl.exe", "makefile", "built only with a macro"]
SOURCES = ["plain", "plain", "missing header", "syntax error", "included", "utf-16", "python"]


def hide_flags(way, folder, value_type, text):
    """The fault is only there with a definition that the build gives."""
    files = {}
    if way == "none":
        return text.replace("TYPE", value_type), files
    if way == "built only with a macro":
        files["Makefile"] = "hidden.o: hidden.c\n\tcc -DWITH_GPU -c hidden.c\n"
        return "#ifdef WITH_GPU\n" + text.replace("TYPE", value_type) + "#endif\n", files
    text = "#ifndef COUNT\n#define COUNT long long\n#endif\n" + text.replace("TYPE", "COUNT")
    definition = f"DCOUNT={value_type.replace('long long', 'int64_t')}"
    commands = {
        "database": [f"cc -{definition} -c hidden.c"],
        "second entry": ["cc -c hidden.c -o a.o", f"cc -{definition} -c hidden.c -o b.o"],
        "response file": ["cc @flags.rsp -c hidden.c"],
        "cl.exe": [f"cl.exe /{definition} /c hidden.c"],
    }
    files["flags.rsp"] = f"-{definition}\n"
    if way == "makefile":
        files["Makefile"] = f"hidden.o: hidden.c\n\tcc -{definition} -c hidden.c\n"
    else:
        entries = [{"directory": str(folder), "file": "hidden.c", "command": command} for command in commands[way]]
        entries.append({"directory": str(folder), "file": "open.c", "command": "cc -c open.c"})
        files["compile_commands.json"] = json.dumps(entries)
    return "#include <stdint.h>\n" + text, files


def generate(seed, folder, value_type):
    rng = random.Random(seed)
    api = rng.choice([OPENCL, OPENCL, CUDA])
    names = [f"step{number}" for number in range(rng.randint(2, 4))]
    hidden = rng.choice(names)
    handle, call, flags, source = rng.choice(list(HANDLES)), rng.choice(list(CALLS)), rng.choice(FLAGS), rng.choice(SOURCES)

    def function(name, declared, before, kernel, callee):
        passing = api["pass"].format(function=callee, kernel=kernel)
        return f"void run_{name}(Module module) {{\n    {declared} value = 1;\n    {before}\n    {passing}\n}}\n".replace("NAME", name)

    files = {api["device"]: "".join(api["kernel"].format(name=name) for name in names)}
    files["open.c"] = api["prelude"] + "".join(
        function(name, "long long", "", HANDLES["plain"][2], api["function"]) for name in names if name != hidden)
    declarations = f"{HANDLES[handle][0]}\n{CALLS[call][0]}\n".replace("NAME", hidden)
    text = declarations + function(hidden, "TYPE", *HANDLES[handle][1:], CALLS[call][1])
    text, more = hide_flags(flags, folder, value_type, api["prelude"] + text.replace("FUNCTION", api["function"]))
    files = {name: text.encode() for name, text in {**files, **more}.items()}
    if source == "python":
        files["hidden.py"] = api["python"].format(name=hidden).encode()
        text = "int unused;\n"
    elif source == "included":
        files["hidden.inc"], text = text.encode(), '#include "hidden.inc"\n'
    text = {"missing header": '#include "absent.h"\n', "syntax error": "int broken(\n"}.get(source, "") + text
    files["hidden.c"] = text.encode("utf-16" if source == "utf-16" else "utf-8")
    return files, f"{api['function']}; handle: {handle}; call: {call}; flags: {flags}; source: {source}"


def run(seed, value_type):
    with tempfile.TemporaryDirectory() as temporary:
        files, ways = generate(seed, temporary, value_type)
        for name, text in files.items():
            Path(temporary, name).write_bytes(text)
        done = subprocess.run([BUILD / "kabicheck", "--builtin-headers", "--sides", "host,opencl,nvptx", "--json", "-j1"], cwd=temporary,
                              capture_output=True, text=True)
    counts = json.loads(done.stdout)["summary"]["crossings"]
    assert counts["total"] == sum(counts.values()) - counts["total"], f"seed {seed}: {counts} do not add up"
    return done.returncode, ways


def main():
    count, first = (int(word) for word in [*sys.argv[1:], *["20", "1"][len(sys.argv) - 1:]])
    silent, alarms, statuses = [], [], []
    for seed in range(first, first + count):
        status, ways = run(seed, "int")
        statuses.append(status)
        if status not in (1, 2):
            silent.append(f"# seed {seed} ended with {status}: {ways}")
        if run(seed, "long long")[0] not in (0, 2):
            alarms.append(f"# seed {seed} without its fault is a mismatch: {ways}")
    print("1..3")
    print(f"{'not ok' if silent else 'ok'} 1 no hidden fault passes in {count} random projects", *silent, sep="\n")
    print(f"{'not ok' if alarms else 'ok'} 2 no correct one is a mismatch", *alarms, sep="\n")
    print(f"{'ok' if {1, 2} <= set(statuses) else 'not ok'} 3 some faults are found ({statuses.count(1)}), and some are gaps ({statuses.count(2)})")


main()
