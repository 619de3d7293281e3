#!/usr/bin/python3
"""Holds kabicheck's numbers for random types against each side's compiler, and its verdicts against those numbers.
Nearly every finding must have a known cause, and taking that cause away must change the finding.

With no arguments it is a quick test. A long run: tests/random_test.py --types 100000 --batch 2500 --all-sides
"""
import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "random"))
import causes
import oracle
from generator import generate

BUILD = Path(os.environ.get("KABICHECK_BUILD", Path(__file__).resolve().parent.parent / "build"))
FAMILIES = {"amdgcn": "hip-host", "nvptx": "cuda-host", "nvcc": "nvcc-host", "sycl-device": "sycl-host"}
SAME_VENDOR = {"nvrtc": {"cuda-host", "nvcc-host", "sycl-host"}, "hiprtc": {"hip-host", "sycl-host"}}
PLAIN_HOSTS = {"host", "host-c", "msvc", "aarch64"}
NVIDIA = ["nvcc-host", "nvcc", "nvrtc"] if shutil.which("nvcc") else []


def groups(all_sides):
    """(features, sides). OpenCL has no bit-fields, and nvcc runs out of memory on some types that have
    a second base, or a base with an empty member."""
    c, cxx, whole = {"bit-fields"}, {"bit-fields", "C++"}, {"bit-fields", "C++", "any base"}
    if not all_sides:
        return [(cxx, ["host", "amdgcn", "nvptx", *NVIDIA[1:2]]), (whole, ["msvc", "aarch64", "amdgcn"]),
                (c, ["host-c", "amdgcn"]), (set(), ["host-c", "opencl"])]
    others = ["host", "msvc", "aarch64", "hip-host", "amdgcn", "cuda-host", "nvptx", "sycl-host", "sycl-device"]
    others += ["hiprtc"] * ("hiprtc" in run_time_helpers())
    return [(cxx, others + NVIDIA), (whole, others), (cxx, others + NVIDIA),
            (c, ["host-c", "host", "amdgcn", "nvptx", *NVIDIA[1:]]), (set(), ["host-c", "opencl"])]


def pairs(roles):
    for device in (side for side in roles if roles[side] == "device"):
        for host in roles:
            if host in PLAIN_HOSTS or host == FAMILIES.get(device) or host in SAME_VENDOR.get(device, ()):
                yield host, device


def reads_padding(host, device):
    """Whether a member that only the device has, outside a union, lies over bits that no member of the host holds."""
    held = {bit for start, size in host.values() for bit in range(start, start + size)}
    return any(name not in host and not held.issuperset(range(start, start + size))
               and not any(other != name and at < start + size and start < at + bits for other, (at, bits) in device.items())
               for name, (start, size) in device.items())


def differs_in_bytes(record, types, pair, known):
    if (record.name, pair) not in known:
        ours, theirs = (types[record.name]["layouts"][side] for side in pair)
        places = [{field["name"]: (field.get("bit_offset", 8 * field["offset"]), field.get("bit_size", 8 * field["size"]))
                   for field in layout["fields"] if field["name"] not in record.no_data} for layout in (ours, theirs)]
        known[record.name, pair] = (ours["size"] != theirs["size"]
                                    or any(places[1].get(name, place) != place for name, place in places[0].items())
                                    or (places[1].keys() - places[0].keys() and reads_padding(*places))
                                    or any(differs_in_bytes(inner, types, pair, known) for inner in record.holds))
    return known[record.name, pair]


def verdict_faults(report, records, types, roles, counts):
    known = {}
    miscompiled = {finding["type"] for finding in report["findings"] if finding["rule"] == "generated-code"}
    counts["generated-code"] += len(miscompiled)
    for record in records:
        layouts = types[record.name]["layouts"]
        differs = any(differs_in_bytes(record, types, pair, known) or layouts[pair[0]]["align"] != layouts[pair[1]]["align"]
                      for pair in pairs(roles))
        counts["mismatch" if differs else "match"] += 1
        if types[record.name]["status"] != ("mismatch" if differs or record.name in miscompiled else "match"):
            yield f"{record.name} is reported as {types[record.name]['status']}"


