"""Work for the standard library. With an argument, it prints cProfile's counts of calls."""
import ast
import cProfile
import difflib
import fractions
import json
import pprint
import sys
import textwrap


def work():
    with open(textwrap.__file__) as file:
        text = file.read()
    lines = ast.unparse(ast.parse(text)).splitlines()
    list(difflib.unified_diff(text.splitlines(), lines))
    pprint.pformat({line: textwrap.wrap(line, 20) for line in lines[:60]})
    json.dumps([{"line": [line]} for line in lines], indent=1)
    return sum(fractions.Fraction(1, n) for n in range(1, 100))


if sys.argv[1:]:
    profile = cProfile.Profile(builtins=False)
    profile.runcall(work)
    rows = [row for row in profile.getstats() if not isinstance(row.code, str)]
    print(json.dumps([[row.code.co_qualname, row.callcount] for row in rows]))
else:
    work()
