"""Writes the project that scripts/bench measures, for CUDA or for HIP: a small simulation inside a large program."""
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

DEVICE_SOURCES = 8
HOST_SOURCES = 40
OTHER_SOURCES = 1000
STAGES = 4
LIBRARY = ("vector", "string", "map", "algorithm", "memory", "cmath", "cstdio", "stdexcept")


@dataclass(frozen=True)
class Vendor:
    name: str
    prefix: str
    extension: str
    runtime: str
    api: str
    compiler_macro: str
    device_command: tuple[str, ...]
    host_flags: tuple[str, ...]


def vendors(clang: str) -> list[Vendor]:
    """Debian's HIP 5.2 has no device library for this clang, so the linker is told to do without."""
    hip = (clang, "-x", "hip", "--offload-arch=gfx90a", "-nogpulib", "--rocm-path=/usr", "-D__AMDGCN_WAVEFRONT_SIZE=64",
           "-Xoffload-linker", "--noinhibit-exec")
    return [
        Vendor("CUDA", "cuda", "cu", "cuda_runtime.h", "cuda_runtime_api.h", "__CUDACC__", ("nvcc", "-arch=sm_90"),
               ("-isystem", "/usr/local/cuda/include")),
        Vendor("HIP", "hip", "hip", "hip/hip_runtime.h", "hip/hip_runtime_api.h", "__HIPCC__", hip,
               ("-D__HIP_PLATFORM_AMD__",)),
    ]


VECTORS = """#pragma once
#include <cstdint>

#ifdef {v.compiler_macro}
#define SIM_BOTH __host__ __device__
#else
#define SIM_BOTH
#endif

namespace sim {{
template <class T, int N> struct Vec {{
    T at[N];
    SIM_BOTH T dot(const Vec &other) const {{
        T sum = 0;
        for (int i = 0; i < N; i++) sum += at[i] * other.at[i];
        return sum;
    }}
}};
using Vec3 = Vec<float, 3>;
struct Box {{ Vec3 low, high; }};
}}
"""

PARAMS = """#pragma once
#include "sim/vectors.h"

namespace sim {{
enum class Boundary : std::uint8_t {{ open, wall, periodic }};
struct Material {{ float density, stiffness; std::uint32_t flags; Vec<std::uint8_t, 4> colour; }};
struct alignas(16) Particle {{ Vec3 place; float mass; Vec3 speed; std::int32_t material; }};
struct Params {{
    Box world;
    Boundary boundary;
    double step;
    std::uint32_t count;
    Particle *particles;
    Material materials[4];
}};
}}
"""

STAGE = """#pragma once
#include "sim/params.h"

namespace sim {{
struct Grid{n} {{ Vec<int, 3> cells; float spacing; float *values; }};
struct Totals{n} {{ double energy; std::uint64_t contacts; Vec<double, 3> momentum; }};
struct Stage{n} {{ Grid{n} grid; Totals{n} *totals; std::int16_t rounds; bool damped; }};
void run_stage{n}(const Params &params, const Stage{n} &stage, int variant);
}}
"""

