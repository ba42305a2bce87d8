"""What all commands share: usage errors, suggestions, help, and how files are written."""

import gzip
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


@pytest.mark.parametrize("command, profiles", [
    (["report"], "a"), (["fold"], "a"), (["render"], "a"), (["export", "--format=callgrind"], "a"),
    (["diff"], "ab"), (["check", "--limit=cpu=0"], "ab"),
])
def test_a_shell_pattern_stands_for_the_profiles(flamegrind, tmp_path, command, profiles):
    for name in profiles:
        (tmp_path / name).write_text(make_profile({"main": (1,)}))
        for ending in (".cpu.folded", ".alloc.folded", ".html"):
            (tmp_path / (name + ending)).write_text("other 5\n")
    done = flamegrind(*command, *sorted(os.listdir(tmp_path)))
    assert done.stdout == flamegrind(*command, *profiles).stdout
    assert f"left out {3 * len(profiles)}" in done.stderr


def test_a_profile_can_be_compared_with_its_own_folded_file(flamegrind, tmp_path):
    (tmp_path / "a").write_text(make_profile({"main": (1,)}))
    (tmp_path / "a.cpu.folded").write_text("main 2\n")
    flamegrind("check", "--limit=cpu=0", "a", "a.cpu.folded", status=1)


@pytest.mark.parametrize("command", [
    ["report"], ["fold"], ["merge"], ["export", "--format=speedscope"],
])
def test_text_is_what_its_name_promises(flamegrind, tmp_path, command):
    text = "<script>;f 5\n"
    flamegrind(*command, "-o", "out.gz", "-", input=text)
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()).decode() == flamegrind(
        *command, "-", input=text).stdout
    done = flamegrind(*command, "-o", "out.html", "-", input=text, status=2)
    assert "name of a graph" in done.stderr and os.listdir(tmp_path) == ["out.gz"]


@pytest.mark.parametrize("command", [["render", "in"], ["diff", "in", "in"]])
@pytest.mark.parametrize("name", ["out.svg", "out.html"])
def test_a_graph_is_compressed_by_its_name(flamegrind, tmp_path, command, name):
    (tmp_path / "in").write_text("main;work 3\n")
    flamegrind(*command, "-o", name)
    flamegrind(*command, "-o", name + ".gz")
    assert gzip.decompress((tmp_path / f"{name}.gz").read_bytes()) == (tmp_path / name).read_bytes()
