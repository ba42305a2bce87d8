"""What is one function and whose it is, for every command: within a build, and between two."""

import pytest

from support import ROOT, parse_folded
from support.reports import as_json, as_text, picked, section
from support.small_profiles import SmallProfile

pytestmark = pytest.mark.valgrind

SAMPLES = ROOT / "tests" / "samples"
EIGEN = "/usr/include/eigen3/Eigen/Core.h"


def functions(flamegrind, *arguments, key="total", **options):
    rows = as_json(flamegrind, "report", "--by=function", *arguments, **options)["functions"]
    return sorted(picked(rows, "function", key))


def changes(flamegrind, *files):
    rows = as_json(flamegrind, "diff", *files)["functions"]
    return sorted(picked(rows, "function", "self_before", "self_after"))


def test_an_inlined_copy_joins_the_only_function_that_it_can_be(flamegrind, tmp_path):
    profile = SmallProfile().add("a::f(int)", cpu=1).add("a::f_[i]", cpu=2)
    profile.add("g(int)", cpu=4).add("g(long)", cpu=8).add("g_[i]", cpu=16)
    assert functions(flamegrind, profile.write(tmp_path / "p")) == [
        ("a::f(int)", 3), ("g", 16), ("g(int)", 4), ("g(long)", 8)]


def test_filters_and_recursion_take_a_function_whole(flamegrind):
    text = "main;f(int);f_[i];f(int) 1\nmain;f_[i] 2\nmain;f_all 4\nmain;f(int)::{lambda()#1} 8\n"

    def folded(option):
        return parse_folded(flamegrind("fold", option, "-", input=text).stdout)

    for pattern in ("f", "f(int)", r"f\(int\)$"):
        assert sum(folded(f"--include={pattern}").values()) == 3, pattern
    assert sum(folded("--include=^f").values()) == 15
    assert folded("--collapse-recursion")["main;f(int)"] == 1
    assert folded(r"--hide=_\[i\]")["main;f(int);f(int)"] == 1


def test_the_kernels_read_is_not_the_programs(flamegrind):
    assert functions(flamegrind, "-", input="read 1\nread;read_[k] 2\n", key="self") == [
        ("read", 1), ("read", 2)]


def namesakes(folder, first, second):
    profile = SmallProfile(f"{folder}/a.c").declare("other", name="init", file=f"{folder}/b.c")
    return profile.add("main;init", cpu=first).add("main;other", cpu=second)


@pytest.mark.parametrize("options", [[], ["--lines"]])
def test_static_namesakes_stay_apart_between_builds(flamegrind, tmp_path, options):
    before = namesakes("/old", 10, 500).write(tmp_path / "before")
    after = namesakes("/new", 200, 310).write(tmp_path / "after")
    rows = as_json(flamegrind, "diff", *options, before, after)["functions"]
    assert sorted(picked(rows, "file", "self_before", "self_after")) == [
        ("/new/a.c", 10, 200), ("/new/b.c", 500, 310)]


def test_against_folded_text_namesakes_are_one(flamegrind, tmp_path):
    profile = namesakes("/src", 10, 500).write(tmp_path / "profile")
    (tmp_path / "folded").write_text("main;init 510\n")
    assert changes(flamegrind, "folded", profile) == changes(flamegrind, profile, "folded") == []


def test_a_bare_name_is_resolved_by_its_caller(flamegrind, tmp_path):
    old = SmallProfile().add("step;update_[i]", cpu=10).add("play;update_[i]", cpu=20)
    new = SmallProfile("/new/demo.c").add("step;Physics::update_[i]", cpu=11)
    new.add("play;Audio::update_[i]", cpu=400)
    files = old.write(tmp_path / "old"), new.write(tmp_path / "new")
    assert [row for row in changes(flamegrind, *files) if row[1]] == [
        ("Audio::update", 20, 400), ("Physics::update", 10, 11)]
    flamegrind("check", "--limit=cpu@Physics::update=25%", *files)
    flamegrind("check", "--limit=cpu@Audio::update=25%", *files, status=1)


