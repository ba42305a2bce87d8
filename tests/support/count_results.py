"""Prints how many tests a JUnit report holds, and how many of them failed and were skipped."""

import sys
from pathlib import Path
from xml.etree import ElementTree

report = Path(sys.argv[1])
suite = ElementTree.parse(report).find("testsuite").attrib if report.exists() else {}
tests, failures, errors, skipped = (
    int(suite.get(name, 0)) for name in ("tests", "failures", "errors", "skipped")
)
print(tests, failures + errors, skipped)
