"""The profile reader: what it must pass over, and what it must refuse."""

import gzip
import re

import pytest

from support import ROOT, parse_folded
from support.profile_text import ParsedProfile, make_profile, seal, unseal

SAMPLE = ROOT / "tests" / "samples" / "version-1.profile"
PROFILE = make_profile(
    {"main": (30,), "main;malloc@4": (100, 64)}, ("cpu", "alloc"), facts={"command": "./demo"},
    lines={"main@4": (30,)}, timeline=[(130, 64, 1, {"main;malloc@4": 64})])
FOLDED = "main 30\nmain;malloc 100\n"


def edited(old, new):
    assert old in PROFILE
    return seal(unseal(PROFILE).replace(old, new, 1))


def test_the_first_version_stays_readable(flamegrind):
    for metric, total in ParsedProfile(SAMPLE.read_text()).totals.items():
        stacks = parse_folded(flamegrind("fold", f"--metric={metric}", SAMPLE).stdout)
        assert sum(stacks.values()) == total
    assert flamegrind("fold", "--metric=alloc", "--focus=main", SAMPLE).stdout == (
        "main;keep;malloc 300\nmain;lose;malloc 40\n")


def test_a_profile_with_every_section_folds_as_in_its_release(flamegrind):
    profile = SAMPLE.with_name("every-section.profile")
    folds = re.findall(r"^\$ fold (.*)\n([^$]*)", profile.with_suffix(".folds").read_text(), re.M)
    assert {f"--metric={metric}" for metric in ParsedProfile(profile.read_text()).totals} < {
        options for options, _ in folds}
    for options, expected in folds:
        done = flamegrind("fold", *options.split(), profile)
        assert done.stdout == expected, options
        assert "--max-depth" in done.stderr


def test_reading_and_writing_changes_nothing(flamegrind):
    assert flamegrind("merge", SAMPLE).stdout == SAMPLE.read_text()


@pytest.mark.valgrind
def test_fold_gives_the_tools_own_folded_files(flamegrind, shop_profile):
    for metric in ("cpu", "alloc"):
        folded = shop_profile.with_name(f"{shop_profile.name}.{metric}.folded")
        assert flamegrind("fold", f"--metric={metric}", shop_profile).stdout == folded.read_text()
        assert flamegrind("fold", folded).stdout == folded.read_text()


@pytest.mark.parametrize("data", [
    gzip.compress(PROFILE.encode()),
    PROFILE.replace("\n", "\r\n").encode("utf-16"),
    PROFILE.rstrip("\n").encode(),
    (PROFILE + "\n \n").encode(),
    (unseal(PROFILE).replace("./demo", "edited") + "@end\n").encode(),
    edited("@contexts\n", "@future\n\nanything\tat all\n@contexts\n").encode(),
    edited("function\t1\t0\t1\t1", "new-kind\t1\t0\t1\t1\textra").encode(),
    edited("130\t0\t", "130\t0\tnew-flag").encode(),
], ids=["gzip", "windows", "no-last-ending", "blank-end", "unsealed", "section", "kind-and-field",
        "flag"])
def test_accepted(flamegrind, data):
    assert flamegrind("fold", "-", input=data, text=False).stdout == FOLDED.encode()


def test_metrics_are_data(flamegrind):
    profile = make_profile({"main": (1, 5)}, ("cpu", "joules"))
    assert flamegrind("fold", "--metric=joules", "-", input=profile).stdout == "main 5\n"


def test_escapes_and_warnings_stay_text(flamegrind):
    profile = make_profile({"\\x40a\\x5cb\\x1b\\x3bc": (1,)}, warnings=["limit\\x1b[2J"])
    done = flamegrind("fold", "-", input=profile)
    assert done.stdout == "@a\\b\\x1b:c 1\n"
    assert done.stderr == "flamegrind: warning: limit\\x1b[2J\n"


def test_a_name_can_start_with_a_byte_order_mark(flamegrind):
    profile = make_profile({"main;\ufeffa": (1,)})
    assert flamegrind("fold", "-", input=profile).stdout == "main;\ufeffa 1\n"


def test_a_cut_anywhere_is_refused(flamegrind):
    for length in range(len("flamegrind"), len(PROFILE) - 1):
        done = flamegrind("fold", "-", input=PROFILE[:length], status=2)
        assert "cut short" in done.stderr and done.stdout == ""


def test_a_changed_byte_anywhere_is_refused(flamegrind):
    for at, byte in enumerate(PROFILE[:-1]):
        damaged = PROFILE[:at] + ("7" if byte != "7" else "8") + PROFILE[at + 1:]
        assert flamegrind("fold", "-", input=damaged, status=2).stdout == ""


@pytest.mark.parametrize("text, cause", [
    (edited("profile 1", "profile 2"), "version 2, which is newer"),
    (PROFILE.replace("./demo", "./dome"), "checksum"),
    (edited("0\t1\t0\t30", "0\t1\t0\t31"), "add up to 131, not 130"),
    (edited("0\t1\t0\t30", "1\t1\t0\t30"), "line 18: the profile is damaged: a number is out of"),
    (edited("0\t1\t0\t30", "0\t9\t0\t30"), "out of range"),
    (edited("0\t1\t0\t30", "0\t1"), "missing"),
    (edited("0\t1\t0\t30", "0\t1\t0\t-30"), "not a number"),
    (edited("0\t1\t0\t30", "0\t1\t0\t30\t0\t0"), "more values than metrics"),
    (edited("0\t1\t0\t30", f"0\t1\t0\t{2**64}"), "64 bits"),
    (edited("0\t1\t0\t30", f"0\t1\t0\t{2**64 - 1}"), "sum of a metric"),
    (edited("alloc\tbytes", "cpu\tbytes"), "no name of its own"),
    (edited("130\t64\t1", "130\t63\t1"), "more than is live"),
    (edited("./demo", "\\q"), "backslash"),
    (seal("flamegrind profile 1\n"), "no metrics"),
    (PROFILE + PROFILE, "flamegrind merge"),
    (PROFILE.partition("\n")[2], "does not start with"),
], ids=lambda value: value if len(value) < 60 else "")
def test_refused_with_the_cause(flamegrind, text, cause):
    done = flamegrind("fold", "-", input=text, status=2)
    assert cause in done.stderr and done.stdout == ""