def test_a_rust_closure_is_known_under_both_its_names(flamegrind, tmp_path):
    old = SmallProfile().add("app::run;{closure#0}_[i]", cpu=10)
    new = SmallProfile().add("app::run;app::run::{{closure}}_[i]", cpu=11)
    assert ("app::run::{{closure}}", 10, 11) in changes(
        flamegrind, old.write(tmp_path / "old"), new.write(tmp_path / "new"))


def test_a_bare_name_with_code_from_two_files_is_one_function(flamegrind, tmp_path):
    old = SmallProfile().declare("part", "update", "inlined", "/src/macros.h")
    old.add("main;update_[i]", cpu=10).add("main;part", cpu=5)
    new = SmallProfile().add("main;Physics::update_[i]", cpu=16)
    assert changes(flamegrind, old.write(tmp_path / "old"), new.write(tmp_path / "new")) == [
        ("Physics::update", 15, 16), ("main", 0, 0)]


def test_a_bare_name_for_several_functions_is_compared_with_their_sum(flamegrind, tmp_path):
    old = SmallProfile().add("main;update_[i]", cpu=30)
    new = SmallProfile().add("main;Physics::update_[i]", cpu=10)
    new.add("main;Audio::update_[i]", cpu=25)
    files = old.write(tmp_path / "old"), new.write(tmp_path / "new")
    assert ("update", 30, 35) in changes(flamegrind, *files)
    assert "compared as one" in as_json(flamegrind, "diff", *files)["warnings"][0]
    done = flamegrind("check", "--limit=cpu@Audio::update=25%", *files, status=2)
    assert "knows it only as update" in done.stderr


@pytest.fixture
def record(valgrind, compile_program, tmp_path):
    def record_with(*flags):
        name = "".join(["profile", *flags])
        program = compile_program(SAMPLES / "bare-names.cpp", "-static", *flags)
        valgrind("--collect-in=main", f"--flamegrind-out-file={name}", program)
        return tmp_path / name

    return record_with


def test_a_regression_of_one_inlined_namesake_fails_its_own_limit(flamegrind, record):
    files = record(), record("-DAUDIO=2000")
    assert [row for row in changes(flamegrind, *files) if row[1] != row[2]] == [
        ("Audio::update", 201, 4001)]
    for name, status in (("Audio::update", 1), ("Audio::update()", 1), ("Audio::*", 1),
                         ("Physics::update", 0), ("update", 0)):
        flamegrind("check", f"--limit=cpu@{name}=25%", *files, status=status)


def test_overloads_stay_apart_and_each_joins_its_inlined_copy(flamegrind, valgrind,
                                                              compile_program):
    program = compile_program(f"""
        #include "{ROOT}/tests/faults/spin.h"
        INLINE void f(int) {{ spin(100); }}
        INLINE void f(long) {{ spin(1000); }}
        void (*volatile pointer)(int) = f;
        int main() {{ f(1); f(1L); pointer(1); }}""", "-static", suffix=".cpp")
    valgrind("--collect-in=main", "--flamegrind-out-file=p", program)
    assert functions(flamegrind, "--focus=f", "p") == [("f", 2001), ("f(int)", 403)]
    assert functions(flamegrind, "--focus=f(long)", "p") == [("f", 2001)]


def test_a_profile_of_the_first_release_compares_with_a_new_one(flamegrind, record):
    old, slower = SAMPLES / "bare-names.profile", record("-DMIX=600")
    result = as_json(flamegrind, "diff", old, slower)
    ours = [row for row in result["functions"] if (row["file"] or "").endswith("bare-names.cpp")]
    assert {row["status"] for row in ours} == {"both"}
    assert [row["self_change"] for row in ours if row["function"].endswith("mix")] == [200]
    for name, status in (("mix", 1), ("app::mix", 1), ("update", 0)):
        flamegrind("check", f"--limit=cpu@{name}=1%", old, slower, status=status)
    # Its instructions are the C library's too, which differ between machines.
    flamegrind("check", "--limit=alloc@vector::push_back=0", old, slower)


