"""The page finds the rows of --each, and the frames of an object or a file."""

from support import ROOT
from support.reports import as_json

PROGRAM = """#include "flamegrind.h"
#include "spin.h"
int main(void) {
    FLAMEGRIND_PUSH_FRAME("Suite.Small"); spin(100000); FLAMEGRIND_POP_FRAME();
    FLAMEGRIND_PUSH_FRAME("Suite.Large"); spin(300000); FLAMEGRIND_POP_FRAME();
}"""


def test_stepping_through_pushed_frames(browser, flamegrind, compile_program):
    program = compile_program(PROGRAM, f"-I{ROOT}/flamegrind", f"-I{ROOT}/tests/faults")
    flamegrind("run", "--flamegrind-out-file=p", "-o", "p.html", program)
    for pattern in ("obj:libc.so*", "src:program.c", "pushed:*"):
        page = browser.open("p.html")
        page.search(pattern)
        total = as_json(flamegrind, "report", "-I", pattern, "p")["total"]
        assert f"{total:,}" in page.text("#matches")
    for name in ("Suite.Large", "Suite.Small"):
        page.click("#next")
        assert name in page.text("#details")
