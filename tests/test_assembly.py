"""annotate --asm and export --asm, held to Callgrind's counts of instructions and jumps."""

import collections
import os
import shutil

import pytest

from support import run
from support.browser import Browser
from support.reports import as_json, as_text

pytestmark = pytest.mark.valgrind
SIEVE = r"""
static char is_composite[5000];
static inline void strike(int prime) {
    for (int i = 2 * prime; i < 5000; i += prime)
        is_composite[i] = 1;
}
__attribute__((noipa)) int sieve(int limit) {
    int primes = 0;
    for (int i = 2; i < limit; i++)
        if (!is_composite[i] && ++primes)
            strike(i);
    return primes;
}
int main(void) { return sieve(5000) != 669; }
"""


@pytest.fixture(scope="module")
def sieve(build, once, compile_program):
    def record(folder):
        build.run_tool("--flamegrind-out-file=profile", compile_program(SIEVE), cwd=folder)

    return once("asm-sieve", record) / "profile"


def read_callgrind(text, is_wanted):
    """Gives the counts and the taken conditional jumps by address. Positions are not compressed."""
    counts, taken, names = collections.Counter(), collections.Counter(), {}
    function = previous = ""
    for line in text.splitlines():
        key, _, value = line.partition("=")
        if key in ("fn", "cfn", "jfn"):
            number, _, name = value.partition(" ")
            names.setdefault(number, name)
            function = names[number] if key == "fn" else function
        if line.startswith("0x") and is_wanted(function) and not previous.startswith("calls="):
            address, _, *costs = line.split()
            counts[int(address, 16)] += int(costs[0]) if costs else 0
            if previous.startswith("jcnd="):
                taken[int(address, 16)] += int(previous[5:].split("/")[0])
        previous = line
    return +counts, +taken


def listed(flamegrind, function, profile):
    return as_json(flamegrind, "annotate", f"--asm={function}", profile)["instructions"]


def counts_of(rows):
    return {row["address"]: row["count"] for row in rows if row["count"]}


@pytest.mark.parametrize("function", ["sieve", "do_lookup_x"])
def test_counts_and_jumps_are_callgrinds(flamegrind, valgrind, compile_program, tmp_path, function):
    valgrind("--flamegrind-out-file=profile", compile_program(SIEVE))
    valgrind("--dump-instr=yes", "--collect-jumps=yes", "--compress-pos=no", "--skip-plt=no",
             "--callgrind-out-file=peer", compile_program(SIEVE), tool="callgrind")
    counts, taken = read_callgrind((tmp_path / "peer").read_text(), lambda name: name == function)
    rows = listed(flamegrind, function, "profile")
    assert counts_of(rows) == counts
    jumps = {row["address"]: row["taken"] for row in rows
             if row["target"] and row["count"]
             and row["instruction"].split()[0] not in ("jmp", "b")}
    known = {address: count for address, count in jumps.items() if count is not None}
    assert known == {address: taken[address] for address in known}
    assert len(known) > 0.9 * len(jumps)


def test_source_and_inlined_calls_stand_between(flamegrind, sieve):
    text = as_text(flamegrind, "annotate", "--asm=sieve", sieve)
    assert "inlined: strike" in text and "program.c:5  is_composite[i] = 1;" in text
    assert "such as sieve" in flamegrind("annotate", "--asm=strike", sieve, status=2).stderr
    assert "matches no" in flamegrind("annotate", "--asm=absent", sieve, status=2).stderr
    assert "no filters" in flamegrind("annotate", "--asm=sieve", "-Imain", sieve, status=2).stderr


def test_stripped_code_is_shown_until_it_changes(flamegrind, valgrind, compile_program, tmp_path,
                                                 sieve):
    run(["strip", "-o", tmp_path / "bare", compile_program(SIEVE)])
    valgrind("--branch-sim=yes", "--flamegrind-out-file=profile", "./bare")
    named = listed(flamegrind, "sieve", sieve)
    rows = listed(flamegrind, f"bare+{named[0]['address']:#x}", "profile")
    assert counts_of(rows) == counts_of(named)
    assert all(row["branches"] == row["count"] for row in rows if row["mispredicts"])
    assert sum(row["mispredicts"] for row in rows) > 100
    shutil.copy(compile_program(SIEVE, "-O1"), tmp_path / "bare")
    assert "build id differs" in flamegrind("annotate", "--asm=bare+*", "profile", status=2).stderr


def test_a_missing_objdump_is_named(flamegrind, sieve):
    done = flamegrind("annotate", "--asm=sieve", sieve, status=2,
                      env={**os.environ, "OBJDUMP": "absent-objdump"})
    assert "cannot run absent-objdump" in done.stderr


def test_the_export_has_each_instruction(flamegrind, sieve):
    text = flamegrind("export", "--format=callgrind", "--asm", sieve).stdout
    counts, _ = read_callgrind(text, lambda name: name in ("sieve", "strike"))
    assert counts == counts_of(listed(flamegrind, "sieve", sieve))
    whole = sum(read_callgrind(text, lambda name: True)[0].values())
    assert whole == as_json(flamegrind, "report", sieve)["total"]


def test_the_page_shows_the_hottest_function(flamegrind, tmp_path, sieve):
    flamegrind("render", "--source", "-o", "page.html", sieve)
    page = Browser(flamegrind, tmp_path)
    page.open("page.html")
    page.click("#headline .place")
    page.click_box("sieve")
    page.click_button("Instructions")
    assert page.texts("#source tbody td:first-child") == [
        f"{row['count']:,}" if row["count"] else "" for row in listed(flamegrind, "sieve", sieve)]
    page.check()
