"""Every compiler's program runs, and its frames have their true names."""

import collections
import os
import random
import re
import shutil

import pytest

from support import ROOT, WORKLOADS, parse_folded, run
from support.named import NAMES, Addresses, build_game, llvm_frames, own_stacks, record
from support.recordings import Profile

FAULTS = ROOT / "tests" / "faults"
SEPARATE = "objcopy --only-keep-debug game game.debug; strip -g game; " \
           "objcopy --add-gnu-debuglink=game.debug game"
BUILDS = {
    "gcc": "g++ -O2 -g $SOURCES -o game",
    "clang": "clang++ -O2 -g $SOURCES -o game",
    "gcc-dwarf-4": "g++ -O2 -gdwarf-4 $SOURCES -o game",
    "gcc-type-units": "g++ -O2 -g -fdebug-types-section $SOURCES -o game",
    "gcc-lto": "g++ -O2 -g -flto $SOURCES -o game",
    "clang-lto": "clang++ -O2 -g -flto -fuse-ld=lld $SOURCES -o game",
    "gcc-split": "g++ -O2 -g -gsplit-dwarf -c $SOURCES; g++ main.o draw.o -o game",
    "gcc-split-4": "g++ -O2 -gdwarf-4 -gsplit-dwarf -c $SOURCES; g++ main.o draw.o -o game",
    "clang-split": "clang++ -O2 -g -gsplit-dwarf -c $SOURCES; clang++ main.o draw.o -o game",
    "compressed": "g++ -O2 -g -gz $SOURCES -o game",
    "compressed-gnu": "g++ -O2 -g -gz=zlib-gnu $SOURCES -o game",
    "separate": f"g++ -O2 -g $SOURCES -o game; {SEPARATE}",
    "separate-by-checksum": f"g++ -O2 -g -Wl,--build-id=none $SOURCES -o game; {SEPARATE}",
    "dwz": "g++ -O2 -g $SOURCES -o game; cp game twin; dwz -m shared.debug game twin",
    "lld": "clang++ -O2 -g -fuse-ld=lld $SOURCES -o game",
    "mold": "g++ -O2 -g -fuse-ld=mold $SOURCES -o game",
    "not-pie": "g++ -O2 -g -no-pie -ffunction-sections -Wl,--gc-sections $SOURCES -o game",
}
UPDATE = "main;(anonymous namespace)::update_[i]"
EXACT = {
    "main;game::Physics::update_[i]": 2001,
    "main;game::Audio::update_[i]": 4001,
    "main;game::Timer<4000>::tick_[i]": 8001,
    "main;game::Timer<5000>::tick_[i]": 10001,
    f"{UPDATE};game::draw();prepare_[i];game::Physics::update_[i]": 2001,
}


@pytest.mark.parametrize("name", BUILDS)
@pytest.mark.valgrind
def test_inlined_frames_are_qualified_and_exact(build, tmp_path, name):
    profile = record(build, build_game(tmp_path, BUILDS[name]))
    stacks = own_stacks(build, profile.path)
    assert profile.warnings == []
    assert {stack: stacks.get(stack) for stack in EXACT} == EXACT
    lambdas = [value for stack, value in stacks.items()
               if re.fullmatch(r"main;main::(\{lambda.*#\d\}|\$_\d)::operator\(\)_\[i\]", stack)]
    assert sorted(lambdas) == [12001, 14001]
    assert own_stacks(build, profile.path, "alloc") == {
        f"{UPDATE};game::draw();prepare_[i];malloc": 100}
    helpers = [row for row in profile.rows("functions") if row[0] == "helper()"]
    files = [profile.rows("files")[int(row[4]) - 1][0] for row in helpers]
    assert sorted(files) == [str(NAMES / "draw.cpp"), str(NAMES / "main.cpp")]


