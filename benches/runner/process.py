"""Runs a program with limits on its time."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from typing import Optional

OUT_OF_TIME = "ran out of time"


@dataclass
class Outcome:
    output: str
    errors: str
    # How it ended, if not well.
    problem: Optional[str]

    def explain(self):
        return f"{self.problem}\n{self.errors or self.output}".strip()


def run(command, deadline, patience=float("inf"), merge=False, **options):
    """Stops it at `deadline`, of `time.monotonic`, or when it has been silent for `patience` seconds."""
    if time.monotonic() >= deadline:
        return Outcome("", "", OUT_OF_TIME)
    # Files, unlike pipes, need no reader, and a stuck descendant cannot hold them open against us.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output if merge else errors}
        try:
            child = subprocess.Popen(command, **streams, **options)
        except OSError as error:
            return Outcome("", "", f"could not start: {error}")
        try:
            problem = wait(child, output, deadline, patience)
        finally:
            child.kill()
            # A process that is stuck in a driver can outlast the signal.
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(2)
        return Outcome(text(output), text(errors), problem)


def wait(child, output, deadline, patience):
    written, heard_at = 0, time.monotonic()
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            status = child.wait(0.2)
            if status < 0:
                return f"crashed ({signal.strsignal(-status)})"
            return f"failed with status {status}" if status else None
        now, size = time.monotonic(), os.fstat(output.fileno()).st_size
        if size > written:
            written, heard_at = size, now
        if now - heard_at > patience:
            return f"was stopped after {patience:g} s of silence"
        if now > deadline:
            return OUT_OF_TIME


def text(file):
    file.seek(0)
    return file.read().decode(errors="replace")
