"""The known-answer programs of cases/, and random programs, against their models."""

import platform

import pytest

from core_cases import thorough_unless_core
from generator import compare
from known_answers import Target, all_cases, missed

# Where clang's code differs from gcc's in ways that matter to the tool.
WITH_CLANG = [
    "cold_split", "coroutines_tail_calls", "exceptions_nested", "heap_new", "indirect_calls",
    "inlined_plain", "jump_tables", "longjmp_forms", "plt_lld", "tail_calls", "tail_interpreter",
]
# Programs whose variants differ in what Valgrind has to read or decode.
READ_BY_VALGRIND = ["fault_escape", "heap_library", "inlined", "plt", "rust", "static"]
FIRST_VARIANTS = {case.source: case.variant for case in reversed(all_cases())}
ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), "x86")
COMPILERS = {"gcc": "g++", "clang": "clang++"}


def target(build, compiler, **variables):
    environment = {"VALGRIND_LIB": str(build.valgrind_lib), **variables}
    return Target([build.valgrind], environment, ARCHITECTURE, compiler, COMPILERS[compiler])


def parameter(case, compiler):
    marks = [pytest.mark.valgrind] if runs_on_each_valgrind(case) else []
    return pytest.param(case, compiler, id=f"{case.name}-{compiler}", marks=marks)


def runs_on_each_valgrind(case):
    """Every program does, but not every variant of it."""
    return case.source.stem in READ_BY_VALGRIND or case.variant == FIRST_VARIANTS[case.source]


CASES = [
    parameter(case, compiler)
    for case in all_cases()
    for compiler in COMPILERS
    if case.applies({ARCHITECTURE, compiler, "native"})
    if compiler == "gcc" or case.name in WITH_CLANG
]


@pytest.mark.parametrize("case, compiler", CASES)
def test_case(build, tmp_path, case, compiler):
    assert case.faults(target(build, compiler), tmp_path) == []


@thorough_unless_core(
    case for case in all_cases()
    if case.applies({"amd64", "gcc", "native"}) and case.variant == FIRST_VARIANTS[case.source]
    if ARCHITECTURE == "amd64"
)
def test_case_with_the_code_generator_of_vex(build, tmp_path, case):
    assert case.faults(target(build, "gcc", VALGRIND_OPTS="--codegen=vex"), tmp_path) == []


@pytest.mark.parametrize("language", [0, 1], ids=["c", "cpp"])
@pytest.mark.parametrize("level", compare.LEVELS)
@pytest.mark.parametrize("compiler", COMPILERS)
def test_generated_program(build, tmp_path, compiler, level, language):
    seed = 2 * (compare.LEVELS.index(level) + 5 * (compiler == "clang")) + language
    assert compare.faults(seed, level, target(build, compiler), tmp_path) == []


@pytest.mark.parametrize(
    "pattern, value",
    [("b", 3), ("a;b", 1), ("a;...;b", 3), ("^;a;*;b", 2), ("a;...", 15), ("^;b", 0), ("b*", 7)],
)
def test_patterns_match_what_the_readme_says(pattern, value):
    stacks = {"cpu": {"a;b": 1, "a;x;b": 2, "a;bb": 4, "a": 8}}
    assert missed([f"cpu: {pattern} {value}"], stacks) == []
    assert len(missed([f"cpu: {pattern} {value + 1}"], stacks)) == 1
