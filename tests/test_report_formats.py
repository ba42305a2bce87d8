"""The formats of report, annotate, diff and check: valid, fitted, and safe for any name."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest

from support import run
from support.reports import as_text, columns, environment, on_terminal, words
from support.small_profiles import SmallProfile

NAMES = ['=cmd("a","b")', "<img src=x onerror=alert(1)>", "a|b``c`", "*[x](y)* @you #1", "c\\|d\\"]
LONG = "void app::Table<std::pair<int, long>>::insert_or_assign<Key>(Key const&, int) const"
WIDE = "表の行を追加する" * 9
WARNING = "the limit --max-depth=<b>4</b> was reached"
COMMANDS = {
    "report": ["report", "after"],
    "annotate": ["annotate", "after"],
    "diff": ["diff", "--top=20", "before", "after"],
    "check": ["check", "--top=20", "--limit=cpu=1%", "before", "after"],
    **{by: ["report", f"--by={by}", "after"] for by in ("stack", "edge", "file", "line")},
}


@pytest.fixture(autouse=True)
def profiles(tmp_path):
    source = tmp_path / "<i>|\x1b[2J.c"
    source.write_bytes(b"</table> | `x` \x1b[31m \xff\n" + WIDE.encode() + b"\n")
    for name, scale in (("before", 1), ("after", 1_000_000_007)):
        profile = SmallProfile(source, command="./a \x1b]0;x\x07 <script> " + "long " * 40)
        profile.warnings.append(WARNING)
        for function in [*NAMES, LONG, WIDE]:
            profile.add(f"main:1;{function}:2", cpu=3 * scale, calls=scale)
            stack = f"main:1;{LONG}:1;{function}:2;malloc"
            profile.add(stack, cpu=scale, alloc=scale, allocs=scale, lifetime=scale, peak=9,
                        allocs_16=scale, definitely_lost=scale)
        profile.add_point(10, {stack: 9}, is_peak=True)
        profile.write(tmp_path / name)


def output_of(flamegrind, command, *arguments, **variables):
    return flamegrind(*COMMANDS[command], *arguments, status=int(command == "check"),
                      env=environment(**variables))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("width", [40, 60, 80, 160])
@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_text_fits_and_holds_no_control_characters(flamegrind, command, width, locale):
    text = output_of(flamegrind, command, COLUMNS=str(width), LC_ALL=locale).stdout
    if width > 40:
        assert [line for line in text.splitlines() if columns(line) > width] == []
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f\udc80-\udcff]| $", text, re.M)
    assert f"warning: {WARNING}" in words(text)
    if locale == "C":
        assert {character for character in text if not character.isascii()} <= set(WIDE)


@pytest.mark.parametrize("command", COMMANDS)
def test_json_is_valid_and_has_the_warnings(flamegrind, command):
    result = json.loads(output_of(flamegrind, command, "--format=json").stdout)
    assert WARNING in result["warnings"]
    if "functions" in result:
        assert {row["function"] for row in result["functions"]} >= {*NAMES, LONG, WIDE}


@pytest.mark.parametrize("command", COMMANDS)
def test_csv_is_one_table_in_which_no_text_is_a_formula(flamegrind, command):
    result = output_of(flamegrind, command, "--format=csv")
    header, *rows = csv.reader(io.StringIO(result.stdout), strict=True)
    assert rows and len(set(header)) == len(header) and all(len(row) == len(header) for row in rows)
    assert not [cell for row in rows for cell in row if re.match("[=+@]|-[^0-9]", cell)]
    assert WARNING in result.stderr
    if command in ("report", "diff"):
        assert {row[header.index("function")] for row in rows} >= {"'" + NAMES[0], *NAMES[1:]}


@pytest.mark.parametrize("command", COMMANDS)
def test_markdown_has_tables_and_no_markup_from_names(flamegrind, command):
    markdown = output_of(flamegrind, command, "--format=markdown", "--full-names").stdout
    html = run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink"], input=markdown).stdout
    page = ElementTree.fromstring(f"<body>{html}</body>")
    assert {element.tag for element in page.iter()} <= set(
        "body h2 h3 p blockquote strong pre code table thead tbody tr th td".split())
    assert WARNING in "".join(page.find("blockquote").itertext())
    assert not [paragraph for paragraph in page.iter("p") if (paragraph.text or "").startswith("|")]
    if command in ("report", "diff", "check"):
        assert {code.text for code in page.iter("code")} >= {*NAMES[:4], "c\\x5c|d\\"}


def test_names_lose_their_least_useful_parts_first(flamegrind):
    arguments = ("report", "--by=function", "after")
    assert " app::Table::insert_or_assign " in as_text(flamegrind, *arguments, width=160)
    assert LONG in as_text(flamegrind, *arguments, "--full-names", width=60)


def test_overloads_keep_what_tells_them_apart(flamegrind):
    folded = "f(int) 2\nf(long) 1\ng(int) 1\n"
    text = as_text(flamegrind, "report", "--by=function", "-", input=folded)
    assert [line.split()[-1] for line in text.splitlines()[-3:]] == ["f(int)", "f(long)", "g"]


def test_only_a_terminal_gets_colour_and_it_sets_the_width(build, flamegrind, tmp_path):
    command = [build.program, "report", tmp_path / "after"]
    plain = as_text(flamegrind, "report", "after", width=67)
    coloured = on_terminal(command, 67, TERM="xterm")
    assert "\x1b[1m" in coloured and re.sub("\x1b\\[[0-9]+m", "", coloured) == plain
    assert on_terminal(command, 67, TERM="xterm", NO_COLOR="1") == plain
    assert on_terminal(command, 67, TERM="dumb") == plain


@pytest.mark.parametrize("name, form", [("a.json", "json"), ("a.csv", "csv"), ("a.md", "markdown"),
                                        ("a.txt", "text")])
def test_the_name_of_the_output_chooses_the_format(flamegrind, tmp_path, name, form):
    assert output_of(flamegrind, "diff", "-o", name).stdout == ""
    assert (tmp_path / name).read_text() == output_of(flamegrind, "diff", f"--format={form}").stdout


def test_a_table_without_rows_keeps_its_header(flamegrind):
    result = flamegrind("diff", "--format=csv", "after", "after")
    assert result.stdout.startswith("total_before,total_after,") and result.stdout.count("\n") == 1
