"""Folded files as users bring them: the cases in folded/, and the whole kind of each."""

import collections
import decimal
import gzip
import os
import resource
import subprocess

import pytest
from hypothesis import given, settings, strategies as st

from support import ROOT

CASES = sorted((ROOT / "tests" / "folded").glob("*.folded"))
TEXT = "main;größe 300\nmain;𝑓 200\nmain;größe 100\n"
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
CANONICAL = "main;größe 400\nmain;𝑓 200\n"


@pytest.fixture(scope="session")
def fold(build):
    """fold(TEXT or BYTES, OPTION..., status=0) gives the output and the messages."""

    def run_fold(data, *options, status=0):
        data = data.encode() if isinstance(data, str) else data
        done = build.run_program("fold", *options, "-", input=data, text=False, status=status)
        return done.stdout.decode(), done.stderr.decode()

    return run_fold


def test_the_cases_are_there():
    assert len(CASES) >= 33


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_case(flamegrind, case):
    expected = case.with_suffix(".expected").read_text()
    first, _, rest = expected.partition("\n")
    kind, _, words = first.partition(": ")
    done = flamegrind("fold", case, status=2 if kind == "error" else 0)
    if kind in ("error", "warning"):
        assert words in done.stderr.replace(str(case), "").lower()
        assert done.stdout == rest
    else:
        assert (done.stdout, done.stderr) == (expected, "")


@pytest.mark.parametrize("ending, cut_line", [("\n", 5), ("\r\n", 5), ("\r", 5), ("\r\r\n", 9)])
@pytest.mark.parametrize("encoding, mark", [("utf-8", "")] + [
    (encoding, "\ufeff") for encoding in ["utf-8", *WIDE]])
def test_encodings_and_line_endings(fold, encoding, mark, ending, cut_line):
    text = mark + (TEXT + "\ncut\n").replace("\n", ending)
    output, messages = fold(text.encode(encoding))
    assert output == CANONICAL
    assert f"line {cut_line}:" in messages


@pytest.mark.parametrize("text", [TEXT, "\r\n" + TEXT, "主;f 1", "flamegrind profile 1\n@facts\n"])
@pytest.mark.parametrize("encoding", WIDE)
def test_wide_text_needs_a_mark(fold, encoding, text):
    assert "no byte-order mark" in fold(text.encode(encoding), status=2)[1]


def test_invalid_wide_text_is_refused(fold):
    lone_surrogate = "a\ud800b 1\n".encode("utf-16", "surrogatepass")
    assert "not valid UTF-16LE at byte 4" in fold(lone_surrogate, status=2)[1]
    assert "not valid UTF-16LE at byte 8" in fold("a 12".encode("utf-16")[:-1], status=2)[1]


def test_a_lone_return_ends_a_line(fold):
    output, messages = fold("a\rb 1\nc 2\n")
    assert output == "b 1\nc 2\n" and "line 1: skipped" in messages


def test_input_that_does_not_block_is_waited_for(build):
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with subprocess.Popen([build.program, "fold", "-"], stdin=reading,
                          stdout=subprocess.PIPE) as process:
        os.write(writing, b"a 1\n")
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.2)
        os.write(writing, b"a 2\n")
        os.close(writing)
        assert process.communicate()[0] == b"a 3\n"
    assert not os.get_blocking(reading)
    os.close(reading)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_characters_and_endings_that_straddle_buffers(fold, encoding, ending):
    line = f"𝑓𝑓;é𝑓 1{ending}"
    for padding in range(4):
        text = " " * padding + line * 60000 + "cut"
        output, messages = fold(gzip.compress(text.encode(encoding), 1))
        assert output == "𝑓𝑓;é𝑓 60000\n"
        assert "line 60001:" in messages


