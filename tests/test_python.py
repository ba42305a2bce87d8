"""Python's functions and lines are among the native frames, with exact counts."""

import collections
import json
import re

import pytest

from support import run
from support.runtimes import PROGRAMS, QUICK, Recording, ending_in, from_conda, line_of

DEBIAN = "/usr/bin/python3"
PYTHONS = {"debian": DEBIAN, **{version: from_conda("python", version, "python3")
                                for version in ("3.12", "3.13", "3.14")}}
KNOWN = PROGRAMS / "known.py"
STEADY = {"PYTHONHASHSEED": "0"}


@pytest.fixture(params=[pytest.param(name, marks=[pytest.mark.valgrind] * (name == "debian"))
                        for name in PYTHONS])
def known(request, build, once):
    def record(folder):
        build.run_tool(*QUICK, PYTHONS[request.param], "-S", KNOWN, cwd=folder)

    return Recording(build, once(f"python-{request.param}", record))


def test_calls_are_exact(known):
    calls = known.script_calls()
    main = {stack.removeprefix("<module>;main;"): count for stack, count in calls.items()}
    assert ending_in(calls, "fib") == 177
    assert main["numbers"] == 101  # each resumption
    assert [main["fail;fail;fail"], main["recover"], ending_in(calls, "fail")] == [5, 5, 15]
    assert main["Größe.__init__"] == 2000
    assert main["main.<locals>.<lambda>"] == 50
    assert [main[f"<module>;made_{i}"] for i in range(40)] == [1] * 40
    assert calls["Thread._bootstrap;Thread._bootstrap_inner;Thread.run;in_thread;recover"] == 21
    assert ending_in(calls, "Handle._run", "task") == 8
    assert ending_in(calls, "Handle._run", "task", "sleep") == 12


def test_native_code_is_under_its_line(known):
    packing = known.stacks("cpu", "--lines", "--frames=mixed", "--focus=pack")
    lines = {stack.split(";")[0] for stack in packing if "deflate" in stack}
    assert lines == {f"pack (known.py:{line_of('known.py', 'the library')})"}
    assert not any("_PyEval" in stack for stack in packing)
    allocated = known.stacks("alloc", "--lines", "--frames=mixed", "--focus=pack")
    line = line_of("known.py", "the allocation")
    assert allocated[f"pack (known.py:{line});calloc"] == 3_000_033


def test_lines_have_their_own_cost(known):
    once, several_times = known.costs_of_lines("spin", "once", "several times")
    assert 10_000 < once < 400_000 and 3 < several_times / once < 15


@pytest.mark.parametrize("version", ["debian", "3.14"])
def test_calls_equal_those_of_cprofile(build, valgrind, tmp_path, version):
    command = PYTHONS[version], "-S", PROGRAMS / "library.py"
    expected = collections.Counter()
    for name, count in json.loads(run([*command, "count"], env=STEADY).stdout):
        expected[name] += count
    valgrind(*QUICK, "--collect-in=work", *command, env=STEADY)
    found = collections.Counter()
    for stack, count in Recording(build, tmp_path).script_calls().items():
        found[stack.split(";")[-1]] += count
    if version != "debian":  # closing an idle generator only resumes it if a profiler is watching
        expected["TextWrapper._handle_long_word.<locals>.<genexpr>"] -= 1
    assert sum(expected.values()) > 20_000
    assert found == expected


def test_a_run_ends_by_naming_the_lines_of_the_script(flamegrind):
    summary = flamegrind("run", "--folded=none", DEBIAN, "-S", KNOWN).stderr
    assert re.search(rf"% +scan +known.py:{line_of('known.py', 'the regex')} ", summary)
    assert "PYTHONMALLOC=malloc" in summary and "no symbols" not in summary


def test_generated_code_is_charged_to_the_line_that_calls_it(flamegrind, tmp_path):
    (tmp_path / "job.py").write_text(
        "exec(compile('def wrapper(): sum(range(10**6))', '<made by a library>', 'exec'))\n"
        "wrapper()\n")
    summary = flamegrind("run", "--folded=none", DEBIAN, "-S", "job.py").stderr
    assert " job.py:2 " in re.search(r"instructions\n(.*)", summary)[1]


def test_with_malloc_the_peak_is_that_of_tracemalloc(build, valgrind, tmp_path):
    work = "rows = [(str(i), [i]) for i in range(100000)]"
    traced = f"import tracemalloc as t; t.start(); {work}; print(t.get_traced_memory()[1])"
    expected = int(run([DEBIAN, "-S", "-c", traced]).stdout)
    log = valgrind(*QUICK, DEBIAN, "-S", "-c", work, env={"PYTHONMALLOC": "malloc"}).stderr
    assert "PYTHONMALLOC" not in log
    peak = sum(Recording(build, tmp_path).stacks("peak").values())
    assert peak == pytest.approx(expected, rel=0.1)


DEEP = """import functools
def leaf(n): return sum(range(50000))
@functools.lru_cache(None)
def down(n):
    if not n:
        return sorted([1], key=leaf)
    return down(n - 1)
down(40)
"""


def test_a_callback_past_the_limit_of_depth_keeps_its_cost(build, valgrind, tmp_path):
    costs = []
    for depth in (60, 1000):
        valgrind(*QUICK, f"--max-depth={depth}", DEBIAN, "-Sc", DEEP, env=STEADY)
        stacks = Recording(build, tmp_path).stacks("cpu", "--frames=script", "--lines")
        costs.append(ending_in(stacks, "down (<string>:6)", "leaf"))
    assert costs[0] == costs[1] > 50000 * 50


def test_greenlet_gets_a_warning(valgrind, compile_program):
    extension = compile_program("void PyInit__greenlet(void) {}", "-shared")
    done = valgrind(*QUICK, DEBIAN, "-Sc", f"import ctypes; ctypes.CDLL('{extension}')")
    assert "greenlet was loaded" in done.stderr


IMPOSTOR = """
const unsigned long Py_Version = VERSION;
char PyCode_Type[400];
__attribute__((noipa)) void _PyEval_EvalFrameDefault(long *thread, long *frame, int thrown)
{
    frame[7] = (long)thread + thrown;
}
int main(void)
{
    long frame[16] = {8, 8};
    _PyEval_EvalFrameDefault((long *)8, frame, 1);
}
"""


@pytest.mark.parametrize("version, why", [
    ("0x030f00f0", "CPython 3.15.0 has only its native frames: only the releases"),
    ("0x030e00a1", "CPython 3.14.0 has only its native frames: only the releases"),
    ("0x030d00f0", "CPython 3.13.0 has only its native frames: its objects are not"),
])
def test_an_unknown_python_gets_a_warning(valgrind, compile_program, version, why):
    assert why in valgrind(*QUICK, compile_program(IMPOSTOR, f"-DVERSION={version}")).stderr


def test_the_script_alone_needs_a_script(flamegrind, shop_profile):
    error = flamegrind("fold", "--frames=script", shop_profile, status=2).stderr
    assert "no frames of a script" in error
