"""Compares the tool with the model on a range of seeds, at every level of optimisation.

    cd tests && /usr/bin/python3 -m generator --valgrind-lib=FOLDER [--cc=clang] 0 500

On x86 use gcc: the model cannot tell which calls in tail position clang will make jumps of.
"""

import itertools
import sys

from generator.compare import LEVELS, faults
from known_answers import parsed_target, scratch_folder, target_parser


def main():
    parser = target_parser(__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many seeds")
    options = parser.parse_args()
    target = parsed_target(options)
    runs = list(itertools.product(range(options.first, options.first + options.count), LEVELS))
    failed = 0
    for seed, level in runs:
        with scratch_folder(options.keep, f"seed{seed}{level}") as folder:
            found = faults(seed, level, target, folder)
        failed += bool(found)
        if found:
            print("\n       ".join([f"FAIL seed {seed} {level}", *found]), flush=True)
    print(f"{len(runs) - failed} passed, {failed} failed")
    return bool(failed)


sys.exit(main())