@pytest.mark.parametrize("commands, cause, has_lines", [
    ("g++ -O2 -g $SOURCES -o game; objcopy --compress-debug-sections=zstd game", "zstd", False),
    ("g++ -O2 -g -gsplit-dwarf -c $SOURCES; g++ main.o draw.o -o game; rm *.dwo",
     "main.dwo is not there", True),
    (f"{BUILDS['dwz']}; rm shared.debug", "shared.debug, which is missing", False),
    (f"{BUILDS['separate']}; g++ -O1 -g $SOURCES -o game.debug", "from another build", False),
    ("g++ -O2 -g $SOURCES -o game; head -c 5000 /dev/zero | tr '\\0' '\\377' >junk; "
     "objcopy --update-section .debug_abbrev=junk game", "is damaged", False),
], ids=["zstd", "dwo", "dwz", "stale", "damaged"])
@pytest.mark.valgrind
def test_unreadable_debug_info_costs_only_its_lines(build, tmp_path, commands, cause, has_lines):
    game = build_game(tmp_path, commands)
    profile = record(build, game)
    if cause == "zstd" and not profile.warnings:  # elfutils reads it from 0.189 on
        assert EXACT.items() <= own_stacks(build, profile.path).items()
        return
    (warning,) = profile.warnings
    assert str(game) in warning and cause in warning
    assert own_stacks(build, profile.path)["main;helper()"] >= 16001 + 18001
    assert bool(Addresses(profile, game).line_counts()) == has_lines


def line_in(frame):
    return (os.path.basename(frame["FileName"]), frame["Line"]) if frame["Line"] else ("", 0)


def own_name(name):
    while (bare := re.sub("<[^<>]*>", "", name.replace("->", ""))) != name:
        name = bare
    return re.findall(r"[a-z]\w*", re.sub(r"\{.*?\}", "", name))[-1]


def assert_agrees_with_llvm(profile, program, least_inlined):
    ours = Addresses(profile, program)
    calls, counts = ours.calls(), ours.instruction_counts()
    theirs = llvm_frames(program, {*calls, *counts})
    for offset, chains in calls.items():
        for chain in chains:
            assert [frame[1:] for frame in chain] == list(map(line_in, theirs[offset]))
            for (row, *_), frame in zip(chain[:-1], theirs[offset]):
                name = frame["FunctionName"]
                # Rust's symbols end in a hash or a crate, which names do not show.
                own = own_name(row[0]) if program.name == "words" else row[0]
                assert name in (*row[6:7], row[0]) or row[0].endswith("::" + name) or own in name
    lines, inlined = collections.Counter(), collections.Counter()
    for offset, count in counts.items():
        frame, *outer = theirs[offset]
        lines[line_in(frame)] += count
        inlined[frame["StartLine"]] += count * bool(outer)
    del lines["", 0]
    assert ours.line_counts() == lines
    by_line = collections.Counter()
    for (_, line), count in ours.inlined_self_counts().items():
        by_line[line] += count
    assert by_line.total() == inlined.total()
    assert all(by_line[line] >= count for line, count in inlined.items() if line)
    assert sum(len(chain) > 1 for chains in calls.values() for chain in chains) >= least_inlined


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_frames_equal_llvm_symbolizers(build, compile_program, tmp_path, compiler):
    flags = {} if compiler == "g++" else {"compiler": compiler}
    shop = compile_program(WORKLOADS / "shop_before.cpp", "-pthread", **flags)
    build.run_tool("-q", "--folded=none", "--flamegrind-out-file=p", shop, 20, 0, cwd=tmp_path)
    assert_agrees_with_llvm(Profile(tmp_path / "p"), shop, 100)


@pytest.mark.parametrize("mangling", [[], ["-Csymbol-mangling-version=v0"]], ids=["usual", "v0"])
@pytest.mark.valgrind
def test_a_rust_release_build(build, tmp_path, mangling):
    run(["rustc", "-O", "-g", *mangling, NAMES / "words.rs"], cwd=tmp_path)
    profile = record(build, tmp_path / "words")
    assert profile.warnings == []
    assert_agrees_with_llvm(profile, tmp_path / "words", 30)
    frames = {frame for stack in parse_folded(profile.folded("cpu").read_text())
              for frame in stack.split(";")}
    assert {"words::text::scramble_[i]", "words::count"} <= frames
    assert not [frame for frame in frames if re.search(r"^\[inlined|^_[ZR]|\$LT\$|::h[0-9a-f]{16}",
                                                       frame)]


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_inlined_namesakes_stay_apart(build, compile_program, tmp_path, compiler):
    program = compile_program(FAULTS / "name_inlined_namesakes.cpp", "-O1", compiler=compiler)
    stacks = own_stacks(build, record(build, copy_to(tmp_path, program)).path)
    assert stacks["main;Physics::update_[i]"] == 2001
    assert stacks["main;Audio::update_[i]"] == 6001


