#!/usr/bin/python3
"""Random small projects, whose sources set up one shared header in many ways.

The verdict on each is held against compiling every source whole with its real compiler.
`projects_test.py COUNT [FIRST_SEED]` makes a longer run.
"""
import os
import random
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(os.environ.get("KABICHECK_BUILD", Path(__file__).resolve().parent.parent / "build"))
CLANG = (BUILD / "llvm-bindir").read_text().strip() + "/clang"
COMPILERS = {".cpp": ["g++"], ".hip": [CLANG, "-x", "hip", "--offload-device-only", "--offload-arch=gfx90a", "-nogpulib", "-nogpuinc"]}

FILES = {
    "include/params.h": """#pragma once
#include "real.h"
#ifndef LANES
#define LANES 2
#endif
#ifndef OWN_INDEX
typedef int index_t;
#endif
#ifndef OWN_COUNT
constexpr int count() { return 1; }
#endif
struct Params { char first; real value; short lanes[LANES]; index_t index[count()]; char last; };
""",
    "include/real.h": "#pragma once\n#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n",
    "include/wrapper.h": '#pragma once\n#include "params.h"\nstruct Wrapper;\n',
    "wide.h": "#define WIDE\n",
    "options.h": '#ifdef PRECISE\n#include "wide.h"\n#endif\n',
    "wire.h": "#pragma pack(push, 2)\n#ifndef LEAVE_OPEN\n#pragma pack(pop)\n#endif\n",
}

# Each may change how the header is laid out.
CHANGES = [
    "#define WIDE", "#define LANES 3", "#define PRECISE", "#define LEAVE_OPEN", '#include "wide.h"', "#pragma pack(push, 1)",
    '_Pragma("pack(push, 2)")', '#define PACK _Pragma("pack(1)")\nPACK', '#define CHOSEN "wide.h"\n#include CHOSEN',
    "#ifndef OWN_INDEX\n#define OWN_INDEX\ntypedef long index_t;\n#endif",
    "#ifndef OWN_INDEX\n#define OWN_INDEX\nnamespace big { typedef long index_t; }\nusing namespace big;\n#endif",
    "#ifndef OWN_COUNT\n#define OWN_COUNT\nconstexpr int count() { return 2; }\n#endif",
    "#def\\\nine WIDE",
]
# Each looks as if it did.
DECOYS = [
    "#undef WIDE", "#undef LANES\n#define LANES 2", '#include "options.h"', '#include "wire.h"', "#pragma pack()", "// #define WIDE",
    "/*\n#define WIDE\n*/", 'static const char *text@ = R"(\n#define WIDE\n)";', "#include <stddef.h>", "struct Local@ { char a; int b; };",
    "#ifndef OWN_INDEX\n#define OWN_INDEX\ntypedef int index_t;\n#endif", '#pragma push_macro("WIDE")\n#define WIDE\n#pragma pop_macro("WIDE")',
    "#pragma pack(push, 1)\n#pragma pack(pop)",
]
CONDITIONS = ["#if 0", "#if 1", "#ifdef _WIN32", "#ifdef __HIP__", "#ifndef __HIP__", "#ifdef PRECISE", "#if defined LANES && LANES > 2",
              '#if __has_include("wide.h")', "#if __has_include(<absent.h>)", "#if __GNUC__ > 99"]
INCLUDES = ['#include "params.h"', "#include <params.h>", '#include "wrapper.h"', '#define SHARED "include/params.h"\n#include SHARED',
            '#ifdef _WIN32\n#include "params.h"\n#endif\n#include "wrapper.h"', 'extern "C++" {\n#include "params.h"\n}']
# With these a host source does not compile, as where a dependency is missing. The oracle compiles it without them.
OBSTACLES = ["#include <not/installed.h>", "Undeclared broken;"]


def step(rng, odds):
    text = rng.choice(CHANGES if rng.random() < odds else DECOYS).replace("@", str(rng.randrange(10**9)))
    if rng.random() < 0.35:
        text = f"{rng.choice(CONDITIONS)}\n{text}\n#else\n{step(rng, odds / 2)}\n#endif"
    return text


def generate(seed):
    rng = random.Random(seed)
    common = [step(rng, 0.5) for _ in range(rng.randrange(3))]
    sources = {}
    for name in [f"host{i}.cpp" for i in range(rng.randint(2, 4))] + [f"device{i}.hip" for i in range(rng.randint(1, 2))]:
        lines = common + [step(rng, 0.08) for _ in range(rng.randrange(3))]
        if name.endswith(".cpp") and rng.random() < 0.15:
            lines.insert(rng.randint(0, len(lines)), rng.choice(OBSTACLES))
        lines += [rng.choice(INCLUDES), "#pragma pack()", rng.choice(["#define WIDE", "#undef LANES", ""])]
        if name.endswith(".hip"):
            lines.append(f"__attribute__((global)) void run_{name[:-4]}(Params p) {{}}")
        sources[name] = "\n".join(lines) + "\n"
    return sources


def measure(folder, name, text):
    """The compiler states the numbers in its complaint about an incomplete type."""
    for obstacle in OBSTACLES:
        text = text.replace(obstacle, "")
    numbers = ["sizeof(Params)", "alignof(Params)"]
    for member in "value", "lanes", "index", "last":
        numbers += [f"__builtin_offsetof(Params, {member})", f"sizeof(Params::{member})"]
    whole = folder / f"whole-{name}"
    whole.write_text(f"{text}template <int...> struct Numbers;\nNumbers<{', '.join(numbers)}> numbers;\n")
    done = subprocess.run([*COMPILERS[whole.suffix], "-fsyntax-only", "-w", "-Iinclude", whole.name], cwd=folder, capture_output=True, text=True)
    whole.unlink()
    assert done.stderr.count("error:") == 1, f"{name} does not compile: {done.stderr}"
    return re.search(r"Numbers<(\d[\d, ]+)>", done.stderr).group(1)


def try_project(seed):
    """Gives the expected exit status, and a complaint or None."""
    sources = generate(seed)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "project")
        (folder / "include").mkdir(parents=True)
        for name, text in {**FILES, **sources}.items():
            (folder / name).write_text(text)
        layouts = {name: measure(folder, name, text) for name, text in sources.items()}
        expected = int(len(set(layouts.values())) > 1)
        command = [BUILD / "kabicheck", "--sides", "host,amdgcn", "--builtin-headers", "--strict", "-j1"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode == expected:
        return expected, None
    listing = "".join(f"--- {name}: {layouts[name]}\n{text}" for name, text in sources.items())
    return expected, f"seed {seed} ended with {done.returncode}, not {expected}\n{listing}{done.stdout}{done.stderr}"


def main():
    count, first = (int(word) for word in [*sys.argv[1:], *["16", "1"][len(sys.argv) - 1:]])
    with ThreadPoolExecutor(int(os.environ.get("KABICHECK_TEST_JOBS", "1"))) as pool:
        results = list(pool.map(try_project, range(first, first + count)))
    differing = sum(expected for expected, _ in results)
    complaints = [complaint for _, complaint in results if complaint]
    print("1..2")
    print(f"{'not ok' if complaints else 'ok'} 1 the verdict on {count} random projects is that of their compilers")
    for complaint in complaints[:5]:
        print("# " + complaint.replace("\n", "\n# "))
    print(f"{'ok' if 0 < differing < count else 'not ok'} 2 some of them differ and some agree ({differing} differ, {len(complaints)} wrong)")


main()
