"""PHP's functions and lines are among the native frames, with and without its JIT."""

import re

import pytest

from support import run
from support.runtimes import PROGRAMS, QUICK, Recording, ending_in, from_conda, line_of

PHP = "php", "-n"
KNOWN = PROGRAMS / "known.php"
# Without its passes the optimiser removes no call.
JIT = ["-dzend_extension=opcache", "-dopcache.enable_cli=1", "-dopcache.jit_buffer_size=8M",
       "-dopcache.file_update_protection=0", "-dopcache.optimization_level=0"]
MODES = {"interpreted": [], "tracing": [*JIT, "-dopcache.jit=tracing"],
         "function": [*JIT, "-dopcache.jit=function"]}


@pytest.mark.parametrize("php, mode", [
    *(pytest.param(PHP, mode, marks=pytest.mark.valgrind) for mode in MODES),
    ((from_conda("php", "8.5"), "-n"), "interpreted"),
])
def test_calls_and_lines(build, valgrind, tmp_path, php, mode):
    log = valgrind(*QUICK, *php, *MODES[mode], KNOWN, env={"USE_ZEND_ALLOC": "0"}).stderr
    assert ("PHP's JIT" in log) == (mode != "interpreted") and "USE_ZEND_ALLOC" not in log
    known = Recording(build, tmp_path)
    calls = {stack.replace("Shop\\", "").removeprefix("{main};main;"): count
             for stack, count in known.script_calls().items()}
    unseen = 20 if mode == "tracing" else 0  # those that it makes while it records a trace
    assert 1973 - unseen <= ending_in(calls, "fib") <= 1973
    assert calls["numbers"] == 102  # it is made, and then resumed
    assert [calls["fail;fail;fail"], calls["recover"], ending_in(calls, "fail")] == [5, 5, 15]
    assert 2000 - unseen <= calls["Größe::__construct"] <= calls["Größe::__call"] == 2000
    assert [count for name, count in calls.items() if name.startswith("{closure")] == [50]
    assert [calls["Cart::count"], calls["Shelf::count"]] == [3, 2]
    evaluated = "\n".join(known.script_calls("--lines", "-I", "recover"))
    assert sorted(map(int, re.findall(r"d code:(\d+)", evaluated))) == list(range(11, 51))
    allocated = known.stacks("alloc", "--lines", "--frames=mixed", "--focus=*fill")
    line = line_of("known.php", "the allocation")
    assert allocated == {f"Shop\\fill (known.php:{line});malloc": 3_000_032}


def test_a_run_finds_the_regex(flamegrind):
    summary = flamegrind("run", *PHP, KNOWN).stderr
    first_spot = re.search(r"instructions\n(.*)", summary)[1]
    assert f"known.php:{line_of('known.php', 'the regex')} " in first_spot
    assert "USE_ZEND_ALLOC=0" in summary


def test_with_malloc_the_peak_is_phps_own(build, valgrind, tmp_path):
    work = 'for ($i = 0; $i < 100000; $i++) $rows[] = ["a$i", $i]; echo memory_get_peak_usage();'
    expected = int(run([*PHP, "-r", work]).stdout)
    valgrind(*QUICK, *PHP, "-r", work, env={"USE_ZEND_ALLOC": "0"})
    peak = sum(Recording(build, tmp_path).stacks("peak").values())
    assert peak == pytest.approx(expected, rel=0.1)


DELEGATING = """function inner() { for ($i = 0; $i < 3; $i++) { step(); yield $i; } }
function step() {}
function middle() {
    yield from inner();
    yield from inner(); }
function outer() { yield from middle(); step(); }
foreach (outer() as $_);
"""


@pytest.mark.parametrize("php", [PHP, (from_conda("php", "8.5"), "-n")], ids=["debian", "8.5"])
def test_a_generator_stays_below_the_one_that_it_delegates_to(build, valgrind, tmp_path, php):
    (tmp_path / "a.php").write_text(f"<?php {DELEGATING}")
    valgrind(*QUICK, *php, "a.php")
    calls = Recording(build, tmp_path).script_calls("--lines", "-I", "step")
    assert calls == {"{main} (a.php:7);outer (a.php:6);step": 1, **{
        f"{{main}} (a.php:7);outer (a.php:6);middle (a.php:{line});inner (a.php:1);step": 3
        for line in (4, 5)}}
