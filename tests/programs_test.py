#!/usr/bin/python3
"""Runs kabicheck on each small program of fixtures/programs, in a repository of its own.

A program's bad/ must give exit status 1, with findings that name each word under "mentions" in its expected.json. With
good/ laid over it, it must give 0 and no warning; "may_warn" allows warnings, and status 2 for what was not checked.
With "or_unchecked", bad/ may instead give status 2 and name those words. @DIR@ in a compile database is its folder.
Arguments narrow the run to the programs whose path holds one of them.
"""
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("KABICHECK_BUILD", ROOT / "build"))
GAPS = {"partly-checked", "not-followed", "nothing-checked", "not-paired", "not-read"}
QUICK = bool(os.environ.get("KABICHECK_QUICK"))


def check(layers, arguments):
    with tempfile.TemporaryDirectory() as folder:
        for layer in layers:
            if layer.exists():
                shutil.copytree(layer, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for database in Path(folder).rglob("compile_commands.json"):
            database.write_text(database.read_text().replace("@DIR@", folder))
        subprocess.run(["git", "init", "-q", folder], check=True)
        done = subprocess.run([BUILD / "kabicheck", "--json", *arguments], cwd=folder, capture_output=True)
    findings = json.loads(done.stdout or "{}").get("findings", [])
    return done.returncode, [finding for finding in findings if finding["severity"] != "note"], done.stderr[-1000:]


def has_only_gaps(status, findings):
    errors = {finding["rule"] for finding in findings if finding["severity"] == "error"}
    return status == 2 and errors and errors <= GAPS


def run_program(folder, expected, stand_ins):
    bad, good = folder / "bad", folder / "good"
    arguments = expected.get("args", []) + (["--builtin-headers"] if stand_ins else [])
    if bad.exists():
        status, findings, errors = check([bad], arguments)
        unchecked = "or_unchecked" in expected and has_only_gaps(status, findings)
        assert status == 1 or unchecked, f"bad/ ended with {status}: {errors!r}"
        missing = [word for word in expected.get("or_unchecked" if unchecked else "mentions", []) if word not in json.dumps(findings)]
        assert not missing, f"no finding names {missing}"
    if good.exists():
        status, findings, errors = check([bad, good], arguments)
        messages = [finding["message"] for finding in findings]
        excused = expected.get("may_warn") and has_only_gaps(status, findings)
        assert status == 0 or excused, f"good/ ended with {status}: {messages} {errors!r}"
        assert expected.get("may_warn") or not messages, f"good/ warns: {messages}"


def needs_nvcc(folder, expected):
    texts = [" ".join(expected.get("args", []))] + [path.read_text() for path in folder.rglob("compile_commands.json")]
    return any("nvcc" in text or "nvrtc" in text for text in texts) or expected.get("needs") == "nvcc"


def main():
    folders = sorted(path.parent for path in ROOT.glob("fixtures/programs/*/*/expected.json"))
    folders = [folder for folder in folders if not sys.argv[1:] or any(word in str(folder) for word in sys.argv[1:])]
    assert folders, "no program was found"
    print(f"1..{len(folders)}")
    for number, folder in enumerate(folders, 1):
        name = f"{number} {folder.parent.name}/{folder.name}"
        expected = json.loads((folder / "expected.json").read_text())
        if needs_nvcc(folder, expected) and not shutil.which("nvcc"):
            print(f"ok {name} # skip nvcc is not installed")
            continue
        try:
            run_program(folder, expected, stand_ins=QUICK and number % 3 != 0 and not needs_nvcc(folder, expected))
            print(f"ok {name}")
        except AssertionError as fault:
            print(f"not ok {name}\n# {fault}")


main()
