"""Each export, read back by the program that it is for."""

import collections
import json
import os
import re

import pytest

from support import ROOT, parse_folded, run
from support.profile_text import ParsedProfile, make_profile
from support.small_profiles import SmallProfile

ODD_NAME = '(anonymous namespace)::f<"é">(int)'
PROFILE = make_profile({
    "main": (1, 1),
    "main;parse@10": (2, 3),
    "main;parse@10;peek_[i]@20": (4, 0),
    "main;parse@10;peek_[i]@20;malloc@30": (8, 5, 100),
    "main;parse@10;parse": (16, 7),
    f"main;{ODD_NAME}@12": (32, 1, 200),
}, ("cpu", "calls", "alloc"), facts={"command": "./demo\\x0a", "executable": "/opt/demo"},
    lines={"parse@21": (5,), "parse@22": (13,)})
SELF_AND_TOTAL = {"main": (1, 63), "parse": (18, 30), "peek": (4, 12), "malloc": (8, 8),
                  ODD_NAME: (32, 32)}


@pytest.fixture
def export(flamegrind, tmp_path):
    """export(FORMAT, OPTION..., source=the profile above) gives the exported file."""

    def export_file(form, *options, source="-"):
        flamegrind("export", f"--format={form}", "-o", "out.json", *options, source, input=PROFILE)
        return tmp_path / "out.json"

    return export_file


def pprof(path, *options):
    environment = {**os.environ, "HOME": str(path.parent), "GOTOOLCHAIN": "local"}
    done = run(["go", "tool", "pprof", "-nodefraction=0", *options, path], env=environment)
    assert done.stderr == ""
    return done.stdout


def test_pprof_functions(export):
    rows = re.findall(r"^ *(\d+) +\S+% +\S+% +(\d+) +\S+% +(.*?)(?: \(inline\))?$",
                      pprof(export("pprof"), "-top"), re.M)
    assert {name: (int(own), int(total)) for own, total, name in rows} == SELF_AND_TOTAL


def test_pprof_lines_and_inlined_frames(export):
    text = pprof(export("pprof", "--metric=alloc", "-I", "malloc"), "-traces", "-lines")
    assert "File: demo" in text and "Type: alloc" in text
    assert ("100B malloc /opt/demo.c:1 peek /opt/demo.c:30 (inline) parse /opt/demo.c:20"
            " main /opt/demo.c:10") in " ".join(text.split())


def test_pprof_totals_of_a_real_profile(export, shop_profile):
    text = pprof(export("pprof", source=shop_profile), "-raw")
    header, *samples = text.split("Samples:\n")[1].split("\nLocations")[0].splitlines()
    sums = map(sum, zip(*(map(int, sample.split(":")[0].split()) for sample in samples)))
    names = [kind.split("/")[0] for kind in header.split()]
    assert dict(zip(names, sums)) == ParsedProfile(shop_profile.read_text()).totals


def test_an_inlined_copy_is_the_same_function_in_every_export(export, tmp_path):
    source = SmallProfile().add("main;app::f(int)", cpu=1).add("main;app::f_[i]", cpu=2)
    path = source.write(tmp_path / "p")
    assert re.search(r"^ +3 .*app::f\(int\)", pprof(export("pprof", source=path), "-top"), re.M)
    assert re.search(r"^ *3 .*app::f\(int\)", annotate(export("callgrind", source=path)), re.M)
    file = json.loads(export("speedscope", source=path).read_text())
    assert {file["shared"]["frames"][event["frame"]]["name"]
            for event in file["profiles"][0]["events"]} == {"main", "app::f(int)"}


def test_pprof_refuses_what_it_cannot_hold(flamegrind, tmp_path):
    done = flamegrind("export", "--format=pprof", "-o", "out", "-", input=f"a {2**63}", status=2)
    assert "63 bits" in done.stderr and os.listdir(tmp_path) == []


def annotate(path, *options):
    done = run(["callgrind_annotate", "--threshold=100", "--show-percs=no", *options, path])
    assert done.stderr == ""
    return done.stdout.replace(",", "")


