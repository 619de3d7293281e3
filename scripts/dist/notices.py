"""The licence notices of the conda packages that files were taken from."""
import json
import shutil
from pathlib import Path
from typing import Any

INTRODUCTION = """\
This copy of kabicheck includes files of the packages below, as conda-forge built them. The folder beside this file
that has a package's name holds its licence. Each recipe names the exact source, and has the patches.

The libraries are in lib/kabicheck/lib, and can be replaced there. libLLVM and libclang-cpp were linked anew from
their packages' static libraries, to leave out what kabicheck does not use.
"""


def owner_of(packages: list[dict[str, Any]], prefix: Path, file: Path) -> dict[str, Any]:
    relative = str(file.resolve().relative_to(prefix))
    return next(package for package in packages if relative in package["files"])


def licence_files(packages: list[dict[str, Any]], prefix: Path, package: dict[str, Any]) -> list[Path]:
    if "GCC-exception" in package["license"]:
        # GCC's packages carry the exception alone, and the linker's has the licence that it amends.
        linker = next(other for other in packages if other["name"] == "ld_impl_linux-64")
        return [prefix / "share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION", info_of(linker) / "licenses/COPYING3"]
    return [path for path in (info_of(package) / "licenses").rglob("*") if path.is_file()]


def info_of(package: dict[str, Any]) -> Path:
    return Path(package["link"]["source"]) / "info"


def write_notices(prefix: Path, taken: list[Path], folder: Path) -> None:
    packages = [json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json")]
    owners = {owner["name"]: owner for owner in (owner_of(packages, prefix, file) for file in taken)}
    text = INTRODUCTION
    for name, package in sorted(owners.items()):
        files = licence_files(packages, prefix, package)
        if not files:
            raise SystemExit(f"make dist: {info_of(package)} has no licence. If conda's cache was cleaned, "
                             f"remove {prefix} and try again.")
        (folder / name).mkdir(parents=True)
        for file in files:
            shutil.copyfile(file, folder / name / file.name)
        about = json.loads((info_of(package) / "about.json").read_text())
        recipe = about.get("extra", {})
        text += (f"\n{name} {package['version']}, build {package['build']}\n"
                 f"    Licence: {package['license']}\n"
                 f"    Home: {about.get('home', 'see the recipe')}\n"
                 f"    Recipe: {recipe.get('remote_url', 'in the package, under info/recipe')} {recipe.get('sha', '')}\n")
    (folder / "NOTICES").write_text(text)
