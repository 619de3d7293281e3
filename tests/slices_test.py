#!/usr/bin/python3
"""nvcc compiles only a slice of each source. Its report must be that of the whole source, number for number.
`slices_test.py COUNT` takes that many batches of random types.
"""
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE / "random"))
from generator import generate

BUILD = Path(os.environ.get("KABICHECK_BUILD", HERE.parent / "build"))
BATCH = 60
# The host launches an instance that the device pass makes only in device code, which a slice leaves out.
MADE_ON_DEVICE = """template <class T> __global__ void each(T) {}
__global__ void keep(void **slot) { *slot = (void *)each<int>; }
#ifndef __CUDA_ARCH__
void run() { each<int><<<1, 1>>>(0); }
#endif
"""
UNNAMED_CALLERS = """#include <memory>
template <class T> __global__ void each(T) {}
template <class T> struct Solver {
    Solver() { each<T><<<1, 1>>>(T()); }
    virtual ~Solver() { each<T *><<<1, 1>>>(nullptr); }
};
void run() { std::make_unique<Solver<double>>(); }
"""
GENERIC_LAMBDA = """template <class T> __global__ void each(T) {}
template <class F> void for_types(F f) { f(1), f(1.0); }
void run() { for_types([](auto value) { each<<<1, 1>>>(value); }); }
"""
BROKEN_BODY = """template <class T> __global__ void each(T) {}
void old_api() { cudaFree(1, 2, 3); }
void run() { [](auto value) { each<<<1, 1>>>(value); }(1.0f); }
"""


def check(source, whole):
    """Gives the report, and the log of commands."""
    command = [BUILD / "kabicheck", "--json", "-v", "-j1", "-std=c++20", "--sides", "nvcc-host,nvcc", source.name]
    environment = {**os.environ, "KABICHECK_WHOLE_SOURCES": "1" * whole, "XDG_CACHE_HOME": str(source.parent / "cache")}
    done = subprocess.run(command, cwd=source.parent, env=environment, capture_output=True, text=True)
    return json.loads(done.stdout), done.stderr


def complaint(source, fewest_kernels):
    (sliced, log), (whole, _) = check(source, False), check(source, True)
    if len(whole["files"][0]["kernels"]) < fewest_kernels:
        return f"the whole source has only {len(whole['files'][0]['kernels'])} kernels"
    for line in log.splitlines():
        # A generated line may ask what no compiler can answer, such as the address of a bit-field.
        if "slice does not compile" in line and ": /kabicheck-" not in line:
            return line
    lines = (json.dumps(report, indent=1).splitlines() for report in (sliced, whole))
    return next((f"the slice gives {ours}, and the whole source {theirs}" for ours, theirs in zip(*lines) if ours != theirs), None)


def random_source(seed):
    text, records = generate(seed, BATCH, {"bit-fields", "C++"})
    return text + "".join(f"__global__ void take{n}({record.name} *all) {{}}\n" for n, record in enumerate(records))


def main():
    if not shutil.which("nvcc"):
        print("1..0 # SKIP nvcc is not installed")
        return
    sources = {"kernels that exist for every kind of reason": ((HERE / "slices/instances.cu").read_text(), 8),
               "instances that a library's template makes": (UNNAMED_CALLERS, 2),
               "instances that a generic lambda makes": (GENERIC_LAMBDA, 2),
               "an instance that only device code makes": (MADE_ON_DEVICE, 2)}
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 1):
        sources[f"{BATCH} random types of seed {seed}"] = random_source(seed), BATCH
    print(f"1..{len(sources) + 1}")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "source.cu")
        for number, (name, (text, kernels)) in enumerate(sources.items(), 1):
            source.write_text(text)
            fault = complaint(source, kernels)
            print(f"not ok {number} {name}\n# {fault}" if fault else f"ok {number} {name}", flush=True)
        source.write_text(BROKEN_BODY)
        report, _ = check(source, False)
        passes = report["summary"]["crossings"]["matched"] == report["summary"]["crossings"]["total"] == 1
        print(f"{'ok' if passes else 'not ok'} {len(sources) + 1} a host function that does not compile hides no kernel")


main()
