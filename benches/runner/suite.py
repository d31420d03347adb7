"""Runs a Rust test binary. Each worker runs one test at a time, so a crash or a hang has one suspect."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from . import process

STARTED = re.compile(r"^test (\S+)(?: - should panic)? \.\.\. ", re.MULTILINE)
VERDICT = re.compile(r"^(ok|FAILED|ignored(?:, .*)?)$", re.MULTILINE)


@dataclass
class Results:
    passed: list = field(default_factory=list)
    # These give the reason for each name.
    failed: dict = field(default_factory=dict)
    ignored: dict = field(default_factory=dict)
    unreached: list = field(default_factory=list)


def run(binary, workers, deadline, patience, **options):
    results = Results()
    listing = process.run([binary, "--list", "--format=terse"], deadline, patience, **options)
    if listing.problem:
        results.failed[binary.name] = listing.explain()
        return results

    def run_all(names, *flags):
        command = [binary, "--exact", "--test-threads=1", "--nocapture", *flags]

        def work(share):
            while share:
                outcome = process.run(command + share, deadline, patience, merge=True, **options)
                share = record(outcome, share, results)

        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(work, [names[first::workers] for first in range(workers)]))

    run_all(re.findall(r"^(\S+): test$", listing.output, re.MULTILINE))
    possible = [name for name, reason in results.ignored.items() if has_what_it_needs(reason)]
    results.ignored = {name: reason for name, reason in results.ignored.items() if name not in possible}
    run_all(possible, "--ignored")
    return results


def has_what_it_needs(reason):
    """A test that needs a program is ignored with a reason such as `it needs spirv-val`."""
    needed = re.search(r"needs `?([\w-]+)", reason)
    return needed and shutil.which(needed[1])


def record(outcome, names, results):
    """Gives the names that are still to run."""
    _, *parts = STARTED.split(outcome.output)
    logs = {name: log for name, log in zip(parts[::2], parts[1::2]) if name in names}
    rest = [name for name in names if name not in logs]
    is_explained = False
    for name, log in logs.items():
        verdict = (VERDICT.findall(log) or [None])[-1]
        if verdict == "ok":
            results.passed.append(name)
        elif verdict and verdict.startswith("ignored"):
            results.ignored[name] = verdict.partition(", ")[2]
        elif not verdict and outcome.problem == process.OUT_OF_TIME:
            rest.append(name)
        else:
            cause = "failed" if verdict else outcome.problem or "ended the process"
            results.failed[name] = f"{cause}\n{VERDICT.split(log)[0]}".strip()
            is_explained |= not verdict or outcome.problem.startswith("failed")
    if outcome.problem == process.OUT_OF_TIME:
        results.unreached += rest
        return []
    if not logs:
        results.failed[f"the start of {names[0]}"] = outcome.explain()
        results.unreached += rest
        return []
    if outcome.problem and not is_explained:
        results.failed[f"the process, after {list(logs)[-1]}"] = outcome.problem
    return rest
