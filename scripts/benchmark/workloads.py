"""The programs that are measured. Each is prepared in a folder and gives its command."""

import platform
import subprocess
from pathlib import Path
from typing import Callable

SOURCES = Path(__file__).resolve().parents[2] / "tests" / "workloads"
# Without fused multiply-add, which Valgrind 3.19 emulates so slowly that it would be all there is.
WIDE_VECTORS = ["-mavx2"] if platform.machine() == "x86_64" else []


def compiled(folder: Path, source: str, *compiler: str) -> list[str]:
    program = folder / Path(source).stem
    if not program.exists():
        subprocess.run([*compiler, "-g", SOURCES / source, "-o", program, "-lm"], check=True)
    return [str(program)]


def compiler_pass(name: str) -> str:
    return subprocess.check_output(["g++", f"-print-prog-name={name}"], text=True).strip()


def bzip2(folder: Path) -> list[str]:
    with open(compiler_pass("cc1"), "rb") as binary:
        (folder / "bzip2.input").write_bytes(binary.read(6_000_000))
    return ["bzip2", "-c", str(folder / "bzip2.input")]


def cc1plus(folder: Path) -> list[str]:
    unit = str(folder / "unit.ii")
    subprocess.run(["g++", "-std=c++17", "-E", SOURCES / "unit.cpp", "-o", unit], check=True)
    flags = ["-quiet", "-O2", "-std=c++17", "-fpreprocessed"]
    return [compiler_pass("cc1plus"), *flags, unit, "-o", "/dev/null"]


WORKLOADS: dict[str, Callable[[Path], list[str]]] = {
    "bzip2": bzip2,
    "sqlite": lambda folder: ["sqlite3", ":memory:", f".read '{SOURCES / 'queries.sql'}'"],
    "python": lambda folder: ["/usr/bin/python3", "-S", str(SOURCES / "records.py")],
    "churn": lambda folder: compiled(folder, "churn.cpp", "g++", "-O2"),
    "shop": lambda folder: compiled(folder, "shop_before.cpp", "g++", "-O2", "-pthread"),
    "calls": lambda folder: compiled(folder, "calls.c", "gcc", "-O1"),
    "floats": lambda folder: compiled(folder, "floats.c", "gcc", "-O2"),
    "vectors": lambda folder: compiled(folder, "vectors.c", "gcc", "-O3", *WIDE_VECTORS),
    "cc1plus": cc1plus,
}
