"""The manual matches the product: its options, its tutorial and its links."""

import os
import re

import pytest

from support import ROOT, run

REFERENCE = (ROOT / "docs/reference.md").read_text()
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OPTION = r"(?<![\w-])--?[A-Za-z][\w-]*"


def options_in_help(text):
    rows = re.findall(r"^(?:  (-\w),| {3,5}) (--[\w-]+)", text, re.M)
    return {name for row in rows for name in row if name}


def options_in_reference(heading):
    """Those in the first column of the tables under a heading, up to the next of its level."""
    level = heading.split()[0]
    text = re.search(rf"^{heading}$(.*?)^#{{2,{len(level)}}} ", REFERENCE, re.M | re.S)[1]
    names = set(re.findall(OPTION, " ".join(re.findall(r"^\| (`-.*?) \|", text, re.M))))
    takes = " ".join(re.findall(r"It takes the (.*?) options", " ".join(text.split())))
    for word, shared in (("table", "### Table options"), ("filter", "### Filter options")):
        if word in takes:
            names |= options_in_reference(shared)
    return names


def commands(flamegrind):
    return re.findall(r"^  ([a-z]+)  ", flamegrind("--help").stdout, re.M)


@pytest.fixture
def tool_options(valgrind):
    text = valgrind("--help").stdout.partition("user options for Flamegrind:")[2]
    return options_in_help(text)


@pytest.mark.valgrind
def test_the_reference_has_the_tools_options(tool_options):
    assert "--max-depth" in tool_options
    assert options_in_reference("## The tool") == tool_options


def test_the_reference_has_each_commands_options(flamegrind, tool_options):
    assert options_in_reference("## Description") == options_in_help(flamegrind("--help").stdout)
    assert set(re.findall(r"^### ([a-z]+)$", REFERENCE, re.M)) == set(commands(flamegrind))
    for command in commands(flamegrind):
        expected = options_in_reference(f"### {command}")
        if command == "run":
            expected |= tool_options - {"--status-file"}
        assert options_in_help(flamegrind(command, "--help").stdout) == expected, command


def test_the_man_page_has_all_options(build, flamegrind, tool_options):
    expected = tool_options | options_in_help(flamegrind("--help").stdout)
    for command in commands(flamegrind):
        expected |= options_in_help(flamegrind(command, "--help").stdout)
    page = build.folder / "docs/flamegrind.1"
    tags = re.findall(r"^\.TP\n(.*)", page.read_text(), re.M)
    plain = re.sub(r"\\f[BR]|\\&", " ", " ".join(tags)).replace(r"\-", "-")
    assert set(re.findall(OPTION, plain)) == expected

    shown = run(["man", "--warnings", "-l", page], env=dict(os.environ, MANWIDTH="100"))
    assert shown.stderr == ""
    assert "--separate-threads=no|yes" in shown.stdout and "`" not in shown.stdout


def words(text):
    """A line's words, without the figures and the cut ends that differ between machines."""
    return [word for word in text.split() if not re.search(r"\d|…", word) or ".cpp:" in word]


@pytest.mark.slow
def test_the_tutorial_runs_and_prints_what_it_shows(build, tmp_path):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(),
                        re.M | re.S)
    script = "".join(text for kind, text in blocks if kind == "sh")
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    environment = dict(os.environ, PATH=f"{build.program.parent}:{os.environ['PATH']}",
                       COLUMNS="100")
    printed = run(["bash", "-ec", "exec 2>&1\n" + script], cwd=tmp_path, env=environment).stdout

    lines = [words(line) for line in printed.splitlines()]
    shown = [line for kind, text in blocks if kind == "text" for line in text.splitlines()]
    assert len(shown) > 20
    assert [line for line in shown if line != "..." and words(line) not in lines] == []
    assert printed.endswith("exit status 1\n")
    assert "<canvas" in (tmp_path / "build/tutorial/change.html").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert linked == {page.name for page in PAGES[1:]}


def stated_defaults(text):
    """Maps each option to the default that the text after it gives."""
    entries = re.split(r"^(?:\| `| {2,7}(?:-\w, )?)(?=--)", text, flags=re.M)[1:]
    found = ((re.match(r"[\w-]+", entry)[0], re.search(
        r"[Tt]he default is `?([\w%,.]+?)`?\.(?: |$)", " ".join(entry.split())))
        for entry in entries)
    return {name: default[1] for name, default in found if default}


def test_the_stated_defaults_are_the_tools(build, flamegrind, valgrind):
    text = valgrind("--help").stdout.partition("user options for Flamegrind:")[2]
    true = dict(re.findall(r"^    (--[\w-]+)=(?:(?!^    --).)*? \[([^]\s]+)\]$", text, re.M | re.S))
    tools = re.search(r"^## The tool$(.*?)^## ", REFERENCE, re.M | re.S)[1]
    manual = run(["man", "-l", build.folder / "docs/flamegrind.1"],
                 env=os.environ | {"MANWIDTH": "2000", "LC_ALL": "C"}).stdout
    for page in (tools, flamegrind("run", "--help").stdout, manual):
        stated = {name: value for name, value in stated_defaults(page).items() if name in true}
        assert "--max-depth" in stated and stated == {name: true[name] for name in stated}
    # Of choices, the reference lists the default first.
    firsts = dict(re.findall(r"^\| `(--[\w-]+)=([a-z]+)\\\|", tools, re.M))
    firsts = {name: value for name, value in firsts.items() if name in true}
    assert len(firsts) > 10 and firsts == {name: true[name] for name in firsts}


def test_the_format_lists_every_fact_and_section():
    code = "".join(path.read_text() for path in ROOT.glob("flamegrind/**/*.[ch]"))
    facts = re.findall(r'(?:_fact\([^,()]+,|#define FG_FACT_\w+)\s+"([\w-]+)"', code)
    sections = re.findall(r'\{"(@[a-z-]+)",', code)
    assert "command" in facts and "@lines" in sections
    text = (ROOT / "docs/profile-format.md").read_text()
    only_in_memory = {"before-command"}
    assert [name for name in {*facts, *sections} - only_in_memory if f"`{name}`" not in text] == []
