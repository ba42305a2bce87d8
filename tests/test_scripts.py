"""What holds for every interpreter: its totals, and its functions in each command."""

import re

import pytest

from support import ROOT, parse_folded
from support.recordings import Profile, cachegrind_totals
from support.reports import as_json
from support.runtimes import QUICK, Recording, ending_in

# In each, `case_a` and `case_b` call `step` 30 and COUNT times, and `down` goes 300 calls deep.
SCRIPTS = {
    "py": (["/usr/bin/python3", "-S"], """
def step(n): return str(n) * 3
def case_a():
    for i in range(30): step(i)
def case_b():
    for i in range(COUNT): step(i)
def down(n):
    return n and down(n - 1) + 1
case_a(); case_b(); down(300); step(0)
"""),
    "php": (["php", "-n"], """<?php
function step($n) { return str_repeat($n, 3); }
function case_a() {
    for ($i = 0; $i < 30; $i++) step($i); }
function case_b() {
    for ($i = 0; $i < COUNT; $i++) step($i); }
function down($n) {
    return $n ? down($n - 1) + 1 : 0; }
case_a(); case_b(); down(300); step(0);
"""),
    "lua": (["lua5.4"], """
function step(n) return (string.rep(n, 3)) end
function case_a()
  for i = 1, 30 do step(i) end end
function case_b()
  for i = 1, COUNT do step(i) end end
function down(n)
  return n > 0 and down(n - 1) + 1 or 0 end
case_a(); case_b(); down(300); step(0)
"""),
    "rb": (["ruby", "--disable-gems"], """
def step(n) = n.to_s * 3
def case_a(i = 0)
  step(i) while (i += 1) <= 30 end
def case_b(i = 0)
  step(i) while (i += 1) <= COUNT end
def down(n)
  n > 0 ? down(n - 1) + 1 : 0 end
case_a; case_b; down(300); step(0)
"""),
}

# Interpreters seed their hashes from these. The last reads the mappings, the tool's among them.
STEADY = """
#include <pthread.h>
#include <string.h>
#include <time.h>
time_t time(time_t *out) { return out ? *out = 1 : 1; }
int clock_gettime(clockid_t clock, struct timespec *out) { *out = (struct timespec){1}; return 0; }
int gettimeofday(struct timespec *out, void *zone) { return clock_gettime(0, out); }
long getrandom(void *out, size_t size, unsigned flags) { memset(out, 1, size); return size; }
int getentropy(void *out, size_t size) { memset(out, 1, size); return 0; }
int pthread_getattr_np(pthread_t thread, pthread_attr_t *out)
{
    pthread_attr_init(out);
    return pthread_attr_setstack(out, (char *)&out - (1 << 22) + (1 << 12), 1 << 22);
}
"""


@pytest.fixture(params=SCRIPTS)
def script(request, tmp_path):
    """script(COUNT) writes it, and gives the command."""
    def write(count):
        command, text = SCRIPTS[request.param]
        (tmp_path / f"job.{request.param}").write_text(text.replace("COUNT", str(count)))
        return [*command, f"job.{request.param}"]

    return write


@pytest.mark.valgrind
def test_the_total_is_cachegrinds(build, valgrind, compile_program, tmp_path, script):
    command = script(50)
    env = {"LD_PRELOAD": str(compile_program(STEADY, "-shared", "-fPIC")), "PYTHONHASHSEED": "0"}
    valgrind(*QUICK, *command, env=env)
    assert sum(count for name, _, count in Recording(build, tmp_path).calls_by_function()
               if name.endswith("down")) == 301
    expected = cachegrind_totals(valgrind, tmp_path, *command, env=env)
    assert [Profile(tmp_path / "p").totals["cpu"]] == expected


