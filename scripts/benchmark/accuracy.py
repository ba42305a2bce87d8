"""How close the time model comes to real time, and what it costs."""

import collections
import json
import re
import subprocess
from typing import Mapping

from benchmark.measure import Bench
from benchmark.suites import SIMULATIONS, print_table
from benchmark.workloads import WORKLOADS, compiled

PROGRAMS = ("shop", "churn", "sqlite", "bzip2")
Costs = Mapping[str, float]


def output_of(bench: Bench, *command: str) -> str:
    return subprocess.run(command, cwd=bench.scratch, env=bench.environment, check=True, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, capture_output=True).stdout


def shares(costs: Costs) -> dict[str, float]:
    whole = sum(costs.values())
    return {name: cost / whole for name, cost in costs.items()}


def score(real: Costs, estimated: Costs) -> str:
    """The sum of the smaller of the two shares, and the worst ratio of a share of over 2%."""
    guesses = shares(estimated)
    pairs = [(share, guesses.get(name, 0)) for name, share in shares(real).items()]
    worst = max(max(pair) / max(min(pair), 1e-4) for pair in pairs
                if len(pairs) < 20 or max(pair) > 0.02)
    return f"{sum(map(min, pairs)):.0%} ({worst:.1f})"


def record(bench: Bench, command: list[str]) -> str:
    profile = str(bench.scratch / "time.profile")
    output_of(bench, *bench.under("flamegrind", "--time-model=yes", "--folded=none",
                                  f"--flamegrind-out-file={profile}", *command))
    return profile


def phases_row(bench: Bench) -> list[str]:
    program = compiled(bench.scratch, "phases.cpp", "g++", "-O2")
    lines = output_of(bench, *program, "20").splitlines()
    real = {name: float(time) for name, time in map(str.split, lines)}
    profile, row = record(bench, program), ["phases, by phase"]
    for metric in ("cpu", "time"):
        report = output_of(bench, bench.program, "report", "--format=json", "--by=function",
                           f"--metric={metric}", profile)
        row.append(score(real, {function["function"]: function["total"]
                                for function in json.loads(report)["functions"]
                                if function["function"] in real}))
    return row


def sample(bench: Bench, command: list[str]) -> Costs:
    """Counts perf's samples in user code by object and offset in its file."""
    output_of(bench, "perf", "record", "-q", "-e", "cpu-clock:u", "-F", "10000", "-o", "perf.data",
              "--", "sh", "-c", 'for run in 1 2 3; do "$@"; done', "sh", *command)
    samples: collections.Counter[str] = collections.Counter()
    mappings = []
    for line in output_of(bench, "perf", "script", "-F", "ip,dso", "--show-mmap-events",
                          "-i", "perf.data").splitlines():
        if "PERF_RECORD_MMAP" in line:
            start, size, offset = re.findall(r"\[(\w+)\((\w+)\) @ (\w+)", line)[0]
            mappings.append((int(start, 16), int(size, 16), int(offset, 16), line.split()[-1]))
            continue
        address = int(line.split()[0], 16)
        for first, length, file_offset, path in reversed(mappings):
            if 0 <= address - first < length:
                samples[f"{address - first + file_offset} {path}"] += 1
                break
    return samples


def read_functions(profile: str) -> tuple[dict[str, str], dict[str, Costs]]:
    """Gives the function at each place that ran, and each metric by function, without the kernel.

    Going by address serves stripped code too, for which perf has no names.
    """
    sections = collections.defaultdict(list)
    with open(profile, encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("@"):
                section = line.strip()
            elif not line.startswith("flamegrind profile"):
                sections[section].append(line.rstrip("\n").split("\t"))
    places, owners = {}, []
    for function, offset, *lengths in sections["@stretches"]:
        name, _, object_row = sections["@functions"][int(function) - 1][:3]
        path, _, _, code, _, file_offset, _ = sections["@objects"][int(object_row) - 1]
        owners.append((f"{name} {path}", max(len(lengths), 1)))
        for byte in range(sum(map(int, lengths))):
            places[f"{int(offset) + byte - int(code) + int(file_offset)} {path}"] = owners[-1][0]
    costs: dict[str, dict[str, float]] = {"cpu": {}, "time": {}}
    for stretch, _, metric_row, amount in sections["@stretch-costs"]:
        metric = sections["@metrics"][int(metric_row) - 1][0]
        owner, weight = owners[int(stretch) - 1]
        if metric == "time-kernel":
            metric, weight = "time", -weight
        if metric in costs:
            costs[metric][owner] = costs[metric].get(owner, 0) + int(amount) * weight
    return places, dict(costs)


def program_row(bench: Bench, name: str) -> list[str]:
    command = WORKLOADS[name](bench.scratch)
    places, costs = read_functions(record(bench, command))
    real: dict[str, float] = collections.defaultdict(float)
    for place, count in sample(bench, command).items():
        if place in places:
            real[places[place]] += count
    return [name, score(real, costs["cpu"]), score(real, costs["time"])]


def accuracy(bench: Bench) -> None:
    """The time model against real time"""
    names = [name for name in PROGRAMS if name in bench.options.workloads]
    print_table(["Overlap (worst ratio)", "cpu", "time"],
                [phases_row(bench), *(program_row(bench, name) for name in names)])


def model(bench: Bench) -> None:
    """The cost of the time model"""
    rows = []
    for name in (name for name in PROGRAMS if name in bench.options.workloads):
        command = WORKLOADS[name](bench.scratch)
        costs = bench.compare({"time": bench.under("flamegrind", "--time-model=yes", *command),
                               "callgrind": bench.under("callgrind", *SIMULATIONS, *command)},
                              peers=("callgrind",))
        rows.append([name, f"{costs['time'].seconds / costs['callgrind'].seconds:.2f}"])
    print_table(["CPU time over Callgrind with both simulations", "--time-model=yes"], rows)
