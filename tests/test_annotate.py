"""`flamegrind annotate`: costs by line, and finding the source."""

import os

import pytest

from support.reports import as_json, as_text, picked, section, words
from support.small_profiles import SmallProfile


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "project" / "src" / "demo.c"
    path.parent.mkdir(parents=True)
    path.write_text("".join(f"line{number}();\n" for number in range(1, 31)))
    return path


@pytest.fixture
def demo(tmp_path, source):
    profile = SmallProfile(source)
    profile.declare("append_[i]", "append", "inlined", "/usr/include/c++/12/string")
    profile.add("main:3", cpu=100).add("main:4;build:20", cpu=50)
    profile.add("main:4;build:20;append_[i]:900", cpu=250)
    profile.add("main:4;build:20;append_[i]:901;malloc", cpu=600, alloc=3000)
    profile.add("main:3;malloc", alloc=1000)
    return profile.write(tmp_path / "demo")


def costs(flamegrind, *arguments):
    rows = as_json(flamegrind, "annotate", *arguments)["lines"]
    return {row["line"]: (row["self"], row["total"]) for row in rows}


def test_inlined_code_and_callees_roll_up_to_the_users_line(flamegrind, demo, source):
    assert section(as_text(flamegrind, "annotate", "--context=1", demo), str(source)) == [
        "self self% total total% alloc alloc% line",
        "2 line2();",
        "100 10.00% 100 10.00% 1,000 25.00% 3 line3();",
        "900 90.00% 3,000 75.00% 4 line4();",
        "5 line5();",
        "⋮",
        "19 line19();",
        "50 5.00% 900 90.00% 3,000 75.00% 20 line20();",
        "21 line21();"]


def test_a_heap_metrics_self_cost_is_on_the_line_that_calls_the_allocator(flamegrind, demo):
    assert costs(flamegrind, "--metric=alloc", demo) == {
        3: (1000, 1000), 4: (0, 3000), 20: (0, 3000)}


def test_libraries_are_shown_on_request(flamegrind, demo):
    assert "1 of libraries" in as_text(flamegrind, "annotate", demo)
    assert costs(flamegrind, "--file=12/string", demo) == {900: (250, 250), 901: (0, 600)}
    assert set(costs(flamegrind, "--file=*", demo)) == {3, 4, 20, 900, 901}
    assert "matches --file" in flamegrind("annotate", "--file=emo.c", demo, status=2).stderr


def test_the_file_that_does_the_work_comes_before_the_one_that_calls_it(flamegrind, tmp_path):
    profile = SmallProfile().declare("work", file="/src/work.c")
    profile.add("main:2", cpu=10).add("main:3;work:7;memcpy", cpu=90)
    rows = as_json(flamegrind, "annotate", profile.write(tmp_path / "p"))["lines"]
    assert picked(rows, "file", "line") == [
        ("/src/work.c", 7), ("/src/demo.c", 2), ("/src/demo.c", 3)]


def test_a_line_that_runs_under_itself_counts_once(flamegrind, tmp_path):
    profile = SmallProfile().add("main:5", cpu=10).add("main:5;qsort", cpu=100)
    profile.add("main:5;qsort;lambda:5", cpu=1000)
    profile.add("main:6;even:10", cpu=1).add("main:6;even:10;odd:20", cpu=2)
    profile.add("main:6;even:10;odd;even:10", cpu=4).add("main:6;even:10;odd;even:10;leaf", cpu=8)
    assert costs(flamegrind, profile.write(tmp_path / "p")) == {
        None: (8, 8), 5: (1010, 1110), 6: (0, 15), 10: (5, 15), 20: (2, 2)}


def test_a_moved_file_is_reported_and_found_by_source_dir(flamegrind, demo, source, tmp_path):
    (tmp_path / "project").rename(tmp_path / "moved")
    missing = words(as_text(flamegrind, "annotate", demo, width=400))
    assert "was not found; --source-dir" in missing
    assert "50 5.00% 900 90.00% 3,000 75.00% 20" in missing
    decoy = tmp_path / "decoy"
    (decoy / "src").mkdir(parents=True)
    (decoy / "src" / "demo.c").write_text("other\n" * 30)
    for folder in ("moved", "moved/src/"):
        folders = ("--source-dir=decoy", f"--source-dir={folder}")
        found = as_json(flamegrind, "annotate", *folders, demo)
        assert found["warnings"] == [] and found["lines"][0]["source"] == "line3();"


