"""Runs commands at the same time but one at a time, in turns too short for the machine to change.

A shared machine's speed drifts by a fifth within seconds, which commands that ran one after the
other would see differently.
"""

import contextlib
import ctypes
import json
import os
import select
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

TURN_SECONDS = 0.025
PR_SET_CHILD_SUBREAPER = 36


class Failure(Exception):
    """A command did not succeed, so its time means nothing."""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # the most that its processes held together, Flamegrind's companion included


def descendants_mebibytes(pid: int) -> float:
    total = 0.0
    with contextlib.suppress(OSError):  # a process has just ended
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            pages = int(Path(f"/proc/{child}/statm").read_text().split()[1])
            total += pages * os.sysconf("SC_PAGESIZE") / 2**20 + descendants_mebibytes(int(child))
    return total


def supervise(command: list[str], environment: dict[str, str], folder: str) -> list[float]:
    """Runs in a process of its own, which inherits the orphans. Gives the status and the cost."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with open(Path(folder) / "errors", "wb") as errors:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                                   stdout=subprocess.DEVNULL, stderr=errors)
    _, status, own = os.wait4(process.pid, 0)
    usages = [own]
    try:
        while True:
            usages.append(os.wait4(-1, 0)[2])
    except ChildProcessError:
        return [os.waitstatus_to_exitcode(status),
                sum(usage.ru_utime + usage.ru_stime for usage in usages),
                max(usage.ru_maxrss for usage in usages) / 1024]


class Contender:
    """A command in a process group of its own, which is stopped between its turns."""

    def __init__(self, command: list[str], environment: dict[str, str], scratch: Path) -> None:
        self.command = command
        self.mebibytes = 0.0
        self.folder = tempfile.TemporaryDirectory(dir=scratch)
        self.result, writing_end = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                os.setpgid(0, 0)
                os.kill(os.getpid(), signal.SIGSTOP)
                outcome = supervise(command, environment, self.folder.name)
                os.write(writing_end, json.dumps(outcome).encode())
            except OSError as error:
                (Path(self.folder.name) / "errors").write_text(str(error))
            finally:
                os._exit(0)
        os.close(writing_end)
        os.waitpid(self.pid, os.WUNTRACED)

    def take_turn(self, seconds: float) -> bool:
        """Returns whether it has finished."""
        os.killpg(self.pid, signal.SIGCONT)
        has_finished = bool(select.select([self.result], [], [], seconds)[0])
        if not has_finished:
            os.killpg(self.pid, signal.SIGSTOP)
            self.mebibytes = max(self.mebibytes, descendants_mebibytes(self.pid))
        return has_finished

    def cost(self) -> Cost:
        status, seconds, largest = json.loads(os.read(self.result, 4096) or "[127, 0, 0]")
        if status:
            errors = (Path(self.folder.name) / "errors").read_text(errors="replace")
            raise Failure(f"{' '.join(self.command)} ended with {status}:\n{errors[-2000:]}")
        return Cost(seconds, max(largest, self.mebibytes))

    def close(self) -> None:
        os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.result)
        self.folder.cleanup()


def take_turns(commands: dict[str, list[str]], expected: dict[str, float],
               environment: dict[str, str], scratch: Path) -> dict[str, Cost]:
    """Turns are in proportion to the expected seconds, if given, so that all end together."""
    typical = sum(expected.values()) / len(expected) if expected else 1
    running = {name: Contender(words, environment, scratch) for name, words in commands.items()}
    costs = {}
    try:
        while running:
            for name, contender in list(running.items()):
                if contender.take_turn(TURN_SECONDS * expected.get(name, typical) / typical):
                    costs[name] = contender.cost()
                    running.pop(name).close()
    finally:
        for contender in running.values():
            contender.close()
    return costs
