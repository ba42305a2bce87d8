"""Java's compiled methods are frames in a default run, on their true stacks."""

import collections
import os
import platform
import random
import re
import shutil
from pathlib import Path

import pytest

from support import parse_folded, run
from support.runtimes import PROGRAMS, QUICK, Recording, ending_in

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="this runtime is amd64's")
# Valgrind 3.27 follows only one link to a program, and Java then misses its libraries.
HOME = Path(shutil.which("java") or "java").resolve().parent.parent
JAVA = (HOME / "bin/java", "-XX:+UseSerialGC", "-Xmx64m", "-Xbatch", "-cp", ".")


def only_compiled(pattern):
    """Flags with which these methods are never interpreted or inlined, and no others compiled."""
    return ("-Xcomp", "-XX:-Inline", "-XX:CompileCommand=quiet",
            f"-XX:CompileCommand=compileonly,{pattern}")


@pytest.fixture
def known(tmp_path):
    run(["javac", "-encoding", "UTF-8", "-d", tmp_path, PROGRAMS / "Known.java"])
    return (*JAVA, "-XX:TieredStopAtLevel=1", *only_compiled("Known*::*"), "Known")


@pytest.mark.valgrind
def test_methods_have_their_declarations_and_calls(build, valgrind, tmp_path, known):
    assert valgrind(*QUICK, *known).stdout == "6771\n"
    calls = Recording(build, tmp_path).stacks("calls", "--focus=Known.main")
    main = "void Known.main(java.lang.String[])_[j]"
    assert ending_in(calls, "int Known.fib(int)_[j]") == 21_891
    assert calls[f"{main};void Known$Table.<init>(long[][], java.lang.String, boolean)_[j]"] == 1
    assert calls[f"{main};void Known.größe()_[j]"] == 1
    # A lambda's class has no address in its name.
    assert [count for stack, count in calls.items() if re.search(
        r"Known\.twice.*;int Known\$\$Lambda(\$1)?\.applyAsInt\(int\)_\[j\]$", stack)] == [2]


def test_a_method_can_be_collected_alone(build, valgrind, tmp_path, known):
    valgrind(*QUICK, "--collect-in=Known.fib", *known)
    stacks = Recording(build, tmp_path).stacks("cpu")
    assert sum(stacks.values()) > 21_891 * 10 and all("Known.fib" in stack for stack in stacks)


def test_without_symbols_it_says_so(build, valgrind, tmp_path, known):
    run(["cp", "-rs", HOME, tmp_path / "jdk"])
    library = tmp_path / "jdk/lib/server/libjvm.so"
    library.unlink()
    run(["strip", "-o", library, HOME / "lib/server/libjvm.so"])
    done = valgrind(*QUICK, known[0], f"-XXaltjvm={library.parent}", *known[1:])
    assert done.stdout == "6771\n" and "Java has only its native frames" in done.stderr
    assert not any("_[j]" in stack for stack in Recording(build, tmp_path).stacks("cpu"))


# The code of each `run` is the same, up to its check of the receiver's class.
JOB = """public class JobNUMBER implements Runnable {
    public void run() {}
    static void repeat(Runnable job) { for (int i = 0; i < NUMBER; i++) job.run(); }
    public static void start() { repeat(new JobNUMBER()); }
}"""


def test_a_method_does_not_get_the_name_of_one_that_was_freed(build, valgrind, tmp_path):
    numbers = range(1, 11)
    for number in numbers:
        (tmp_path / f"Job{number}.java").write_text(JOB.replace("NUMBER", str(number)))
    run(["javac", "-d", "jobs", *tmp_path.glob("Job*.java")], cwd=tmp_path)
    run(["javac", "-d", tmp_path, PROGRAMS / "Unloading.java"])
    valgrind(*QUICK, *JAVA, "-XX:TieredStopAtLevel=1", "-XX:+IgnoreUnrecognizedVMOptions",
             "-XX:SweeperThreshold=0", *only_compiled("Job*::*"), "Unloading", len(numbers))
    calls = Recording(build, tmp_path).stacks("calls")
    assert [ending_in(calls, f"void Job{n}.run()_[j]") for n in numbers] == list(numbers)


# Debian 12's Java has no virtual threads.
RESUMING = """
void *gHotSpotVMStructs;
__attribute__((noipa)) void _ZN12Continuation12prepare_thawEP10JavaThreadb(void) {}
int main(int count, char **arguments)
{
    if (count > 1)
        _ZN12Continuation12prepare_thawEP10JavaThreadb();
}
"""


