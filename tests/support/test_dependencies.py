"""What pyproject.toml declares, against what the code imports and what each kind of machine can install."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
OURS = "calibration", "firmware_protocol", "onboard", "trainer"
FROM_APT = {"gpiozero", "lgpio", "picamera2"}
PART_OF = {
    "distributed": "dask",
    "gymnasium": "pettingzoo",
    "llvmlite": "numba",
    "mujoco": "dm-control",
    "werkzeug": "flask",
}


def imported_modules():
    for file in (file for package in OURS for file in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.split(".")[0]


def test_every_imported_library_is_declared():
    extras = [lines for name, lines in PROJECT["optional-dependencies"].items() if name not in ("test", "lint")]
    declared = {Requirement(line).name for lines in (PROJECT["dependencies"], *extras) for line in lines}
    providers = packages_distributions()
    for module in set(imported_modules()) - {*OURS, *FROM_APT, *sys.stdlib_module_names}:
        assert declared & set(map(canonicalize_name, [PART_OF.get(module, module), *providers.get(module, ())])), module


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", False), ("arm64", True)])
def test_only_an_intel_mac_is_held_to_the_last_numba_that_has_a_wheel_for_it(machine, allowed):
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    numba = [each for each in map(Requirement, PROJECT["dependencies"]) if each.name == "numba"]
    ranges = [each.specifier for each in numba if each.marker.evaluate(mac)]
    assert all("0.62.1" in each for each in ranges)
    assert all("0.63.0" in each for each in ranges) == allowed
