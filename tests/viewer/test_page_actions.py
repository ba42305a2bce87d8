"""Random runs of the page's actions. After each, its figures must be those of the command line."""

import collections
import random
from urllib.parse import parse_qsl

import pytest

from support.figures import number, page_functions, page_spots, reported_functions, reported_spots
from support.reports import as_json
from support.small_profiles import SmallProfile

OWN = ["app::a(int)", "app::a_[i]", "app::b()", "c", "d_[i]"]
LIBRARY = {"std::sort()": "function", "std::sort_[i]": "inlined", "std::swap_[i]": "inlined"}
THREADS = ["[thread 1 main]", "[thread 2 io]"]
SEARCHES = ["app::a", "sort", "app::*", "^c|swap", "mem", "b()", "[thread 2 io]"]
KEYS = [*"12233irmffxxuhnwv", "ArrowUp", "Backspace", "Escape", "Escape"]


def random_profile(chance):
    """It has recursion, threads, callbacks, inlined copies, and calls and costs without lines."""
    profile = SmallProfile()
    for frame, kind in LIBRARY.items():
        profile.declare(frame, frame.removesuffix("_[i]"), kind, "/usr/include/c++/12/algorithm")
    for thread in THREADS:
        profile.declare(thread, kind="thread", within="/src/demo")
    for _ in range(80):
        frames = ["main", *chance.choices(OWN + list(LIBRARY), k=chance.randint(0, 5))]
        frames = [frame + chance.choice(["", ":1", ":2", ":2", ":3"]) for frame in frames]
        leaf = chance.choice([[], [], ["memcpy"], ["malloc"]])
        profile.add(";".join([chance.choice(THREADS), *frames, *leaf]),
                    cpu=chance.randint(1, 10**9),
                    alloc=chance.randint(1, 10**9) * ("malloc" in leaf))
    return profile


def act(page, chance):
    """Does something that a reader might do, and says what."""
    boxes = [box.label for box in page.boxes() if box.label] if page.texts("#stage") else []
    rows = len(page.texts("#functions tbody tr"))
    kind = chance.choice(["key"] * 5 + ["choose"] * 3 + ["search", "thread", "back"])
    if kind == "choose" and boxes:
        page.click_box(detail := chance.choice(boxes))
    elif kind == "choose" and rows:
        page.click(detail := f"#functions tbody tr:nth-child({chance.randint(1, rows)})")
    elif kind == "search":
        page.search(detail := chance.choice(SEARCHES))
        page.press("Escape")
    elif kind == "thread":
        page.call("selectOption", "[data-key=Thread]", detail := {"index": chance.randrange(4)})
    elif kind == "back" and page.evaluate("location.hash.length > 1"):
        page.call(detail := "goBack")
    else:
        page.press(detail := chance.choice(KEYS))
    return detail


def options_shown(page):
    """The command line's options for the filters that the page says are on, and its focus."""
    chips = page.each(".chip", "[e.textContent.split(' ')[0], e.querySelector('code').title]")
    options = [f"--hide={name}" for kind, name in chips if kind == "Hidden"]
    pressed = page.texts("#toolbar [aria-pressed=true]")
    options += ["--no-inline"] * ("Merge inlined" in pressed)
    options += ["--collapse-recursion"] * ("Collapse recursion" in pressed)
    (thread,) = page.each("[data-key=Thread]", "e.selectedOptions[0].text")
    if thread != "All threads":
        options.append("--hide=[thread *]" if "merged" in thread else f"--include=[{thread}]")
    return options, next((name for kind, name in chips if kind == "Focus"), None)


def function_of(frame):
    return {"app::a": "app::a(int)", "std::sort": "std::sort()"}.get(frame, frame)