DEVICE = """#include <{v.runtime}>
{includes}
#include "sim/stage{stage}.h"

namespace sim {{
namespace {{
struct Tile{n} {{ int first; int length; float weight; }};
__constant__ Material material{n};

__device__ float pull(const Particle &a, const Particle &b) {{
    Vec3 gap;
    for (int i = 0; i < 3; i++) gap.at[i] = a.place.at[i] - b.place.at[i];
    return a.mass * b.mass / (gap.dot(gap) + material{n}.stiffness);
}}
}}

// Sums the forces within a tile.
template <int Width> __global__ void forces{n}(Params params, Tile{n} tile) {{
    __shared__ Particle near[Width];
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    Particle own = params.particles[i % params.count];
    float sum = 0.25f;
    for (int start = tile.first; start < tile.length; start += Width) {{
        near[threadIdx.x % Width] = params.particles[start + threadIdx.x % Width];
        __syncthreads();
        for (int j = 0; j < Width; j++) sum += pull(own, near[j]) * tile.weight;
        __syncthreads();
    }}
    for (int k = 0; k < 3; k++) params.particles[i].speed.at[k] += sum * own.place.at[k] * float(params.step);
}}

__global__ void spread{n}(Params params, Stage{stage} stage) {{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= params.count) return;
    int cell = 0;
    for (int k = 0; k < 3; k++)
        cell = cell * stage.grid.cells.at[k] + int((params.particles[i].place.at[k] - params.world.low.at[k]) / stage.grid.spacing);
    atomicAdd(&stage.grid.values[cell], params.particles[i].mass);
}}

void step{n}(const Params &params, const Stage{stage} &stage, const std::vector<Material> &materials) {{
    {v.prefix}MemcpyToSymbol(material{n}, materials.data(), sizeof(Material));
    Tile{n} tile{{0, int(params.count), 1.0f}};
    if (params.count < 4096) forces{n}<8><<<params.count / 8, 8>>>(params, tile);
    else forces{n}<32><<<params.count / 32, 32>>>(params, tile);
    spread{n}<<<params.count / 256 + 1, 256>>>(params, stage);
    if ({v.prefix}Error_t error = {v.prefix}GetLastError())
        throw std::runtime_error(std::string("step {n}: ") + {v.prefix}GetErrorString(error));
}}
}}
"""

HOST = """{includes}
#include "sim/stage{stage}.h"

namespace sim {{
double scene{n}(const std::vector<Particle> &all, Params params, Stage{stage} stage) {{
    std::vector<Particle> inside;
    double mass = 0;
    for (const Particle &particle : all) {{
        if (particle.place.at[0] < params.world.high.at[0]) inside.push_back(particle);
        mass += particle.mass;
    }}
    params.count = std::uint32_t(inside.size());
    run_stage{stage}(params, stage, {n});
    return mass;
}}
}}
"""

OTHER_HEADER = """#pragma once
#include <string>
#include <vector>

struct Record{n} {{ std::string name; std::vector<int> values; }};
"""

OTHER_FUNCTION = """
// Adds up every value that is a multiple of {k}.
int total{n}_{k}(const Record{module} &record) {{
    int total = 0;
    for (int value : record.values)
        if (value % {k} == 0) total += value;
    return total;
}}
"""


@dataclass(frozen=True)
class Project:
    root: Path
    device_commands: list[list[str]]
    host_commands: list[list[str]]


def includes(*names: str) -> str:
    return "".join(f"#include <{name}>\n" for name in dict.fromkeys(names))


def command_for(name: str, compiler: tuple[str, ...]) -> list[str]:
    return [*compiler, "-O2", "-std=c++17", "-Iinclude", "-o", "build/object.o", "-c", name]


def write_repository(root: Path, files: dict[str, str], commands: list[list[str]]) -> None:
    database = [{"directory": str(root), "file": command[-1], "arguments": command} for command in commands]
    for name, text in (files | {"build/compile_commands.json": json.dumps(database, indent=1), ".gitignore": "build/\n"}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    commit(root)


def commit(root: Path) -> None:
    subprocess.run(["git", "add", "."], cwd=root, check=True)
    subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-qnm", "edit"],
                   cwd=root, check=True)


