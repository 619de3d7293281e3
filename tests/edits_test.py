#!/usr/bin/python3
"""Random commits to a small HIP project. With a warm cache, --changed and --staged must give the exit status of a full
run with no cache, and its errors at the same places. `edits_test.py COUNT [FIRST_SEED]` makes a longer run, of four
edits for each seed.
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
EDITS = 4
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
@comment@
#include "generated/config.h"
#include "linked.h"
#include "library/library.h"
#if __has_include("optional.h")
typedef float optional_t;
#else
typedef long double optional_t;
#endif
struct Outer { char first; config_t c; linked_t l; library_t y; optional_t o; FROM_BUILD b; };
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
""",
    "a.hip": GPU + '#include "params.h"\n@remark@\nstruct Hidden { char c; long double x; };\n'
             'extern "C" __global__ void a(Params p, @parameter@) { @body@ }\n__global__ void outer(Outer, @late@) {}\n',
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
    "config.h.in": "typedef @template@ config_t;\n",
    "Makefile": "TYPE = @build@\n",
    "library/library.h": "typedef @submodule@ library_t;\n",
    "narrow.h": "typedef float linked_t;\n",
    "wide.h": "typedef long double linked_t;\n",
    ".gitignore": "generated/\ncompile_commands.json\n",
    ".gitmodules": '[submodule "library"]\n\tpath = library\n\turl = ./library\n',
    ".kabicheck.yaml": "exclude: [inner]\n",
    "inner/.kabicheck.yaml": "flags: [-DCOUNT=@inner@]\n",
    "inner/fill.cl": "struct Count { int first; COUNT n; };\n__kernel void fill(COUNT n) {}\n",
    "inner/main.c": """void *clCreateKernel(void *, const char *, int *);
int clSetKernelArg(void *, unsigned, unsigned long, const void *);
void run(void *program) { int n = 1; clSetKernelArg(clCreateKernel(program, "fill", 0), 0, sizeof n, &n); }
""",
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
    "body": ["", "p.last++;", "\n#if __gfx90a__\np.last--;\n#endif\n", "\nint twice = 2 * p.last;\np.last = twice;\n",
             "((Pair<long double> *)&p)->tag = 1;", "((Hidden *)&p)->c = 1;"],
    "remark": ["", "// one\n// two", "/* one */"],
    "late": ["int", "Hidden"],
    "template": ["int", "short", "long double"],
    "build": ["int", "double", "long double"],
    "submodule": ["int", "char", "long double"],
    "inner": ["int", "signed", "long"],
    "link": ["narrow.h", "wide.h"],
    "optional": ["optional.h", "renamed.h", ""],
    "local": ["", "Params p;", "long double x;"],
    "launch": ["b<int><<<1, 1>>>({}, {}, {});", "b<char><<<1, 1>>>({}, {}, {});", "b<long double><<<1, 1>>>({}, {}, {});",
               "\n" + ON_DEVICE.format("", "b<int><<<1, 1>>>({}, {}, {});") + "\n"],
    "count": ["int n;", "int n, more;", "long n;"],
    "argument": ["&count.n", "&count.n /* how many */", "&p.last", "&p.first"],
    "parameter": ["int n", "int count", "long n"],
    "main": ["", "return 1;"],
    "before": ["", "#define PRECISE", "#pragma pack(1)"],
}


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def write(folder, chosen):
    """Writes the files that git tracks."""
    for name, text in FILES.items():
        for hole, filling in chosen.items():
            text = text.replace(f"@{hole}@", filling)
        put(folder / name, text)
    (folder / "linked.h").unlink(missing_ok=True)
    (folder / "linked.h").symlink_to(chosen["link"])
    for name in CHOICES["optional"][:2]:
        if name == chosen["optional"]:
            put(folder / name, "// It is asked for.\n")
        else:
            (folder / name).unlink(missing_ok=True)