def test_a_cost_without_a_line_has_a_row_that_says_so(flamegrind, tmp_path):
    profile = SmallProfile().add("main:3", cpu=10).add("main:4;f:9", cpu=20)
    path = profile.add("main:4;f", cpu=60).add("main:4;f;memcpy", cpu=10).write(tmp_path / "p")
    assert section(as_text(flamegrind, "report", path), "Hot spots")[1:4:2] == [
        "60 60.00% f demo.c (no line)", "10 10.00% f demo.c (no line) calling memcpy"]
    assert picked(as_json(flamegrind, "report", path)["hot_spots"], "line", "cost")[0] == (None, 60)
    for command in (["report", "--by=line"], ["annotate"]):
        rows = as_json(flamegrind, *command, path)["lines"]
        assert picked(rows, "file", "line", "self", "total")[0] == ("/src/demo.c", None, 60, 70)
        assert "(no line)" in as_text(flamegrind, *command, path)


@pytest.fixture
def libraries(tmp_path):
    profile = SmallProfile().declare("dot", "Eigen::dot", "inlined", EIGEN)
    profile.declare("deflate", within="/usr/lib/libz.so.1")
    profile.add("main:3;dot:70", cpu=50).add("main:4;deflate", cpu=30).add("main:5", cpu=1)
    return profile.write(tmp_path / "libraries")


@pytest.mark.parametrize("glob, owners", [
    *((glob, ["Eigen::dot", "main"]) for glob in (
        "/usr/include/eigen3/*", "/usr/include/eigen3", "eigen3/", "Eigen/*.h", "Eigen::*")),
    ("libz.so*", ["main", "deflate"]),
    ("eigen", ["main", "main"]),
])
def test_a_library_can_be_claimed_as_ones_own(flamegrind, libraries, glob, owners):
    done = flamegrind("report", "--by=hot-spot", "--format=csv", f"--own={glob}", libraries)
    assert ("matches no source file" in done.stderr) == (glob == "eigen")
    rows = as_json(flamegrind, "report", f"--own={glob}", libraries)["hot_spots"]
    assert [row["function"] for row in rows[:2]] == owners


def test_a_claimed_library_is_annotated_and_blamed(flamegrind, libraries, tmp_path):
    for options, files in (([], {"/src/demo.c"}), (["--own=eigen3"], {"/src/demo.c", EIGEN})):
        rows = as_json(flamegrind, "annotate", *options, libraries)["lines"]
        assert {row["file"] for row in rows} == files
    before = SmallProfile().add("main:5", cpu=1).write(tmp_path / "before")
    causes = as_json(flamegrind, "diff", "--own=eigen3", before, libraries)["causes"]
    assert picked(causes, "function", "change") == [("Eigen::dot", 50), ("main", 30)]


def test_run_takes_a_header_as_ones_own(flamegrind, compile_program):
    program = compile_program("""
        #include <numeric>
        volatile int numbers[100000];
        int main() { return std::accumulate(numbers, numbers + 100000, 0); }""", "-static",
                              suffix=".cpp")
    for options, file in (([], "program.cpp:4"), (["--own=stl_numeric.h"], "stl_numeric.h:")):
        assert file in flamegrind("run", *options, program).stderr.splitlines()[1]


@pytest.mark.valgrind
def test_a_function_that_cannot_be_split_is_not_said_to_have_no_line(flamegrind, compile_program):
    """The loader runs both before main and, to bind puts, under it."""
    program = compile_program('int puts(const char *); int main(void) { puts("x"); }')
    rows = flamegrind("run", "--", program).stderr.splitlines()
    (row,) = (row for row in rows if "do_lookup_x" in row)
    assert row.endswith("dl-lookup.c (all lines)")
