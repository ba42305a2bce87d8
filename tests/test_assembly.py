"""annotate --asm and export --asm, held to Callgrind's counts of instructions and jumps."""

import collections
import csv
import os
import platform
import shutil

import pytest

from support import run
from support.browser import Browser
from support.reports import as_json, as_text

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
# The counts of instructions do not settle its jumps: cases run on into others, and loops that VEX
# unrolls begin right after the jump that skips them.
MACHINE = r"""
volatile unsigned sink;
__attribute__((noinline)) void interpret(unsigned seed, int steps) {
    while (steps--) {
        seed = seed * 1664525 + 1013904223;
        switch (seed >> 29) {
        case 0: if (seed & 256) break;
        case 1: sink += 3; if (seed & 512) break;
        case 2: sink ^= seed; break;
        case 3: for (unsigned i = seed >> 8 & 7; i; i--) sink = i;
        case 4: sink *= 5; break;
        case 5: while (sink & 3) sink++;
        case 6: sink -= 7; break;
        }
    }
}
int main(int count, char **arguments) { interpret(count, 200000 * count); }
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


def conditional_jumps_of(rows):
    return {row["address"]: row["taken"] for row in rows
            if row["target"] and row["count"] and row["instruction"].split()[0] not in ("jmp", "b")}


def hold_to_callgrind(flamegrind, valgrind, folder, command, function, *options):
    """Returns how many conditional jumps were compared."""
    valgrind("--flamegrind-out-file=profile", *options, *command)
    valgrind("--dump-instr=yes", "--collect-jumps=yes", "--compress-pos=no", "--skip-plt=no",
             "--callgrind-out-file=peer", *command, tool="callgrind")
    counts, taken = read_callgrind((folder / "peer").read_text(), lambda name: name == function)
    rows = listed(flamegrind, function, "profile")
    assert counts_of(rows) == counts
    jumps = conditional_jumps_of(rows)
    assert jumps == {address: taken[address] for address in jumps}
    return len(jumps)


@pytest.mark.parametrize("compiler, option", [
    ("gcc", "--codegen=auto"), ("clang", "--codegen=auto"), ("gcc", "--codegen=vex"),
    ("clang", "--time-model=yes"), ("gcc", "--collect-in=interpret")])
@pytest.mark.valgrind
def test_counts_and_jumps_are_callgrinds(flamegrind, valgrind, compile_program, tmp_path, compiler,
                                         option):
    program = compile_program(MACHINE, "-gdwarf-4", compiler=compiler)
    assert hold_to_callgrind(flamegrind, valgrind, tmp_path, [program], "interpret", option) >= 6


def test_so_are_those_of_the_dynamic_linker(flamegrind, valgrind, compile_program, tmp_path):
    command = [compile_program(SIEVE)]
    assert hold_to_callgrind(flamegrind, valgrind, tmp_path, command, "do_lookup_x") > 15


if platform.machine() == "x86_64":

    def test_only_a_jump_to_the_next_instruction_is_unknown(flamegrind, valgrind, compile_program,
                                                            tmp_path):
        source = r"""int main(int count, char **arguments) {
            __asm__ volatile("test %0, %0; jne 1f; 1: jne 2f; .skip 999, 0x90; 2:" :: "r"(count));
        }"""
        run(["strip", "-o", tmp_path / "bare", compile_program(source)])
        valgrind("--flamegrind-out-file=profile", "./bare")
        rows = [row for row in listed(flamegrind, "bare+*", "profile") if row["target"]]
        far, = (i for i, row in enumerate(rows) if row["target"] - row["address"] == 6 + 999)
        assert [row["taken"] for row in rows[far - 1:far + 1]] == [None, 1]


def test_jumps_add_up_in_a_merge(flamegrind, sieve):
    flamegrind("merge", "-o", "twice", sieve, sieve)
    once, twice = (conditional_jumps_of(listed(flamegrind, "sieve", path))
                   for path in (sieve, "twice"))
    assert twice == {address: 2 * taken for address, taken in once.items()} and any(once.values())


def test_an_interpreters_own_code_is_shown(flamegrind, valgrind):
    valgrind("--flamegrind-out-file=profile", "/usr/bin/python3", "-IS", "-c", "pass")
    assert sum(counts_of(listed(flamegrind, "PyUnicode_New", "profile")).values()) > 1000
    for absent in ("_PyEval_EvalFrameDefault", "<module>"):
        refusal = flamegrind("annotate", f"--asm={absent}", "profile", status=2).stderr
        assert "--language=none" in refusal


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
    assert conditional_jumps_of(rows) == conditional_jumps_of(named)
    assert not [row for row in rows if row["target"] and "<" in row["instruction"]]
    assert all(row["branches"] == row["count"] for row in rows if row["mispredicts"])
    assert sum(row["mispredicts"] for row in rows) > 100
    shutil.copy(compile_program(SIEVE, "-O1"), tmp_path / "bare")
    assert "build id differs" in flamegrind("annotate", "--asm=bare+*", "profile", status=2).stderr


def test_programs_get_every_function_with_its_object(flamegrind, valgrind, compile_program):
    names = [f"step{i}" for i in range(12)]
    source = "".join(f"void {name}(void) {{}}\n" for name in names)
    program = compile_program(f"{source}int main(void) {{ {'(); '.join(names)}(); }}", "-O0")
    valgrind("--flamegrind-out-file=steps", program)
    command = "annotate", "--asm=step*", "steps"
    table = csv.DictReader(flamegrind(*command, "--format=csv").stdout.splitlines())
    for rows in (table, listed(flamegrind, "step*", "steps")):
        assert {(row["function"], row["object"]) for row in rows} == {
            (name, str(program)) for name in names}
    assert "2 more functions match" in as_text(flamegrind, *command)
    assert as_json(flamegrind, *command, "--top=3")["functions_omitted"] == 9


def test_a_missing_objdump_is_named(flamegrind, sieve):
    done = flamegrind("annotate", "--asm=sieve", sieve, status=2,
                      env={**os.environ, "OBJDUMP": "absent-objdump"})
    assert "cannot run absent-objdump" in done.stderr


def test_the_export_has_each_instruction(flamegrind, sieve):
    text = flamegrind("export", "--format=callgrind", "--asm", sieve).stdout
    counts, taken = read_callgrind(text, lambda name: name in ("sieve", "strike"))
    rows = listed(flamegrind, "sieve", sieve)
    assert counts == counts_of(rows)
    assert len(taken) > 2 and taken == +collections.Counter(conditional_jumps_of(rows))
    whole = sum(read_callgrind(text, lambda name: True)[0].values())
    assert whole == as_json(flamegrind, "report", sieve)["total"]


def shown_counts(page):
    return page.texts("#source .instruction td:first-child")


def texts_of_counts(rows):
    return [f"{row['count']:,}" if row["count"] else "" for row in rows]


def test_the_page_shows_the_hottest_function(flamegrind, tmp_path, sieve):
    page = Browser(flamegrind, tmp_path).render(sieve.read_text(), "--source")
    page.click("#headline .place")
    page.click_box("sieve")
    page.click_button("Instructions")
    assert shown_counts(page) == texts_of_counts(listed(flamegrind, "sieve", sieve))
    assert "program.c:5 is_composite[i] = 1; inlined: strike" in page.texts("#source .origin")
    page.check()


def test_the_page_of_a_run_has_them_even_for_stripped_code(flamegrind, compile_program, tmp_path):
    run(["strip", "-o", tmp_path / "bare", compile_program(MACHINE)])
    flamegrind("run", "--flamegrind-out-file=profile", "./bare")
    page = Browser(flamegrind, tmp_path).open("profile.html", "#source=true")
    name = page.text("#source header code")
    assert shown_counts(page) == texts_of_counts(listed(flamegrind, name, "profile"))
    assert "200,000" in shown_counts(page)
    page.check()


def test_a_run_only_disassembles_what_is_worth_it(flamegrind, compile_program):
    def misses_objdump(*arguments):
        done = flamegrind("run", *arguments, env={**os.environ, "OBJDUMP": "absent-objdump"})
        return done.stderr.count("some machine code is left out: cannot run absent-objdump")

    assert misses_objdump(compile_program(MACHINE)) == 1
    assert not misses_objdump("--no-source", compile_program(MACHINE))
    assert not misses_objdump(compile_program("int main(void) {}"))
    assert not misses_objdump("sha256sum", compile_program(MACHINE))
