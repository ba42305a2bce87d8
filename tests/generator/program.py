"""Makes a random program from a seed."""

import random

from generator import statements as s
from generator.machine import Machine, Scope, TooLong

LINKAGES = ["FN", "FN static", "CLONABLE static"]


class Program:
    def __init__(self, source, cpp):
        self.random, self.cpp = source, cpp
        self.targets, self.inlined = [], []
        count = source.randint(3, 10)
        self.functions = [s.Function(f"f{i}", source.choice(LINKAGES), i + 1) for i in range(count)]
        for i in range(source.randint(1, 5)):
            self.inlined.append(s.Inlined(f"i{i}", self.block(1, plain=True)))
        for function in self.functions:
            self.define(function)
        self.depth = source.randint(3, 8)
        threads = range(source.choice([1, 1, 1, 2, 4]))
        self.jobs = [(source.choice(self.functions), source.getrandbits(32)) for _ in threads]

    def define(self, function):
        others = [other for other in self.functions if other is not function]
        if self.random.random() < 0.5:
            function.tail = self.target(others)
            function.tail_wrapper = self.random.choice(["", "i" + function.name])
        function.body = self.block(2, plain=bool(function.tail))

    def target(self, functions=None):
        chosen = self.random.choices(functions or self.functions, k=self.random.choice([1, 1, 3]))
        self.targets.append(s.Target(chosen, self.random.getrandbits(32)))
        return self.targets[-1]

    def block(self, nesting, plain):
        """A plain block has nothing that would stop inlining or a tail call after it."""
        count = self.random.randint(1, 2 + nesting)
        return s.Block([self.statement(nesting, plain) for _ in range(count)])

    def statement(self, nesting, plain):
        pick, number, cpp = self.random.choice, self.random.randint, self.cpp
        allocators = [name for name in s.Heap.CODE if cpp or "new" not in name]

        def inner():
            return self.block(nesting - 1, plain)

        choices = [
            (3, lambda: s.Burn(number(1, 50))),
            (4, lambda: s.Call(self.target())),
            (3, lambda: s.Heap(pick(allocators), number(0, 3), self.random.getrandbits(32))),
            (1.5, lambda: s.Leave(number(10, 28), cpp)),
            (0.6, lambda: s.Signal(self.target(), pick(["SIGUSR1", "SIGUSR2"]), not cpp)),
            (0.4, lambda: s.Fiber(self.target())),
            (1, s.Yield),
            (3 * bool(self.inlined), lambda: pick(self.inlined)),
            (0.5 * (not plain), lambda: s.GrowFrame(pick([16, 5000]))),
        ]
        if nesting:
            choices += [
                (1, lambda: s.Loop(number(2, 3), inner())),
                (1, lambda: s.Switch(number(10, 24), [inner() for _ in range(pick([2, 2, 6]))])),
                (1, lambda: s.Rarely(number(10, 28), inner())),
                (2 * (cpp or not plain), lambda: s.Protected(inner(), inner(), cpp)),
                (2 * (cpp and not plain), lambda: s.Guarded(number(1, 50), inner())),
            ]
        weights, makers = zip(*choices)
        return self.random.choices(makers, weights)[0]()

    def code(self):
        jobs = ", ".join(f"{{{function.name}, {self.depth}, {x}U}}" for function, x in self.jobs)
        parts = [
            '#include "runtime.h"',
            *(function.declaration() + ";" for function in self.functions),
            *(target.table() for target in self.targets if len(target.functions) > 1),
            *(inlined.definition() for inlined in self.inlined),
            *(function.definition() for function in self.functions),
            f"int main(void) {{ job jobs[] = {{{jobs}}}; run_jobs(jobs, {len(self.jobs)}); }}",
        ]
        return "\n".join(parts) + "\n"

    def run(self, tail_calls):
        """The machine after the model has run."""
        machine = Machine(tail_calls)
        for function, x in self.jobs:
            machine.slots = {}
            machine.call(function, Scope("thread_entry", self.depth + 1, x))
        return machine

    def has_known_peak(self):
        """Threads race, and they and exceptions make allocations that the model does not know."""
        return len(self.jobs) == 1 and not self.cpp


def generate(seed, cpp):
    """The first program from that seed that runs neither too briefly nor too long."""
    source = random.Random(seed)
    while True:
        program = Program(source, cpp)
        try:
            if program.run(tail_calls=False).steps > 500:
                return program
        except TooLong:
            pass
