"""flamegrind run and flamegrind snapshot, on the real tool."""

import contextlib
import fcntl
import os
import pty
import re
import shutil
import signal
import socket
import struct
import termios

import pyte
import pytest

from support import parse_folded, run
from support.profile_text import ParsedProfile

pytestmark = pytest.mark.valgrind

# Static, because most of a short run's time goes to reading the C library's debug information.
PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
void *volatile kept;
__attribute__((noinline)) void remember(void) { kept = malloc(1000); }
static int is(char **argv, const char *mode) { return !strcmp(argv[1], mode); }
static void ready(void) { printf("ready %d\n", getpid()); fflush(stdout); }
int main(int argc, char **argv)
{
    remember();
    if (is(argv, "echo")) {
        for (int c; (c = getchar()) != EOF;) putchar(c);
        for (int i = 2; i < argc; i++) fprintf(stderr, "<%s>", argv[i]);
        return 7;
    }
    if (is(argv, "abort")) abort();
    if (is(argv, "wait")) for (ready();;) pause();
    if (is(argv, "remove")) return rmdir(argv[2]);
    if (is(argv, "children")) {
        execl("/absent", "absent", NULL);
        if (!fork()) execl(argv[2], argv[2], "nothing", NULL);
        wait(NULL);
    }
    if (is(argv, "leave")) {
        int ends[2];
        if (pipe(ends) || fork()) return 0;
        close(ends[1]);
        if (read(ends[0], ends, 1)) return 1; // until the parent has gone
        remember();
        if (argc > 2) close(1), close(2), pause();
    }
    if (is(argv, "print")) {
        for (int i = 0; access("stop", F_OK) || i % 2; i++) {
            dprintf(1, i % 2 ? "%d\n" : "line %d, then ", i);
            for (volatile int j = 0; j < 300000; j++) {}
            usleep(20000);
        }
    }
    if (is(argv, "serve")) {
        ready();
        for (int client; (client = accept(atoi(argv[2]), NULL, NULL)) >= 0; close(client))
            remember();
    }
    return 0;
}
"""


@pytest.fixture(scope="session")
def program(compile_program):
    return compile_program(PROGRAM, "-static")


def remembered(flamegrind, profile):
    text = flamegrind("fold", "--metric=alloc", "-I", "^remember$", profile).stdout
    return sum(parse_folded(text).values())


def test_input_output_and_status_are_the_programs(flamegrind, program, tmp_path):
    (tmp_path / "temporary").mkdir()
    done = flamegrind("run", program, "echo", "-o", "a b", "--help", input="hello\n", status=7,
                      env={**os.environ, "TMPDIR": str(tmp_path / "temporary")})
    assert done.stdout == "hello\n"
    assert done.stderr.startswith("<-o><a b><--help>")
    profile = re.search(r"profile: (flamegrind\.out\.\d+)\n", done.stderr)[1]
    assert f"page: {profile}.html (contains source code from 1 file" in done.stderr
    assert "instructions" in done.stderr and f"flamegrind report {profile}\n" in done.stderr
    assert remembered(flamegrind, profile) == 1000
    assert (tmp_path / f"{profile}.html").read_text().rstrip().endswith("</html>")
    assert os.listdir(tmp_path / "temporary") == []


def test_options_reach_the_tool_and_valgrind(flamegrind, program, tmp_path):
    done = flamegrind("run", "-q", "--flamegrind-out-file=p", "--folded=peak", "-o", "graph.svg",
                      "--fair-sched=try", "--trace-children-skip=x", "--", program, "nothing")
    assert done.stderr == ""
    assert sorted(os.listdir(tmp_path)) == ["graph.svg", "p", "p.peak.folded"]
    assert "<svg" in (tmp_path / "graph.svg").read_text()


def test_run_lists_every_option_of_the_tool(flamegrind, valgrind):
    own_part = valgrind("--help").stdout.split("user options for Flamegrind")[1]
    names = set(re.findall(r"^ +(--[\w-]+)=", own_part, re.M)) - {"--status-file"}
    listed = flamegrind("run", "--help").stdout.split("passed on to the tool")[1]
    assert set(re.findall(r"^ +(--[\w-]+)=", listed, re.M)) >= names >= {"--folded"}


def test_run_takes_no_option_of_valgrind_for_a_slip(flamegrind, valgrind):
    names = set(re.findall(r"^ +(--[\w-]+)=", valgrind("--help-debug", tool="none").stdout, re.M))
    refused = {name for name in names
               if "did you mean" in flamegrind("run", f"{name}=x", status=2).stderr}
    assert "--stats" in names and refused == {"--gen-suppressions"}  # which would have no effect


def test_a_summary_suggests_one_next_step(flamegrind, compile_program):
    work = "int main(void) { for (volatile int i = 0; i < 1000000; i++) {} }"
    for debug_info, step in (("-g", "for more: flamegrind report"), ("-g0", "build with -g")):
        summary = flamegrind("run", compile_program(work, debug_info)).stderr
        assert re.findall("for more: flamegrind report|build with -g", summary) == [step]


def test_a_fatal_signal_is_passed_on(flamegrind, program, tmp_path):
    flamegrind("run", "--no-source", "-o", "page.html", program, "abort", status=-signal.SIGABRT)
    assert (tmp_path / "page.html").exists()


@pytest.mark.parametrize("send, number", [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_an_interrupted_run_has_its_page(start, flamegrind, program, tmp_path, send, number):
    process = start("--flamegrind-out-file=p", program, "wait")
    assert process.stdout.readline().startswith("ready")
    send(process.pid, number)
    assert process.wait(120) == -number
    assert remembered(flamegrind, "p") == 1000 and (tmp_path / "p.html").exists()


def test_a_killed_program_is_reported(start, program):
    process = start(program, "wait")
    os.kill(int(process.stdout.readline().split()[1]), signal.SIGKILL)
    assert "no profile" in process.communicate(timeout=120)[1]
    assert process.returncode == -signal.SIGKILL


@pytest.mark.parametrize("option, words", [
    ("--output=absent/page.html", "cannot write absent/page.html"),
    ("--flamegrind-out-file=absent/p", "absent/p"),
    ("--max-depth=many", "--max-depth"),
    ("--zzzzzz", "--zzzzzz"),
    ("--metric=alloc", "records all metrics"),
])
def test_refused_before_the_program_starts(flamegrind, program, tmp_path, option, words):
    done = flamegrind("run", option, program, "echo", input="started", status=2)
    assert words in done.stderr and done.stdout == ""
    assert os.listdir(tmp_path) == []


def test_a_missing_program(flamegrind):
    assert "absent: command not found" in flamegrind("run", "absent", status=2).stderr


@pytest.mark.parametrize("option", ["--output=gone/file", "--flamegrind-out-file=gone/file"])
def test_a_failed_write_fails_the_run(flamegrind, program, tmp_path, option):
    (tmp_path / "gone").mkdir()
    assert "gone/file" in flamegrind("run", option, program, "remove", "gone", status=2).stderr


def test_the_page_does_not_replace_the_profile(flamegrind, program):
    done = flamegrind("run", "-o", "./p", "--flamegrind-out-file=p", program, "nothing", status=2)
    assert "would overwrite the profile" in done.stderr and remembered(flamegrind, "p") == 1000


def test_any_bytes_in_the_profiles_name(flamegrind, program):
    name = "line\nbreak\\n"
    flamegrind("run", f"--flamegrind-out-file={name}", program, "nothing")
    assert remembered(flamegrind, name) == 1000


def test_one_page_of_all_processes(flamegrind, program, tmp_path):
    shutil.copy(program, tmp_path / "other")
    done = flamegrind("run", "--trace-children=yes", "--folded=none", "-o", "all.svg",
                      "--flamegrind-out-file=p", program, "children", "./other")
    profiles = [ParsedProfile(path.read_text()) for path in tmp_path.glob("p*")]
    assert len(profiles) == 3  # the parent, and the child before and after its exec
    total = f"{sum(profile.totals['cpu'] for profile in profiles):,}"
    image = (tmp_path / "all.svg").read_text()
    assert total in done.stderr and total in image
    assert "warning" not in done.stderr
    assert "[process program]" in image and "[process other]" in image


def test_an_exec_that_is_not_followed_is_reported(flamegrind, program):
    done = flamegrind("run", program, "children", program)
    assert "1 process went on to run a program that is not in the profile" in done.stderr


def test_a_child_that_ends_after_its_parent_is_waited_for(flamegrind, program):
    done = flamegrind("run", "--flamegrind-out-file=p", program, "leave")
    assert "profiles: p and 1 more" in done.stderr and "warning" not in done.stderr


def test_a_child_that_stays_is_reported(start, program):
    process = start(program, "leave", "for good")
    assert process.wait(120) == 0
    assert "1 process still ran" in process.stderr.readline()


@pytest.mark.parametrize("script, words", [
    (None, "is gone"),
    ("#!/bin/sh\necho valgrind-9.9.9\n", "is now valgrind-9.9.9"),
])
def test_a_valgrind_that_has_gone_or_changed(build, tmp_path, script, words):
    """The copy's path to Valgrind is changed to one of the same length in this folder."""
    launcher = "./".ljust(len(bytes(build.valgrind)), "v")
    copy = tmp_path / "flamegrind"
    copy.write_bytes(build.program.read_bytes().replace(bytes(build.valgrind), launcher.encode()))
    copy.chmod(0o755)
    if script:
        (tmp_path / launcher).write_text(script)
        (tmp_path / launcher).chmod(0o755)
    message = run([copy, "run", "true"], cwd=tmp_path, status=2).stderr
    assert words in message and "rebuild" in message and build.valgrind_version in message