def costs_by_function(path, *options):
    text = annotate(path, "--show=cpu", "--auto=no", *options)
    costs = collections.Counter()
    for cost, name in re.findall(r"^ *(\d+) +\S+?:(.*?)(?: \[\S+\])?$", text, re.M):
        costs[name] += int(cost)
    return costs


def test_callgrind_functions_and_calls(export):
    path = export("callgrind")
    own, total = costs_by_function(path), costs_by_function(path, "--inclusive=yes")
    assert {name: (own[name], total[name]) for name in own} == SELF_AND_TOTAL
    callers = " ".join(annotate(path, "--show=cpu", "--tree=caller", "--auto=no").split())
    assert "30 < /opt/demo.c:main (3x)" in callers and "8 < /opt/demo.c:peek (5x)" in callers


def test_callgrind_namesakes_have_their_own_ids(export, tmp_path):
    """KCachegrind takes an id for one function, in the file that the id first came with."""
    profile = SmallProfile().declare("a", "init", file="/a.c").declare("b", "init", file="/b.c")
    profile.add("main;a", cpu=3).add("main;b", cpu=40).add("main;b;a", cpu=500)
    path = export("callgrind", source=profile.write(tmp_path / "profile"))
    places = re.findall(r"^(?:fl|cfi)=\((\d+)\).*\nc?fn=\((\d+)\)", path.read_text(), re.M)
    assert len(set(places)) == len({function for _, function in places}) == 3
    text = " ".join(annotate(path, "--auto=no").split())
    assert "503 /a.c:init" in text and "40 /b.c:init" in text


def test_callgrind_lines(export, tmp_path):
    path = export("callgrind")
    (tmp_path / "demo.c").write_text("".join(f"line{number}\n" for number in range(1, 40)))
    os.utime(tmp_path / "demo.c", (0, 0))
    path.write_text(path.read_text().replace("/opt/demo.c", str(tmp_path / "demo.c")))
    assert "5 line21 13 line22" in " ".join(annotate(path, "--show=cpu").split())


def test_callgrind_totals_of_a_real_profile(export, shop_profile):
    path = export("callgrind", source=shop_profile)
    totals = ParsedProfile(shop_profile.read_text()).totals
    line = re.search(r"^(.*) PROGRAM TOTALS", annotate(path, "--auto=no"), re.M)[1]
    assert line.replace(".", "0").split() == list(map(str, totals.values()))
    assert sum(costs_by_function(path).values()) == totals["cpu"]


def speedscope(path):
    rows = json.loads(run(["node", ROOT / "tests" / "support" / "speedscope.mjs", path]).stdout)
    return {name: tuple(int(cell.split()[0].replace(",", "")) for cell in (own, total))
            for total, own, name in rows}


def test_speedscope_functions(export):
    assert speedscope(export("speedscope")) == SELF_AND_TOTAL


def test_speedscope_totals_of_a_real_profile(export, flamegrind, shop_profile):
    path = export("speedscope", source=shop_profile)
    ends = {part["name"]: part["events"][-1]["at"]
            for part in json.loads(path.read_text())["profiles"]}
    assert {"cpu", "alloc", "peak"} <= ends.keys()
    assert ends.items() <= ParsedProfile(shop_profile.read_text()).totals.items()
    under_main = parse_folded(flamegrind("fold", "--focus=^main$", shop_profile).stdout)
    assert speedscope(path)["main"][1] == sum(under_main.values())


@pytest.mark.parametrize("form", ["pprof", "callgrind"])
def test_fractions_are_scaled_with_a_warning(flamegrind, form):
    done = flamegrind("export", f"--format={form}", "-o", "out", "-", input="a 0.25\n")
    assert "multiplied by 10^2" in done.stderr


@pytest.mark.parametrize("format_", ["callgrind", "pprof"])
def test_a_function_is_one_whether_inlined_or_called(export, tmp_path, format_):
    source = tmp_path / "both"
    source.write_text(make_profile({"main;sum_[i]@2": [30], "main;sum@3": [30], "main": [40]}))
    path = export(format_, source=source)
    text = pprof(path, "-top") if format_ == "pprof" else run(["callgrind_annotate", path]).stdout
    assert re.findall(r"^ *(\d+) .*sum", text, re.M) == ["60"]
