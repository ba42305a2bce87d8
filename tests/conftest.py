"""Fixtures for all tests. FLAMEGRIND_BUILD names the build folder under test."""

import contextlib
import fcntl
import functools
import hashlib
import os
import resource
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

from support import WORKLOADS, build_under_test, run

COMPILERS = {".c": "gcc", ".cpp": "g++"}


def pytest_configure():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for name in ("VALGRIND_OPTS", "VALGRIND_LIB", "DEBUGINFOD_URLS"):
        os.environ.pop(name, None)


def pytest_collection_modifyitems(items):
    """Starts the slow tests first, so that no worker is left alone with them at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


@pytest.fixture(scope="session", autouse=True)
def settled_access_times(once):
    """Python's imports cost a few instructions more or less with the access times of its library.

    The first profile to quote a file would change its time, and the next run would differ.
    """

    def read_library(_):
        for source in filter(Path.is_file, Path(sysconfig.get_path("stdlib")).rglob("*.py")):
            source.read_bytes()

    once("python-library", read_library)


@pytest.fixture(scope="session")
def build():
    """The build under test: a support.Build."""
    return build_under_test()


@pytest.fixture
def flamegrind(build, tmp_path):
    """flamegrind(ARGUMENT..., status=0, input=...) runs the program in tmp_path."""
    return functools.partial(build.run_program, cwd=tmp_path)


@pytest.fixture
def valgrind(build, tmp_path):
    """valgrind(OPTION..., PROGRAM, tool="flamegrind", env={}, status=0) runs in tmp_path."""
    return functools.partial(build.run_tool, cwd=tmp_path)


@pytest.fixture
def start(build, tmp_path):
    """start(ARGUMENT...) starts `flamegrind run` in its own session, and gives its Popen."""
    with contextlib.ExitStack() as cleanup:
        def end(process):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        def start_run(*arguments, prepare=lambda: None, **options):
            def in_child():
                signal.signal(signal.SIGINT, signal.SIG_DFL)
                prepare()

            options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
            process = cleanup.enter_context(subprocess.Popen(
                [build.program, "run", *map(str, arguments)], cwd=tmp_path, text=True,
                start_new_session=True, preexec_fn=in_child, **options))
            cleanup.callback(end, process)
            return process

        yield start_run


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """once(NAME, make) calls make(folder) once in a run, over all workers; gives the folder."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent

    def make_once(name, make):
        folder = shared / "once" / name
        folder.mkdir(parents=True, exist_ok=True)
        finished = folder.parent / f"{name}.finished"
        with open(folder.parent / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not finished.exists():
                make(folder)
                finished.touch()
        return folder

    return make_once


@pytest.fixture(scope="session")
def compile_program(once):
    """compile_program(SOURCE, FLAG..., compiler=None) gives the program's path.

    SOURCE is a Path, or the text of a C program (C++ with suffix=".cpp"). The flags follow -O2 -g.
    """

    def compile_once(source, *flags, compiler=None, suffix=".c"):
        key = hashlib.sha256(repr((source, flags, compiler, suffix)).encode()).hexdigest()[:12]
        name = source.stem if isinstance(source, Path) else "program"

        def make(folder):
            path = source
            if not isinstance(source, Path):
                path = folder / f"{name}{suffix}"
                path.write_text(source)
            run([compiler or COMPILERS[path.suffix], "-O2", "-g", path, "-o", name, *flags],
                cwd=folder)

        return once(f"{name}-{key}", make) / name

    return compile_once


@pytest.fixture(scope="session")
def shop_program(compile_program):
    """The shop example, with its planted problems."""
    return compile_program(WORKLOADS / "shop_before.cpp", "-pthread")


@pytest.fixture(scope="session")
def shop_profile(build, once, shop_program):
    """The profile of `shop 200 0`. PROFILE.cpu.folded and PROFILE.alloc.folded lie beside it."""

    def record(folder):
        build.run_tool("--flamegrind-out-file=shop.profile", shop_program, 200, 0, cwd=folder)

    return once("shop-profile", record) / "shop.profile"
