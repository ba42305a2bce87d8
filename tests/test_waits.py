"""--syscalls. A wait lies between what the program asked for and what its own clock showed."""

import pytest

from support.own_programs import ARCHITECTURES, FLAGS, PROGRAMS, line_of, recordings

pytestmark = pytest.mark.valgrind

NAP = 100_000_000
BLOCKED = "block_for_ever;...;[syscall p*]"  # pause, or ppoll where there is none


@pytest.fixture(scope="module", params=ARCHITECTURES)
def folder(request, build, once, compile_program):
    program = compile_program(PROGRAMS / "waiting.c", *FLAGS, *request.param)

    def record(folder):
        done = build.run_tool("--syscalls=yes", "--folded=syscalls,wait", program, cwd=folder)
        (folder / "times").write_text(done.stdout)

    return once(f"waiting{len(request.param)}", record)


@pytest.fixture(scope="module")
def profiles(folder):
    return recordings(folder)


@pytest.fixture(scope="module")
def took(folder):
    lines = (folder / "times").read_text().splitlines()
    return {name: int(time) for name, time in map(str.split, lines)}


def test_three_sleeps(profiles, took):
    stack = "main;three_sleeps;nap_[i];usleep;...;[syscall clock_nanosleep*]"
    assert profiles["first"].total("syscalls", stack) == 3
    assert 3 * NAP <= profiles["first"].total("wait", stack) <= took["three_sleeps"]
    call = f";usleep@{line_of('waiting.c', 'usleep(100000)')};"
    assert sum(count for stack, count in profiles["first"].by_call_site("syscalls").items()
               if ";three_sleeps@" in stack and call in stack) == 3


def test_a_contended_mutex(profiles, took):
    stack = "contend;*pthread_mutex_lock;...;[syscall futex]"
    assert profiles["first"].total("syscalls", stack) == 1
    assert NAP <= profiles["first"].total("wait", stack) <= took["hold_mutex"]
    assert profiles["first"].total("syscalls", "hold_mutex;*pthread_mutex_lock;...") == 0


@pytest.mark.parametrize("function, call, count", [
    ("restarted", "read", 2), ("interrupted", "rt_sigsuspend", 1),
])
def test_a_handlers_time_is_not_the_calls(profiles, took, function, call, count):
    profile, stack = profiles["first"], f"main;{function};...;[syscall {call}]"
    in_handler = profile.total("wait", f"{function};...;[signal SIGUSR1];handler;nap_[i];...")
    assert profile.total("syscalls", stack) == count
    assert NAP <= in_handler
    assert NAP <= profile.total("wait", stack) <= took[function] - in_handler


def test_a_call_that_is_under_way(profiles, took):
    counts, waits = ([profiles[name].total(metric, BLOCKED)
                      for name in ("first", "second", "parent")] for metric in ("syscalls", "wait"))
    assert counts == [1, 0, 0]
    assert NAP <= waits[0] <= took["before_snapshot"]
    assert NAP <= waits[1] <= took["after_reset"]
    assert NAP <= waits[2] - waits[1]


def test_a_forked_child_has_only_its_own_calls(profiles):
    child = profiles["child"]
    assert child.total("syscalls", "main;getppid;...;[syscall getppid]") == 1
    assert child.total("syscalls", "main;_*xit;...;[syscall exit_group]") == 1
    assert child.total("wait", BLOCKED) == child.total("wait", "[syscall clone]") == 0
    assert profiles["parent"].total("syscalls", "main;*fork;...;[syscall clone]") == 1


def test_every_leaf_is_a_call_and_an_unknown_one_has_its_number(profiles):
    profile = profiles["first"]
    assert profile.total("syscalls", "main;syscall;...;[syscall 9999]") == 1
    for metric in ("syscalls", "wait"):
        assert profile.total(metric, "[syscall *]") == profile.totals[metric]
