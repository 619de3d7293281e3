#!/usr/bin/python3
"""Probes every fixture on an NVIDIA GPU, for nvptx, nvcc and nvrtc. Prints TAP.

A side on which a fixture does not compile (it is HIP, or needs a library that NVRTC lacks) is left out, and named."""
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = Path(os.environ.get("KABICHECK_BUILD", ROOT / "build"))
DEVICES = ["nvptx", "nvcc", "nvrtc"]
HOSTS = ["host", "cuda-host", "nvcc-host"]
# nvcc and NVRTC share a front end, and its faults.
FAULTY = ["nvcc", "nvrtc"]

OWN_CASES = {
    "reach": {"args": ["reach.h", "--side-flag", "nvrtc=-default-device"], "verdict": "match"},
    "shapes": {"args": ["shapes.h"], "verdict": "match"},
    "gaps": {"args": ["gaps.h"], "verdict": "match"},
    "optix": {"args": ["optix.cu"], "verdict": "match"},
}


def kabicheck(folder, arguments, sides):
    """Runs a fixture's arguments on other sides than its own."""
    kept, words = [], iter(arguments)
    for word in words:
        value = next(words) if word in ("--sides", "--side-flag", "--host-target") else None
        if value is None:
            kept.append(word)
        elif word == "--side-flag" and value.split("=")[0] in sides:
            kept += [word, value]
    command = [BUILD / "kabicheck", "--json", "--sides", ",".join(sides), *kept]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)


def numbers(layout):
    return layout["size"], [[field.get(key) for key in ("name", "offset", "size", "bit_offset")] for field in layout["fields"]]


def expect_numbers(layout, expected, what):
    fields = {field["name"]: [field["offset"], field["size"]] for field in layout["fields"]}
    assert layout["size"] == expected.get("size", layout["size"]), f"{what} has size {layout['size']}"
    for name, place in expected.get("fields", {}).items():
        assert name in layout.get("unmeasured", []) or fields[name] == place, f"{what}::{name} is at {fields[name]}"


def check_layouts(report, expected, devices):
    """The device agrees with the code, and with the compilers' numbers in the fixture. Gives the count of layouts."""
    count = 0
    notes = " ".join(finding["message"] for finding in report["findings"] if finding["severity"] == "note")
    for subject in report["files"][0]["types"]:
        closure = f"'{subject['name']}' (a lambda's captures" in notes
        for side, layout in subject["layouts"].items():
            if side not in devices or closure or subject["status"] not in ("match", "mismatch"):
                continue
            what = f"{subject['name']} on {side}"
            assert "probed" in layout, f"{what} was not probed"
            assert numbers(layout["probed"]) == numbers(layout["generated"]), f"{what} is not as its code has it"
            known = expected.get("generated", {}).get(subject["name"], {}).get(side)
            if not known and not (side in FAULTY and "generated" in expected):
                known = expected.get("types", {}).get(subject["name"], {}).get(side)
            expect_numbers(layout["probed"], known or {}, what)
            count += 1
    return count


def check_findings(report, declared, expected):
    """The probe alarms for the compiler's known faults, and otherwise only where the declared layouts differ."""
    alarms = [finding for finding in report["findings"] if finding["rule"] in ("probe", "generated-code")]
    for name in expected.get("generated", {}):
        for side in FAULTY:
            said = [alarm["message"] for alarm in alarms if alarm["type"] == name and side in alarm.get("values", {})]
            assert any("by value, sent" in message for message in said), f"{name} arrives whole on {side}"
    if "generated" in expected:
        return
    differing = {subject["name"] for kind in ("types", "kernels", "globals")
                 for subject in declared["files"][0][kind] if subject["status"] == "mismatch"}
    for alarm in alarms:
        # Many fixtures get their mismatch from a long double, which is one of the known faults.
        known = alarm["rule"] == "probe" or "long double" in alarm["cause"].get("help", {}).get("message", "")
        assert known and alarm["type"] in differing, f"a false alarm: {alarm['message']}"


def run_case(case):
    folder, expected = case
    declared = kabicheck(folder, [*expected["args"], "--generated=never"], HOSTS + DEVICES)
    working = [side["name"] for side in declared["files"][0]["sides"] if side["status"] == "ok"]
    devices = [side for side in DEVICES if side in working]
    if not devices or devices == working:
        return "ok", " # skip it does not compile as CUDA"
    report = kabicheck(folder, [*expected["args"], "--probe"], working)
    try:
        assert not report["failures"], report["failures"]
        probed = [side["name"] for side in report["files"][0]["sides"] if "device" in side]
        count = check_layouts(report, expected, devices)
        check_findings(report, declared, expected)
        assert folder != HERE or (report["verdict"] == "match" and devices == DEVICES), report["files"][0]["sides"]
    except (AssertionError, LookupError) as fault:
        return "not ok", f"\n# {fault!r}"
    changed = sum(finding["rule"] == "probe" for finding in report["findings"])
    return "ok", f": {count} layouts on {', '.join(probed) or 'no side'}; {changed} probe findings"


def main():
    found = json.loads(subprocess.run([BUILD / "kabicheck-probe", "--devices"], stdout=subprocess.PIPE).stdout)
    cuda = next(answer for answer in found["programs"] if answer["api"] == "cuda")
    if "device" not in cuda:
        sys.exit(f"these tests need an NVIDIA GPU, and {cuda['reason']}")
    cases = {f"{path.parent.parent.name}/{path.parent.name}": (path.parent, json.loads(path.read_text()))
             for path in sorted(ROOT.glob("fixtures/cases/*/*/expected.json"))}
    cases.update({name: (HERE, expected) for name, expected in OWN_CASES.items()})
    print("# {name} ({architecture}, driver {driver})".format(**cuda["device"]))
    print(f"1..{len(cases)}")
    failed = 0
    with ThreadPoolExecutor(min(os.cpu_count(), 8)) as pool:
        for number, (name, (result, remark)) in enumerate(zip(cases, pool.map(run_case, cases.values())), 1):
            print(f"{result} {number} {name}{remark}", flush=True)
            failed += result != "ok"
    sys.exit(failed > 0)


main()
