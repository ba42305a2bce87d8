"""What all commands share: usage errors, suggestions, help, and how files are written."""

import os
import resource
import stat
import subprocess

import pytest

from support.profile_text import make_profile

COMMANDS = "run render fold report annotate diff check merge export snapshot".split()
TEXT = "main;parse 300\n"


@pytest.mark.parametrize("arguments, words", [
    ([], "command is missing"),
    (["rendre"], "did you mean 'render'?"),
    (["--verison"], "did you mean '--version'?"),
    (["zzzzzz"], "see 'flamegrind --help'"),
    (["/bin/ls"], "did you mean 'flamegrind run /bin/ls'?"),
    (["fold", "--metrc=cpu", "x"], "did you mean --metric?"),
    (["fold", "-metric=cpu", "x"], "did you mean --metric?"),
    (["fold", "--collapse", "x"], "did you mean --collapse-recursion?"),
    (["fold", "--zzzzzz", "x"], "see 'flamegrind fold --help'"),
    (["run", "--cache-smi=yes", "true"], "did you mean --cache-sim?"),
    (["run", "--trace-child=yes", "true"], "did you mean --trace-children?"),
    (["run", "--max-depth", "5", "true"], "write --max-depth=N"),
    (["run", "--tool=memcheck", "true"], "sets --tool itself"),
    (["export", "--format=prof", "x"], "did you mean pprof?"),
    (["export", "x"], "needs --format="),
    (["snapshot", "--timeout=-1", "1"], "whole number"),
    (["fold", "--strict=yes", "x"], "takes no value"),
    (["fold", "x", "--metric"], "needs a value"),
    (["fold"], "too few arguments; usage: flamegrind fold"),
    (["fold", "a", "b"], "too many"),
    (["fold", "absent\x1b"], "cannot read absent\\x1b: No such file"),
    (["fold", "--", "-absent"], "cannot read -absent"),
    (["fold", "."], "Is a directory"),
    (["diff", "-", "-"], "only one"),
])
def test_bad_usage(flamegrind, arguments, words):
    done = flamegrind(*arguments, status=2)
    assert words in done.stderr and done.stdout == ""


@pytest.mark.parametrize("command", COMMANDS)
def test_help(flamegrind, command):
    text = flamegrind(command, "--help").stdout
    assert text.startswith(f"Usage: flamegrind {command} ")
    assert text == flamegrind("help", command).stdout
    assert max(map(len, text.splitlines())) <= 80
    assert f"\n  {command} " in flamegrind("--help").stdout


def test_valgrind_lib(flamegrind, build):
    assert flamegrind("--valgrind-lib").stdout == f"{build.valgrind_lib}\n"


def test_a_failed_write_keeps_the_earlier_file(flamegrind, tmp_path):
    (tmp_path / "out").write_text("earlier")
    done = flamegrind("fold", "-o", "out", "-", input=TEXT, status=2,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5)))
    assert "cannot write out: File too large" in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "earlier"}


def test_a_full_disk_is_an_error(flamegrind):
    with open("/dev/full", "w") as full:
        done = flamegrind("fold", "-", input=TEXT, stdout=full, status=2)
    assert "cannot write standard output: No space left" in done.stderr


def test_a_pipe_is_written_to(flamegrind, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen(["cat", tmp_path / "pipe"], stdout=subprocess.PIPE, text=True) as reader:
        flamegrind("fold", "-o", "pipe", "-", input=TEXT)
        assert reader.communicate()[0] == TEXT
    assert (tmp_path / "pipe").is_fifo()


def test_a_link_and_a_mode_survive(flamegrind, tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    flamegrind("fold", "-o", "link", "-", input=TEXT)
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_text() == TEXT
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o600


def test_standard_output_by_name_appends(flamegrind, tmp_path):
    (tmp_path / "log").write_text("first\n")
    with open(tmp_path / "log", "a") as log:
        flamegrind("fold", "-o", "/dev/fd/1", "-", input=TEXT, stdout=log)
    assert (tmp_path / "log").read_text() == "first\n" + TEXT


def test_messages_stay_out_of_the_output_when_standard_error_is_closed(flamegrind):
    profile = make_profile({"main;parse": (300,)}, warnings=["a warning"])
    assert flamegrind("fold", "-", input=profile, preexec_fn=lambda: os.close(2)).stdout == TEXT


def test_the_input_is_not_overwritten(flamegrind, tmp_path):
    (tmp_path / "in").write_text(TEXT * 2)
    assert "overwrite the input" in flamegrind("fold", "-o", "./in", "in", status=2).stderr
    assert (tmp_path / "in").read_text() == TEXT * 2