@pytest.mark.parametrize("edit", [str.upper, lambda _: "x\n"])
def test_a_changed_file_is_reported_and_not_quoted_by_report(flamegrind, demo, source, edit):
    assert "line20();" in as_text(flamegrind, "report", demo)
    source.write_text(edit(source.read_text()))
    result = as_json(flamegrind, "annotate", demo)
    assert result["warnings"][0].startswith(f"{source} has changed since it was profiled")
    assert [row["line"] for row in result["lines"]] == [3, 4, 20]
    assert "has changed" in words(as_text(flamegrind, "annotate", demo))
    assert "line20();" not in as_text(flamegrind, "report", demo).lower()


@pytest.mark.parametrize("has_checksum", [False, True])
@pytest.mark.parametrize("named", ["secret.c", "work/../secret.c", "work/link.c"])
def test_a_file_that_is_merely_named_is_not_shown(flamegrind, tmp_path, named, has_checksum):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "link.c").symlink_to("../secret.c")
    if has_checksum:
        (tmp_path / "secret.c").write_text("as it was\n")
    path = SmallProfile(tmp_path / named).add("main:1", cpu=1).write(tmp_path / "p")
    (tmp_path / "secret.c").write_text("hunter2\n")
    for command in (["annotate"], ["report"], ["render", "--source", "--format=html"]):
        for folder in (tmp_path / "work", "/"):
            assert "hunter2" not in flamegrind(*command, path, cwd=folder).stdout
    assert "is not shown" in words(flamegrind("annotate", path, cwd="/").stdout)
    assert "hunter2" in flamegrind("annotate", f"--source-dir={tmp_path}", path, cwd="/").stdout


def test_an_unchanged_file_is_shown_anywhere_and_the_page_lists_it(flamegrind, demo, source):
    done = flamegrind("render", "--source", "--format=html", demo, cwd="/")
    assert "line20();" in done.stdout and f"  {source}\n" in done.stderr


def test_bidirectional_controls_are_escaped(flamegrind, source, tmp_path):
    source.write_text("a\u202eb\u2066c\u05d0\n", encoding="utf-8")
    profile = SmallProfile(source).add("main:1;x\u202ey", cpu=1).write(tmp_path / "p")
    assert "a\\xe2\\x80\\xaeb\\xe2\\x81\\xa6c\u05d0" in flamegrind("annotate", profile).stdout
    for command in ("report", "fold"):
        assert "x\\xe2\\x80\\xaey" in flamegrind(command, profile).stdout


def test_a_pipe_is_not_read_as_source(flamegrind, demo, source):
    source.unlink()
    os.mkfifo(source)
    assert "was not found" in as_json(flamegrind, "annotate", demo)["warnings"][0]


def test_windows_files_and_tabs(flamegrind, source, tmp_path):
    source.write_bytes(b"\xef\xbb\xbffirst\r\n\ta\tb\r\nlast \xe9")
    profile = SmallProfile(source).add("main:1", cpu=1).add("main:2", cpu=1).add("main:3", cpu=1)
    rows = as_json(flamegrind, "annotate", profile.write(tmp_path / "p"))["lines"]
    assert [row["source"] for row in rows] == ["first", "        a       b", "last \\xe9"]


def test_without_lines_it_says_what_is_needed_and_writes_nothing(flamegrind, tmp_path):
    result = flamegrind("annotate", "-o", "out", "-", input="main;a 1\n", status=2)
    assert "built with -g" in result.stderr and not (tmp_path / "out").exists()


def test_it_says_when_a_filter_hides_self_costs(flamegrind, tmp_path):
    profile = SmallProfile().add("main:2;a:5;shared:9", cpu=1).add("main:3;b:7;shared:9", cpu=2)
    result = as_json(flamegrind, "annotate", "--include=b", profile.write(tmp_path / "p"))
    assert "filters keep only in part" in result["warnings"][0]
    assert picked(result["lines"], "line", "total") == [(3, 2), (7, 2)]


def test_lines_of_libraries_alone_are_not_passed_off_as_the_programs(flamegrind, tmp_path):
    profile = SmallProfile().declare("app", within="/src/app")
    profile.declare("sort", file="/usr/include/c++/12/algorithm").add("app;sort:9", cpu=1)
    result = flamegrind("annotate", profile.write(tmp_path / "p"), status=2)
    assert "only libraries have source lines" in result.stderr
