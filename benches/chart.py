#!/usr/bin/env python3
"""Draws docs/performance.svg from the rows of docs/performance.md that compare with rayon."""

import re
from pathlib import Path

from matplotlib import pyplot

PAGE = Path(__file__).resolve().parent.parent / "docs/performance.md"


def main():
    rows = re.findall(r"^\| ([\w-]+) \|.*\| rayon \| ([\d.]+)× \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    speeds, names = zip(*sorted((float(speed), name) for name, speed in rows))

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "same on each run", "font.family": "sans-serif"})
    figure, axes = pyplot.subplots(figsize=(7, 0.8 + 0.26 * len(rows)), layout="constrained")
    colours = ["tab:blue" if speed >= 1 else "tab:orange" for speed in speeds]
    bars = axes.barh(names, [speed - 1 for speed in speeds], left=1, color=colours)
    axes.bar_label(bars, [f"{speed:.2f}×" for speed in speeds], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(speeds[0] / 2, speeds[-1] * 2), xlabel="Speed on the CPU, where rayon's is 1")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.margins(y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PAGE.with_suffix(".svg"), metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
