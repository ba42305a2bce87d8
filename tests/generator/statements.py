"""Each kind of statement, as source text (`code`) and as a model of what it does (`run`)."""

import dataclasses

from generator.machine import Escape, Scope, mix, mix_code

node = dataclasses.dataclass(eq=False)


@node
class Block:
    statements: list

    def code(self):
        return "{\n" + "".join(statement.code() + "\n" for statement in self.statements) + "}"

    def run(self, machine, scope):
        for statement in self.statements:
            statement.run(machine, scope)


@node
class Burn:
    n: int

    def code(self):
        return f"burn({self.n} + (x >> 29)); MARK();"

    def run(self, machine, scope):
        machine.burn(scope.stack, self.n + (scope.x >> 29))


@node
class Target:
    """One function, or one of several that x picks from a table."""

    functions: list
    salt: int

    def code(self):
        if len(self.functions) == 1:
            return self.functions[0].name
        return f"table{self.salt}[(x >> 12) % {len(self.functions)}]"

    def table(self):
        names = ", ".join(function.name for function in self.functions)
        return f"static function *volatile table{self.salt}[] = {{{names}}};"

    def arguments(self):
        return f"depth - 1, {mix_code(self.salt)}"

    def pick(self, scope):
        return self.functions[(scope.x >> 12) % len(self.functions)], scope.mixed(self.salt)


@node
class Call:
    target: Target

    def code(self):
        return f"{self.target.code()}({self.target.arguments()}); MARK();"

    def run(self, machine, scope):
        machine.call(*self.target.pick(scope))


@node
class Signal:
    target: Target
    name: str
    escapable: bool  # longjmp may leave a handler, but an exception may not

    def code(self):
        return f"run_signal({self.name}, {self.target.code()}, {self.target.arguments()}); MARK();"

    def run(self, machine, scope):
        function, scope = self.target.pick(scope)
        machine.call(
            function,
            scope.under(
                f"run_signal;[signal {self.name}];handler",
                x=(scope.x + (self.name == "SIGUSR2")) % 2**32,
                can_escape=scope.can_escape and self.escapable,
            ),
        )


@node
class Fiber:
    target: Target

    def code(self):
        return f"run_fiber({self.target.code()}, {self.target.arguments()}); MARK();"

    def run(self, machine, scope):
        function, scope = self.target.pick(scope)
        resumer = scope.stack + ";run_fiber"
        machine.call(function, Scope("fiber_entry", scope.depth, scope.x, resumer=resumer))
        machine.burn(resumer, 1)


class Yield:
    def code(self):
        return "yield(); MARK();"

    def run(self, machine, scope):
        if scope.resumer:
            machine.burn(scope.resumer, 1)
        machine.burn(scope.stack + ";yield", 2)


@node
class Inlined:
    name: str
    body: Block

    def definition(self):
        return f"INLINE void {self.name}(int depth, unsigned x) {self.body.code()}"

    def code(self):
        return f"{self.name}(depth, x); MARK();"

    def run(self, machine, scope):
        self.body.run(machine, scope.under(self.name + "_[i]"))


@node
class Loop:
    turns: int
    body: Block

    def code(self):
        return (
            f"for (unsigned i = 0, from = x; i < {self.turns}; i++) {{\n"
            f"const unsigned x = from * 2654435761U + i * 40503U;\n{self.body.code()} }}"
        )

    def run(self, machine, scope):
        for turn in range(self.turns):
            self.body.run(machine, scope.mixed(turn * 40503))


@node
class Switch:
    shift: int
    branches: list

    def code(self):
        cases = "".join(f"case {i}: {b.code()} break;\n" for i, b in enumerate(self.branches))
        return f"switch ((x >> {self.shift}) % {len(self.branches)}) {{\n{cases}}}"

    def run(self, machine, scope):
        self.branches[(scope.x >> self.shift) % len(self.branches)].run(machine, scope)


@node
class Rarely:
    """A branch that gcc moves to the function's .cold part."""

    shift: int
    body: Block

    def code(self):
        return f"if ((x >> {self.shift} & 3) == 0) {{ rare();\n{self.body.code()} }}"

    def run(self, machine, scope):
        if scope.x >> self.shift & 3 == 0:
            self.body.run(machine, scope)


