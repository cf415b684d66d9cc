"""The dumps that the benchmarks use, and how each tool is run on them."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORK = HERE.parents[1] / "build" / "bench"
LEAKLAB = os.environ.get("LEAKLAB", HERE.parents[1] / "build" / "leaklab")
VISUALVM = "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar"
JAVA = ["java", "-Xmx6g", "-cp", f"{WORK}/classes:{WORK}/jars/*:{VISUALVM}"]
NODE = [os.environ.get("PEER_NODE", "node"), "--max-old-space-size=8192"]

COMMANDS = {
    "leaklab": [LEAKLAB, "analyze", "--json"],
    "Shark": [*JAVA, "SharkPeer"],
    "VisualVM": [*JAVA, "VisualVmPeer"],
    "DevTools": [*NODE, HERE / "peers/devtools.js"],
    "memlab": [*NODE, HERE / "peers/memlab.js"],
}
PEERS = {".hprof": ["Shark", "VisualVM"], ".heapsnapshot": ["DevTools", "memlab"]}


@dataclass
class Result:
    seconds: float
    peak_bytes: int
    output: str

    def document(self):
        return json.loads(self.output[self.output.index("{") :])


def make_dump(suffix, scale, tame=False, chain=None):
    path = WORK / f"{'tame' if tame else 'default'}-{scale}{f'-chain{chain}' if chain else ''}{suffix}"
    if not path.exists():
        settings = {**({"TAME": "1"} if tame else {}), **({"CHAIN": str(chain)} if chain else {})}
        java = ["java", "-Xmx8g", HERE / "workloads/LeakGen.java"]
        node = ["node", "--max-old-space-size=16000", HERE / "workloads/leakgen.js"]
        draft = path.with_name("draft" + suffix)
        generator = java if suffix == ".hprof" else node
        subprocess.run([*generator, str(scale), draft], env={**os.environ, **settings}, check=True, timeout=3600)
        draft.rename(path)
    return path


def run(tool, dump, *arguments, limit=600):
    """As a whole process, with the file in the page cache and no saved index. None when it outlasts the limit."""
    for index in WORK.glob("*.hwcache"):
        shutil.rmtree(index)
    with open(dump, "rb") as file:
        while file.read(1 << 20):
            pass
    usage = WORK / "usage"
    command = ["time", "-q", "-f", "%M", "-o", usage, "timeout", "--foreground", str(limit), *COMMANDS[tool], dump]
    began = time.perf_counter()
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, cwd=WORK)
    seconds = time.perf_counter() - began
    if done.returncode == 124:
        return None
    if done.returncode not in ((0, 1) if tool == "leaklab" else (0,)):
        raise RuntimeError(f"{tool} failed on {dump.name}: {done.stderr[-2000:]}")
    return Result(seconds, int(usage.read_text()) * 1024, done.stdout)
