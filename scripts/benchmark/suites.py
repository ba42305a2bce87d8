"""The comparisons. Each prints its tables, and its docstring is its heading."""

from pathlib import Path
from statistics import geometric_mean

from benchmark.measure import Bench
from benchmark.turns import Cost
from benchmark.workloads import WORKLOADS, compiled

FLAMEGRAPH_PL = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
SIMULATIONS = ["--cache-sim=yes", "--branch-sim=yes"]

# The costs of each workload under each tool.
Results = dict[str, dict[str, Cost]]


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(heading, *rows)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print()
    for first, *rest in (heading, rule, *rows):
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        print("| " + " | ".join(cells) + " |", flush=True)


def print_ratios(results: Results, base: str) -> None:
    rows = [[f"{base}, in seconds", *(f"{r[base].seconds:.2f}" for r in results.values()), ""]]
    for tool in next(iter(results.values())):
        ratios = [costs[tool].seconds / costs[base].seconds if tool in costs else 0
                  for costs in results.values()]
        mean = geometric_mean(ratios) if all(ratios) else 0
        if tool != base:
            rows.append([tool, *(f"{ratio:.2f}" if ratio else "-" for ratio in (*ratios, mean))])
    print_table([f"CPU time over {base}", *results, "geometric mean"], rows)


def print_memory(results: Results) -> None:
    rows = [[tool, *(f"{costs[tool].mebibytes:.0f}" if tool in costs else "-"
                     for costs in results.values())]
            for tool in next(iter(results.values()))]
    print_table(["Peak memory, MiB", *results], rows)


def print_costs(costs: dict[str, Cost]) -> None:
    """One row a command, with its time over that of the first."""
    base = next(iter(costs.values()))
    rows = [[name, f"{cost.seconds:.2f}", f"{cost.seconds / base.seconds:.2f}",
             f"{cost.mebibytes:.0f}"] for name, cost in costs.items()]
    print_table(["", "CPU seconds", "over the first row", "peak MiB"], rows)


def compiler_profile(bench: Bench) -> str:
    """Records cc1plus, once. Its folded file is held to a size that flamegraph.pl can take."""
    profile = bench.scratch / "cc1plus.profile"
    if not profile.exists():
        bench.run(bench.under("flamegrind", f"--flamegrind-out-file={profile}", "--folded=cpu",
                              "--folded-limit=64M", *WORKLOADS["cc1plus"](bench.scratch)))
    return str(profile)


def megabytes(path: str) -> str:
    return f"{Path(path).stat().st_size / 1e6:.1f} MB"


def overhead(bench: Bench) -> None:
    """A default run, output included, beside other tools"""
    tools = dict.fromkeys(["none", *bench.options.tools])
    peers = tuple(tool for tool in tools if tool not in ("native", "none", "flamegrind"))
    results = {}
    for name in bench.options.workloads:
        command = WORKLOADS[name](bench.scratch)
        commands = {tool: bench.under(tool, *command) for tool in tools}
        if name == "cc1plus":  # it takes many minutes, and gigabytes
            commands.pop("callgrind-stacks", None)
        results[name] = bench.compare(commands, peers)
    print_ratios(results, "none")
    print_memory(results)


def simulation(bench: Bench) -> None:
    """Cache and branch simulation, beside Callgrind's"""
    results = {}
    for name in bench.options.workloads:
        arguments = SIMULATIONS + WORKLOADS[name](bench.scratch)
        commands = {tool: bench.under(tool, *arguments) for tool in ("callgrind", "flamegrind")}
        results[name] = bench.compare(commands, peers=("callgrind",))
    print_ratios(results, "callgrind")


def use(bench: Bench) -> None:
    """The options that say what the bytes are, beside DHAT"""
    results = {}
    for name in bench.options.workloads:
        command = WORKLOADS[name](bench.scratch)
        commands = {"dhat": bench.under("dhat", *command)}
        for option in ("--heap-use=yes", "--stacks=yes"):
            commands[option] = bench.under("flamegrind", option, *command)
        results[name] = bench.compare(commands, peers=("dhat",))
    print_ratios(results, "dhat")
    print_memory(results)


def short(bench: Bench) -> None:
    """A short run: ls, with five times the repeats"""
    print_costs(bench.compare({
        "none": bench.under("none", "ls"),
        "callgrind": bench.under("callgrind", "ls"),
        "flamegrind, the tool alone": bench.under("flamegrind", "ls"),
        "flamegrind run, with its page": [bench.program, "run", *bench.options.option, "--", "ls"],
    }, factor=5))


def scaling(bench: Bench) -> None:
    """Ten times the work on the same stacks: the fixed shop"""
    shop = compiled(bench.scratch, "shop_after.cpp", "g++", "-O2", "-pthread")
    print_costs(bench.compare({
        f"{orders:,} orders": bench.under("flamegrind", *shop, str(orders), "0")
        for orders in (10_000, 100_000)
    }))


def svg(bench: Bench) -> None:
    """SVG from cc1plus's folded file, beside flamegraph.pl"""
    folded = compiler_profile(bench) + ".cpu.folded"
    copies = 10**9 // Path(folded).stat().st_size + 1
    repeated = ["sh", "-c", 'program=$1; shift; cat "$@" | "$program" render -', "sh"]
    print_costs(bench.compare({
        f"flamegrind render, {megabytes(folded)}": [bench.program, "render", folded],
        "flamegraph.pl": ["perl", FLAMEGRAPH_PL, folded],
        "flamegrind render, 1 GB of copies": [*repeated, bench.program, *[folded] * copies],
    }, peers=("flamegraph.pl",)))


def reports(bench: Bench) -> None:
    """Reading the cc1plus profile"""
    profile, page = compiler_profile(bench), str(bench.scratch / "cc1plus.html")
    print_costs(bench.compare({
        "flamegrind report": [bench.program, "report", profile],
        "flamegrind render, HTML": [bench.program, "render", "-o", page, profile],
        "flamegrind render, SVG": [bench.program, "render", profile],
    }))
    print(f"\nThe profile has {megabytes(profile)}, and the page {megabytes(page)}.")


SUITES = {suite.__name__: suite
          for suite in (overhead, simulation, use, short, scaling, svg, reports)}
