"""How names shorten, whose code they are taken to be, and the colours that say so."""

import itertools
import json
import math
import re

import pytest
from hypothesis import given, settings, strategies

from support.drawn_profiles import make_profile

# Each name, and then the shorter forms that differ from the one before.
FORMS = [
    ["void std::vector<int>::assign<It>(It, It)", "std::vector<int>::assign<It>",
     "std::vector::assign", "vector::assign", "assign"],
    ["bool operator< <A>(A const&, A const&)", "operator< <A>", "operator<"],
    ["A::operator<(A const&) const", "A::operator<", "operator<"],
    ["A<B>::operator->() &&", "A<B>::operator->", "A::operator->", "operator->"],
    ["A::operator()(int) const", "A::operator()", "operator()"],
    ["std::ostream& std::operator<< <char>(std::ostream&, char)", "std::operator<< <char>",
     "std::operator<<", "operator<<"],
    ["void f<&A::operator> >(int)", "f<&A::operator> >", "f"],
    ["operator delete[](void*)", "operator delete[]"],
    ["A::operator std::vector<int>() const", "A::operator std::vector<int>",
     "A::operator std::vector", "operator std::vector"],
    ["main::{lambda(int)#1}::operator()(int) const", "main::{lambda#1}::operator()",
     "main::{lambda#1}", "{lambda#1}"],
    ["shop::report[abi:cxx11](shop::Order const&)", "shop::report", "report"],
    ["int (anonymous namespace)::g<int>(int)", "(anonymous namespace)::g<int>", "g"],
    ["decltype (f({parm#1})) ns::call<int>(int)", "ns::call<int>", "ns::call", "call"],
    ["std::enable_if<(1)<(2), int>::type f<1>()", "f<1>", "f"],
    ["std::__cxx11::list<int>::~list()", "std::__cxx11::list<int>::~list", "std::list::~list",
     "list::~list", "~list"],
    ["<alloc::vec::Vec<T,A> as core::ops::Drop>::drop",
     "<alloc::vec::Vec as core::ops::Drop>::drop", "Vec::drop", "drop"],
    ["core::fmt::<impl core::fmt::Display for u32>::fmt", "u32::fmt", "fmt"],
    ["app::run::<fn() -> u8>", "app::run", "run"],
    ["app::main::{{closure}}::h0123456789abcdef", "app::main::{{closure}}", "main::{{closure}}",
     "{{closure}}"],
    ["_$LT$a..B$u20$as$u20$c..D$GT$::e", "<a::B as c::D>::e", "B::e", "e"],
    ["java/util/HashMap.put", "HashMap.put", "put"],
    ["io/netty/Loop:.run", "Loop:.run", "run"],
    ["libc.so.1`malloc", "malloc"],
    ["run (app.py:12)", "run"],
    ["a::b::f(int) (f.cpp:3)", "a::b::f (f.cpp:3)", "b::f (f.cpp:3)", "f"],
    ["[syscall futex]", "[futex]"],
    *[[name] for name in ("libfoo.so.1+0x1a20", "[thread 2 io]", "GC Thread 1", "(below main)",
                          "f.part.0", "/usr/bin/a.out", "a<", "f(", "::", "<>", "<impl >")],
]

# name, kind, object, file
CATEGORIES = {
    "user": [("shop::f()", "function", "/opt/shop", "/src/shop.cpp"),
             ("size", "inlined", "/opt/shop", "/src/shop.cpp"),
             ("core::simulate()", "function", "/opt/shop", ""),
             ("core::step", "inlined", "/opt/shop", "/src/core.h"),
             ("std::hash<A>::operator()(A)", "function", "/opt/shop", "/src/shop.cpp"),
             ("free_list", "function", "/usr/lib/gcc/cc1plus", ""),
             ("<app::A as core::fmt::Display>::fmt", "function", "", ""),
             ("void app::f<std::string>(std::string)", "function", "", "")],
    "standard": [("size", "inlined", "/opt/shop", "/usr/include/c++/12/bits/stl_vector.h"),
                 ("next", "inlined", "/opt/app", "/rustc/59807616e/library/core/src/iter/range.rs"),
                 ("f", "function", "/usr/lib/libstdc++.so.6", ""),
                 ("app::A* std::copy<app::A*>(app::A*)", "function", "", ""),
                 ("<&T as core::fmt::Display>::fmt", "function", "", ""),
                 ("app.exe`std::io::read", "function", "", ""),
                 ("_M_create", "inlined", "", "")],
    "libc": [("qsort", "function", "/lib/libc.so.6", "./stdlib/msort.c"),
             ("f", "function", "/opt/static", "string/../sysdeps/x86_64/strlen.S"),
             ("memcpy", "inlined", "/opt/a", "/usr/include/bits/string_fortified.h"),
             ("__memmove_avx_unaligned_erms", "function", "/opt/static", "")],
    "library": [("deflate", "function", "/usr/lib/libz.so.1", ""),
                ("serde::f", "function", "/opt/app", "/home/a/.cargo/registry/src/serde/lib.rs")],
    "allocator": [("my_alloc", "allocator", "/opt/shop", "/src/shop.cpp"),
                  ("_int_malloc", "function", "/lib/libc.so.6", "./malloc/./malloc/malloc.c"),
                  ("sysmalloc", "function", "/lib/libc.so.6", "malloc/malloc.c"),
                  ("operator new(unsigned long)", "function", "", "")],
    "unnamed": [("shop+0x10", "unnamed", "/opt/shop", ""), ("[unknown]", "function", "", "")],
    "synthetic": [("[signal SIGINT]", "synthetic", "", ""), ("[narrow]", "function", "", "")],
}


