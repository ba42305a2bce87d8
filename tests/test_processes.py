"""Every process of a run is in the result or is named, whatever it does to itself."""

import os
import signal
import socket
import stat
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import parse_folded, run
from support.own_programs import ARCHITECTURES, PROGRAMS
from support.profile_text import ParsedProfile

pytestmark = pytest.mark.valgrind

FAULTS = Path(__file__).parent / "faults"
NOBODY = 65534

PROGRAM = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
void *volatile kept;
__attribute__((noinline)) void remember(void) { kept = malloc(1000); }
void ready(void) { dprintf(1, "%%d\n", getpid()); }
int await_line(void) { char byte; return read(0, &byte, 1); }
int main(int argc, char **argv) { %s; return 0; }
"""


@pytest.fixture
def program(compile_program):
    return lambda body, *flags: compile_program(PROGRAM % body, "-w", "-static", "-pthread", *flags)


@pytest.fixture
def as_root():
    if os.geteuid() and not os.environ.get("CI"):
        pytest.skip("only root can give up its rights")
    assert os.geteuid() == 0, "only root can give up its rights"


def total(flamegrind, function, *profiles, metric="alloc"):
    return sum(count for path in profiles for stack, count in
               parse_folded(flamegrind("fold", f"--metric={metric}", path).stdout).items()
               if function in str(stack))


def profiles(folder):
    return sorted(path for path in folder.glob("p*") if path.suffix not in (".folded", ".html"))


def await_condition(condition):
    deadline = time.monotonic() + 60  # only ends a hang
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


OUT = "--flamegrind-out-file=p"


def test_a_child_that_drops_its_rights(flamegrind, compile_program, tmp_path, as_root):
    done = flamegrind("run", OUT, "-o", "all.svg",
                      compile_program(FAULTS / "process_drops_rights.c", "-static"))
    assert "warning" not in done.stderr and "serve" in (tmp_path / "all.svg").read_text()
    assert 0 < total(flamegrind, "serve", *profiles(tmp_path), metric="cpu") - 20_000_000 < 10
    assert {path.stat().st_uid for path in tmp_path.iterdir()} == {0}


@pytest.mark.parametrize("action", [
    'mkdir("jail", 0700); if (chroot("jail") || chdir("/") || setuid(65534)) return 9',
    "setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0})",
    'if (system("rm -r $TMPDIR")) return 9',
    "umask(0777)",
], ids=["chroot", "file-size", "cleans-tmpdir", "umask"])
def test_the_files_are_the_users(start, flamegrind, program, tmp_path, action, as_root):
    (tmp_path / "temporary").mkdir()
    (tmp_path / "p").touch()
    (tmp_path / "p").chmod(0o604)
    process = start(OUT, program(f"{action}; if (fork()) wait(0); remember()"),
                    env={**os.environ, "TMPDIR": str(tmp_path / "temporary")},
                    prepare=lambda: os.umask(0o027))
    assert "killed" not in process.communicate(timeout=120)[1] and process.returncode == 0
    assert total(flamegrind, "remember", *profiles(tmp_path)) == 2000
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("p*")}
    assert modes.pop("p") == 0o604 and set(modes.values()) == {0o640}


def test_a_traced_exec_keeps_the_rights_and_an_untraced_one_gets_no_socket(flamegrind, program,
                                                                           tmp_path, as_root):
    """The group is changed, so that the tool can still be started wherever it was built."""
    lister = program('if (argc > 1 && !setgid(65534)) execv(argv[1], argv + 1);')
    done = flamegrind("run", "-q", OUT, "--trace-children=yes", "--trace-children-skip=*/ls",
                      lister, lister, "/bin/ls", "-l", "/proc/self/fd/")
    assert "/proc/" in done.stdout and "socket:" not in done.stdout
    assert [path.stat().st_gid for path in profiles(tmp_path)] == [0, 0]
    assert "--trace-children-skip" in done.stderr and "--trace-children=yes" not in done.stderr


def test_a_variable_in_the_name_cannot_lead_elsewhere(flamegrind, program, tmp_path):
    (tmp_path / "p").mkdir()
    setter = program('if (argc > 1) setenv("RANK", argv[1], 1), argv[1] = argv[0],'
                     " execv(argv[0], argv + 1)")
    flamegrind("run", "-q", "-o", "all.svg", "--trace-children=yes", "--folded=none",
               "--flamegrind-out-file=p/%q{RANK}", setter, "../outside", "second",
               env={**os.environ, "RANK": "first"})
    assert sorted(os.listdir(tmp_path)) == ["all.svg", "p"]
    assert sorted(os.listdir(tmp_path / "p")) == ["first", "first.2", "second.3"]


def test_another_users_link_is_not_followed(flamegrind, program, tmp_path, as_root):
    (tmp_path / "kept").write_text("kept")
    (tmp_path / "p.cpu.folded").symlink_to("kept")
    os.lchown(tmp_path / "p.cpu.folded", NOBODY, NOBODY)
    flamegrind("run", "-q", OUT, program("remember()"))
    assert (tmp_path / "kept").read_text() == "kept"
    assert "remember" in (tmp_path / "p.cpu.folded").read_text()


def test_no_source_is_measured_for_a_program_that_cannot_read_it(flamegrind, program, as_root):
    """The source is in a folder that only its owner can enter."""
    dropper = program("if (argc > 1) setuid(65534); remember()")
    for arguments, is_shown in [([], True), (["drop"], False)]:
        flamegrind("run", "-q", "--no-source", OUT, dropper, *arguments)
        assert ("malloc(1000)" in flamegrind("annotate", "p").stdout) == is_shown


def test_a_killed_child_is_named(flamegrind, compile_program, tmp_path):
    done = flamegrind("run", OUT, compile_program(FAULTS / "process_killed_child.c", "-static"))
    for text in (done.stderr, (tmp_path / "p.html").read_text()):
        assert "1 process got killed" in text and "process_killed_child, pid" in text


def test_a_child_that_is_killed_at_once_is_counted(flamegrind, program):
    killer = program("for (int i = 0; i < 3; i++) { int child = fork(); if (!child) pause();"
                     " kill(child, SIGKILL); wait(0); }")
    lines = flamegrind("run", "-q", killer).stderr.splitlines()
    assert sum(int(line.split()[2]) for line in lines if "got killed" in line) == 3


def test_a_failed_write_in_a_child_fails_the_run(flamegrind, program, tmp_path):
    blocker = program('if (fork()) return wait(0) < 0; char name[32];'
                      ' sprintf(name, "p.%d", getpid()); mkdir(name, 0700)')
    assert "could not write" in flamegrind("run", OUT, blocker, status=2).stderr
    assert "could not be written" in (tmp_path / "p.html").read_text()


@pytest.mark.parametrize("option, flags, words", [
    ("--collect-in=absent", [], "matched no function"), ("--folded=none", ["-s"], "no symbols")])
def test_a_repeated_warning_is_shown_once(flamegrind, program, option, flags, words):
    forker = program("fork(); fork(); for (int i = 0; i < 999999; i++) kept = 0;"
                     " while (wait(0) > 0)", *flags)
    done = flamegrind("run", option, forker)
    assert sum(words in line for line in done.stderr.splitlines() if "arning" in line) == 1


def test_the_latest_snapshot_stands_in_for_a_killed_process(start, flamegrind, program, tmp_path):
    process = start(OUT, "--snapshot-every=0.05", "-o", "all.svg",
                    program("remember(); ready(); await_line(); remember(); pause()"), stdin=-1)
    pid = int(process.stdout.readline())

    def holds(size):
        return (tmp_path / "p.latest").exists() and \
            total(flamegrind, "remember", "p.latest") == size

    await_condition(lambda: holds(1000))
    print(file=process.stdin, flush=True)
    await_condition(lambda: holds(2000))
    os.kill(pid, signal.SIGKILL)
    assert "after the last snapshot is missing" in process.communicate(timeout=120)[1]
    assert process.returncode == -signal.SIGKILL
    assert sorted(os.listdir(tmp_path)) == ["all.svg", "p.latest"]


WAITS = r"""
    sigset_t all, one; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0);
    struct timespec time = {0, 150000000}; struct signalfd_siginfo info; int word = 0;
    int ends[2]; socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 150000}, 2 * sizeof(long));
    int results[] = {recv(ends[0], &word, 1, 0) >= 0 || errno != EAGAIN,
        nanosleep(&time, 0), poll(0, 0, 150), select(0, 0, 0, 0,
        &(struct timeval){0, 150000}), epoll_wait(epoll_create(1), (void *)&info, 1, 150),
        sigtimedwait(&all, 0, &time) < 0 && errno != EAGAIN,
        syscall(SYS_futex, &word, 0, 0, &time) < 0 && errno != ETIMEDOUT,
        (ualarm(150000, 0), read(signalfd(-1, &all, 0), &info, sizeof info), info.ssi_signo - 14),
        time.tv_nsec - 150000000, access("p.latest", F_OK)};
    for (int i = 0; i < 10; i++) printf("%d", results[i])"""


def test_waits_end_as_they_would_have_however_often_they_are_woken(flamegrind, program, tmp_path):
    waiter = program(WAITS, "-include", "sys/syscall.h")
    done = flamegrind("run", "-q", OUT, "--snapshot-every=0.01", waiter)
    assert done.stdout == "0" * 10 and profiles(tmp_path) == [tmp_path / "p"]


SLEEPS = """
    for (int is_raw = 0; is_raw < 2; is_raw++) {
        struct timespec start, end, left = {0, 200000000};
        clock_gettime(CLOCK_MONOTONIC, &start);
        is_raw ? syscall(SYS_nanosleep, &left, &left) : nanosleep(&left, &left);
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%d", (end.tv_sec - start.tv_sec) * 1e9 + end.tv_nsec - start.tv_nsec >= 2e8);
    }"""


def test_a_sleep_that_keeps_its_own_remainder_never_ends_early(flamegrind, program):
    sleeper = program(SLEEPS, "-include", "sys/syscall.h")
    assert flamegrind("run", "-q", OUT, "--snapshot-every=0.01", sleeper).stdout == "11"


@pytest.mark.parametrize("flags", ARCHITECTURES)
@pytest.mark.parametrize("arguments, amount",
                         [((), "all"), (["plain"], "part"), (["restart"], "part")])
def test_only_its_own_signal_cuts_a_write(valgrind, compile_program, flags, arguments, amount):
    writer = compile_program(PROGRAMS / "big_writes.c", "-static", *flags)
    done = valgrind("--folded=none", "--snapshot-every=0.01", writer, *arguments)
    assert done.stdout == f"{amount},agreed " * 5


def test_snapshots_of_a_worker_and_of_the_run(start, flamegrind, compile_program, tmp_path):
    server = compile_program(FAULTS / "process_snapshots.c", "-static")
    process = start(OUT, "--folded=none", server, "worker",
                    env={**os.environ, "LOGNAME": "other", "HOSTNAME": "elsewhere"})
    await_condition(lambda: (tmp_path / "worker").exists() and (tmp_path / "worker").read_text())
    worker = (tmp_path / "worker").read_text().strip()
    assert flamegrind("snapshot", process.pid).stdout.split() == \
        [f"{tmp_path}/p.snapshot-1", f"{tmp_path}/p.{worker}.snapshot-1"]
    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(lambda _: flamegrind("snapshot", worker).stdout, range(100)))
    assert paths == {f"{tmp_path}/p.{worker}.snapshot-{number}\n" for number in range(2, 102)}
    assert total(flamegrind, "serve", f"p.{worker}.snapshot-101", metric="cpu") > 200_000


@pytest.mark.parametrize("wait", ["await_line()", "while (access(argv[1], F_OK)); argv++"],
                         ids=["blocked", "busy"])
def test_start_and_stop(start, flamegrind, program, tmp_path, wait):
    process = start(OUT, "--collect-atstart=no", "--vgdb=no",
                    program(f"for (int i = 0; i < 2; i++) {{ remember(); ready(); {wait}; }}"
                            " remember()"), "start", "stop", stdin=-1)
    for command in ("start", "stop"):
        process.stdout.readline()
        assert flamegrind(command, process.pid).stdout == ""
        (tmp_path / command).touch()
        print(file=process.stdin, flush=True)
    assert process.wait(120) == 0 and total(flamegrind, "remember", "p") == 1000


def test_a_request_that_timed_out_is_not_carried_out_later(start, flamegrind, program, tmp_path):
    process = start(OUT, program("ready(); for (;;) kept = 0"))
    pid = int(process.stdout.readline())
    os.kill(pid, signal.SIGSTOP)
    assert "is it stopped" in flamegrind("snapshot", "--timeout=1", pid, status=2).stderr
    os.kill(pid, signal.SIGCONT)
    assert flamegrind("snapshot", pid).stdout == f"{tmp_path}/p.snapshot-1\n"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.slow
def test_nginx_with_unprivileged_workers(start, flamegrind, tmp_path, as_root):
    port = free_port()
    folders = "".join(f"{kind}_temp_path temporary;"
                      for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; user nobody nogroup; worker_processes 2; pid nginx.pid; events {{}} http {{"
        f" access_log off; {folders} server {{ listen 127.0.0.1:{port}; return 200 hello; }} }}")
    process = start(OUT, "--folded=none", "/usr/sbin/nginx", "-p", tmp_path, "-e", "stderr", "-c",
                    "nginx.conf")
    await_condition(lambda: is_listening(port))
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert opener.open(f"http://127.0.0.1:{port}/").read() == b"hello"
    await_condition(lambda: len(flamegrind("snapshot", process.pid).stdout.split()) == 3)
    process.terminate()
    assert "profiles: p and 2 more" in process.communicate(timeout=120)[1]
    assert process.returncode == 0
    final = [path for path in profiles(tmp_path) if "snapshot" not in path.name]
    assert total(flamegrind, "ngx_http_send_response", *final, metric="cpu") > 0


@pytest.mark.slow
def test_redis_with_a_background_save(start, flamegrind, tmp_path):
    port = free_port()
    process = start(OUT, "--folded=none", "redis-server", "--bind", "127.0.0.1", "--port", port,
                    "--save", "", "--logfile", "log")
    await_condition(lambda: is_listening(port))

    def ask(*words):
        return run(["redis-cli", "-h", "127.0.0.1", "-p", port, *words]).stdout

    ask("set", "key", "value")
    main = flamegrind("snapshot", "--reset", process.pid).stdout.strip()
    assert total(flamegrind, "setCommand", main, metric="cpu") > 0
    ask("bgsave")
    await_condition(lambda: "rdb_bgsave_in_progress:0" in ask("info", "persistence"))
    assert ask("get", "key") == "value\n"
    ask("shutdown", "nosave")
    assert "profiles: p and 1 more" in process.communicate(timeout=120)[1]
    assert total(flamegrind, "setCommand", "p", metric="cpu") == 0
    assert ParsedProfile((tmp_path / "p").read_text()).facts["trigger"] == "exit"
