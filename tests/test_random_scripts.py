"""Random programs count their own stacks, which the profile's must equal.

Each function is given the stack that it is on, and a number that decides what it does. Some are
on one line, so that a call or a return need not change the line. FLAMEGRIND_SCRIPTS says how
many programs to try in each interpreter.
"""

import collections
import os
import random
import re

import pytest

from support import parse_folded
from support.runtimes import QUICK, Recording, from_conda

# A statement's F is the function that it calls, and its ARGUMENTS are for that. Those that run it
# in a fiber or a thread start a new stack.
LANGUAGES = {
    "python": {
        "start": "import collections\nseen = collections.Counter()\n"
                 "def each(f, s, n):\n    yield f(s, n)\n    yield f(s, n)\n"
                 "class Made:\n    def __init__(self, f, s, n): f(s, n)\n",
        "function": "def NAME(s, n):\n    s += ';NAME'; seen[s] += 1\n    if n < 2: return\n",
        "join": ["\n"],
        "statements": [
            "    F(ARGUMENTS)", "    list(map(F, [s], [n // 3]))", "    if n % 7 == 3: 1 / 0",
            "    try: F(ARGUMENTS)\n    except ArithmeticError: F(s, 1)",
            "    try: F(ARGUMENTS)\n    finally: F(s, 0)", "    for _ in each(F, ARGUMENTS): pass",
            "    Made(F, ARGUMENTS)", "    if n % 5 == 1: return F(ARGUMENTS)"],
        "end": "\n",
        "finish": "for n in range(99, 139):\n    try: f0('', n)\n    except ArithmeticError: pass\n"
                  "for s, count in seen.items(): print(s[1:], count)\n",
    },
    "php": {
        "start": "<?php $seen = [];\nfunction each($f, $s, $n) { yield $f($s, $n); yield 1; }\n"
                 "function both($f, $s, $n) { yield from each($f, $s, $n); $f($s, 0); }\n",
        "function": "function NAME($s, $n) { global $seen; $s .= ';NAME'; "
                    "$seen[$s] = ($seen[$s] ?? 0) + 1; if ($n < 2) return;",
        "join": ["\n", " "],
        "statements": [
            "F(ARGUMENTS);", "array_map('F', [$s], [$n >> 2]);",
            "if ($n % 7 == 3) throw new Exception;",
            "try { F(ARGUMENTS); } catch (Exception) { F($s, 1); }",
            "try { F(ARGUMENTS); } finally { F($s, 0); }",
            "foreach (both('F', ARGUMENTS) as $_);", "(new Fiber('F'))->start('', $n >> 3);",
            "if ($n % 5 == 1) return F(ARGUMENTS);"],
        "end": " }\n",
        "finish": "for ($n = 99; $n < 139; $n++) try { f0('', $n); } catch (Exception) {}\n"
                  "foreach ($seen as $s => $count) echo substr($s, 1), \" $count\\n\";\n",
    },
    "lua": {
        "start": "seen = {}\n",
        "function": "function NAME(s, n) s = s .. ';NAME'; seen[s] = (seen[s] or 0) + 1; "
                    "if n < 2 then return end",
        "join": ["\n", " "],
        "statements": [
            "F(ARGUMENTS);", "string.gsub('a', 'a', function() F(ARGUMENTS) end);",
            "if n % 7 == 3 then error() end", "if n % 11 == 3 then n = {} + 1 end",
            "if not pcall(F, ARGUMENTS) then F(s, 1) end",
            "if coroutine.isyieldable() then coroutine.yield() end",
            "do local c = coroutine.create(F); while coroutine.resume(c, ARGUMENTS) do end end",
            "do local _ = setmetatable({}, {__index = function() F(ARGUMENTS) end}).x end",
            "do local _ <close> = setmetatable({}, {__close = function() end}); F(ARGUMENTS) end"],
        "end": " end\n",
        "finish": "for n = 99, 138 do pcall(f0, '', n) end\n"
                  "for s, count in pairs(seen) do print(s:sub(2) .. ' ' .. count) end\n",
    },
    "ruby": {
        "start": "$seen = Hash.new(0)\ndef twice; yield; yield; end\n",
        "function": "def NAME(s, n = 0); s += ';NAME'; $seen[s] += 1; return if n < 2;",
        "join": ["\n", " "],
        "statements": [
            "F(ARGUMENTS);", "[1].each { F(ARGUMENTS) };", "method(:F).call(ARGUMENTS);",
            "raise 'x' if n % 7 == 3;", "begin; F(ARGUMENTS); rescue; F(s); end;",
            "begin; F(ARGUMENTS); ensure; F(s); end;", "twice { F(ARGUMENTS); break };",
            "[1].each { return F(ARGUMENTS) if n % 5 == 1 };",
            "again = true; begin; F(ARGUMENTS); rescue; (again = false; retry) if again; end;",
            "catch(:out) { twice { F(ARGUMENTS); throw :out } };",
            "Fiber.new { F('', n >> 3) }.resume;"],
        "end": " end\n",
        "finish": "99.upto(138) { |n| f0('', n) rescue nil }\n"
                  "$seen.each { |s, count| puts \"#{s[1..]} #{count}\" }\n",
    },
}
INTERPRETERS = {
    "python": ["/usr/bin/python3", "-S"], "python-3.13": [from_conda("python", "3.13"), "-S"],
    "php": ["php", "-n"], "php-8.5": [from_conda("php", "8.5"), "-n"], "lua": ["lua5.4"],
    "ruby": ["ruby", "--disable-gems"], "ruby-3.4": [from_conda("ruby", "3.4"), "--disable-gems"],
}
FUNCTIONS = 6


def write_program(language, generator):
    form = LANGUAGES[language]
    text = form["start"]
    for number in range(FUNCTIONS):
        parts = [form["function"].replace("NAME", f"f{number}")]
        for statement in generator.choices(form["statements"], k=4):
            arguments = f"s, (n - {generator.randrange(2)}) >> 1"
            statement = re.sub(r"\bF\b", f"f{generator.randrange(FUNCTIONS)}", statement)
            parts.append(statement.replace(
                "ARGUMENTS", re.sub(r"\b[sn]\b", r"$\g<0>", arguments) if language == "php"
                else arguments))
        text += generator.choice(form["join"]).join(parts) + form["end"]
    return text + form["finish"]


@pytest.mark.valgrind
@pytest.mark.parametrize("seed", range(2, 2 + int(os.environ.get("FLAMEGRIND_SCRIPTS", 1))))
@pytest.mark.parametrize("name", INTERPRETERS)
def test_the_stacks_are_those_that_the_program_counts(build, valgrind, tmp_path, name, seed):
    (tmp_path / "program").write_text(write_program(name.split("-")[0], random.Random(seed)))
    expected = parse_folded(valgrind(*QUICK, *INTERPRETERS[name], "program").stdout)
    found = collections.Counter()
    for stack, count in Recording(build, tmp_path).script_calls().items():
        frames = stack.replace("Object#", "").split(";")
        if re.fullmatch(r"f\d", frames[-1]):
            found[";".join(frame for frame in frames if re.fullmatch(r"f\d", frame))] += count
    assert expected and found == expected