def copy_to(folder, program):
    return folder / os.path.basename(shutil.copy(program, folder))


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("pattern", ["app::work", "work", "app::work()", "app::*"])
def test_a_region_is_collected_inlined_or_not(build, compile_program, tmp_path, compiler, pattern):
    program = compile_program(FAULTS / "name_region_inlined.cpp", "-O1", compiler=compiler)
    profile = record(build, copy_to(tmp_path, program), f"--collect-in={pattern}")
    assert (profile.totals["cpu"], profile.warnings) == (4000003, [])
    assert own_stacks(build, profile.path) == {"main;app::work_[i]": 2000001,
                                               "main;app::work()": 2000002}


@pytest.mark.valgrind
def test_a_region_takes_in_what_its_inlined_function_calls(build, tmp_path):
    game = build_game(tmp_path, BUILDS["gcc"])
    whole = own_stacks(build, record(build, game).path)
    region = record(build, game, "--collect-in=prepare", name="region")
    assert own_stacks(build, region.path) == {
        stack: value for stack, value in whole.items() if "prepare" in stack}
    assert (region.totals["alloc"], region.warnings) == (100, [])


def test_a_lambda_is_not_the_function_that_declares_it(build, compile_program, tmp_path):
    program = compile_program(FAULTS / "name_region_lambda.cpp", "-O1")
    assert 0 < record(build, copy_to(tmp_path, program), "--collect-in=setup").totals["cpu"] < 100


def test_the_folded_files_are_those_of_fold(flamegrind, shop_profile):
    for metric in ("cpu", "alloc"):
        folded = shop_profile.with_name(f"{shop_profile.name}.{metric}.folded")
        assert flamegrind("fold", f"--metric={metric}", shop_profile).stdout == folded.read_text()


@pytest.mark.valgrind
def test_valgrinds_own_options_for_names_still_work(build, tmp_path):
    game = build_game(tmp_path, BUILDS["gcc"])
    plain = own_stacks(build, record(build, game, "--read-inline-info=no").path)
    assert plain.keys() == {"main", "main;game::draw()", "main;helper()"}
    mangled = own_stacks(build, record(build, game, "--demangle=no").path)
    assert mangled["main;_ZN4game7Physics6updateEv_[i]"] == 2001
    build_game(tmp_path, f"{SEPARATE}; mkdir extra; mv game.debug extra")
    found = record(build, game, f"--extra-debuginfo-path={tmp_path / 'extra'}")
    assert EXACT.items() <= own_stacks(build, found.path).items()


@pytest.mark.parametrize("command", ["g++ -g1", "clang++ -gline-tables-only"])
def test_inlined_functions_have_a_file_with_line_tables_alone(build, tmp_path, command):
    game = build_game(tmp_path, f"{command} -O2 $SOURCES -o game")
    counts = Addresses(record(build, game), game).inlined_self_counts()
    assert {file for file, _ in counts} == {"game.h", "main.cpp", "draw.cpp"}


def test_damaged_debug_info_never_costs_the_profile(build, flamegrind, tmp_path):
    game = build_game(tmp_path, f"{BUILDS['gcc']}; cp game whole; strip game")
    profile, whole = record(build, game), (tmp_path / "whole").read_bytes()
    sections = re.findall(r"\.debug_\w+ +PROGBITS +\w+ (\w+) (\w+)",
                          run(["readelf", "-SW", tmp_path / "whole"]).stdout)
    generator = random.Random(1)
    for _ in range(60):
        damaged = bytearray(whole)
        start, size = (int(number, 16) for number in generator.choice(sections))
        for _ in range(1 + size // 200):
            damaged[start + generator.randrange(size)] = generator.randrange(256)
        (tmp_path / "whole").write_bytes(damaged)
        flamegrind("symbolize", "--debug-dir=whole", "-o", "named", profile.path)
        assert Profile(tmp_path / "named").totals == profile.totals
