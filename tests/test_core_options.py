"""Each of Valgrind's own options works or is refused, and advice fits what was given."""

import pytest

from support import parse_folded

pytestmark = pytest.mark.valgrind

PROGRAM = """
#include <stdlib.h>
void *volatile kept;
__attribute__((noinline)) int deep(int n) { kept = malloc(8); return n ? deep(n - 1) * n + 1 : 0; }
int main(void) { for (volatile int i = 0; i < 100; i++) deep(20); }
"""


@pytest.fixture
def program(compile_program):
    return compile_program(PROGRAM, "-static")


@pytest.mark.parametrize("option", [
    "--debuginfo-server=127.0.0.1:9", "--allow-mismatched-debuginfo=yes",
    "--merge-recursive-frames=2", "--run-libc-freeres=yes", "--run-cxx-freeres=yes"])
def test_one_with_no_effect_is_refused(valgrind, program, option):
    assert f"Bad option: {option}: " in valgrind(option, program, status=1).stderr


def test_one_that_is_set_for_all_tools_gets_a_warning(valgrind, program):
    done = valgrind("-q", program, env={"VALGRIND_OPTS": "--run-libc-freeres=yes"})
    assert "--run-libc-freeres=yes has no effect" in done.stderr


@pytest.mark.parametrize("options", [
    "--run-libc-freeres=yes --run-libc-freeres=no --num-callers=2 --vgdb=full",
    "--vex-guest-chase=yes --vex-guest-max-insns=3 --vex-iropt-level=0 --smc-check=all",
    "--px-default=sp-at-mem-access --fair-sched=yes --read-var-info=yes --keep-debuginfo=yes",
    "--show-below-main=yes --sym-offsets=yes --fullpath-after= --track-fds=yes --sanity-level=2"])
def test_the_others_change_no_count(valgrind, program, tmp_path, options):
    def stacks(*given):
        valgrind("-q", "--flamegrind-out-file=p", "--collect-in=main", *given, program)
        return parse_folded((tmp_path / "p.cpu.folded").read_text())

    assert stacks(*options.split()) == stacks() != {}


def test_leaks_of_pages_are_refused_for_the_right_reason(valgrind, program):
    message = valgrind("--pages-as-heap=yes", "--leak-check=yes", "--folded=leaked", program,
                       status=1).stderr
    assert "--pages-as-heap=yes" in message and "--leak-check" not in message
