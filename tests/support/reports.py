"""Reads what report, annotate, diff and check print."""

import fcntl
import json
import os
import pty
import struct
import subprocess
import termios
import unicodedata

SETTINGS = ("COLUMNS", "NO_COLOR", "TERM", "LC_ALL", "LC_CTYPE", "LANG")


def environment(**variables):
    """An environment in which only `variables` and a UTF-8 locale affect the output."""
    kept = {key: value for key, value in os.environ.items() if key not in SETTINGS}
    return {**kept, "LANG": "C.UTF-8", **variables}


def as_json(flamegrind, *arguments, **options):
    return json.loads(flamegrind(*arguments, "--format=json", **options).stdout)


def as_text(flamegrind, *arguments, width=132, **options):
    return flamegrind(*arguments, f"--width={width}", env=environment(), **options).stdout


def picked(rows, *keys):
    """Those values of each row, as a tuple."""
    return [tuple(row[key] for key in keys) for row in rows]


def words(text):
    """The text with each run of spaces and line ends as one space."""
    return " ".join(text.split())


def section(text, title):
    """The lines under the first heading that starts with `title`, each with single spaces."""
    found = next(part for part in text.split("\n\n") if part.startswith(title))
    return [words(line) for line in found.splitlines()[1:]]


def columns(line):
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in line)


def on_terminal(command, width, **variables):
    """What a command prints on a terminal of that width."""
    outer, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    chunks = []
    with subprocess.Popen(command, stdout=inner, env=environment(**variables)) as process:
        os.close(inner)
        try:
            while chunk := os.read(outer, 65536):
                chunks.append(chunk)
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(outer)
    assert process.returncode == 0
    return b"".join(chunks).decode().replace("\r\n", "\n")
