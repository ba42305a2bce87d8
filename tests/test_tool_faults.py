"""When things go wrong the tool says why, and nothing is lost."""

import os
import re
import resource
import signal
import stat
import subprocess

import pytest

from support import ROOT
from support.recordings import Profile, only_profile, read_stacks, total

INCLUDE = f"-I{ROOT / 'flamegrind'}"
SOURCE = r"""
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "flamegrind.h"

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "";
    for (volatile int i = 0; i < 1000000; i++)
        ;
    puts("started");
    fflush(stdout);
    if (!strcmp(what, "remove"))
        return rmdir(argv[2]);
    if (!strcmp(what, "close"))
        for (int fd = 0; fd < 2000; fd++)
            close(fd);
    if (!strcmp(what, "exhaust"))
        while (open("/dev/null", O_RDONLY) >= 0)
            ;
    if (!strcmp(what, "exec")) {
        FLAMEGRIND_SNAPSHOT("early");
        usleep(1000);
        execl("/bin/echo", "echo", "went on", NULL);
    }
    if (!strcmp(what, "wait"))
        pause();
    return 0;
}
"""


@pytest.fixture(scope="module")
def program(compile_program):
    return compile_program(SOURCE, INCLUDE, "-static")


@pytest.mark.valgrind
@pytest.mark.parametrize(
    "option, cause",
    [
        ("--no-such-option=1", "--no-such-option"),
        ("--folded=cpu,colour", "colour"),
        ("--folded-limit=lots", "--folded-limit"),
        ("--folded-limit=99999999999999999999G", "--folded-limit"),
        ("--max-depth=0", "--max-depth"),
        ("--max-depth=-5", "--max-depth"),
        ("--max-contexts=many", "--max-contexts"),
        ("--separate-threads=maybe", "--separate-threads"),
        ("--flamegrind-out-file=", "--flamegrind-out-file"),
        ("--flamegrind-out-file=out.%q{NOT_SET_ANYWHERE}", "NOT_SET_ANYWHERE"),
        ("--flamegrind-out-file=no/such/folder", "no/such/folder"),
        ("--flamegrind-out-file=.", "directory"),
    ],
)
def test_refused_before_the_program_starts(valgrind, program, tmp_path, option, cause):
    ran = valgrind("-q", option, program, status=None)
    assert ran.returncode > 0 and ran.stdout == ""
    assert cause in ran.stderr
    assert list(tmp_path.iterdir()) == []


