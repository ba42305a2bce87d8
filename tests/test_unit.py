"""Runs the C unit tests, which `make check` builds under sanitizers."""

import pytest

from support import ROOT, run

NAMES = sorted(path.stem for path in (ROOT / "tests" / "unit").glob("test_*.c"))


@pytest.mark.parametrize("name", NAMES)
def test_unit(build, name):
    assert "[  PASSED  ]" in run([build.folder / "tests" / "unit" / name]).stderr
