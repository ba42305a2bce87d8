"""Churn, size classes and the timeline."""

import pytest

from support.heaps import PROGRAMS, figures, record
from support.profile_text import ParsedProfile
from support.recordings import only_profile

pytestmark = pytest.mark.valgrind


@pytest.fixture(scope="module")
def profile(build, once, compile_program):
    program = compile_program(PROGRAMS / "figures.c", "-Wl,-z,now")
    return only_profile(once("heap-figures", lambda folder: build.run_tool(program, cwd=folder)))


def test_temporary_and_reallocs(profile):
    metrics = "allocs", "temporary", "reallocs"
    assert figures(profile, "temporaries;*", *metrics) == (5, 5, 0)
    assert figures(profile, "overlapping;*", *metrics) == (2, 1, 0)
    assert figures(profile, "growing;*", *metrics) == (4, 4, 3)
    assert figures(profile, "steady;*", *metrics) == (5000, 0, 0)


def test_lifetime_is_in_instructions(profile):
    (short,), (long,) = (figures(profile, f"{name};held;malloc", "lifetime")
                         for name in ("briefly", "long_held"))
    (few,), (many,) = (figures(profile, f"{name};held;spin", "cpu")
                       for name in ("briefly", "long_held"))
    assert long - short == many - few > 100000


def test_histogram(profile):
    metrics = [f"allocs-{name}" for name in ("16", "64", "256", "1k", "1m", "larger")]
    assert figures(profile, "edges;malloc", *metrics) == (2, 2, 1, 0, 1, 1)


def test_size_class_frames(valgrind, tmp_path, compile_program):
    program = compile_program(PROGRAMS / "figures.c", "-Wl,-z,now")
    profile = record(valgrind, tmp_path, "--size-classes=yes", program)
    assert figures(profile, "edges;malloc;[17 to 64 B]", "alloc", "allocs", "cpu") == (81, 2, 0)
    assert figures(profile, "malloc", "alloc") == (0,)


def test_timeline_is_bounded_and_has_the_exact_peak(profile):
    points = ParsedProfile(profile.path.read_text()).timeline()
    times = [point[0] for point in points]
    assert 60 <= len(points) <= 162 and times == sorted(times)
    ((_, live, _, holdings),) = (point for point in points if point[2])
    assert live == profile.totals["peak"] == 5000000 + 3001 * 100
    assert sorted(holdings.values()) == [3001 * 100, 5000000]
    assert points[-1][:2] == (profile.totals["cpu"], 5000 * 100)


def test_the_cache_of_the_shop_grows_throughout(shop_profile):
    points = ParsedProfile(shop_profile.read_text()).timeline()
    largest = max(points[-1][3], key=points[-1][3].get)
    end = points[-1][0]
    held = [holdings.get(largest, 0) for time, _, _, holdings in points if time > end / 4]
    assert held == sorted(held) and len(set(held)) > 30
    assert held[-1] > points[-1][1] / 2
