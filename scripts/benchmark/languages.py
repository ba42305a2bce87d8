"""What it costs to follow a script."""

from benchmark.measure import Bench
from benchmark.suites import print_ratios
from benchmark.workloads import SOURCES

# The command, the ending of its scripts, and arguments that make it do nothing but call.
INTERPRETERS = {
    "python": (["/usr/bin/python3", "-S"], "py", "-c",
               "def fib(n):\n if n < 2: return n\n return fib(n - 1) + fib(n - 2)\nfib(33)"),
    "php": (["php", "-n"], "php", "-r",
            "function fib($n) {\n if ($n < 2) return $n;\n return fib($n - 1) + fib($n - 2);\n}\n"
            "fib(35);"),
    "lua": (["lua5.4"], "lua", "-e",
            "local function fib(n)\n if n < 2 then return n end\n return fib(n - 1) + fib(n - 2)\n"
            "end\nfib(34)"),
    "ruby": (["ruby", "--disable-gems"], "rb", "-e",
             "def fib(n)\n return n if n < 2\n fib(n - 1) + fib(n - 2)\nend\nfib(34)"),
}


def languages(bench: Bench) -> None:
    """Following a script: on records.*, and then on a recursive Fibonacci function"""
    typical = {name: [*command, str(SOURCES / f"records.{ending}")]
               for name, (command, ending, *_) in INTERPRETERS.items()}
    worst = {name: [*command, flag, text]
             for name, (command, _, flag, text) in INTERPRETERS.items()}
    for commands in (typical, worst):
        print_ratios({name: bench.compare({
            option: bench.under("flamegrind", option, *command)
            for option in ("--language=none", "--language=observe")
        }) for name, command in commands.items()}, "--language=none")
