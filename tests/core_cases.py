"""Which known-answer programs always run on a second target. The others are marked thorough."""

import pytest

from known_answers import case_named

# One of each way to enter, leave or allocate, which is what differs between targets.
CORE = [case_named(name) for name in """
    argument_passing_plain call_pop cold_split coroutines_tail_calls dlopen_reuse end_segv
    exceptions_dynamic fault_escape_store fault_in_loop fault_recovery fiber_asm_return
    fiber_asm_jump fiber_longjmp fiber_ucontext fork heap_entry_points heap_new heap_realloc
    ifunc_static indirect_calls inlined_plain jump_tables longjmp_plain plt_lazy plt_bti recursion
    signal_altstack signal_longjmp signal_nested start_and_exit static_glibc stripped_program
    tail_calls threads_separate
""".split()]


def thorough_unless_core(cases):
    """Parametrises a test by `case`."""
    return pytest.mark.parametrize("case", [
        pytest.param(case, id=case.name, marks=[] if case in CORE else [pytest.mark.thorough])
        for case in cases
    ])