def stage(folder, chosen):
    """Makes the edit, does what the build would, and adds it all to the index."""
    write(folder, chosen)
    put(folder / "generated/config.h", (folder / "config.h.in").read_text())
    sources = [name for name in FILES if name.endswith((".hip", ".cpp"))]
    entries = [{"directory": str(folder), "file": name,
                "arguments": ["hipcc" if name.endswith(".hip") else "c++", f"-DFROM_BUILD={chosen['build']}", "-c", name]}
               for name in sources]
    put(folder / "compile_commands.json", json.dumps(entries))
    git(folder / "library", "add", "-A")
    if git(folder / "library", "status", "--porcelain"):
        git(folder / "library", "commit", "-qm", "edit")
    git(folder, "add", "-A")


def run(folder, cache, *arguments):
    """Gives the exit status, and the causes of the errors: each is the place of what differs first."""
    command = [BUILD / "kabicheck", "--json", "--builtin-headers", "-j1", *arguments]
    done = subprocess.run(command, cwd=folder, env={**os.environ, "XDG_CACHE_HOME": str(cache)}, capture_output=True, text=True)
    # Each project that an edit reaches has a report, and only the last can have an error.
    report = json.loads(done.stdout[done.stdout.rfind("\n{") + 1:])
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    places = [((finding.get("cause") or {}).get("location") or finding["location"]) for finding in errors]
    return done.returncode, {(place["file"], place["line"]) for place in places}


def run_fully(folder, cache, *arguments):
    inner = run(folder, cache, "--config", "inner/.kabicheck.yaml", *arguments)
    return inner if inner[0] else run(folder, cache, *arguments)


def try_edits(seed):
    """Gives how many edits made a mismatch, and a complaint or None."""
    rng = random.Random(seed)
    chosen = {hole: fillings[0] for hole, fillings in CHOICES.items()}
    faulty = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder, cache = Path(temporary, "project"), Path(temporary, "cache")
        for repository in folder / "library", folder:
            repository.mkdir(parents=True, exist_ok=True)
            git(repository, "init", "-q")
        stage(folder, chosen)
        git(folder, "commit", "-qm", "start")
        assert run_fully(folder, cache) == (0, set()), "the project does not start clean"
        for _ in range(EDITS):
            hole = rng.choice(["member", "body", "comment", *CHOICES])
            edited = {**chosen, hole: rng.choice([filling for filling in CHOICES[hole] if filling != chosen[hole]])}
            stage(folder, edited)
            full = run_fully(folder, cache, "--no-cache")
            way = rng.choice(["--changed", "--staged", "--staged with the edit taken back"])
            if way == "--changed":
                quick = run(folder, cache, "--changed", *git(folder, "diff", "--cached", "--name-only", "--no-renames").split())
            else:
                write(folder, edited if way == "--staged" else chosen)
                quick = run(folder, cache, "--staged")
            if quick != full:
                return faulty, f"seed {seed}: with {hole} = {edited[hole]!r} in {edited}, {way} gave {quick}, and a full run {full}"
            # A commit that the hook stops is taken back.
            faulty += full[0] != 0
            chosen = chosen if full[0] else edited
            stage(folder, chosen)
            git(folder, "commit", "-qm", "edit", "--allow-empty")
    return faulty, None


def main():
    count, first = (int(word) for word in [*sys.argv[1:], *["1", "1"][len(sys.argv) - 1:]])
    with ThreadPoolExecutor(int(os.environ.get("KABICHECK_TEST_JOBS", "1"))) as pool:
        results = list(pool.map(try_edits, range(first, first + count)))
    faulty = sum(number for number, _ in results)
    complaints = [complaint for _, complaint in results if complaint]
    print("1..2")
    print(f"{'not ok' if complaints else 'ok'} 1 after each of {EDITS * count} random edits, the hook finds what a full run does")
    for complaint in complaints[:10]:
        print(f"# {complaint}")
    print(f"{'ok' if 0 < faulty < EDITS * count else 'not ok'} 2 some of the edits make a mismatch and some do not ({faulty} do)")


main()