def test_commands_take_its_functions(flamegrind, valgrind, script):
    for name, count in (("before", 50), ("after", 500)):
        valgrind(*QUICK, f"--flamegrind-out-file={name}", *script(count))
    rows = as_json(flamegrind, "report", "--each=case_*", "after")["each"]
    assert [(row["name"][-6:], row["calls"]) for row in rows] == [("case_a", 1), ("case_b", 1)]
    verdict = flamegrind("check", "--each=case_*", "--limit=cpu=50%", "before", "after", status=1)
    assert re.search(r"ok .*case_a\n +FAIL .*case_b\n", verdict.stdout)
    flamegrind("check", "--limit=cpu@case_a=50%", "before", "after")
    flamegrind("check", "--limit=calls@case_b=50%", "before", "after", status=1)
    causes = flamegrind("diff", "before", "after").stdout.partition("Causes")[2]
    assert re.match(r".*\n.*\n.* \+450 +\S*step +job\.\w+:2\n +← \S*case_b", causes)


def test_recursion_past_the_limit_of_depth(build, valgrind, tmp_path, script):
    valgrind(*QUICK, "--max-depth=60", "--codegen=vex", "--chart=yes", *script(50))
    calls = {re.sub(r"Object#|[<{]\w+[}>];", "", stack): count
             for stack, count in Recording(build, tmp_path).script_calls().items()}
    assert ending_in(calls, "down") == 301
    assert [calls["step"], calls["case_a;step"], calls["case_b;step"]] == [1, 30, 50]


def test_none_leaves_it_native(flamegrind, valgrind, script):
    valgrind(*QUICK, "--language=none", *script(50))
    assert "no frames of a script" in flamegrind("fold", "--frames=script", "p", status=2).stderr


EXTENSION = """
#include "flamegrind.h"
void push(const char *name) { FLAMEGRIND_PUSH_FRAME(name); }
void pop(void) { FLAMEGRIND_POP_FRAME(); }
"""
LABELLED = """
import ctypes, sys
extension = ctypes.CDLL(sys.argv[1])
def step(): pass
def begin(name):
    extension.push(name)
    step()
def end():
    extension.pop()
def serve():
    for _ in range(3):
        begin(b"request")
        step()
        extension.push(b"query")
        step()
        sorted([1, 2], key=lambda n: step() or n)
        sorted([1], key=lambda n: end())
        step()
        end()
        step()
serve()
"""


def test_an_extension_can_push_frames(build, valgrind, compile_program, tmp_path):
    extension = compile_program(EXTENSION, "-shared", "-fPIC", f"-I{ROOT / 'flamegrind'}")
    valgrind(*QUICK, "/usr/bin/python3", "-S", "-c", LABELLED, extension)
    calls = Recording(build, tmp_path).script_calls("--focus=serve")
    assert {stack: count for stack, count in calls.items() if stack.endswith("step")} == {
        "serve;begin;request;step": 3, "serve;request;step": 6, "serve;request;query;step": 3,
        "serve;request;query;serve.<locals>.<lambda>;step": 6, "serve;step": 3}


SWITCHING = """
#include "flamegrind.h"
void start(void) { FLAMEGRIND_START(); }
void stop(void) { FLAMEGRIND_STOP(); }
void snapshot(void) { FLAMEGRIND_SNAPSHOT(0); }
void reset(void) { FLAMEGRIND_RESET(); }
"""
SWITCHED = """
import ctypes, sys
extension = ctypes.CDLL(sys.argv[1])
def step(): pass
def steps(count, then):
    for _ in range(count): step()
    sorted([1], key=lambda _: then())
def serve():
    steps(1, extension.start)
    steps(20, extension.snapshot)
    steps(300, extension.reset)
    steps(4000, extension.stop)
    steps(50000, extension.start)
    step()
serve()
"""


def test_counting_can_be_switched_in_mid_script(flamegrind, valgrind, compile_program):
    extension = compile_program(SWITCHING, "-shared", "-fPIC", f"-I{ROOT / 'flamegrind'}")
    valgrind(*QUICK, "--collect-atstart=no", "/usr/bin/python3", "-S", "-c", SWITCHED, extension)

    def steps(profile):
        folded = flamegrind("fold", "--metric=calls", "--frames=script", "-I", "step", profile)
        return parse_folded(folded.stdout)

    assert steps("p.snapshot-1") == {"<module>;serve;steps;step": 20}
    assert steps("p") == {"<module>;serve;steps;step": 4000, "<module>;serve;step": 1}
