"""The process that names profiles: the program cannot tell that it is there, or need it."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from support import run
from support.named import build_game, own_stacks, record
from support.recordings import Profile, profile_paths

pytestmark = pytest.mark.valgrind

ALONE = r"""
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile int signals;
static void count(int number) { signals += number == SIGCHLD; }
int main(void) {
    signal(SIGCHLD, count);
    int has_no_child = wait(NULL) < 0 && errno == ECHILD, children = 0;
    if (!fork())
        _exit(0);
    while (wait(NULL) > 0)
        children++;
    printf("%d %d %d %d\n", has_no_child, children, signals, open("/dev/null", O_RDONLY));
}
"""
INLINED = """
#include <stdlib.h>
#include <unistd.h>
static inline __attribute__((always_inline)) void work(void) { for (volatile int i = 99; i--;); }
int main(int count, char **words) { %s; work(); return 0; }
"""


def companions(marker):
    """The ids of the companions that have this text in their environment."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if b"--companion=" in (folder / "cmdline").read_bytes() and \
                    str(marker).encode() in (folder / "environ").read_bytes():
                found.append(int(folder.name))
        except OSError:
            continue
    return found


def await_condition(condition):
    deadline = time.monotonic() + 60  # only ends a hang
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_inlined_frame(folder):
    return ["main;work_[i] " in Profile(path).folded("cpu").read_text()
            for path in profile_paths(folder)]


SUBREAPER = """
#include <sys/prctl.h>
#include <unistd.h>
int main(int count, char **words) { prctl(PR_SET_CHILD_SUBREAPER, 1); execv(words[1], words + 1); }
"""


@pytest.mark.parametrize("adopts_orphans", [False, True])
def test_the_program_sees_no_child_signal_or_file(build, compile_program, tmp_path, adopts_orphans):
    before = [compile_program(SUBREAPER)] * adopts_orphans
    done = run([*before, build.valgrind, "-q", "--tool=flamegrind", compile_program(ALONE)],
               cwd=tmp_path, env=build.environment(MARK=str(tmp_path)))
    assert (done.stdout, done.stderr) == ("1 1 1 3\n", "")
    assert len(profile_paths(tmp_path)) == 2
    await_condition(lambda: not companions(tmp_path))


def start(build, folder, program):
    return subprocess.Popen(
        [build.valgrind, "-q", "--tool=flamegrind", f"--log-file={folder}/log", program],
        cwd=folder, env=build.environment(MARK=str(folder)), stdin=subprocess.PIPE,
        stdout=subprocess.PIPE)


WAITS = INLINED % 'write(1, "ready", 5); close(1); read(0, &count, 1)'


def test_it_holds_no_pipe_and_ends_with_a_killed_program(build, compile_program, tmp_path):
    with start(build, tmp_path, compile_program(WAITS, "-w")) as process:
        assert process.stdout.read() == b"ready"
        (companion,) = companions(tmp_path)
        files = {os.readlink(path) for path in Path(f"/proc/{companion}/fd").iterdir()}
        assert not [name for name in files if name.startswith("pipe:") or name.endswith("/log")]
        process.kill()
    await_condition(lambda: not companions(tmp_path))


def test_a_run_survives_its_companion(build, flamegrind, compile_program, tmp_path):
    with start(build, tmp_path, compile_program(WAITS, "-w")) as process:
        process.stdout.read()
        (companion,) = companions(tmp_path)
        os.kill(companion, 9)
        await_condition(lambda: not companions(tmp_path))
    assert process.returncode == 0
    (path,) = profile_paths(tmp_path)
    assert "ended early" in Profile(path).warnings[0]
    assert has_inlined_frame(tmp_path) == [False]
    flamegrind("symbolize", "-o", "named", path)
    assert "main;work_[i]" in own_stacks(build, tmp_path / "named")


def test_without_the_program_symbolize_completes_the_profile(build, flamegrind, tmp_path):
    tools = tmp_path / "libexec" / "flamegrind"
    shutil.copytree(build.valgrind_lib, tools, symlinks=True)
    game = build_game(tmp_path, "clang++ -O2 -g $SOURCES -o game")
    whole = record(build, game, name="whole")
    bare = record(build, game, env={"VALGRIND_LIB": str(tools)})
    (warning,) = bare.warnings
    assert "not installed" in warning and "flamegrind symbolize" in warning
    assert bare.rows("lines") == [] and "main;game::draw() " in bare.folded("cpu").read_text()
    assert flamegrind("fold", bare.path).stdout == bare.folded("cpu").read_text()
    flamegrind("symbolize", "-o", "named", bare.path)
    assert own_stacks(build, tmp_path / "named") == own_stacks(build, whole.path)
    assert not [text for text in Profile(tmp_path / "named").warnings if "symbols alone" in text]


@pytest.mark.parametrize("action, processes", [
    ("unlink(words[0])", 1),
    ("if (fork()) wait(NULL); if (fork()) wait(NULL)", 4),
    ("for (int fd = 0; fd < 70000; fd++) close(fd)", 1),
    ('execl("/", "/", NULL)', 1),
], ids=["deletes-itself", "forks", "closes-files", "fails-to-exec"])
def test_whatever_the_program_does_it_is_named(valgrind, compile_program, tmp_path, action,
                                               processes):
    program = compile_program(INLINED % action, "-w")
    valgrind("-q", shutil.copy(program, tmp_path))
    assert has_inlined_frame(tmp_path) == [True] * processes
