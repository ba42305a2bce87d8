"""The known-answer programs on x86, and on arm64 under qemu-user."""

import os
from pathlib import Path

import pytest

from core_cases import thorough_unless_core
from known_answers import Target, all_cases
from support.recordings import Profile, profile_paths
from support import ROOT, Build

pytestmark = pytest.mark.cross

# Made by scripts/test: scripts/arm64-root, then a cross build in its objects folder.
ARM64 = Path(os.environ.get("FLAMEGRIND_ARM64", ROOT / "build" / "arm64"))

FORK_32_BIT = """
#include <stdlib.h>
int main(int count, char **arguments) { return count < 2 || system(arguments[1]) != 0; }
"""


def cases_for(*tags):
    return [case for case in all_cases() if case.applies({"gcc", *tags})]


@pytest.fixture
def x86(build):
    environment = {"VALGRIND_LIB": str(build.valgrind_lib)}
    return Target([build.valgrind], environment, "x86", "gcc -m32", "g++ -m32")


@pytest.fixture
def arm64(build):
    """qemu cannot follow the launcher's exec, so it starts the tool as the launcher would."""
    cross = Build(ARM64 / "objects")
    tool = cross.valgrind_lib / "flamegrind-arm64-linux"
    return Target(
        ["qemu-aarch64-static", "-cpu", "cortex-a53", "-L", ARM64 / "root", tool],
        {"VALGRIND_LIB": str(cross.valgrind_lib), "VALGRIND_LAUNCHER": str(cross.valgrind)},
        "arm64", str(ARM64 / "bin/gcc"), str(ARM64 / "bin/g++"), emulated=True,
        namer=build.program,
    )


@pytest.mark.parametrize("case", cases_for("x86", "native"), ids=lambda case: case.name)
def test_x86(case, x86, tmp_path):
    faults = case.faults(x86, tmp_path)
    assert not faults, "\n".join(faults)


@thorough_unless_core(cases_for("arm64", "emulated"))
def test_arm64(case, arm64, tmp_path):
    faults = case.faults(arm64, tmp_path)
    assert not faults, "\n".join(faults)


def test_a_32_bit_child_of_a_64_bit_program_is_profiled(valgrind, compile_program, tmp_path):
    child = compile_program("int main(void) { return 0; }", "-m32")
    valgrind("--trace-children=yes", compile_program(FORK_32_BIT), child)
    profiles = [Profile(path) for path in profile_paths(tmp_path)]
    assert any(profile.facts["command"] == str(child) and "main" in profile.names()
               for profile in profiles)