@pytest.mark.parametrize("text, expected", [
    ("a 1\r\nb 2\rc 3\nd 4", "a 1\nb 2\nc 3\nd 4\n"),
    ("\ufeffa 1\n\ufeffa 2\n\x1a", "a 3\n"),
    ("  a ; b\t \t7  \n \t \n\t# note 5\n#\n", "a;b 7\n"),
    ("c\0d\te\x7f 2\n", "c\\x00d\\x09e\\x7f 2\n"),
    (";a 1\n;; 2\n3\n", "[unknown] 3\n[unknown];[unknown];[unknown] 2\n[unknown];a 1\n"),
    ("a +1\na 002\na 3.\na .5\na 5E-1\na -0\na 0e999999999999\n", "a 7\n"),
    ("a 0.1\na 0.2\nb 1e-18\n", "a 0.3\nb 0.000000000000000001\n"),
    ("a 9007199254740993\n", "a 9007199254740993\n"),
    ("a 18446744073709551614\na 1\n", "a 18446744073709551615\n"),
    ("a 1.8446744073709551615e19\n", "a 18446744073709551615\n"),
    ("a;worker 1 30\na;b 5\n", "a;b 5\na;worker 1 30\n"),
    ("42 7\n", "42 7\n"),
    ("a;[[u8; 4]; 8];f<[T; N], [u8;2]>;b 1\n", "a;[[u8: 4]: 8];f<[T: N], [u8:2]>;b 1\n"),
    ("f([Ljava/A;)V;g[0] 1\n", "f([Ljava/A;)V;g[0] 1\n"),
    ("a[; b 1\na[; b] 2\na[; b[0] 4\n", "a[: b] 2\na[;b 1\na[;b[0] 4\n"),
    ("a_[k];b_[j];c_[i];_[w] 1\n", "a_[k];b_[j];c_[i];_[w] 1\n"),
    ("f 1\n", "f 1\n"),
])
def test_read_without_a_word(fold, text, expected):
    assert fold(text) == (expected, "")


def test_invalid_bytes_show(fold):
    assert fold(b"a\xc0\x80;\xed\xa0\x80;\xe2\x82 1\n")[0] == (
        "a\\xc0\\x80;\\xed\\xa0\\x80;\\xe2\\x82 1\n")


@pytest.mark.parametrize("count, cause", [
    ("-1", "negative"), ("-0.5", "negative"), ("-1e-30", "negative"),
    ("nan", "finite"), ("-Inf", "finite"), ("Infinity", "finite"),
    ("18446744073709551616", "64 bits"), ("1e20", "64 bits"), ("1e99999999999", "64 bits"),
    ("18446744073709551615", "sum"), ("1,234", "separators"), ("1.234.567", "separators"),
])
def test_a_bad_count_is_refused(fold, count, cause):
    output, messages = fold(f"a 1\nb {count}\n", status=2)
    assert output == ""
    assert "line 2:" in messages and cause in messages


def test_rounding_is_reported(fold):
    output, messages = fold("a 0.30000000000000004\nb 1000000\n")
    assert output == "a 0.3\nb 1000000\n"
    assert "rounded" in messages


def test_skipped_lines_are_named_and_counted(fold):
    text = "a 1\n" + "no count\n" * 100
    output, messages = fold(text)
    assert output == "a 1\n"
    assert "line 2:" in messages and "100 lines" in messages and messages.count("\n") == 6
    assert "line 2:" in fold(text, "--strict", status=2)[1]


def test_a_comment_that_may_be_a_stack_is_reported(fold):
    output, messages = fold("a 1\n#b;c 2\n")
    assert output == "a 1\n" and "line 2:" in messages


def test_two_columns(fold, flamegrind):
    text = "a;b 1 30\na;b 2 40\na;gone 5 0\na;new_[k]\t0\t2.5\n"
    output, messages = fold(text)
    assert output == "a;b 70\na;new_[k] 2.5\n"
    assert "two-column" in messages and "--input=folded" in messages
    assert fold("a;b 1 30\na;b 2 40\n", "--input=folded") == ("a;b 1 30\na;b 2 40\n", "")
    assert "line 2:" in fold("a 1 2\nb 3\n", "--input=diff", status=2)[1]
    assert "gone" in flamegrind("diff", "-", input=text).stdout


