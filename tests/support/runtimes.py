"""Records programs in other languages, and asks about their profiles."""

from support import ROOT, parse_folded

PROGRAMS = ROOT / "tests" / "runtimes"


def line_of(source, comment):
    """The number of the line that ends in the comment."""
    lines = (PROGRAMS / source).read_text().splitlines()
    return next(i for i, line in enumerate(lines, 1) if line.endswith(comment))


class Recording:
    """The profile `p` in a folder."""

    def __init__(self, build, folder):
        self.build, self.folder = build, folder

    def ask(self, command, *options):
        return self.build.run_program(command, *options, "p", cwd=self.folder)

    def stacks(self, metric, *options):
        return parse_folded(self.ask("fold", f"--metric={metric}", *options).stdout)

    def script_calls(self, *options):
        return self.stacks("calls", "--frames=script", *options)


def ending_in(stacks, *frames):
    """The sum over the stacks that end in these frames."""
    return sum(count for stack, count in stacks.items()
               if tuple(stack.split(";")[-len(frames):]) == frames)
