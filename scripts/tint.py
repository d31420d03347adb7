#!/usr/bin/env python3
"""Has Chromium's Tint compile each `.wgsl` file in a folder, and fails if it refuses one.

A shader with a 64-bit type is left out, since only native wgpu has those.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from urllib.parse import unquote

PATIENCE_SECONDS = 900
WIDE_TYPE = re.compile(r"\b[fiu]64\b|\dl[fiu]\b")

# The page tells each result on the console, which Chromium copies to standard error.
PAGE = """<script src="shaders.js"></script><script type="module">
const tell = (kind, text) => console.log(`@@${kind} ${encodeURIComponent(text)}@@`);
try {
  const adapter = await navigator.gpu.requestAdapter();
  const device = await adapter.requestDevice({ requiredFeatures: ["subgroups"] });
  device.pushErrorScope("validation");
  for (const [name, code] of Object.entries(shaders)) {
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    const refused = messages.some((message) => message.type == "error");
    const lines = messages.map((message) => `\\n  line ${message.lineNum}: ${message.message}`);
    tell(refused ? "refused" : "accepted", name + lines.join(""));
  }
} catch (error) {
  tell("refused", error);
}
tell("done", "");
</script>"""


def for_browser(wgsl):
    """naga takes subgroup operations only without the directive, and Tint only with it."""
    return "enable subgroups; " + wgsl if re.search(r"\bsubgroup[A-Z_]", wgsl) else wgsl


def results(shaders):
    """Yields the kind and the text of each thing that the page tells."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "shaders.js").write_text(f"const shaders = {json.dumps(shaders)};")
        (folder / "page.html").write_text(PAGE)
        command = [
            "chromium", "--headless", "--enable-logging=stderr", "--enable-unsafe-webgpu",
            "--use-webgpu-adapter=swiftshader", "--no-first-run", "--disable-background-networking",
            "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={folder / 'profile'}", (folder / "page.html").as_uri(),
        ]  # fmt: skip
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        browser = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)

        def stop():
            os.killpg(browser.pid, signal.SIGKILL)

        timer = threading.Timer(PATIENCE_SECONDS, stop)
        timer.start()
        try:
            for line in browser.stderr:
                if told := re.search(r"@@(\w+) (\S*)@@", line):
                    if told[1] == "done":
                        return
                    yield told[1], unquote(told[2])
        finally:
            timer.cancel()
            stop()
            browser.wait()


def main(folder):
    texts = {path.name: path.read_text() for path in sorted(Path(folder).glob("*.wgsl"))}
    shaders = {name: for_browser(text) for name, text in texts.items() if not WIDE_TYPE.search(text)}
    accepted = 0
    for kind, text in results(shaders):
        accepted += kind == "accepted"
        if kind == "refused":
            print(text)
    wide = len(texts) - len(shaders)
    print(f"Tint accepted {accepted} of {len(shaders)} shaders; {wide} more have a 64-bit type")
    return 0 if shaders and accepted == len(shaders) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else f"usage: {sys.argv[0]} FOLDER")
