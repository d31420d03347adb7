"""Runs prebuilt tests and benchmarks, so that no failure, crash or hang of one stops the others."""