def listing_faults(records, types, roles):
    for record in records:
        for side, role in roles.items():
            layout = types.get(record.name, {}).get("layouts", {}).get(side)
            listed = {field["name"] for field in layout["fields"]} if layout else None
            declared = {name for name, where in record.fields.items() if role in where}
            if listed is None or listed != declared:
                yield f"{record.name} on {side} lists {listed}"


def run_time_helpers():
    listing = subprocess.run([BUILD / "kabicheck", "--list-sides"], capture_output=True, text=True).stdout
    return {side: [BUILD / "kabicheck-probe", "--compile", side, library]
            for side, library in re.findall(r"(\w+rtc) .* for .* \((.*)\)", listing)}


def check_header(header, text, sides, *more):
    header.write_text(text)
    done = subprocess.run([BUILD / "kabicheck", "--json", "--no-cache", "--builtin-headers", "-std=c++20", "--sides",
                           ",".join(sides), *more, header], capture_output=True, text=True)
    assert done.returncode in (0, 1), f"exit status {done.returncode}: {done.stderr[:1000]}"
    return json.loads(done.stdout)


def count_causes(text, report, sides, folder, counts):
    kinds = [finding["cause"]["kind"] for finding in report["findings"]
             if "cause" in finding and finding["rule"] != "generated-code"]
    counts["causes"] += len(kinds)
    counts["unknown causes"] += kinds.count("unknown")
    tried, stayed = causes.try_causes(
        text, report, lambda copies: check_header(Path(folder) / "copies.h", copies, sides, "--generated=never"))
    counts["causes tried"] += len(tried)
    counts["causes not confirmed"] += len(stayed)


def check_batch(seed, count, group, folder, counts):
    features, sides = group
    text, records = generate(seed, count, features)
    header = Path(folder) / "random.h"
    report = check_header(header, text, sides)
    count_causes(text, report, sides, folder, counts)
    roles = {side["name"]: side["role"] for side in report["files"][0]["sides"]}
    types = {subject["name"]: subject for subject in report["files"][0]["types"]}
    fatal = {finding["type"] for finding in report["findings"] if "the compiler breaks down" in finding["message"]}
    counts["fatal to nvcc"] += len(fatal)
    records = [record for record in records if record.name not in fatal]
    faults = list(listing_faults(records, types, roles))
    if faults:
        return faults
    helpers = run_time_helpers() if any(side.endswith("rtc") for side in sides) else {}
    for side in sides:
        layouts = {name: subject["layouts"].get(side) for name, subject in types.items()}
        errors, numbers = oracle.faults(side, header, records, layouts, folder, helpers)
        faults += [f"{side}: {error}" for error in errors[:4]]
        counts["numbers"] += numbers
    return faults + list(verdict_faults(report, records, types, roles, counts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--types", type=int, default=600)
    parser.add_argument("--batch", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all-sides", action="store_true")
    parser.add_argument("--keep", help="work in this folder")
    options = parser.parse_args()
    counts, failed, kinds = Counter(), False, groups(options.all_sides)
    for number, seed in enumerate(range(options.seed, options.seed + options.types // options.batch), 1):
        group = kinds[seed % len(kinds)]
        with tempfile.TemporaryDirectory() as folder:
            faults = check_batch(seed, options.batch, group, options.keep or folder, counts)
        failed |= bool(faults)
        print(f"{'not ok' if faults else 'ok'} {number} random types of seed {seed} on {' '.join(group[1])}")
        print("".join(f"# {fault}\n" for fault in faults[:20] + [f"{len(faults)} faults"] * bool(faults)), end="", flush=True)
    for part, whole, one_in in (("unknown causes", "causes", 50), ("causes not confirmed", "causes tried", 25)):
        rare = counts[part] * one_in < counts[whole]
        failed |= not rare
        number += 1
        print(f"{'ok' if rare else 'not ok'} {number} {part} are under one in {one_in}")
    print(f"# {dict(counts)}\n1..{number}")
    return failed


sys.exit(main())
