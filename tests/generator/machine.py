"""The state of a generated program as its model runs, and the costs that it should be given."""

import collections
import dataclasses


class Escape(Exception):
    """A longjmp or a throw."""


class TooLong(Exception):
    """The program would run for longer than is useful."""


@dataclasses.dataclass(frozen=True)
class Scope:
    """What a statement can see."""

    stack: str
    depth: int
    x: int
    can_escape: bool = False
    resumer: str = ""  # in a fiber, the stack that resumes it

    def under(self, frame, **changes):
        return dataclasses.replace(self, stack=f"{self.stack};{frame}", **changes)

    def mixed(self, salt):
        return dataclasses.replace(self, x=mix(self.x, salt))


def mix(x, salt):
    return (x * 2654435761 + salt) % 2**32


def mix_code(salt):
    return f"(x * 2654435761U + {salt}U)"


class Machine:
    MOST_STEPS = 30000

    def __init__(self, tail_calls):
        self.tail_calls = tail_calls  # whether the compiler makes jumps of calls in tail position
        self.costs = collections.defaultdict(collections.Counter)
        self.steps = 0
        self.slots = {}
        self.live_total = self.peak_total = 0

    def enter(self, stack):
        self.steps += 1
        if self.steps > self.MOST_STEPS:
            raise TooLong
        self.costs["calls"][stack] += 1

    def burn(self, stack, n):
        self.enter(stack + ";burn")
        self.costs["cpu"][stack + ";burn"] += 2 * n + 1

    def release(self, slot):
        if slot in self.slots:
            stack, size = self.slots.pop(slot)
            self.costs["live"][stack] -= size
            self.live_total -= size

    def allocate(self, slot, stack, size):
        self.release(slot)
        self.slots[slot] = stack, size
        self.costs["allocs"][stack] += 1
        self.costs["alloc"][stack] += size
        self.costs["live"][stack] += size
        self.live_total += size
        if self.live_total > self.peak_total:
            self.peak_total = self.live_total
            self.costs["peak"] = +self.costs["live"]

    def call(self, function, scope):
        """Runs a function and its chain of tail calls."""
        chain = {}
        while function:
            scope = scope.under(function.name, depth=scope.depth - 1)
            if self.tail_calls:
                scope = dataclasses.replace(scope, stack=chain.setdefault(function, scope.stack))
                while list(chain)[-1] is not function:
                    chain.popitem()
            self.enter(scope.stack)
            function, scope = function.run(self, scope)
