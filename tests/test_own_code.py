"""Which code of other languages is the user's, and what is said where it has no lines."""

import pytest

from support import parse_folded
from support.reports import as_json, as_text, words
from support.small_profiles import SmallProfile


def owners(flamegrind, tmp_path, profile, frames):
    """Those of the frames that answer for their own cost, when main calls each."""
    for frame in frames:
        profile.add(f"main:1;{frame}", cpu=10)
    report = as_json(flamegrind, "report", "--top=0", profile.write(tmp_path / "p"))
    return {row["function"] for row in report["hot_spots"]} - {"main"}


@pytest.mark.parametrize("root, own, others", [
    ("", ["rx.go", "text/wrap/wrap.go", "shop/internal/db/db.go", "math/mine/a.go",
          "example.com/shop/sort/sort.go", "/home/me/shop@v1.0.0/main.go"],
     ["example.com/lib@v1.2.0/lib.go", "lib@v0.0.0-20240101-abcdef/sub/sum_amd64.s"]),
    ("/home/me/src/sdk/go1.26/src/",
     ["/home/me/shop/src/runtime/run.go", "/home/me/shop/src/log/log.go", "sort/sort.go"],
     ["/home/me/go/pkg/mod/example.com/lib@v1.2.0/lib.go"]),
], ids=["trimmed", "elsewhere"])
def test_go_by_its_files(flamegrind, tmp_path, root, own, others):
    standard = ["runtime/proc.go", "regexp/syntax/parse.go", "text/template/exec.go",
                "internal/bytealg/count_amd64.s", "net/http/internal/chunked.go",
                "vendor/golang.org/x/net/idna/idna.go"]
    paths = own + others + [root + path for path in standard]
    profile = SmallProfile()
    for path in paths:
        profile.declare(path, file=path)
    assert owners(flamegrind, tmp_path, profile, paths) == set(own)


@pytest.mark.parametrize("is_go", [True, False])
def test_stripped_go_by_its_names(flamegrind, tmp_path, is_go):
    own = ["main.work", "text/wrap.Fill", "database/models.Load", "shop/internal/db.Open",
           "image.example/shop.Draw", "main.Sum[net/http.Header]"]
    standard = ["internal/runtime/maps.(*Map).grow", "encoding/json.Marshal", "time.Now", "gogo",
                "slices.Sort[example.com/shop.Item]", "vendor/golang.org/x/net/idna.ToASCII"]
    names = own + standard + ["runtime.main"] * is_go
    profile = SmallProfile().declare("main", within="/src/demo")
    for name in names:
        profile.declare(name, within="/src/demo")
    assert owners(flamegrind, tmp_path, profile, names) == set(own if is_go else names)


@pytest.mark.parametrize("python, expected", [
    ("/opt/env/bin/python3.13", {"mine"}), ("/usr/bin/python3.11", {"mine", "dgemm"})])
def test_libraries_that_are_installed_with_the_interpreter(flamegrind, tmp_path, python, expected):
    objects = {"run": python, "dgemm": "/opt/env/lib/libopenblas.so.0",
               "mine": "/opt/app/lib/libmine.so"}
    profile = SmallProfile()
    for name, path in objects.items():
        profile.declare(name, within=path)
    assert owners(flamegrind, tmp_path, profile, objects) == expected


@pytest.mark.parametrize("function, program, advice", [
    ("work", "/src/demo", "with -g"),
    ("runtime.main", "/src/demo", "without -s and -w"),
    ("JavaMain", "/opt/jdk/lib/server/libjvm.so", None),
    ("uv_run", "/opt/node/bin/node", None),
    ("process_main", "/opt/erlang/bin/beam.smp", None),
])
def test_advice_on_lines_suits_the_language(flamegrind, tmp_path, function, program, advice):
    profile = SmallProfile().declare("start", within="/src/demo").declare(function, within=program)
    path = profile.add(f"start;{function}", cpu=10).write(tmp_path / "p")
    for said in (flamegrind("annotate", path, status=2).stderr,
                 as_text(flamegrind, "report", "--by=line", path),
                 flamegrind("render", "--source", "-o", "p.html", path).stderr):
        assert (advice or "none by line") in words(said)
    report = as_text(flamegrind, "report", path)
    assert f"Build {advice} to see" in report if advice else "Build" not in report


@pytest.mark.parametrize("kind, expected", [("jitted", "run_[j];add_[j]"), ("script", "add")])
def test_generated_code_is_the_script_if_there_is_no_other(flamegrind, tmp_path, kind, expected):
    profile = SmallProfile().declare("run", kind="jitted").declare("add", kind=kind)
    path = profile.add("main;run;add;memcpy", cpu=10).write(tmp_path / "p")
    assert parse_folded(flamegrind("fold", "--frames=script", path).stdout) == {expected: 10}