def write_project(root: Path, vendor: Vendor) -> Project:
    files: dict[str, str] = {}
    write = files.__setitem__

    def source(name: str, text: str, compiler: tuple[str, ...]) -> list[str]:
        write(name, text)
        return command_for(name, compiler)

    write("include/sim/vectors.h", VECTORS.format(v=vendor))
    write("include/sim/params.h", PARAMS.format())
    for n in range(STAGES):
        write(f"include/sim/stage{n}.h", STAGE.format(n=n))
    devices, hosts, others = [], [], []
    for n in range(DEVICE_SOURCES):
        library = includes(LIBRARY[n % len(LIBRARY)], "stdexcept", "string", "vector")
        text = DEVICE.format(v=vendor, n=n, stage=n % STAGES, includes=library)
        devices.append(source(f"gpu/step{n}.{vendor.extension}", text, vendor.device_command))
    for n in range(HOST_SOURCES):
        library = includes(LIBRARY[n % len(LIBRARY)], LIBRARY[n % 3], "vector")
        if n % 5 == 0:
            library += includes(vendor.api)
        text = HOST.format(n=n, stage=n % STAGES, includes=library)
        hosts.append(source(f"scenes/scene{n}.cpp", text, ("g++", *vendor.host_flags)))
    for n in range(OTHER_SOURCES):
        module = n // 20
        write(f"app/part{module}/record.h", OTHER_HEADER.format(n=module))
        functions = "".join(OTHER_FUNCTION.format(n=n, k=k, module=module) for k in range(2, 22))
        others.append(source(f"app/part{module}/file{n}.cpp", '#include "record.h"\n' + functions, ("g++",)))
    write_repository(root, files, devices + hosts + others)
    return Project(root, devices, hosts)


THRUST = """#include <thrust/device_vector.h>
#include <thrust/{algorithm}.h>
#include <thrust/transform.h>
#include <cub/cub.cuh>
#include "sim/stage{n}.h"

namespace sim {{
struct Tile{n} {{ int first; int length; float weight; }};
struct Weigh{n} {{
    Tile{n} tile;
    __host__ __device__ float operator()(const Particle &particle) const {{ return particle.mass * tile.weight; }}
}};

// Sums the masses of a block.
template <int Width> __global__ void totals{n}(Params params, Stage{n} stage) {{
    using Reduce = cub::BlockReduce<float, Width>;
    __shared__ typename Reduce::TempStorage storage;
    float sum = Reduce(storage).Sum(params.particles[blockIdx.x * Width + threadIdx.x].mass);
    if (threadIdx.x == 0) stage.totals->energy = sum;
}}

__global__ void drift{n}(Params params, Tile{n} tile) {{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < 3; k++) params.particles[i].place.at[k] += params.particles[i].speed.at[k] * 0.25f;
}}

float step{n}(const Params &params, const Stage{n} &stage, thrust::device_vector<Particle> &particles) {{
    Tile{n} tile{{0, int(params.count), 1.0f}};
    thrust::device_vector<float> masses(particles.size());
    drift{n}<<<params.count / 256, 256>>>(params, tile);
    totals{n}<128><<<params.count / 128, 128>>>(params, stage);
    thrust::transform(particles.begin(), particles.end(), masses.begin(), Weigh{n}{{tile}});
    {call}
}}
}}
"""
THRUST_CALLS = {
    "reduce": "return thrust::reduce(masses.begin(), masses.end());",
    "sort": "thrust::sort(masses.begin(), masses.end());\n    return masses[0];",
    "scan": "thrust::inclusive_scan(masses.begin(), masses.end(), masses.begin());\n    return masses.back();",
    "extrema": "return *thrust::max_element(masses.begin(), masses.end());",
}


def write_thrust_project(root: Path) -> Project:
    """Four sources that use Thrust and CUB, whose headers take most of the time of each compile."""
    vendor = vendors("clang")[0]
    files = {"include/sim/vectors.h": VECTORS.format(v=vendor), "include/sim/params.h": PARAMS.format()}
    devices, hosts = [], []
    for n, (algorithm, call) in enumerate(THRUST_CALLS.items()):
        files[f"include/sim/stage{n}.h"] = STAGE.format(n=n)
        files[f"gpu/step{n}.cu"] = THRUST.format(n=n, algorithm=algorithm, call=call)
        files[f"scenes/scene{n}.cpp"] = HOST.format(n=n, stage=n, includes=includes("vector"))
        devices.append(command_for(f"gpu/step{n}.cu", vendor.device_command))
        hosts.append(command_for(f"scenes/scene{n}.cpp", ("g++",)))
    write_repository(root, files, devices + hosts)
    return Project(root, devices, hosts)