def limit_file_size():
    """Writes past this size fail as they do on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))


def test_a_failed_write_leaves_the_earlier_files(valgrind, program, tmp_path):
    earlier = {"out": "earlier profile", "out.cpu.folded": "earlier stacks"}
    for name, text in earlier.items():
        (tmp_path / name).write_text(text)
    flags = ["-q", "--folded=cpu", "--flamegrind-out-file=out"]
    ran = valgrind(*flags, program, preexec_fn=limit_file_size, status=None)
    assert ran.stdout == "started\n"
    assert str(tmp_path / "out.cpu.folded") in ran.stderr and "too large" in ran.stderr.lower()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == earlier


def test_a_failed_write_does_not_signal_the_program(valgrind, program):
    ran = valgrind("-q", program, "exec", preexec_fn=limit_file_size)
    assert ran.stdout == "started\nwent on\n" and "too large" in ran.stderr.lower()


def test_a_full_device_is_named(valgrind, program):
    with open("/dev/full", "w") as full:
        ran = valgrind("-q", "--flamegrind-out-file=/proc/self/fd/1", program, stdout=full)
    assert "/proc/self/fd/1" in ran.stderr and "no space" in ran.stderr.lower()


def test_no_process_or_image_overwrites_anothers_files(valgrind, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    script = "cd elsewhere; (exec /bin/true); exec /bin/true"
    valgrind("--trace-children=yes", "--flamegrind-out-file=out", "/bin/sh", "-c", script)
    profiles = [Profile(str(path)[: -len(".cpu.folded")]) for path in tmp_path.glob("*.cpu.folded")]
    child = max(profiles, key=lambda profile: len(profile.path.name)).facts["pid"]
    names = ["out", "out.2", f"out.{child}", f"out.{child}.2"]
    assert {profile.path.name for profile in profiles} == set(names)
    assert all(profile.folded_total("cpu") == profile.totals["cpu"] for profile in profiles)


def test_a_failed_write_fails_the_run(flamegrind, program, tmp_path):
    arguments = ["--flamegrind-out-file=out", program]
    ran = flamegrind("run", *arguments, preexec_fn=limit_file_size, status=2)
    assert str(tmp_path / "out") in ran.stderr
    assert not (tmp_path / "out").exists()


def test_a_folder_removed_during_the_run_is_named(valgrind, program, tmp_path):
    (tmp_path / "gone").mkdir()
    ran = valgrind("-q", "--flamegrind-out-file=gone/out", program, "remove", "gone", status=None)
    assert "gone/out" in ran.stderr


def test_a_named_pipe_is_written_to_and_not_replaced(valgrind, program, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(tmp_path / "copy", "wb") as copy, subprocess.Popen(["cat", pipe], stdout=copy) as cat:
        try:
            valgrind("--flamegrind-out-file=pipe", program, timeout=60)
            cat.wait(timeout=60)
        finally:
            cat.kill()
    assert stat.S_ISFIFO(pipe.stat().st_mode)
    assert Profile(tmp_path / "copy").totals["cpu"] > 1_000_000


def test_standard_output_can_take_the_profile(valgrind, program):
    ran = valgrind("-q", "--folded=none", "--flamegrind-out-file=/proc/self/fd/1", program)
    assert ran.stdout.startswith("started\nflamegrind profile 1\n") and "\n@end\t" in ran.stdout


@pytest.mark.parametrize("what", ["close", "exhaust"])
def test_the_programs_descriptors_do_not_matter(valgrind, program, tmp_path, what):
    def limit_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    valgrind("-q", program, what, preexec_fn=limit_descriptors)
    assert read_stacks(tmp_path, "cpu").total() == only_profile(tmp_path).totals["cpu"] > 1_000_000


def test_an_interrupt_still_gives_the_profile_and_the_page(build, program, tmp_path):
    command = [build.program, "run", "-o", "page.html", program, "wait"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == b"started\n"
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert process.wait(timeout=60) in (-signal.SIGINT, 128 + signal.SIGINT)
    assert total(read_stacks(tmp_path, "cpu"), "main") > 1_000_000
    assert "</html>" in (tmp_path / "page.html").read_text()


@pytest.mark.valgrind
@pytest.mark.parametrize(
    "flags, causes",
    [
        ([], []),
        (["-static"], []),
        (["-static", "-s"], ["No allocator.*--alloc-fn", "no symbols.*do not strip"]),
        (["-s"], ["no symbols.*do not strip"]),
    ],
)
def test_warns_about_what_it_cannot_see(valgrind, compile_program, tmp_path, flags, causes):
    messages = valgrind("-q", compile_program(SOURCE, INCLUDE, *flags)).stderr
    warnings = only_profile(tmp_path).warnings
    assert len(warnings) == len(causes) and bool(messages) == bool(causes)
    for cause in causes:
        assert re.search(cause, messages, re.S)
        assert any(re.search(cause, warning) for warning in warnings)


LOADER = """
#include <dlfcn.h>
#include <unistd.h>
int main(int count, char **words)
{
    int (*answer)(void) = dlsym(dlopen("./plugin.so", RTLD_NOW), "answer");
    return (count > 1 && unlink("plugin.so")) || answer() != 42;
}
"""


@pytest.mark.valgrind
@pytest.mark.parametrize("arguments", [[], ["delete"]])
def test_a_library_that_is_gone_before_it_runs_is_named(valgrind, compile_program, tmp_path,
                                                        arguments):
    plugin = compile_program("int answer(void) { return 42; }", "-shared", "-nostartfiles")
    (tmp_path / "plugin.so").write_bytes(plugin.read_bytes())
    done = valgrind(compile_program(LOADER), *arguments)
    assert ("plugin.so could no longer be opened" in done.stderr) == bool(arguments)
    leaf = "[jit]" if arguments else "answer"
    assert f";main;{leaf} 2\n" in only_profile(tmp_path).folded("cpu").read_text()
