#!/usr/bin/python3
"""Random commits to a small HIP project. With a warm cache, --changed and --staged must give the exit status of a full
run with no cache, and its errors at the same places. `edits_test.py COUNT [FIRST_SEED]` makes a longer run, of ten
edits for each seed.
"""
import functools
import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(os.environ.get("KABICHECK_BUILD", Path(__file__).resolve().parent.parent / "build"))
EDITS = 10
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
struct Outer { char first; config_t c; bridged_t g; linked_t l; library_t y; optional_t o; FROM_BUILD b; };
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
    # Two programs that see one header differently. If one's host stops including it, the other's takes its place.
    "both.h": "struct Both { char first; BOTH last; };\n",
    "one/run.hip": '#define BOTH int\n@device includes@\n__attribute__((global)) void one(int) {}\n',
    "one/host.cpp": "#define BOTH int\n@host includes@\n",
    "two/run.hip": '#define BOTH long\n#include "../both.h"\n__attribute__((global)) void two(Both) {}\n',
    "two/host.cpp": '#define BOTH long\n#include "../both.h"\n',
    # Most sources of this header use nothing of an edit, so --staged leaves some out.
    "crowd/common.h": """#ifndef COMMON_H
#define COMMON_H
#define KERNEL __attribute__((global))
#ifndef WORD
#define WORD int
#endif
struct Cell;
struct Idle { char first; @idle@ };
struct Tag { @tag@ };
struct Wrap { Tag tag; };
template <class T> struct Box { T value; @box@ };
@addition@
#endif
""",
    "crowd/cell.h": "struct Cell { long double heat; };\n",
    "crowd/host.cpp": '#include "common.h"\nIdle unused;\n',
    "crowd/a.hip": '#include "common.h"\nKERNEL void crowd_a(int) {}\n',
    "crowd/b.hip": '#include <signal.h>\n#include "common.h"\nKERNEL void crowd_b(int) {}\n',
    "crowd/c.hip": '#include "common.h"\nKERNEL void crowd_c(Box<short>) {}\n',
    "crowd/d.hip": '#include "common.h"\n#define JOIN(a, b) a##b\n'
                   "struct Own { char c[sizeof(JOIN(Wr, ap)) == 2 ? sizeof(long double) : 1]; };\nKERNEL void crowd_d(Own) {}\n",
    "crowd/e.hip": '#define WORD long double\n#include "common.h"\nKERNEL void crowd_e(int) {}\n',
    "crowd/f.hip": '#include "common.h"\n#include "cell.h"\nKERNEL void crowd_f(int) {}\n',
    "crowd/g.hip": '#include "common.h"\n#ifdef EXTRA\nKERNEL void crowd_g(long double) {}\n#endif\n',
    "bridged.h": "typedef @bridged@ bridged_t;\n",
    "config.h.in": '#include "../bridged.h"\ntypedef @template@ config_t;\n',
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
# A run costs by the source, so each seed has one of these groups, or sometimes two.
GROUPS = [["a.hip", "module.cpp"], ["b.hip", "main.cpp"], ["c.hip", "tool.cpp", "main.cpp"],
          ["one/run.hip", "one/host.cpp", "two/run.hip", "two/host.cpp"],
          *(["crowd/common.h", "crowd/host.cpp", *(f"crowd/{name}.hip" for name in names)] for names in ("abcd", "aefg"))]
# None deletes the file that has the hole. The first of each is how the project starts.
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
    "bridged": ["int", "short", "long double"],
    "host includes": ['#include "../both.h"', "", None],
    "device includes": ['#include "../both.h"\n__attribute__((global)) void take(Both) {}', ""],
    "idle": ["", "int n;", "WORD n;", "Cell *cells;", "\n#if defined SIGINT && __HIP_DEVICE_COMPILE__\nint n;\n#endif\n"],
    "tag": ["char c;", "int c;", "short c;", "char c; /* its kind */"],
    "box": ["", "int more;", "char c[sizeof(T) == 2 ? sizeof(long double) : 1];"],
    "addition": ["", "struct New { int n; };", "#define EXTRA", "KERNEL void idle(Idle);", "inline int one() { return 1; }"],
    "main": ["", "return 1;"],
    "before": ["", "#define PRECISE", "#pragma pack(1)"],
}
START = {hole: fillings[0] for hole, fillings in CHOICES.items()}


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def files_of(sources):
    return {name: text for name, text in FILES.items() if name in sources or not name.endswith((".hip", ".cpp", "common.h"))}


