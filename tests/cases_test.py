#!/usr/bin/python3
"""Holds kabicheck's report on each folder of fixtures/cases against the compilers' numbers in its expected.json."""
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("KABICHECK_BUILD", ROOT / "build"))
SCHEMA = json.loads((BUILD / "share/kabicheck/report.schema.json").read_text())
# A sanitized run, and most of a quick one, hold the stand-in headers to the same numbers.
SANITIZED = bool(os.environ.get("KABICHECK_SANITIZED"))
QUICK = bool(os.environ.get("KABICHECK_QUICK"))
KEYS = {"fields": ("offset", "size"), "bitfields": ("bit_offset", "bit_size")}


def by_name(subjects):
    return {name: subject for subject in subjects for name in subject["aliases"] + [subject["name"]]}


def expect(actual, expected, what):
    assert actual == expected, f"{what} is {actual}, not {expected}"


def expect_layout(layout, expected, what):
    fields = {field["name"]: field for field in layout["fields"]}
    for key, value in expected.items():
        if key in KEYS:
            for name, numbers in value.items():
                expect([fields[name].get(part) for part in KEYS[key]], numbers, f"{what}, {name}")
        else:
            expect(layout[key], value, f"{what}, {key}")


def expect_report(report, expected):
    types, kernels = (by_name(report["files"][0][kind]) for kind in ("types", "kernels"))
    alarms = [finding for finding in report["findings"] if finding["severity"] != "note"]
    expect(report["verdict"], expected["verdict"], "the verdict")
    for name, sides in expected.get("types", {}).items():
        for side, layout in sides.items():
            expect_layout(types[name]["layouts"][side], layout, f"{name} on {side}")
    for name, sides in expected.get("generated", {}).items():
        for side, layout in sides.items():
            expect_layout(types[name]["layouts"][side]["generated"], layout, f"{name} in {side}'s code")
    for name, sides in expected.get("kernels", {}).items():
        for side, fields in sides.items():
            expect_layout(kernels[name]["layouts"][side], {"fields": fields}, f"kernel {name} on {side}")
    for name, status in expected.get("status", {}).items():
        expect(types[name]["status"], status, f"the status of {name}")
    expect(set(expected.get("rules", [])) - {alarm["rule"] for alarm in alarms}, set(), "the set of missing rules")
    if expected.get("quiet"):
        expect([alarm["message"] for alarm in alarms], [], "the list of alarms")
    for alarm in alarms if "cause_lines" in expected else []:
        line = alarm["cause"]["location"]["line"]
        assert line in expected["cause_lines"], f"the cause is traced to line {line}"


def run_case(number, folder):
    expected = json.loads((folder / "expected.json").read_text())
    sides = " ".join(expected["args"][1:])
    if ("nvcc" in sides or "nvrtc" in sides) and not shutil.which("nvcc"):
        return "ok", " # skip nvcc is not installed"
    more = ["--builtin-headers"] if SANITIZED or (QUICK and number % 3 != 0) else []
    done = subprocess.run([BUILD / "kabicheck", "--json", *more, *expected["args"]], cwd=folder, capture_output=True)
    try:
        report = json.loads(done.stdout)
        jsonschema.validate(report, SCHEMA)
        expect(done.returncode, ["match", "mismatch", "error"].index(report["verdict"]), "the exit status")
        expect_report(report, expected)
    except (AssertionError, LookupError, ValueError, jsonschema.ValidationError) as fault:
        return "not ok", f"\n# {fault!r}\n# {done.stderr[-2000:]!r}"
    return "ok", ""


def main():
    folders = sorted(path.parent for path in ROOT.glob("fixtures/cases/*/*/expected.json"))
    assert folders, "no case was found"
    print(f"1..{len(folders)}")
    with ThreadPoolExecutor(2) as pool:
        numbers = range(1, len(folders) + 1)
        for number, folder, (result, remark) in zip(numbers, folders, pool.map(run_case, numbers, folders)):
            print(f"{result} {number} {folder.parent.name}/{folder.name}{remark}")


main()
