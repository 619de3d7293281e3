#!/usr/bin/python3
"""Runs the commands that the README and the manual show, and holds their output against the page's.

A transcript is a block of lines that starts with "$ ". In it, "$ cat FILE" writes the lines that follow into a file that
does not exist yet. `manual_test.py --update` writes what the commands print into the pages.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("KABICHECK_BUILD", ROOT / "build")).resolve()
STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)
# There is a note where HIP is not installed, and progress where the machine is slow. The estimate depends on its processors.
VARYING = re.compile(r"^(.*stand-ins|kabicheck: \[\d+/).*\n|(?<=with an empty cache).*", re.MULTILINE)


def start(folder, fixture):
    """The guide's SDK lies beside its project."""
    project = folder / "project"
    if fixture:
        shutil.copytree(ROOT / "fixtures" / fixture, project)
    else:
        project.mkdir(parents=True)
    if (project / "sdk").exists():
        (project / "sdk").rename(folder / "mesh-sdk")
    for command in "init -q", "config user.name Guide", "config user.email guide@localhost", "add .", "commit -qm Start --allow-empty":
        subprocess.run(["git", *command.split()], cwd=project, check=True)
    return project


def replay(step, project):
    command, shown = step.groups()
    if command.startswith("cat ") and not (project / command[4:]).exists():
        (project / command[4:]).parent.mkdir(parents=True, exist_ok=True)
        (project / command[4:]).write_text(shown)
        return step.group()
    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", command], cwd=project, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    same = VARYING.sub("", done.stdout) == VARYING.sub("", shown)
    return step.group() if same else f"$ {command}\n{done.stdout}"


def replay_page(text, fixture, one_project):
    with tempfile.TemporaryDirectory() as temporary:
        projects = []

        def replay_block(block):
            if not projects or not one_project:
                projects.append(start(Path(temporary, str(len(projects))), fixture))
            return STEP.sub(lambda step: replay(step, projects[-1]), block.group())

        replayed, count = re.subn(r"^```console\n.*?^```", replay_block, text, flags=re.MULTILINE | re.DOTALL)
    assert count, "the page has no transcript"
    return replayed


def main():
    pages = [("README.md", "demo", False), ("man/kabicheck-guide.7.md", "guide", True)]
    others = sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("man/*.md") if "```console" in path.read_text())
    pages += [(name, None, False) for name in others if name != pages[1][0]]
    print(f"1..{len(pages)}")
    for number, (name, fixture, one_project) in enumerate(pages, 1):
        if "#version" in (ROOT / name).read_text() and not shutil.which("glslangValidator"):
            print(f"ok {number} {name} # skip glslang is not installed")
            continue
        text = (ROOT / name).read_text()
        replayed = replay_page(text, fixture, one_project)
        if "--update" in sys.argv:
            (ROOT / name).write_text(replayed)
        print(f"{'ok' if replayed == text else 'not ok'} {number} {name} shows what its commands print")
        for line in set(replayed.splitlines()) ^ set(text.splitlines()):
            print(f"# {'printed' if line in replayed else 'shown'}: {line}")


main()
