"""What it costs to follow a script."""

from benchmark.measure import Bench
from benchmark.suites import print_ratios
from benchmark.workloads import SOURCES

# The command, the ending of its scripts, and its flag for a script that is an argument.
INTERPRETERS = {
    "python": (["/usr/bin/python3", "-S"], "py", "-c"),
    "php": (["php", "-n"], "php", "-r"),
    "lua": (["lua5.4"], "lua", "-e"),
    "ruby": (["ruby"], "rb", "-e"),
}
# A | stands for a new line.
LIBRARIES = {
    "python": "import argparse, ast, difflib, inspect, pydoc, typing|"
              "for module in argparse, inspect, typing:| text = open(module.__file__).read()|"
              " again = ast.unparse(ast.parse(text))| pydoc.render_doc(module)|"
              " list(difflib.unified_diff(text.splitlines(), again.splitlines()))",
    "ruby": "require 'rdoc/rdoc'|"
            "RDoc::RDoc.new.document(%w[-q -O --force-output -o doc] << $:.resolve_feature_path("
            "'set')[1])",
}
CALLS = {
    "python": "def fib(n):| if n < 2: return n| return fib(n - 1) + fib(n - 2)|fib(33)",
    "php": "function fib($n) {|if ($n < 2) return $n;|return fib($n - 1) + fib($n - 2); }|fib(35);",
    "lua": "local function fib(n)|if n < 2 then return n end|return fib(n - 1) + fib(n - 2) end|"
           "fib(34)",
    "ruby": "def fib(n)|return n if n < 2|fib(n - 1) + fib(n - 2) end|fib(34)",
}
LINES = {
    "python": "def f(a, b):| for i in range(7000000):|  a = (a + i) % 1000|  b = b + a * 2|f(0, 0)",
    "php": "$a = $b = 0;|for ($i = 0; $i < 30000000; $i++) {|$a = ($a + $i) % 1000;|"
           "$b = $b + $a * 2; }",
    "lua": "local a, b = 0, 0|for i = 1, 30000000 do|a = (a + i) % 1000|b = b + a * 2 end",
    "ruby": "a = b = i = 0|while (i += 1) < 15000000|a = (a + i) % 1000|b = b + a * 2 end",
}


def languages(bench: Bench) -> None:
    """Following a script: on records.*, in large libraries, on calls alone, and on short lines"""
    for texts in (None, LIBRARIES, CALLS, LINES):
        results = {}
        for name in texts or INTERPRETERS:
            command, ending, flag = INTERPRETERS[name]
            script = ([flag, texts[name].replace("|", "\n")] if texts
                      else [str(SOURCES / f"records.{ending}")])
            results[name] = bench.compare({
                option: bench.under("flamegrind", option, *command, *script)
                for option in ("--language=none", "--language=observe")})
        print_ratios(results, "--language=none")