@node
class Protected:
    """A setjmp, or a try block."""

    body: Block
    recovery: Block
    cpp: bool

    def code(self):
        body, recovery = self.body.code(), self.recovery.code()
        if self.cpp:
            return (
                f"{{ bool caught = false; catchers++; try {body} catch (int) {{ caught = true; }}\n"
                f"catchers--; if (caught) {recovery} }}"
            )
        return (
            "{ sigjmp_buf here, *volatile outer = landing; landing = &here;\n"
            f"if (!sigsetjmp(here, 0)) {{ {body} landing = outer; }}\n"
            f"else {{ landing = outer; {recovery} }} }}"
        )

    def run(self, machine, scope):
        try:
            self.body.run(machine, dataclasses.replace(scope, can_escape=True))
        except Escape:
            self.recovery.run(machine, scope)


@node
class Leave:
    shift: int
    cpp: bool

    def code(self):
        leave = "catchers) throw 1" if self.cpp else "landing) siglongjmp(*landing, 1)"
        return f"if (x >> {self.shift} & 1 && {leave};"

    def run(self, machine, scope):
        if scope.x >> self.shift & 1 and scope.can_escape:
            raise Escape


@node
class Guarded:
    cost: int
    body: Block

    def code(self):
        return f"{{ Guard guard{{{self.cost}}};\n{self.body.code()} }} MARK();"

    def run(self, machine, scope):
        try:
            self.body.run(machine, scope)
        finally:
            machine.burn(scope.stack + ";Guard::~Guard", self.cost)


@node
class GrowFrame:
    size: int

    def code(self):
        return f"KEEP(alloca({self.size} + (x >> 24)));"

    def run(self, machine, scope):
        pass


@node
class Heap:
    """Replaces what a slot holds."""

    CODE = {
        "free": "free({slot}); {slot} = 0;",
        "malloc": "free({slot}); {slot} = malloc({size});",
        "calloc": "free({slot}); {slot} = calloc(1, {size});",
        "realloc": "{slot} = realloc({slot}, {size});",
        "posix_memalign": "free({slot}); CHECK(!posix_memalign(&{slot}, 64, {size}));",
        "operator new[]": "delete[] {slot}; {slot} = new char[{size}];",
    }

    function: str
    index: int
    salt: int

    def slot(self):
        return f"{'arrays' if 'new' in self.function else 'slots'}[{self.index}]"

    def code(self):
        size = f"1 + ({mix_code(self.salt)} >> 15)"
        return self.CODE[self.function].format(slot=self.slot(), size=size) + " MARK();"

    def run(self, machine, scope):
        if self.function == "free":
            machine.release(self.slot())
        else:
            size = 1 + (mix(scope.x, self.salt) >> 15)
            machine.allocate(self.slot(), f"{scope.stack};{self.function}", size)


@node
class Function:
    name: str
    attributes: str
    cost: int
    body: Block = None
    tail: Target = None
    tail_wrapper: str = ""  # the inlined function that makes the tail call, if one does

    def declaration(self):
        return f"{self.attributes} void {self.name}(int depth, unsigned x)"

    def definition(self):
        wrapper, tail = "", ""
        if self.tail:
            tail = f"{self.tail.code()}({self.tail.arguments()});"
        if self.tail and self.tail_wrapper:
            wrapper = f"INLINE void {self.tail_wrapper}(int depth, unsigned x) {{ {tail} }}\n"
            tail = f"{self.tail_wrapper}(depth, x);"
        return (
            f"{wrapper}{self.declaration()} {{\nburn({self.cost}); MARK();\n"
            f"if (depth <= 0) return;\n{self.body.code()}\n{tail}\n}}"
        )

    def run(self, machine, scope):
        """Returns the function and scope of its tail call, if it makes one."""
        machine.burn(scope.stack, self.cost)
        if scope.depth <= 0:
            return None, None
        self.body.run(machine, scope)
        if not self.tail:
            return None, None
        if self.tail_wrapper:
            scope = scope.under(self.tail_wrapper + "_[i]")
        return self.tail.pick(scope)
