"""Run with `python3 -m unittest discover -s benches`."""

import io
import math
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from . import suite
from .baselines import Baselines
from .benchmarks import Benchmarks
from .report import Report

TESTS = """
#[test] fn a_passes() { println!("on Gpu") }
#[test] fn b_fails() { panic!("a wrong answer") }
#[test] fn c_crashes() { std::process::abort() }
#[test] fn d_hangs() { loop { std::thread::park() } }
#[test] fn e_exits() { std::process::exit(0) }
#[test] #[should_panic] fn f_panics() { panic!() }
#[test] #[ignore = "it needs sh"] fn g_has_its_tool() {}
#[test] #[ignore = "it needs no-such-tool"] fn h_lacks_its_tool() {}
"""

# Its arguments end with a benchmark's name, which says what it does.
BENCHES = """
import json, os, sys, time
name = sys.argv[-1]
if name == "crashes": os.abort()
if name == "hangs": time.sleep(60)
if name == "wrong": sys.exit("item 3 is wrong")
os.mkdir(os.path.join(sys.argv[-2], name))
row = {"benchmark": name, "size": "9 items", "device": "software" if name == "hash" else "GPU", "seconds": 0.002}
against = {"baseline": "WGSL", "baseline_seconds": 0.002, "speed": 1, "target": "≥ 0.91", "met": True}
print(json.dumps({"rows": [{**row, **against}]}))
"""
CUBECL = """print('{"mandelbrot": 0.003, "hash": 0.003}')"""


class Runner(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def script(self, name, code):
        path = self.folder / name
        path.write_text(f"#!{sys.executable}\n{code}", encoding="utf-8")
        path.chmod(0o755)
        return path

    def test_no_test_stops_the_others(self):
        binary = self.folder / "tests"
        subprocess.run(["rustc", "--test", "-o", binary, "-"], input=TESTS.encode(), check=True)
        results = suite.run(binary, 2, math.inf, 3, cwd=self.folder)
        self.assertEqual(sorted(results.passed), ["a_passes", "f_panics", "g_has_its_tool"])
        causes = {"b_fails": "a wrong answer", "c_crashes": "crashed", "d_hangs": "silence", "e_exits": "ended"}
        self.assertEqual(sorted(results.failed), list(causes))
        for name, cause in causes.items():
            self.assertIn(cause, results.failed[name])
        self.assertEqual(results.ignored, {"h_lacks_its_tool": "it needs no-such-tool"})

        results = suite.run(binary, 1, time.monotonic() + 2, math.inf, cwd=self.folder)
        self.assertIn("d_hangs", results.unreached)
        self.assertEqual(len(results.passed) + len(results.failed) + len(results.unreached), 8)

    def test_no_benchmark_stops_the_others(self):
        text = io.StringIO()
        report = Report(text)
        # With no time to look for them, it finds no CUDA.
        others = Baselines(self.script("cubecl", CUBECL), deadline=0, patience=0)
        runs = [(name, []) for name in ["crashes", "hangs", "wrong", "mandelbrot", "hash"]]
        Benchmarks(self.script("benches", BENCHES), report, math.inf, 3).run_all(runs, others)
        self.assertEqual((report.finish(), list(report.failures)), (1, ["crashes", "hangs", "wrong"]))
        for line in [
            "| mandelbrot | 9 items | GPU | 2 ms | CubeCL | 3 ms | 1.50× | ≥ 2.00, **missed** |",
            "| hash | 9 items | software |  | CubeCL |  | not measured | ≥ 1.00 |",
            "Targets met: 1 of 2.",
            "item 3 is wrong",
        ]:
            self.assertIn(line, text.getvalue())