def test_progress_leaves_the_programs_output_alone(start, program, tmp_path):
    master, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 8, 80, 0, 0))
    process = start(program, "print", stdin=terminal, stdout=terminal, stderr=terminal,
                    env={**os.environ, "TERM": "xterm"},
                    prepare=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
    os.close(terminal)
    screen = pyte.HistoryScreen(80, 8, history=10000)
    stream, shown = pyte.ByteStream(screen), set()
    with contextlib.suppress(OSError), open(master, "rb", buffering=0) as output:
        while data := output.read(4096):
            stream.feed(data)
            shown.update(re.findall(r"^flamegrind: ([\d,]+) instructions, .*B live heap, \d+:\d\d",
                                    screen.display[-1]))
            if len(shown) >= 2 or len(screen.history.top) > 1000:
                (tmp_path / "stop").touch()
    assert process.wait(120) == 0 and len(shown) >= 2
    rows = ["".join(row[x].data for x in range(80)) for row in screen.history.top] + screen.display
    lines = [row.rstrip() for row in rows if "line " in row or ", then" in row]
    assert lines == [f"line {i}, then {i + 1}" for i in range(0, 2 * len(lines), 2)] != []
    assert not any("live heap," in row for row in rows)
    assert screen.margins in (None, (0, 7))


def test_snapshots_of_a_server(start, flamegrind, program, tmp_path):
    (tmp_path / "temporary").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = start("--flamegrind-out-file=p", program, "serve", listener.fileno(),
                        pass_fds=[listener.fileno()],
                        env={**os.environ, "TMPDIR": str(tmp_path / "temporary")})
        address = listener.getsockname()
    server = process.stdout.readline().split()[1]

    def snapshot_after(requests, *arguments):
        for _ in range(requests):
            with socket.create_connection(address) as client:
                assert client.recv(1) == b""
        return flamegrind("snapshot", *arguments).stdout.rstrip("\n")

    first = snapshot_after(1, "--name=warm up", server)
    second = snapshot_after(3, "--reset", process.pid)
    third = snapshot_after(2, server)
    assert [remembered(flamegrind, path) for path in (first, second, third)] == [2000, 5000, 2000]
    assert ParsedProfile((tmp_path / first).read_text()).facts["snapshot"] == "warm up"
    growth = flamegrind("diff", "--metric=live", first, second).stdout
    assert "remember" in growth and "3,000" in growth
    process.terminate()
    assert "snapshots: 3" in process.communicate(timeout=120)[1]


def test_snapshot_of_the_wrong_process(flamegrind):
    assert "not a process id" in flamegrind("snapshot", "x", status=2).stderr
    assert "No such process" in flamegrind("snapshot", 2**31 - 1, status=2).stderr
    assert "not running under" in flamegrind("snapshot", os.getpid(), status=2).stderr