def page_data(build, text):
    """The parts of the data in a page, by their ids."""
    page = build.run_program("render", "--format=html", input=text).stdout
    scripts = re.findall(r'<script type="application/json" id="(\w+)">(.*?)</script>', page)
    return {name: json.loads(data) for name, data in scripts}


def forms_of(build, names):
    frames = page_data(build, "".join(f"{name};x 1\n" for name in names))["stacks"]["frames"]
    return {forms[0]: forms for forms, *_ in frames}


def test_names_shorten_by_structure(build):
    found = forms_of(build, [forms[0] for forms in FORMS])
    assert [found[forms[0]] for forms in FORMS] == FORMS


PIECES = [*"<>()[]{}:.`! &*~-/$", "::", "operator", "a", "é", " as ", "impl ", "$LT$", "{lambda"]
NAMES = strategies.lists(strategies.sampled_from(PIECES), min_size=1, max_size=12).map("".join)


@settings(max_examples=15, deadline=None, database=None, derandomize=True)
@given(strategies.lists(NAMES, min_size=50, max_size=100))
def test_any_name_only_gets_shorter_and_never_empty(build, names):
    for forms in forms_of(build, names).values():
        assert all(forms) and all(len(a) >= len(b) for a, b in zip(forms, forms[1:])), forms


def categories_of(data):
    return [(frame[0][0], data["about"]["categories"][frame[2]]["name"])
            for frame in data["stacks"]["frames"][1:]]


def test_categories_follow_the_kind_object_file_and_name(build):
    rows = [(category, row) for category, members in CATEGORIES.items() for row in members]
    functions = {str(i): (*row, 1) for i, (_, row) in enumerate(rows)}
    profile = make_profile({key: {"cpu": 1} for key in functions}, functions=functions)
    assert sorted(categories_of(page_data(build, profile))) == sorted(
        (row[0], category) for category, row in rows)


def test_other_tools_suffixes_are_understood(build):
    data = page_data(build, "a_[j];b_[i];c_[k] 1\n")
    assert categories_of(data) == [("a", "jitted"), ("b", "user"), ("c", "kernel")]
    assert data["stacks"]["frames"][2][1] == "inlined"


@pytest.mark.parametrize("callee, category", [("std::f()", "standard"), ("f", "user")])
def test_a_bare_inlined_name_is_the_librarys_only_beside_its_language(build, callee, category):
    found = dict(categories_of(page_data(build, f"scramble_[i];insert<int>_[i];{callee} 1\n")))
    assert (found["scramble"], found["insert<int>"]) == ("user", category)


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "typical": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "protanopia": [(0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)],
    "deuteranopia": [(0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)],
    "tritanopia": [(1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)],
}
TO_XYZ = [(0.434, 0.376, 0.190), (0.213, 0.715, 0.072), (0.018, 0.109, 0.873)]


def as_xyz(color, vision=VISIONS["typical"]):
    values = [((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(color[1:])]
    for matrix in (vision, TO_XYZ):
        values = [max(0, sum(a * b for a, b in zip(row, values))) for row in matrix]
    return values


def as_lab(color, vision):
    x, y, z = (value ** (1 / 3) for value in as_xyz(color, vision))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@pytest.mark.parametrize("theme, ink", [(0, "#16181c"), (1, "#ffffff")])
def test_categories_stay_apart_with_colour_blindness_and_names_stay_readable(build, theme, ink):
    colors = {category["name"]: category["colors"][theme]
              for category in page_data(build, "a 1\n")["about"]["categories"]}
    distances = {(a, b, name): math.dist(as_lab(colors[a], vision), as_lab(colors[b], vision))
                 for a, b in itertools.combinations(colors, 2) for name, vision in VISIONS.items()}
    assert {pair: round(distance) for pair, distance in distances.items() if distance < 10} == {}
    for name, color in colors.items():
        darker, lighter = sorted(as_xyz(each)[1] + 0.05 for each in (color, ink))
        assert lighter / darker >= 4.5, name