def test_what_the_counts_are(fold, flamegrind, tmp_path):
    (tmp_path / "run.alloc.folded").write_text(TEXT)
    assert "only alloc" in flamegrind("fold", "--metric=cpu", "run.alloc.folded", status=2).stderr
    assert fold(TEXT, "--metric=cpu") == (CANONICAL, "")
    assert "only samples" in fold(TEXT, "--metric=cpuu", status=2)[1]


def test_gzip(fold):
    whole = gzip.compress(TEXT.encode())
    assert fold(gzip.compress(b"a 1\n") + gzip.compress(b"a 2\n") + bytes(9)) == ("a 3\n", "")
    assert "cut short" in fold(whole[:-3], status=2)[1]
    assert "damaged" in fold(whole[:-8] + bytes(8), status=2)[1]


@pytest.mark.parametrize("data, words", [
    (b"# callgrind format\nevents: Ir\nfn=main\n3 20\n", "Callgrind"),
    (b"desc: I1 cache\n3 20\n", "Cachegrind"),
    (b"\x7fELF\x02 1\n", "flamegrind run"),
    (b"\x28\xb5\x2f\xfd 1\n", "zstdcat"),
    (b'{\n "a": 1\n}', "JSON"),
    (b"<?xml version\n", "SVG"),
])
def test_other_formats_are_named(fold, data, words):
    assert words in fold(data, status=2)[1]


def test_limits(fold):
    assert fold("r;" * 999_999 + "r 1\n")[0] == "r;" * 999_999 + "r 1\n"
    assert "2000000 frames" in fold("r;" * 2_000_000 + "r 1\n", status=2)[1]
    mebibyte = gzip.compress(b"x" * 2**20)
    assert "64 MiB" in fold(mebibyte * 65, status=2)[1]


def test_a_gzip_bomb_is_refused(flamegrind, tmp_path):
    mebibyte = gzip.compress(b"#" * (2**20 - 1) + b"\n")
    (tmp_path / "bomb").write_bytes(mebibyte * 4096)
    assert "zcat" in flamegrind("fold", "bomb", status=2).stderr


def test_memory_follows_the_stacks_and_not_the_file(build):
    block = "".join(f"main;{'frame;' * 40}leaf{i} 1\n" for i in range(4000)).encode()

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (16 * 2**20, 16 * 2**20))

    with subprocess.Popen([build.program, "fold", "-"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, preexec_fn=limit_memory) as process:
        for _ in range(100):
            process.stdin.write(block)
        output = process.communicate()[0]
    assert output.splitlines() == sorted(block.replace(b" 1\n", b" 100\n").splitlines())


NAMES = st.sampled_from(["a", "ab", "a b", "a.c", "1", "[u8; 4]", "x[0]", "é", "a_[i]", "f(int)"])
COUNTS = st.decimals(min_value="0.001", max_value=10**9, places=3)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.lists(NAMES, min_size=1, max_size=5), COUNTS), min_size=1))
def test_any_stacks_sum_and_sort(fold, lines):
    sums = collections.defaultdict(decimal.Decimal)
    for frames, count in lines:
        sums[";".join(frame.replace(";", ":") for frame in frames)] += count
    expected = sorted(f"{stack} {count.normalize():f}".encode() for stack, count in sums.items())
    output, messages = fold("".join(f"{';'.join(frames)} {count}\n" for frames, count in lines))
    assert (output.encode().splitlines(), messages) == (expected, "")


@pytest.mark.parametrize("root", ["<?xml version", "<!DOCTYPE html>", '{"a"}', "desc: x"])
def test_a_root_frame_may_open_like_another_format(flamegrind, root):
    assert flamegrind("fold", "-", input=f"{root};f 4\n").stdout == f"{root};f 4\n"