@pytest.mark.parametrize("arguments", [[], ["resume"]])
def test_resuming_a_virtual_thread_is_warned_of(valgrind, compile_program, arguments):
    done = valgrind(*QUICK, compile_program(RESUMING), *arguments)
    assert ("virtual threads" in done.stderr) == bool(arguments)


def test_a_constructor_keeps_its_name_when_shortened(flamegrind, tmp_path):
    (tmp_path / "a.folded").write_text(f"void java.lang.String.<init>({'byte[], ' * 30}int) 5\n")
    assert re.search(r" java\.lang\.String\.<init>\s", flamegrind("report", "a.folded").stdout)


# As in test_random_scripts.py. Each method is called in all the ways that HotSpot has.
STATEMENTS = [
    "F(ARGUMENTS);", "if (n % 7 == 3) throw new ArithmeticException();", "n += 0 / (n % 11);",
    "try { F(ARGUMENTS); } catch (ArithmeticException e) { F(s, 1); }",
    "try { F(ARGUMENTS); } finally { F(s, 0); }", "if (n % 5 == 1) { F(ARGUMENTS); return; }",
    "steps[n % steps.length].take(ARGUMENTS);", "((Runs) steps[n % 2]).take(ARGUMENTS);",
    "synchronized (seen) { F(ARGUMENTS); }",
    "Uncompiled.take(steps[n % steps.length], ARGUMENTS);"]
FRAME = """import java.util.*;
interface Runs { void take(String s, int n); }
abstract class Step implements Runs { public abstract void take(String s, int n); }
class Uncompiled { static void take(Step step, String s, int n) { step.take(s, n); } }
public class Program {
    static final Map<String, int[]> seen = new TreeMap<>();
    static final Step[] steps = {STEPS};
    static String note(String s, String name) {
        s = s.concat(name);
        seen.putIfAbsent(s, new int[1]);
        seen.get(s)[0]++;
        return s;
    }
    METHODS
    public static void main(String[] arguments) {
        for (int n = 99; n < 139; n++) try { f0("", n); } catch (ArithmeticException e) {}
        for (String s : seen.keySet()) System.out.println(s.substring(1) + " " + seen.get(s)[0]);
    }
}
"""
METHODS = 6


def write_program(generator):
    methods = [
        f'static void f{number}(String s, int n) {{ s = note(s, ";f{number}"); if (n < 2) return; '
        + " ".join(re.sub(r"\bF\b", f"f{generator.randrange(METHODS)}", statement)
                   .replace("ARGUMENTS", "s, n >> 1")
                   for statement in generator.choices(STATEMENTS, k=4)) + " }\n"
        for number in range(METHODS)]
    steps = [f"new Step() {{ public void take(String s, int n) {{ f{number}(s, n); }} }}"
             for number in range(METHODS)]
    return FRAME.replace("METHODS", "".join(methods)).replace("STEPS", ", ".join(steps))


@pytest.mark.parametrize("seed", range(2, 2 + int(os.environ.get("FLAMEGRIND_SCRIPTS", 1))))
@pytest.mark.parametrize("compiler", ["-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"])
def test_the_stacks_are_those_that_the_program_counts(build, valgrind, tmp_path, compiler, seed):
    (tmp_path / "Program.java").write_text(write_program(random.Random(seed)))
    run(["javac", "-XDstringConcat=inline", "Program.java"], cwd=tmp_path)
    expected = parse_folded(
        valgrind(*QUICK, *JAVA, compiler, *only_compiled("Program*::*"), "Program").stdout)
    found = collections.Counter()
    calls = Recording(build, tmp_path).stacks(
        "calls", "--focus=Program.main", "-X", "Program.note", "-X", "Runtime1?::")
    for stack, count in calls.items():
        if re.search(r"Program\.f\d[^;]*$", stack):
            found[";".join(re.findall(r"Program\.(f\d)", stack))] += count
    # The second compiler replaces code that has run, and the next call from each place enters both.
    assert len(expected) > 10 and found.keys() == expected.keys()
    assert all(found[stack] >= count for stack, count in expected.items())
    assert sum(found.values()) - sum(expected.values()) <= (0 if compiler.endswith("1") else 30)
