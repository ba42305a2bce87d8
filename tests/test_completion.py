"""The bash completion, called as the shell calls it."""

import pytest

from support import ROOT, run

COMPLETE = """
source "$1"
shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_flamegrind "$1"
echo "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize("words, replies", [
    (["re"], ["render", "report"]),
    (["--v"], ["--version", "--valgrind-lib"]),
    (["report", "--f"], ["--format=", "--full-names", "--focus=", "--frames="]),
    (["export", "--format", "="], ["pprof", "callgrind", "speedscope", "trace"]),
    (["fold", "--metric", "=", "al"], ["alloc", "allocs"]),
    (["run", "--cache-sim", "=", "y"], ["yes"]),
    (["run", "--cache-sim", "=", "yes", "--branch"], ["--branch-sim="]),
    (["run", "-o", "page.html", "--", "mapfil"], ["mapfile"]),
    (["run", "ls", "--c"], []),
    (["render", "flamegrind.o"], []),
])
def test_completion(build, words, replies):
    script = ROOT / "flamegrind/cli/completion.bash"
    done = run(["bash", "-c", COMPLETE, "bash", script, build.program, *words])
    assert (done.stdout.split(), done.stderr) == (replies, "")
