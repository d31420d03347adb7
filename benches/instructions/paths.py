"""Finds the instructions that one step of a kernel's work takes.

Compilers unroll as they like, so this is the shortest path through the hot loop that has the most
steps, over the number of those. Without a loop, it is the path through the whole kernel.
"""

from typing import NamedTuple, Optional


class Instruction(NamedTuple):
    text: str
    # How many steps of the work it marks.
    steps: int
    is_conditional: bool
    is_exit: bool
    target: Optional[int]


class Kernel(NamedTuple):
    code: list
    spills: int


class Count(NamedTuple):
    per_step: float
    is_loop: bool
    path: list


def best_path(code, first, last):
    """From `first` to `last`, or to an exit if that is `None`. It takes no jump back."""
    paths, ended = {first: (0, [])}, []
    for at in range(first, len(code) if last is None else last + 1):
        if at not in paths:
            continue
        instruction, (steps, path) = code[at], paths.pop(at)
        reached = (steps + instruction.steps, [*path, instruction.text])
        if at == last or last is None and instruction.is_exit:
            ended.append(reached)
        goes_on = instruction.is_conditional or not (instruction.is_exit or instruction.target is not None)
        for successor in [at + 1] * goes_on + [instruction.target] * ((instruction.target or 0) > at):
            paths[successor] = max(reached, paths.get(successor, reached), key=rank)
    return max(ended, key=rank, default=(0, []))


def rank(found):
    steps, path = found
    return steps, -len(path)


def count(kernel):
    code = kernel.code
    loops = [best_path(code, it.target, at) for at, it in enumerate(code) if it.target is not None and it.target < at]
    loops = [(steps, path) for steps, path in loops if steps]
    counts = [Count(len(path) / steps, True, path) for steps, path in loops]
    steps, path = best_path(code, 0, None)
    # The hot loop may be unrolled, while others serve the edges.
    if steps > sum(steps for steps, _ in loops):
        counts.append(Count(len(path) / steps, False, path))
    return min(counts)
