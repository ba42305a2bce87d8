"""Lua's functions and lines are among the native frames, with exact counts."""

import collections
import json
import re

import pytest

from support import run
from support.recordings import Profile
from support.runtimes import PROGRAMS, QUICK, Recording, ending_in, from_conda, line_of

KNOWN = PROGRAMS / "known.lua"
HOST = """
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>
int main(int count, char **arguments)
{
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    return count != 2 || luaL_dofile(state, arguments[1]);
}
"""


@pytest.fixture(params=[pytest.param("debian", marks=pytest.mark.valgrind), "5.4.8", "shared",
                        "static"])
def known(request, build, once, compile_program):
    """Debian's has no symbols, and conda-forge's has. The last two are in a program's hands."""
    def record(folder):
        linked = {"shared": ["-llua5.4"], "static": ["-l:liblua5.4.a", "-lm"]}.get(request.param)
        if linked:
            lua = compile_program(HOST, *linked)
        else:
            lua = "lua5.4" if request.param == "debian" else from_conda("lua", request.param)
        build.run_tool(*QUICK, lua, KNOWN, cwd=folder)

    return Recording(build, once(f"lua-{request.param}", record))


def test_calls_are_exact(known):
    calls = known.script_calls()
    main = {stack.removeprefix("<chunk>;main;"): count for stack, count in calls.items()}
    assert ending_in(calls, "fib") == 177
    assert main[";".join(["short"] * 10)] == 1 and ending_in(calls, "short") == 10
    assert [main["fail"], main["fail;fail;fail"], main["recover"]] == [5, 5, 5]
    assert [main["even"], main["even;odd"], main["count_down"], main["drain"]] == [6, 5, 8, 1]
    assert [main["shop.cart:add"], main["shop.open"], main["__index"]] == [2000, 1, 30]
    assert main[f"<anonymous:{line_of('known.lua', 'the callback')}>"] == 50
    assert [main[f"<chunk>;made_{i}"] for i in range(1, 41)] == [1] * 40
    # A coroutine is under what resumes it, and resuming is no call.
    assert {stack: count for stack, count in main.items() if stack.startswith("numbers")} == {
        "numbers": 1, "numbers;give": 101, "numbers;give;recover": 101, "numbers;fail": 1,
        "numbers;recover": 1}


def test_costs_are_on_their_lines(known):
    once, several_times = known.costs_of_lines("spin", "once", "several times")
    assert 10_000 < once < 100_000 and 3 < several_times / once < 15
    allocated = known.stacks("alloc", "--lines", "--frames=script", "--focus=fill")
    assert list(allocated) == ["fill"] and 6_000_000 < allocated["fill"] < 6_001_000
    large = [stack for stack, size in Profile(known.folder / "p").by_call_site("alloc").items()
             if size >= 3_000_000]
    assert {re.search(r";fill@\d+;[^@]*@(\d+)", stack)[1] for stack in large} == {
        str(line_of("known.lua", "the allocation"))}


def test_calls_equal_those_that_a_hook_counts(build, valgrind, tmp_path):
    command = "lua5.4", PROGRAMS / "library.lua"
    expected = json.loads(run([*command, "count"]).stdout)
    valgrind(*QUICK, "--collect-in=work", *command)
    found = collections.Counter()
    for _, path, count in Recording(build, tmp_path).calls_by_function():
        found[path.split("/")[-1]] += count if path.endswith(".lua") else 0
    assert len(expected) > 8 and sum(expected.values()) > 50_000
    assert +found == expected


def test_a_run_ends_by_naming_the_lines_of_the_script(flamegrind):
    summary = flamegrind("run", "--folded=none", "lua5.4", KNOWN).stderr
    assert re.search(rf"% +scan +known.lua:{line_of('known.lua', 'the pattern')} ", summary)
    assert "Warning" not in summary


def test_bytecode_without_debug_info_keeps_its_calls(build, valgrind, tmp_path):
    run(["luac5.4", "-s", "-o", "known.luac", KNOWN], cwd=tmp_path)
    valgrind(*QUICK, "lua5.4", "known.luac")
    calls = Recording(build, tmp_path).script_calls()
    assert ending_in(calls, "<anonymous:2>") == 177 and calls["<chunk>;main"] == 1


def test_names_do_not_end_with_the_constants_that_fit_in_a_bytecode(build, valgrind, tmp_path):
    (tmp_path / "large.lua").write_text(
        "local M = {}\n" + "".join(f"function M.f{i}() end\n" for i in range(300))
        + "shop = {cart = {}, open = function() end}\n"
        "function shop.cart:add() end\nfunction plain() end\n"
        "M.f299() shop.cart:add() shop.open() plain()\n")
    valgrind(*QUICK, "lua5.4", "large.lua")
    calls = Recording(build, tmp_path).script_calls()
    assert calls == {"<chunk>": 1, **{f"<chunk>;{name}": 1
                                      for name in ("M.f299", "shop.cart:add", "open", "plain")}}


def test_another_version_gets_a_warning(valgrind):
    log = valgrind(*QUICK, "lua5.3", "-e", "x = 1").stderr
    assert re.search(r"Lua 5\.3\.\d+ has only its native frames", log)