class Comparison:
    """Holds what is on screen against `report`, and counts how often each part was there."""

    def __init__(self, page, flamegrind):
        self.page, self.flamegrind = page, flamegrind
        self.seen = collections.Counter()

    def report(self, *arguments):
        done = self.flamegrind("report", *arguments, "--format=csv", status=None)
        assert done.returncode == 0 or "no stacks are left" in done.stderr
        return done.returncode == 0 and as_json(self.flamegrind, "report", *arguments)

    def stacks(self, options, focus, shows_callers):
        """(functions, cost) for the stacks that the graph is made of."""
        if focus and not shows_callers:
            options = [*options, f"--focus={focus}"]
        rows = (self.report("--by=stack", *options) or {"stacks": []})["stacks"]
        stacks = [([*map(function_of, row["stack"])], row["self"]) for row in rows]
        if shows_callers:
            return [(stack[:stack.index(focus) + 1], cost) for stack, cost in stacks
                    if focus in stack]
        return stacks

    def matches(self, pattern):
        """The functions that the command line takes out for a pattern."""
        every, rest = ({row[0] for row in reported_functions(self.flamegrind, *options, "p")}
                       for options in ([], [f"--hide={pattern}"]))
        return every - rest

    def check(self):
        page = self.page
        state = dict(parse_qsl(page.evaluate("location.hash.slice(1)")))
        metric, view = state.get("metric", "cpu"), state.get("view", "top-down")
        filters, focus = options_shown(page)
        options = [f"--metric={metric}", *filters, "p"]
        focused = [*options, *[f"--focus={focus}"] * bool(focus)]
        report = self.report("--by=function", *focused) or {"total": 0}
        assert number(page.text("#total")) == report["total"]
        # No stack is left of a function that is both the focus and taken out.
        if not report["total"] or (focus and focus not in
                                   [function_of(row["function"]) for row in report["functions"]]):
            return
        shows_callers = bool(focus) and view == "bottom-up"
        if not (shows_callers and "--collapse-recursion" in options):
            self.check_sums(self.stacks(options, focus, shows_callers), state, shows_callers)
        if view == "functions":
            self.seen["table"] += 1
            rows = reported_functions(self.flamegrind, *focused)
            assert page_functions(page) == [
                row for row in rows if row[0] != "[hidden]"
                and ("search" not in state or row[0] in self.matches(state["search"]))]
        spots = [row for row in reported_spots(self.flamegrind, *focused) if row[1] != "[hidden]"]
        if spots:
            assert page.each("#headline .link code", "e.title") == [spots[0][1]]
        if page.texts("#findings"):
            self.seen["spots"] += 1
            shown = page_spots(page, metric)
            assert shown == spots[:len(shown)] and bool(shown) == bool(spots)

    def check_sums(self, stacks, state, shows_callers):
        page = self.page
        if "search" in state:
            self.seen["search", shows_callers] += 1
            matches = self.matches(state["search"])
            cost = sum(cost for stack, cost in stacks if matches.intersection(stack))
            shown = page.text("#matched")
            assert (0 if shown == "No match" else number(shown.split()[1])) == cost
        totals = page.texts("#all-stacks tbody tr:first-child td")
        name = page.texts("#full-name")
        if totals and not name[0].startswith("start-up"):
            cost = sum(cost for stack, cost in stacks if name[0] in stack)
            self.seen["panel", shows_callers] += 1
            is_callee = shows_callers and "lead to" not in page.text("#all-stacks h3") and not cost
            assert is_callee or number(totals[0]) == cost


@pytest.mark.slow
def test_any_actions_leave_the_figures_of_the_command_line(browser, flamegrind, tmp_path):
    comparison = Comparison(browser, flamegrind)
    for seed in range(12):
        chance = random.Random(seed)
        random_profile(chance).write(tmp_path / "p")
        flamegrind("render", "-o", "p.html", "p")
        page = browser.open("p.html")
        page.press("123"[seed % 3])
        for _ in range(14):
            print("seed", seed, act(page, chance))
            comparison.check()
    assert set(comparison.seen) == {"table", "spots", *(
        (part, shows_callers) for part in ("search", "panel") for shows_callers in (False, True))}
