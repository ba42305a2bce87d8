"""Types where functions share their code, arrays and slices, and the names of fields."""

import json
import os
import re

import pytest

from support import ROOT, parse_folded, run
from support.heaps import record
from support.profile_text import seal, unseal

PROGRAMS = ROOT / "tests" / "bytes"
UNKNOWN = "[unknown type]"


def types_of(flamegrind, path, functions):
    stacks = parse_folded(flamegrind("fold", "--types", "--metric=alloc", path).stdout)
    return {name: {stack.split(";")[-1] for stack in stacks if f";{name};" in stack}
            for name in functions}


def vector_of(element):
    return f"std::vector<{element}, std::allocator<{element}>>"


def blocks_by_key(element):
    return {f"{element}[]", f"std::_Rb_tree_node<std::pair<int const, {vector_of(element)}>>"}


SAME_CODE = {
    "wide": {"std::wstring"}, "numbers": {"int[]"}, "points": {"Point[]"},
    "local": {"(anonymous namespace)::Local[]"}, "rows": {vector_of("Point") + "[]", "Point[]"},
    "bits": {"unsigned long[]"}, "queue": {"Order[]", "Order*[]"},
    "list": {"std::_List_node<Order>"}, "set": {"std::_Rb_tree_node<long>"},
    "table": {"std::__detail::_Hash_node<std::pair<int const, Order>, false>",
              "std::__detail::_Hash_node_base*[]"},
    "shared": {"long (shared)"}, "unique": {"Point[]"},
    "points_by_key": blocks_by_key("Point"), "orders_by_key": blocks_by_key("Order")}


@pytest.mark.parametrize("flags", [(), ("-flto",)])
def test_types_where_gcc_keeps_one_copy(valgrind, flamegrind, compile_program, tmp_path, flags):
    program = compile_program(PROGRAMS / "same_code.cpp", *flags, compiler="g++")
    path = record(valgrind, tmp_path, program).path
    assert types_of(flamegrind, path, SAME_CODE) == SAME_CODE


def test_an_element_of_a_copy_has_no_type(valgrind, flamegrind, compile_program, tmp_path):
    program = compile_program(PROGRAMS / "same_code.cpp", "-ffunction-sections", "-fuse-ld=gold",
                              "-Wl,--icf=all", compiler="g++")
    path = record(valgrind, tmp_path, program).path
    found = types_of(flamegrind, path, SAME_CODE)
    assert UNKNOWN in found["points_by_key"] | found["orders_by_key"]
    assert {name: types - {UNKNOWN} for name, types in found.items()} == SAME_CODE


def test_rusts_arrays(valgrind, flamegrind, tmp_path):
    run(["rustc", "-g", PROGRAMS / "types.rs", "-o", "types"], cwd=tmp_path)
    expected = {"listed": {"Box<[i32: 3]>"}, "arrays": {"Vec<[[u8: 4]: 2]>"}}
    assert types_of(flamegrind, record(valgrind, tmp_path, "./types").path, expected) == expected


GO = """package main
var totals []float64
var pointers, one []*int
//go:noinline
func numbers() { for i := 0; i < 1000; i++ { totals = append(totals, 1) } }
//go:noinline
func linked() { pointers = append(pointers, nil) }
//go:noinline
func single(count int) { one = make([]*int, count) }
func main() { numbers(); linked(); single(1) }
"""


@pytest.mark.valgrind
def test_gos_slices(valgrind, flamegrind, once, tmp_path):
    (tmp_path / "main.go").write_text(GO)
    cache = once("go-cache", lambda folder: None)
    run(["go", "build", "main.go"], cwd=tmp_path,
        env=os.environ | {"HOME": str(tmp_path), "GOCACHE": str(cache)})
    expected = {"main.numbers": {"[]float64"}, "main.linked": {"[]*int"}, "main.single": {"[]*int"}}
    for options in (), ("--size-classes=yes",):
        valgrind("-q", "--flamegrind-out-file=p", *options, "./main")
        assert types_of(flamegrind, "p", expected) == expected


def fields_of(flamegrind, path, function):
    """{name: (offset, size, whether it was written)}"""
    report = flamegrind("report", "--format=json", f"--focus=^{function}$", path)
    return {row["field"]: (row["offset"], row["size"], row["writes"] > 0)
            for row in json.loads(report.stdout)["offsets"] if row["field"]}


@pytest.mark.parametrize("compiler, version", [("g++", "-gdwarf-5"), ("clang++", "-gdwarf-4")])
def test_fields(valgrind, flamegrind, compile_program, tmp_path, compiler, version):
    program = compile_program(PROGRAMS / "fields.cpp", version, compiler=compiler)
    path = record(valgrind, tmp_path, "--heap-use=yes", program).path
    expected = {"key": (0, 8, False), "used, dirty, level": (8, 1, False),
                "level, kind": (9, 1, False), "size": (12, 4, False),
                "small, large": (16, 4, True), "large": (20, 4, False)}
    assert fields_of(flamegrind, path, "record") == expected
    for function in "shared", "list":
        fields = fields_of(flamegrind, path, function)
        assert (fields["id"], fields["price"]) == ((16, 8, False), (24, 8, True))
    fields = fields_of(flamegrind, path, "map")
    assert (fields["first"], fields["second"]) == ((32, 8, True), (40, 8, True))

    # Merged builds can put two fields in one place.
    text, count = re.subn(r"(?m)^(\d+\tfield\tsize)\t12\t4\b", r"\1\t4\t4",
                          unseal(path.read_text()))
    assert count == 1
    path.write_text(seal(text))
    assert fields_of(flamegrind, path, "record").keys() == expected.keys() - {"key", "size"}
