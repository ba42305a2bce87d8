"""Small profiles with round numbers, for the tests of the page and the SVG."""

LIBC = "/usr/lib/libc.so.6"
SIZES = {"allocs-16": "0 to 16 B", "allocs-64": "17 to 64 B", "allocs-256": "65 to 256 B"}
BYTE_METRICS = ["alloc", "peak", "live", "leaked", "definitely-lost", "still-reachable"]

# unit, flags, description
METRICS = {
    "cpu": ("instructions", "", "Instructions executed"),
    "calls": ("calls", "", "Calls"),
    "d1-misses": ("misses", "", "Misses"),
    "reads": ("reads", "", "Reads"),
    "writes": ("writes", "", "Writes"),
    "cycles": ("estimated cycles", "estimate", "An estimate: instructions + 10 x misses"),
    "wait": ("nanoseconds", "unrepeatable", "Waits on other threads are distorted"),
    "lifetime": ("instructions", "detail,heap", "Lifetimes"),
    **{name: ("bytes", "heap", "Bytes") for name in BYTE_METRICS},
    **{name: ("allocations", "heap", "Blocks") for name in ("allocs", "temporary", "reallocs")},
    **{name: ("allocations", "detail,heap", text) for name, text in SIZES.items()},
}

# name, kind, object, file, line
FUNCTIONS = {
    "_start": ("_start", "function", "/opt/demo", "", 0),
    "libc": ("__libc_start_main", "function", LIBC, "", 0),
    "main": ("main", "function", "/opt/demo", "demo.cpp", 9),
    "parse": ("app::parse(char const*)", "function", "/opt/demo", "demo.cpp", 1),
    "walk": ("app::walk(Node*)", "function", "/opt/demo", "demo.cpp", 4),
    "hash": ("app::hash(int)", "function", "/opt/demo", "demo.cpp", 7),
    "keep": ("app::keep()", "function", "/opt/demo", "demo.cpp", 8),
    "mix": ("mix", "inlined", "/opt/demo", "demo.cpp", 6),
    "push": ("void std::vector<int>::push_back<int>(int&&)", "function", "/opt/demo",
             "/usr/include/c++/12/vector", 50),
    "malloc": ("malloc", "allocator", LIBC, "", 0),
    "t1": ("[thread 1 main]", "thread", "", "", 0),
    "t2": ("[thread 2 worker]", "thread", "", "", 0),
}
PARSE, WALK, HASH, PUSH = (FUNCTIONS[key][0] for key in ("parse", "walk", "hash", "push"))


def make_profile(stacks, facts=(), warnings=(), timeline=(), lines=(), functions=FUNCTIONS):
    """`stacks` maps "a;b@LINE" to values by metric, with LINE the line of demo.cpp that calls b.

    A point of `timeline` is (instructions, live, is_peak, {stack: bytes}), and one of `lines` is
    (function, line, instructions).
    """
    def number(table, row):
        return table.setdefault(row, len(table) + 1) if row else 0

    def context(stack):
        parent = 0
        for frame in stack.split(";"):
            key, _, line = frame.partition("@")
            row = (parent, list(functions).index(key) + 1, number(places, line))
            parent = number(contexts, row)
        return parent

    objects, files, places, contexts = {}, {"demo.cpp": 1}, {}, {}
    names = list(dict.fromkeys(name for values in stacks.values() for name in values))
    values = {context(stack): [own.get(name, 0) for name in names] for stack, own in stacks.items()}
    function_rows = [(name, kind, number(objects, path), 0, number(files, file), line)
                     for name, kind, path, file, line in functions.values()]
    line_rows = [(list(functions).index(key) + 1, number(places, str(line)), cost)
                 for key, line, cost in lines]
    sections = {
        "facts": {"command": "./demo", **dict(facts)}.items(),
        "warnings": [(warning,) for warning in warnings],
        "metrics": [(name, METRICS[name][0], sum(row[i] for row in values.values()), 0,
                     *METRICS[name][1:]) for i, name in enumerate(names)],
        "objects": [(path, "", 0) for path in objects],
        "files": [(path, 0, 0) for path in files],
        "locations": [(1, line) for line in places],
        "functions": function_rows,
        "contexts": [(*row, *values.get(i, ())) for row, i in contexts.items()],
        "lines": line_rows,
        "timeline": [(*point, *(n for stack, size in held.items() for n in (context(stack), size)))
                     for *point, held in timeline],
    }
    text = ["flamegrind profile 1"]
    for section, rows in sections.items():
        text += [f"@{section}", *("\t".join(map(str, row)) for row in rows)]
    return "\n".join([*text, "@end\n"])


MAIN = "_start;libc;main"
PUSHED = f"{MAIN};parse@10;push@2;malloc"
KEPT = f"{MAIN};keep@13;malloc@8"

STACKS = {
    "_start;libc": {"cpu": 100, "calls": 1},
    MAIN: {"cpu": 400, "calls": 1},
    f"{MAIN};parse@10": {"cpu": 1000, "calls": 10},
    f"{MAIN};parse@10;push@2": {"cpu": 2500, "calls": 100},
    PUSHED: {"cpu": 1500, "calls": 50, "alloc": 6400, "allocs": 50, "peak": 4000, "temporary": 20,
             "reallocs": 5, "lifetime": 2500, "allocs-16": 10, "allocs-64": 0, "allocs-256": 40},
    f"{MAIN};walk@11": {"cpu": 500, "calls": 1},
    f"{MAIN};walk@11;walk": {"cpu": 700, "calls": 3},
    f"{MAIN};walk@11;walk;mix@5": {"cpu": 1300},
    f"{MAIN};walk@11;walk;hash@5": {"cpu": 800, "calls": 4},
    f"{MAIN};hash@12": {"cpu": 600, "calls": 3},
    f"{MAIN};keep@13": {"cpu": 100, "calls": 4},
    KEPT: {"cpu": 500, "calls": 4, "alloc": 1600, "allocs": 4, "peak": 800, "live": 1600,
           "leaked": 400, "definitely-lost": 400, "still-reachable": 1200},
}

TIMELINE = [
    (0, 0, 0, {}),
    (2500, 1000, 0, {KEPT: 400, PUSHED: 500}),
    (5000, 4800, 1, {KEPT: 800, PUSHED: 4000}),
    (7500, 1200, 0, {KEPT: 1200}),
    (10000, 1600, 0, {KEPT: 1600}),
]

SOURCE = """\
void parse(const char *text) {
    numbers.push_back(*text); // </script><img src=x>
}
void walk(Node *node) {
    walk(node + hash(mix(1)));
} int mix(int);
int hash(int);
void keep() { malloc(400); }
int main() {
    parse("1");
    walk(root);
    hash(2);
    keep();
}
"""

DEMO = make_profile(STACKS, timeline=TIMELINE, lines=[("parse", 2, 1000), ("main", 9, 400)])
