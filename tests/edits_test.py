#!/usr/bin/python3
"""Random edits of a small HIP project. After each, --changed with a warm cache must find every mismatch that a full run
with no cache finds. `edits_test.py COUNT [FIRST_SEED]` makes a longer run, of three edits for each seed.
"""
import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(os.environ.get("KABICHECK_BUILD", Path(__file__).resolve().parent.parent / "build"))
GPU = '#include "gpu.h"\n'
ON_DEVICE = "#ifdef __HIP_DEVICE_COMPILE__\n{}\n#else\n{}\n#endif"

# Only some sources use each thing, so that no one source can stand for all.
FILES = {
    # All of HIP that a launch needs, which is much quicker to read than the rest.
    "gpu.h": """#define __global__ __attribute__((global))
struct dim3 { unsigned x, y, z; dim3(unsigned) {} };
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = 0);
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
""",
    "params.h": """#pragma once
#include <stdint.h>
#ifdef PRECISE
#define REAL double
#else
#define REAL float
#endif
struct Params { char first; @member@ int last; };
struct Other { char first; @other@ };
struct Count { @count@ };
template <class T> struct Pair { char tag; @pair@ };
constexpr int lanes = @constant@;
constexpr int width() { @constexpr@ }
inline auto zero() { @auto@ }
@comment@
""",
    "a.hip": GPU + '#include "params.h"\n__global__ void a(Params p, @parameter@) { @body@ }\n',
    "b.hip": GPU + """#include "params.h"
struct Local { int v[lanes]; char w[width()]; decltype(zero()) z; @local@ };
template <class T> __global__ void b(Pair<T> p, Local l, Other o) {}
void start() { @launch@ }
""",
    "c.hip": GPU + '#define PRECISE\n#include "params.h"\n__global__ void c(Pair<short> p) {}\n',
    "main.cpp": '#include "params.h"\nint main() { @main@ }\n',
    "module.cpp": """#include "params.h"
typedef struct Function *hipFunction_t;
extern "C" int hipModuleGetFunction(hipFunction_t *, void *, const char *);
extern "C" int hipModuleLaunchKernel(hipFunction_t, int, int, int, int, int, int, int, void *, void **, void **);
void launch(void *module, Params p, Count count) {
    hipFunction_t f;
    hipModuleGetFunction(&f, module, "a");
    void *arguments[] = {&p, @argument@};
    hipModuleLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
}
""",
    "tool.cpp": '@before@\n#include "params.h"\n',
}
# The first of each is how the project starts.
CHOICES = {
    "member": ["int n;", "int n; float dt;", "uint64_t n;", "long double n;", "REAL n;", "\n" + ON_DEVICE.format("long n;", "int n;") + "\n"],
    "other": ["short n;", "Params inner;", "long double n;", "Pair<long double> p;"],
    "pair": ["T value;", "T value[2];", "T value; long double pad;", "alignas(sizeof(T) == 2 ? sizeof(long double) : 8) T value;"],
    "constant": ["2", "4", "sizeof(long double)"],
    "constexpr": ["return 4;", "return 8;", "return sizeof(long double);"],
    "auto": ["return 0;", "return 0.0;", "return 0.0L;"],
    "comment": ["// one", "/* two\n three */"],
    "body": ["", "p.last++;", "\n#if __gfx90a__\np.last--;\n#endif\n"],
    "local": ["", "Params p;", "long double x;"],
    "launch": ["b<int><<<1, 1>>>({}, {}, {});", "b<char><<<1, 1>>>({}, {}, {});", "b<long double><<<1, 1>>>({}, {}, {});",
               "\n" + ON_DEVICE.format("", "b<int><<<1, 1>>>({}, {}, {});") + "\n"],
    "count": ["int n;", "int n, more;", "long n;"],
    "argument": ["&count.n", "&count.n /* how many */", "&p.last", "&p.first"],
    "parameter": ["int n", "int count", "long n"],
    "main": ["", "return 1;"],
    "before": ["", "#define PRECISE", "#pragma pack(1)"],
}


def write(folder, chosen):
    for name, text in FILES.items():
        for hole, filling in chosen.items():
            text = text.replace(f"@{hole}@", filling)
        if not (folder / name).exists() or (folder / name).read_text() != text:
            (folder / name).write_text(text)


def run(folder, *arguments):
    """Gives the exit status, and the causes of the errors: each is the place of what differs first."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder.parent / "cache")}
    command = [BUILD / "kabicheck", "--json", "--builtin-headers", "-j1", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    errors = [finding for finding in json.loads(done.stdout)["findings"] if finding["severity"] == "error"]
    places = [((finding.get("cause") or {}).get("location") or finding["location"]) for finding in errors]
    return done.returncode, {(place["file"], place["line"]) for place in places}


def try_edits(seed):
    """Gives how many edits made a mismatch, and a complaint or None."""
    rng = random.Random(seed)
    chosen = {hole: fillings[0] for hole, fillings in CHOICES.items()}
    faulty = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "project")
        folder.mkdir()
        write(folder, chosen)
        assert run(folder) == (0, set()), "the project does not start clean"
        for _ in range(3):
            hole = rng.choice(["member", "pair", *CHOICES])
            edited = {**chosen, hole: rng.choice([filling for filling in CHOICES[hole] if filling != chosen[hole]])}
            write(folder, edited)
            quick = run(folder, "--changed", next(name for name, text in FILES.items() if f"@{hole}@" in text))
            full = run(folder, "--no-cache")
            if quick[0] != full[0] or not quick[1] >= full[1]:
                return faulty, f"seed {seed}: with {hole} = {edited[hole]!r} in {edited}, --changed gave {quick}, and a full run {full}"
            # A commit that the hook stops is taken back.
            faulty += full[0] != 0
            chosen = chosen if full[0] else edited
    return faulty, None


def main():
    count, first = (int(word) for word in [*sys.argv[1:], *["2", "1"][len(sys.argv) - 1:]])
    with ThreadPoolExecutor(int(os.environ.get("KABICHECK_TEST_JOBS", "1"))) as pool:
        results = list(pool.map(try_edits, range(first, first + count)))
    faulty = sum(number for number, _ in results)
    complaints = [complaint for _, complaint in results if complaint]
    print("1..2")
    print(f"{'not ok' if complaints else 'ok'} 1 after each of {3 * count} random edits, --changed finds what a full run does")
    for complaint in complaints[:10]:
        print(f"# {complaint}")
    print(f"{'ok' if 0 < faulty < 3 * count else 'not ok'} 2 some of the edits make a mismatch and some do not ({faulty} do)")


main()
