"""A short run of libFuzzer on each reader. For a longer one, set FUZZ_RUNS to millions."""

import gzip
import os

import pytest

from support import ROOT, run
from support.profile_text import make_profile, unseal

SOURCES = ROOT / "flamegrind"
PROFILE = make_profile(
    {"main;f@3;g_[i]@4": (1, 1), "main;f@3;g_[i]@4;f": (2, 1, 64), "main;draw@5;f": (4,)},
    ("cpu", "calls", "peak"), facts={"command": "demo", "merged": 2}, warnings=["a\\x09b"],
    lines={"f@6": (6,), "g_[i]@7": (1,)}, timeline=[(7, 64, 1, {"main;f@3;g_[i]@4;f": 64})])
SEEDS = {
    "folded": [path.read_bytes()[:500] for path in sorted(ROOT.glob("tests/folded/*.folded"))]
    + [b"a;b 1 2\na 0.5 3\n", gzip.compress(b"a 1\n", mtime=0)],
    # Without the checksum, a mutant is not refused just for being one.
    "profile": [PROFILE.encode(), (unseal(PROFILE) + "@end\n").encode()],
}


@pytest.fixture(scope="session")
def fuzzer(build, once):
    def compile_fuzzer(folder):
        patterns = ("base/**/*.c", "profile/*.c", "read/*.c", "transform/*.c", "query/*.c",
                    "export/*.c")
        sources = [path for pattern in patterns for path in SOURCES.glob(pattern)]
        run(["clang", "-g", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all",
             "-I", SOURCES, "-I", build.folder, ROOT / "tests" / "fuzz" / "readers.c", *sources,
             "-lz", "-o", folder / "fuzzer"])

    return once("fuzzer", compile_fuzzer) / "fuzzer"


@pytest.mark.parametrize("reader", SEEDS)
def test_fuzz(fuzzer, tmp_path, reader):
    for number, seed in enumerate(SEEDS[reader]):
        (tmp_path / f"seed-{number}").write_bytes(seed)
    runs = os.environ.get("FUZZ_RUNS", "1000")
    done = run([fuzzer, f"-runs={runs}", "-seed=1", "-max_len=2000", "-timeout=60", "."],
               cwd=tmp_path, timeout=None)
    assert f"Done {runs} runs" in done.stderr
