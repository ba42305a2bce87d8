"""Generated code has the names of its perf map: any JIT's, and those of Node and Erlang."""

import platform
import re
from pathlib import Path

import pytest

from support import ROOT, parse_folded
from support.recordings import Profile
from support.runtimes import PROGRAMS, Recording, ending_in

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="these runtimes are amd64's")
QUICK = ("--folded=none", "--leak-check=no", "--read-inline-info=no")


@pytest.mark.valgrind
@pytest.mark.parametrize("language, expected", [
    ("observe", {"first one_[j]": 200, "second:<b>_[j]": 300, "[jit]": 400}),
    ("none", {"[jit]": 900}),
])
def test_the_newest_line_names_an_address(build, valgrind, compile_program, tmp_path, language,
                                          expected):
    program = compile_program(PROGRAMS / "jit.c")
    valgrind("--flamegrind-out-file=p", f"--language={language}", program)
    stacks = Recording(build, tmp_path).stacks("cpu", "--focus=call_often")
    del stacks["call_often"]
    assert stacks == {f"call_often;{name}": count for name, count in expected.items()}


def run_with_flags(flamegrind, folder, *command, output=""):
    """Also checks that the flags change no output, and leave no file."""
    before = set(folder.iterdir())
    done = flamegrind("run", *QUICK, "--language=auto", "--flamegrind-out-file=p.%p",
                      "-o", "p.html", *command)
    assert done.stdout == output and "have no names" not in done.stderr
    made = set(folder.iterdir()) - before - {folder / "p.html"}
    assert all(path.name.startswith("p.") for path in made)
    assert not any(Path(f"/tmp/perf-{path.name.split('.')[1]}.map").exists() for path in made)
    return max(made, key=lambda path: path.stat().st_size)


def test_node(flamegrind, tmp_path):
    # The optimiser would inline calls.
    profile = run_with_flags(flamegrind, tmp_path, "node", "--no-opt", PROGRAMS / "known.js")
    calls = parse_folded(flamegrind("fold", "--metric=calls", "--frames=script", "--focus=main",
                                    "-I", "fib", "-I", "attempt", profile).stdout)
    assert ending_in(calls, "fib") == 150_049  # in two tiers
    assert ending_in(calls, "main", "attempt", "fail") == 5
    assert ending_in(calls, "main", "attempt", "recover") == 10  # in `catch`, and after it
    assert not re.search(r"Builtins_\w+Handler",
                         flamegrind("fold", "--focus=attempt", profile).stdout)


def test_a_module_has_the_path_of_its_file(flamegrind, tmp_path):
    module = tmp_path / "é d#50%25" / "a.mjs"
    module.parent.mkdir()
    module.write_text("(function work() {})();\nimport(import.meta.url.split('?')[0] + '?v=2');")
    profile = Profile(run_with_flags(flamegrind, tmp_path, "node", module))
    assert [row[:2] for row in profile.rows("files") if "a.mjs" in row[0]] == [
        [str(module), str(module.stat().st_size)]]


def test_a_forked_node_leaves_no_map(flamegrind, tmp_path):
    (tmp_path / "child.js").write_text("""const map = `/tmp/perf-${process.pid}.map`;
        console.log(map, require("fs").existsSync(map));""")
    (tmp_path / "parent.js").write_text('require("child_process").fork("child.js");')
    path, existed = flamegrind("run", *QUICK, "--language=auto", "node", "parent.js").stdout.split()
    assert existed == "true" and not Path(path).exists()


def test_node_names_the_option(flamegrind):
    assert "--language=auto" in flamegrind("run", *QUICK, "node", "-e", "0").stderr


def test_erlang(flamegrind, tmp_path):
    profile = run_with_flags(flamegrind, tmp_path, "escript", PROGRAMS / "known.escript",
                             output="6765\n")
    calls = parse_folded(flamegrind("fold", "--metric=calls", "-I", "known:*", profile).stdout
                         .replace("_[j]", "").replace("known:", ""))
    assert ending_in(calls, "fib/1") == 21_891
    # Callers outlast a `catch`, a collection and a wait, and built-in functions have theirs.
    assert ending_in(calls, "work/2", "attempt/1", "leaf/1") == 4
    assert [ending_in(calls, "work/2", *["descend/1"] * (301 + n), "leaf/1")
            for n in (1, 2, 3, 4)] == [1] * 4
    assert ending_in(calls, "work/2", "leaf/1") == 4
    assert ending_in(calls, "leaf/1", "global::call_light_bif_shared", "list_to_atom_1") == 12
    assert not any("Prologue" in stack for stack in calls)


PUSHING = """
#include "flamegrind.h"
int main(void)
{
    FLAMEGRIND_PUSH_FRAME_AT("handle", "/srv/app.lua", 12);
    FLAMEGRIND_POP_FRAME();
}
"""


def test_another_runtime_can_push_a_frame_with_its_place(flamegrind, valgrind, compile_program):
    valgrind("--flamegrind-out-file=p", compile_program(PUSHING, f"-I{ROOT / 'flamegrind'}"))
    table = flamegrind("report", "--by=function", "--focus=handle", "p").stdout
    assert re.search(r"handle +app.lua:12", table)
