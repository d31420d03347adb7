"""Times queued work as the Rust benchmarks do."""

import statistics
import time

SAMPLES = 7
SAMPLE_SECONDS = 0.01


def median_seconds(launch, synchronize):
    """The time of one launch among many that are queued."""

    def sample(repeats):
        started = time.perf_counter()
        for _ in range(repeats):
            launch()
        synchronize()
        return time.perf_counter() - started

    # The first launch loads its code, and waits for the inputs.
    sample(1)
    repeats = 1
    while sample(repeats) < SAMPLE_SECONDS:
        repeats *= 2
    return statistics.median(sample(repeats) for _ in range(SAMPLES)) / repeats
