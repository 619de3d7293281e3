#!/usr/bin/python3
"""Random blocks under std140, std430 and scalar, held against spirv-cross --reflect.

The offsets that kabicheck reports must be spirv-cross's. A host struct that is built from spirv-cross's numbers must
pass, and the same struct with one member moved must fail at that member. SEED and ROUNDS choose other blocks.
"""
import json
import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("KABICHECK_BUILD", ROOT / "build")).resolve()
SEED, ROUNDS, BLOCKS = int(os.environ.get("SEED", 1)), int(os.environ.get("ROUNDS", 1)), 20
PREFIXES = {"": ("float", 4), "i": ("int", 4), "u": ("unsigned", 4), "d": ("double", 8)}
SCALARS = {"float": "", "int": "i", "uint": "u", "double": "d"}


def random_members(rng, name, structs, packing, is_block=False):
    lines, count = [], rng.randint(2, 6)
    for index in range(count):
        kind = rng.choice(["scalar", "scalar", "vector", "vector", "matrix", "struct" if structs else "vector"])
        if kind == "scalar":
            type_name = rng.choice([*SCALARS, "bool"])
        elif kind == "vector":
            type_name = f"{rng.choice(list(PREFIXES))}vec{rng.randint(2, 4)}"
        elif kind == "matrix":
            type_name = f"{rng.choice(['', 'd'])}mat{rng.randint(2, 4)}x{rng.randint(2, 4)}"
        else:
            type_name = rng.choice(structs)
        bounds = "".join(f"[{rng.randint(1, 3)}]" for _ in range(rng.choice([0, 0, 0, 1, 1, 2])))
        # Under scalar, a member may start in the padding of the last struct of an array, which no C struct can express.
        if kind == "struct" and packing == "scalar" and not (is_block and index == count - 1):
            bounds = ""
        lines.append(f"{type_name} {name}_{index}{bounds};")
    return " ".join(lines)


def random_shader(rng, packing):
    lines = ["#version 460", "#extension GL_EXT_scalar_block_layout : require"]
    for number in range(BLOCKS):
        structs = []
        for level in range(rng.randint(0, 2)):
            name = f"S{number}x{level}"
            lines.append(f"struct {name} {{ {random_members(rng, name.lower(), structs, packing)} }};")
            structs.append(name)
        majorness, storage = rng.choice(["row_major", "column_major"]), rng.choice(["uniform", "buffer"])
        lines.append(f"layout({packing}, {majorness}, binding = {number}) {storage} B{number} "
                     f"{{ {random_members(rng, f'b{number}', structs, packing, True)} }};")
    return "\n".join([*lines, "void main() {}", ""])


class Host:
    """Packed C structs with explicit padding, from spirv-cross's offsets and strides alone."""

    def __init__(self, types):
        self.types, self.lines = types, ["#pragma pack(1)"]

    def element(self, member, room):
        """The C type, the bounds and the size of one element, which may fill `room` bytes."""
        name = member["type"]
        if name in self.types:
            return self.struct(name, room)
        scalar, width = PREFIXES[SCALARS.get(name, name[0] if name[0] in "iud" else "")]
        if "mat" in name:
            columns, _, rows = name.split("mat")[1].partition("x")
            count = int((rows or columns) if member.get("row_major") else columns)
            return scalar, f"[{count}][{member['matrix_stride'] // width}]", count * member["matrix_stride"]
        size = room or width * (int(name[-1]) if "vec" in name else 1)
        return scalar, f"[{size // width}]" if size > width else "", size

    def struct(self, key, room, name=None, moved=None):
        fields, end = [], 0
        for index, member in enumerate(self.types[key]["members"]):
            bounds = list(reversed(member.get("array", [])))
            stride = member.get("array_stride", 0)
            for inner in bounds[1:]:
                stride //= inner
            c_type, inner_bounds, size = self.element(member, stride)
            gap = member["offset"] - end + (4 if index == moved else 0)
            if gap:
                fields.append(f"char pad{index}[{gap}];")
            fields.append(f"{c_type} {member['name']}{''.join(f'[{n}]' for n in bounds)}{inner_bounds};")
            end = member["offset"] + (bounds[0] * member["array_stride"] if bounds else size)
        if room > end:
            fields.append(f"char padding[{room - end}];")
        name = name or f"Inner{len(self.lines)}"
        self.lines.append(f"struct {name} {{ {' '.join(fields)} }};")
        return name, "", max(end, room)


def kabicheck(folder, host, shader):
    (folder / "host.h").write_text("\n".join([*host.lines, ""]))
    done = subprocess.run([BUILD / "kabicheck", "--json", "--no-cache", "host.h", "--shader", shader], cwd=folder,
                          capture_output=True, text=True)
    assert done.returncode < 2, done.stderr
    report = json.loads(done.stdout)
    return report, [finding for finding in report["findings"] if finding["severity"] != "note"]


def offsets_in(types, key, found):
    found.setdefault(types[key]["name"], [(member["name"], member["offset"]) for member in types[key]["members"]])
    for member in types[key]["members"]:
        if member["type"] in types:
            offsets_in(types, member["type"], found)


def check(folder, rng, packing):
    (folder / "a.comp").write_text(random_shader(rng, packing))
    subprocess.run(["glslangValidator", "--quiet", "--target-env", "vulkan1.2", "a.comp", "-o", "a.spv"], cwd=folder,
                   check=True)
    reflected = json.loads(subprocess.check_output(["spirv-cross", "a.spv", "--reflect"], cwd=folder))
    types, blocks = reflected["types"], reflected.get("ubos", []) + reflected.get("ssbos", [])
    assert len(blocks) == BLOCKS
    right, wrong, expected, moved = Host(types), Host(types), {}, {}
    for block in blocks:
        offsets_in(types, block["type"], expected)
        members = types[block["type"]]["members"]
        index = rng.randrange(len(members))
        moved[block["name"]] = (members[index]["name"], members[index]["offset"])
        right.struct(block["type"], 0, block["name"])
        wrong.struct(block["type"], 0, block["name"], index)
    for side, shader in [("glsl", "a.comp"), ("spirv", "a.spv")]:
        report, findings = kabicheck(folder, right, shader)
        assert not findings, findings[0]["message"]
        assert [crossing["status"] for crossing in report["files"][0]["crossings"]] == ["match"] * BLOCKS
        actual = {entry["name"]: [(field["name"], field["offset"]) for field in entry["layouts"][side]["fields"]]
                  for entry in report["files"][0]["types"]}
        assert actual == expected, f"{side}: {actual} != {expected}"
    _, findings = kabicheck(folder, wrong, "a.spv")
    found = {finding["type"]: (finding["member"], finding["values"]["spirv"]) for finding in findings}
    assert found == moved, f"{found} != {moved}"


def main():
    print("1..3")
    missing = [program for program in ["glslangValidator", "spirv-cross"] if not shutil.which(program)]
    for number, packing in enumerate(["std140", "std430", "scalar"], 1):
        name = f"{number} random blocks under {packing} have the layouts that spirv-cross reflects"
        if missing:
            print(f"ok {name} # skip {missing[0]} is not installed")
            continue
        try:
            for seed in range(SEED, SEED + ROUNDS):
                with tempfile.TemporaryDirectory() as folder:
                    check(Path(folder), random.Random(f"{seed} {packing}"), packing)
            print(f"ok {name}")
        except AssertionError as failure:
            print(f"not ok {name}\n# seed {seed}: {str(failure)[:2000]}")


if __name__ == "__main__":
    main()
