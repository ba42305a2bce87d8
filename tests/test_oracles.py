"""Real programs behave as they do without the tool, and its totals are those of Valgrind's own."""

import collections
import os
import re

import pytest

from support import ROOT, run
from support.recordings import (Profile, cachegrind_totals, only_profile, profile_paths,
                                read_stacks, total)

SEEDS = {"PERL_HASH_SEED": "0", "PYTHONHASHSEED": "0"}
QUERY = """
    create table t(a, b); create index by_b on t(b);
    with recursive n(i) as (select 1 union all select i + 1 from n where i < 2000)
    insert into t select i, 'row' || (i * 7919 % 500) from n;
    select count(distinct b), sum(a) from t;
"""
PERL = 'my %n; $n{$_ % 97} .= $_ for 1 .. 5000; eval { die "x" }; print length join ",", sort %n'
PYTHON = "print(len({str(i * i): [i] * 3 for i in range(5000)}))"

DETERMINISTIC = {
    "ls": ["ls", "-R", ROOT / "flamegrind" / "base"],
    "bzip2": ["bzip2", "-c", ROOT / "COPYING"],
    "perl": ["perl", "-e", PERL],
    "sqlite3": ["sqlite3", ":memory:", QUERY],
    "python3": ["/usr/bin/python3", "-S", "-c", PYTHON],
    "git": ["git", "diff", "--no-index", "--stat", ROOT / "COPYING", ROOT / "configure.ac"],
}


def assert_consistent(profile):
    """The profile's total, its stacks and its folded file agree."""
    rows = profile.rows("contexts")
    for metric in ("cpu", "alloc"):
        assert sum(profile.value(row[3:], metric) for row in rows) == profile.totals[metric]
        assert profile.folded_total(metric) == profile.totals[metric]
    assert profile.totals["cpu"] > 0
    assert profile.totals["live"] <= profile.totals["peak"] <= profile.totals["alloc"]
    assert not any("--max-" in warning for warning in profile.warnings)


@pytest.mark.valgrind
@pytest.mark.parametrize("codegen", ["auto", "vex"])
@pytest.mark.parametrize("name", DETERMINISTIC)
def test_instructions_equal_cachegrinds(valgrind, tmp_path, name, codegen):
    command = DETERMINISTIC[name]
    native = run(command, status=None, text=False)
    options = {"env": SEEDS, "text": False, "status": native.returncode}
    assert valgrind(f"--codegen={codegen}", *command, **options).stdout == native.stdout != b""
    profile = only_profile(tmp_path)
    assert [profile.totals["cpu"]] == cachegrind_totals(valgrind, tmp_path, *command, **options)
    assert_consistent(profile)


@pytest.mark.valgrind
def test_heap_equals_memchecks(valgrind, shop_program, shop_profile):
    flags = ["--run-libc-freeres=no", "--run-cxx-freeres=no", "--undef-value-errors=no"]
    summary = valgrind(*flags, shop_program, 200, 0, tool="memcheck").stderr.replace(",", "")
    allocs, alloc = re.search(r"total heap usage: (\d+) allocs \d+ frees (\d+) ", summary).groups()
    live = re.search(r"in use at exit: (\d+) bytes", summary)[1]
    totals = Profile(shop_profile).totals
    assert [str(totals[metric]) for metric in ("allocs", "alloc", "live")] == [allocs, alloc, live]


def test_two_runs_write_the_same_bytes(valgrind, tmp_path):
    metrics = ["cpu", "calls", "alloc", "allocs", "peak", "live"]
    for name in ("one", "two"):
        flags = [f"--flamegrind-out-file={name}", "--folded=" + ",".join(metrics)]
        valgrind(*flags, *DETERMINISTIC["sqlite3"])
    for metric in metrics:
        one, two = (tmp_path / f"{name}.{metric}.folded" for name in ("one", "two"))
        assert one.read_bytes() == two.read_bytes() != b""


def executables(folder):
    profiles = [Profile(path) for path in profile_paths(folder)]
    for profile in profiles:
        assert_consistent(profile)
    return [os.path.basename(profile.facts["executable"]) for profile in profiles]


def test_gcc_with_its_children(valgrind, tmp_path):
    (tmp_path / "unit.c").write_text("int twice(int n) { return 2 * n; }\n")
    run(["gcc", "-c", "unit.c", "-o", "native.o"], cwd=tmp_path)
    valgrind("--trace-children=yes", "gcc", "-c", "unit.c", "-o", "traced.o")
    assert (tmp_path / "traced.o").read_bytes() == (tmp_path / "native.o").read_bytes()
    names = executables(tmp_path)
    assert len(names) == 5  # gcc, and two children before and after their exec
    assert names.count("cc1") == 1 and sum(name.endswith("as") for name in names) == 1


def test_bash_pipeline(valgrind, tmp_path):
    command = ["bash", "-c", "f() { echo $1; }; for i in 3 1 2; do f $i; done | sort | head -n 2"]
    assert valgrind("--trace-children=yes", *command).stdout == "1\n2\n"
    assert sorted(executables(tmp_path)) == ["bash"] * 4 + ["head", "sort"]


def totals_by_root(profile):
    names, roots, totals = profile.names(), [None], collections.Counter()
    for parent, function, _, *values in profile.rows("contexts"):
        roots.append(roots[int(parent)] or names[int(function)])
        totals[roots[-1]] += profile.value(values, "cpu")
    return totals


@pytest.mark.slow
def test_node(valgrind, tmp_path):
    script = """
        let sum = 0;
        for (let i = 0; i < 2e5; i++)
            try { if (i % 100 == 0) throw i; sum += [i, 1].reduce((a, b) => a + b); }
            catch { sum--; }
        console.log(sum);
    """
    command = ["node", "-e", script]
    assert valgrind("--folded-limit=1M", *command).stdout == run(command).stdout
    profile = only_profile(tmp_path)
    assert_consistent(profile)
    by_root = totals_by_root(profile)
    assert by_root["_start"] + by_root["clone"] + by_root["clone3"] > 0.99 * by_root.total()
    assert profile.context_count() < 1_000_000


def test_go(valgrind, tmp_path):
    source = ROOT / "tests" / "cases" / "programs" / "goroutines.go"
    run(["go", "build", "-o", "program", source], cwd=tmp_path,
        env={**os.environ, "GOCACHE": str(tmp_path / "cache"), "CGO_ENABLED": "0"})
    assert valgrind("--folded=cpu,alloc,calls", "./program").stderr.count("sum 1353000\n") == 1
    profile = only_profile(tmp_path)
    assert_consistent(profile)
    assert profile.context_count() < 100_000
    # Each fib(20) is 21,891 calls. A call that is preempted, or finds its stack full, starts again.
    assert 0 <= total(read_stacks(tmp_path, "calls"), "main.fib") - 200 * 21891 < 2000
