"""The report, in Markdown. It is written as it grows, so that a machine which stops leaves one."""

LINES_OF_A_FAILURE = 25


class Report:
    def __init__(self, *files):
        self.files = files
        self.failures = {}

    def write(self, *lines):
        for file in self.files:
            print(*lines, sep="\n", file=file, flush=True)

    def fail(self, name, explanation):
        self.failures[name] = explanation

    def finish(self):
        """Gives the exit status. A missed target is no failure."""
        self.write("", "## Failures", "", f"{len(self.failures)} in all." if self.failures else "None.")
        for name, explanation in self.failures.items():
            cause, *log = explanation.splitlines()
            self.write("", f"**{name}**: {cause}")
            if log:
                self.write("", *(f"    {line[:400]}" for line in log[-LINES_OF_A_FAILURE:]))
        return 1 if self.failures else 0