def holes_of(sources):
    """Those that the sources can show, and more often their own."""
    files = files_of(sources)
    own = [hole for hole in CHOICES if any(f"@{hole}@" in files[name] for name in sources)]
    if not any("params.h" in files[name] for name in sources):
        return [*own, *own, "inner", "comment"]
    return [*own, "link", "optional", *(hole for hole in CHOICES if any(f"@{hole}@" in text for text in files.values()))]


def write(folder, sources, chosen):
    """Writes the files that git tracks."""
    for name, text in files_of(sources).items():
        if any(filling is None and f"@{hole}@" in text for hole, filling in chosen.items()):
            (folder / name).unlink(missing_ok=True)
            continue
        for hole, filling in chosen.items():
            text = text.replace(f"@{hole}@", filling or "")
        put(folder / name, text)
    (folder / "linked.h").unlink(missing_ok=True)
    (folder / "linked.h").symlink_to(chosen["link"])
    for name in CHOICES["optional"][:2]:
        if name == chosen["optional"]:
            put(folder / name, "// It is asked for.\n")
        else:
            (folder / name).unlink(missing_ok=True)


def stage(folder, sources, chosen):
    """Makes the edit, does what the build would, and adds it all to the index."""
    write(folder, sources, chosen)
    put(folder / "generated/config.h", (folder / "config.h.in").read_text())
    entries = [{"directory": str(folder), "file": name,
                "arguments": ["hipcc" if name.endswith(".hip") else "c++", f"-DFROM_BUILD={chosen['build']}", "-c", name]}
               for name in sources if (folder / name).exists() and not name.endswith(".h")]
    put(folder / "compile_commands.json", json.dumps(entries))
    git(folder / "library", "add", "-A")
    if git(folder / "library", "status", "--porcelain"):
        git(folder / "library", "commit", "-qm", "edit")
    git(folder, "add", "-A")


def start(folder, cache, *arguments):
    command = [BUILD / "kabicheck", "--builtin-headers", "-j1", *arguments]
    return subprocess.run(command, cwd=folder, env={**os.environ, "XDG_CACHE_HOME": str(cache)}, capture_output=True, text=True)


def run(folder, cache, *arguments):
    """Gives the exit status, and the causes of the errors: each is the place of what differs first."""
    done = start(folder, cache, "--json", *arguments)
    # Each project that an edit reaches has a report, and only the last can have an error.
    report = json.loads(done.stdout[done.stdout.rfind("\n{") + 1:])
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    places = [((finding.get("cause") or {}).get("location") or finding["location"]) for finding in errors]
    return done.returncode, {(place["file"], place["line"]) for place in places}


@functools.cache
def run_inner(count):
    """The inner project's verdict rests on one choice."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write(folder, [], {**START, "inner": count})
        return run(folder, folder / "cache", "--no-cache", "--config", "inner/.kabicheck.yaml")


def run_fully(folder, cache, chosen):
    inner = run_inner(chosen["inner"])
    return inner if inner[0] else run(folder, cache, "--no-cache")


def try_edits(seed):
    """Gives how many edits made a mismatch, and a complaint or None."""
    rng = random.Random(seed)
    sources = sorted({name for group in rng.sample(GROUPS, rng.choice([1, 1, 2])) for name in group})
    chosen = START
    faulty = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder, cache = Path(temporary, "project"), Path(temporary, "cache")
        for repository in folder / "library", folder:
            repository.mkdir(parents=True, exist_ok=True)
            git(repository, "init", "-q")
        stage(folder, sources, chosen)
        git(folder, "commit", "-qm", "start")
        assert run(folder, cache) == (0, set()), f"the project of {sources} does not start clean"
        for _ in range(EDITS):
            hole = rng.choice(holes_of(sources))
            edited = {**chosen, hole: rng.choice([filling for filling in CHOICES[hole] if filling != chosen[hole]])}
            stage(folder, sources, edited)
            full = run_fully(folder, cache, edited)
            way = rng.choice(["--changed", "--staged", "--staged with the edit taken back"])
            arguments = ["--staged"]
            if way == "--changed":
                arguments = [way, *git(folder, "diff", "--cached", "--name-only", "--no-renames").split()]
            elif way != "--staged":
                write(folder, sources, chosen)
            # A person's hook may stop at the first mismatch, so only its status is known.
            status = start(folder, cache, *arguments).returncode
            quick = run(folder, cache, *arguments) if full[0] else (status, set())
            if quick != full or status != full[0]:
                return faulty, (f"seed {seed}: with {hole} = {edited[hole]!r} in {edited}, {way} gave {status} and {quick}, "
                                f"and a full run {full}")
            # A commit that the hook stops is taken back.
            faulty += full[0] != 0
            chosen = chosen if full[0] else edited
            stage(folder, sources, chosen)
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
