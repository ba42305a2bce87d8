"""Flamegrind's code generator does what VEX's does, for random code and for real programs.

FLAMEGRIND_SEQUENCES=1000000 makes the comparison of random code a long one.
"""

import os
import platform
import re
import subprocess

import pytest

from support import ROOT, WORKLOADS, run
from support.own_programs import PROGRAMS
from support.recordings import Profile, only_profile

pytestmark = [pytest.mark.valgrind,
              pytest.mark.skipif(platform.machine() != "x86_64", reason="it is for amd64")]

SEQUENCES = int(os.environ.get("FLAMEGRIND_SEQUENCES", 12000))
# Only so does VEX keep every register exact at a fault.
REFERENCE = ["--codegen=vex", "--px-default=allregs-at-each-insn"]
EXACT_FLAGS = ["--px-default=allregs-at-mem-access"]


@pytest.fixture(scope="session")
def random_code(compile_program):
    folder = PROGRAMS / "random_code"
    sources = [folder / name for name in ("main.c", "sequences.c", "machine.s")]
    return compile_program(*sources, "-static")


@pytest.fixture(scope="session")
def demanding(build, compile_program):
    headers = build.valgrind.parents[1] / "include"
    return compile_program(PROGRAMS / "demanding.c", "-pthread", "-no-pie", "-isystem", headers)


@pytest.fixture
def differences(valgrind, tmp_path, random_code):
    """Gives the sequences that end differently. `random_code N 1 any-flags show` says how."""

    def outcomes(options, *arguments):
        done = valgrind("-q", "--sigill-diagnostics=no", "--flamegrind-out-file=out",
                        "--folded=none", *options, random_code, *arguments, timeout=3000)
        profile = Profile(tmp_path / "out")
        return [*done.stdout.splitlines(), f"{profile.totals['cpu']} instructions"], profile.facts

    def compare(options, first, count, flags):
        theirs, _ = outcomes(REFERENCE, first, count, flags)
        ours, facts = outcomes(options, first, count, flags)
        assert facts["codegen"] == "flamegrind"
        assert len(ours) == len(theirs) == count + 2
        assert int(theirs[-2].split()[0]) > count / 2  # faults
        return [line for line, other in zip(ours, theirs) if line != other]

    return compare


@pytest.mark.slow
def test_random_code(differences):
    assert differences([], 0, SEQUENCES, "any-flags") == []


def test_random_code_with_exact_flags_at_faults(differences):
    assert differences(EXACT_FLAGS, 10**7, SEQUENCES // 4, "exact-flags") == []


def test_the_comparison_sees_a_difference(differences):
    """By default, flags that are about to be overwritten are stale at a fault."""
    assert 10 < len(differences([], 0, 1000, "exact-flags")) < 500


@pytest.mark.parametrize("options, fact", [
    ([], "flamegrind"), (["--codegen=auto", "--cache-sim=yes"], "flamegrind"),
    (["--codegen=vex"], "vex"), (["--trace-flags=00000001", "--trace-notbelow=99999"], "vex")])
def test_the_profile_says_which_generator_ran(valgrind, tmp_path, options, fact):
    valgrind(*options, "true")
    assert only_profile(tmp_path).facts["codegen"] == fact


def test_an_unknown_generator_is_refused(valgrind):
    assert "--codegen=own: it must be auto or vex" in valgrind("--codegen=own", "true",
                                                               status=1).stderr


@pytest.mark.parametrize("codegen", ["auto", "vex"])
@pytest.mark.parametrize("arguments, output", [
    (["interrupt", 200], "0 inexact, counted 1"),
    (["patch"], "0, then 1 and 0"),
    (["spin"], "released"),
    (["call", 1000000], "1000000"),
    (["wrap", 200000], str(200000 * 1000000 + 3 * sum(range(200000)))),
], ids=lambda value: value[0] if isinstance(value, list) else "")
def test_demanding_code(valgrind, demanding, codegen, arguments, output):
    done = valgrind(f"--codegen={codegen}", "--fair-sched=yes", demanding, *arguments, timeout=60)
    assert done.stdout == output + "\n"


def test_code_that_is_rewritten_holds_steady_memory(valgrind, demanding):
    output = valgrind(demanding, "rewrite", 100000).stdout
    assert int(re.match(r"0 wrong, grew by (-?\d+) MiB", output)[1]) <= 1


def test_a_debugger_can_break_step_and_set_registers(build, demanding, tmp_path):
    """The breakpoint is set in code that has run many times already."""
    prefix = f"--vgdb-prefix={tmp_path}/vgdb"
    command = [build.valgrind, "-q", "--tool=flamegrind", prefix, "--vgdb-error=0",
               "--px-default=allregs-at-each-insn", demanding, "debug", "1000"]
    with subprocess.Popen(command, cwd=tmp_path, env=build.environment(), text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        vgdb = f"{build.valgrind.with_name('vgdb')} {prefix} --wait=60 --pid={process.pid}"
        script = [f"target remote | {vgdb}", "continue", "break *triple",
                  "continue", "print $rdi", "stepi", "stepi", "print $rax", "continue",
                  "set $rdi = 0", "delete", "continue"]
        try:
            gdb = run(["gdb", "-nx", "-batch", *(f"-ex={line}" for line in script), demanding])
            output = process.communicate(timeout=60)[0]
        finally:
            process.kill()
    assert re.findall(r"^\$\d = (\d+)$", gdb.stdout, re.M) == ["997", "1994"]
    assert output == f"{3 * (sum(range(1000)) - 998)}\n"
    assert only_profile(tmp_path).facts["codegen"] == "flamegrind"


REAL_PROGRAMS = {
    "git": ["git", "diff", "--no-index", "--patience", ROOT / "COPYING", ROOT / "configure.ac"],
    "xz": ["xz", "-T1", "-c", ROOT / "COPYING"],
    "openssl": ["openssl", "enc", "-aes-128-cbc", "-pbkdf2", "-nosalt", "-k", "key",
                "-iter", "2000", "-in", ROOT / "COPYING"],
    "python": ["/usr/bin/python3", "-S", "-c",
               "from math import *; print(sum(sin(i) / log(i) for i in range(2, 9999)), 7**999)"],
    "printf": ["/usr/bin/printf", "%.30f %a", "0.1", "1e300"],  # x87
}


@pytest.mark.parametrize("name", [*REAL_PROGRAMS, "floats"])
def test_real_programs_have_the_same_output_and_stacks(valgrind, compile_program, tmp_path, name):
    command = REAL_PROGRAMS.get(name) or [
        compile_program(WORKLOADS / "floats.c", "-O3", "-mavx2", "-DSCALE=1", "-lm")]
    native = run(command, status=None, text=False)
    for codegen in ("auto", "vex"):
        done = valgrind(f"--codegen={codegen}", f"--flamegrind-out-file={codegen}", *command,
                        env={"PYTHONHASHSEED": "0"}, text=False, status=native.returncode)
        (tmp_path / f"{codegen}.output.folded").write_bytes(done.stdout)
    for kind in ("output", "cpu", "alloc"):
        ours, theirs = (tmp_path / f"{codegen}.{kind}.folded" for codegen in ("auto", "vex"))
        assert ours.stat().st_size > 0
        run(["diff", ours, theirs])  # pytest would take a minute to print all of both
