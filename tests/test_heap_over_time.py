"""The timeline's steps, and what is said of blocks from before a reset."""

import bisect
import random

import pytest

from support import ROOT
from support.heaps import PROGRAMS, record
from support.profile_text import make_profile
from support.reports import as_json

pytestmark = pytest.mark.valgrind

FAULTS = ROOT / "tests" / "faults"
MIB = 1 << 20


def steps(flamegrind, path):
    rows = as_json(flamegrind, "report", path)["timeline"]
    return [(row["instructions"], row["live"]) for row in rows]


def level_at(points, time):
    return points[bisect.bisect_right([when for when, _ in points], time) - 1][1]


def test_a_level_lasts_until_the_next_change(valgrind, flamegrind, compile_program, tmp_path):
    profile = record(valgrind, tmp_path, compile_program(FAULTS / "heap_timeline_flat.c", "-O1"))
    points = steps(flamegrind, profile.path)
    assert [level_at(points, points[-1][0] * part / 100) // MIB
            for part in (1, 9, 11, 50, 89, 91, 100)] == [50, 50, 0, 0, 0, 20, 20]
    chart = flamegrind("report", profile.path, env={"LC_ALL": "C"}).stdout
    lowest = chart[:chart.index(" 0 +--")].split("\n")[-2].partition("|")[2]
    assert [len(run) for run in lowest.split()] == [7, 7] and len(lowest) == 66


@pytest.mark.parametrize("seed", range(8))
def test_steps_agree_with_a_replay(valgrind, flamegrind, compile_program, tmp_path, seed):
    """The program sets a slot's size and then waits. A wait's middle is far from any change."""
    chance = random.Random(seed)
    events = [(chance.randrange(20), chance.choice([0, chance.randrange(1, 9000)]),
               chance.choice([3000000] * 2 + [30000] * 10 + [1] * 10 ** (1 + seed % 3)))
              for _ in range(40 * 5 ** (seed % 3))] + [(0, 1, 3000000)]
    script = "".join(f"{slot} {size} {turns}\n" for slot, size, turns in events)
    built = compile_program(PROGRAMS / "replay.c", "-static")
    profile = record(valgrind, tmp_path, built, input=script)
    points = steps(flamegrind, profile.path)
    sizes, time, checked, levels = {}, 0, 0, {0}
    for slot, size, turns in events:
        levels.add(sum(sizes.values()) - sizes.get(slot, 0))
        sizes[slot] = size
        levels.add(sum(sizes.values()))
        if 2 * turns > points[-1][0] / 20:
            assert level_at(points, time + turns * 1.5) == sum(sizes.values())
            checked += 1
        time += 2 * turns + 150
    assert checked and len(points) <= 163 and {live for _, live in points} <= levels
    assert max(live for _, live in points) == max(levels)


def test_points_of_release_1_are_moved_back_once(flamegrind, tmp_path):
    held = [(10, 0, 0), (10, 50, 1), (110, 50, 0), (900, 0, 0), (1000, 20, 0)]
    sample = tmp_path / "old"
    sample.write_text(make_profile(
        {"main": (1000,), "main;malloc": (0, 70)}, ("cpu", "alloc"), facts={"flamegrind": "1.0.0"},
        timeline=[(*point, {"main;malloc": point[1]}) for point in held]))
    corrected = steps(flamegrind, sample)
    assert [level_at(corrected, time) for time in (10, 109, 110, 899, 900)] == [50, 50, 0, 0, 20]
    assert corrected[-1] == (1000, 20)
    flamegrind("merge", "-o", "copy", sample)
    assert steps(flamegrind, "copy") == steps(flamegrind, sample)


def test_replacing_older_blocks_is_not_growth(valgrind, flamegrind, compile_program, tmp_path):
    built = compile_program(FAULTS / "heap_steady_after_reset.c", "-O1")
    profile = record(valgrind, tmp_path, built)
    assert (profile.facts["counted-since"], profile.facts["older-freed"]) == ("reset", "2000000")
    (warning,) = profile.warnings
    assert "reset, and 2,000,000 bytes" in warning and "by +0 bytes" in warning
    report = " ".join(flamegrind("report", profile.path).stdout.split())
    assert "Counted since a reset." in report and warning in report
