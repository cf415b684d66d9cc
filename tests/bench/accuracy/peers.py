"""Runs each peer on a case, with its default settings."""

import contextlib
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from programs import BROWSER, ENV, HERE, WORK
from programs import ask, command, compile_native, fetch_jars, make, read_until, started, step, url

PLATFORMS = {"lsan": "native", "heaptrack": "native", "shark": "jvm", "fuite": "web", "memlab": "web"}
PEERS = HERE.parent / "peers"
NODE = os.environ.get("PEER_NODE", "node")
SHARK_PATH = f"{WORK}/shark-classes:{WORK}/shark-jars/*"
# The defaults of Shark's RepeatingScenarioObjectGrowthDetector.
SHARK_DUMPS, SHARK_LOOPS = 5, 2
# The native peers judge a run when it ends, and leave its length to the user.
NATIVE_STEPS = 2000


def prepare(peer):
    if peer == "lsan":
        compile_native("programs-lsan", "-fsanitize=leak", "-fno-omit-frame-pointer")
    elif peer == "shark":
        fetch_jars(PEERS / "growth/pom.xml", WORK / "shark-jars")
        source, classes = PEERS / "growth/SharkGrowth.java", WORK / "shark-classes"
        make(classes, [source], ["javac", "-cp", SHARK_PATH, "-d", classes, source])


def finish(words, text="", allowed=(0,), **settings):
    with started(words, env={**ENV, **settings}, stderr=subprocess.STDOUT) as process:
        output = process.communicate(text)[0]
    if process.returncode not in allowed:
        raise RuntimeError(f"{Path(words[0]).name} exited with {process.returncode}: {output[-500:]}")
    return output


def lsan(case, scratch):
    words = [WORK / "programs-lsan", *command(case)[1:]]
    # The fast unwinder loses the caller of a libc function that has no frame pointer.
    output = finish(words, "step\n" * NATIVE_STEPS, allowed=(0, 23), LSAN_OPTIONS="fast_unwind_on_malloc=0")
    return re.findall(r"^(?:Direct|Indirect) leak of .*?\n\n", output, re.M | re.S)


def heaptrack(case, scratch):
    """One run lists all that is unfreed at exit, so this takes the difference of a short run and a long one."""
    for name, steps in (("short", NATIVE_STEPS), ("long", 2 * NATIVE_STEPS)):
        finish(["heaptrack", "-o", scratch / name, *command(case)], "step\n" * steps)
    [short], [long] = scratch.glob("short.*"), scratch.glob("long.*")
    options = ["-p", "0", "-a", "0", "-T", "0", "-l", "1", "--merge-backtraces", "0"]
    output = finish(["heaptrack_print", "-f", long, "--diff", short, *options])
    return re.findall(r"^[1-9]\S* leaked over -?\d+ calls from.*?\n\n", output, re.M | re.S)


def shark(case, scratch):
    """Dumps from outside, so that the detector's own objects are not in the heap."""
    analyser = ["java", "-cp", SHARK_PATH, "SharkGrowth", str(SHARK_LOOPS)]
    with started(command(case)) as program, started(analyser) as detector:
        read_until(program, "ready")
        for number in range(SHARK_DUMPS):
            step(case, program, SHARK_LOOPS)
            dump = scratch / f"{number}.hprof"
            finish(["jcmd", str(program.pid), "GC.heap_dump", dump])
            growing = ask(detector, dump, "growing").rstrip("\n").split("\t")[1:]
            if number and not growing:
                break
    return growing


def fuite(case, scratch):
    words = [NODE, PEERS / "node_modules/fuite/src/cli.js", url(case), "--scenario", PEERS / "fuite-accuracy.mjs"]
    finish([*words, "--output", scratch / "out.json"], allowed=(0, 1), PUPPETEER_EXECUTABLE_PATH=str(BROWSER))
    result = json.loads((scratch / "out.json").read_text())[0]["result"]
    if "leaks" not in result:
        raise RuntimeError(f"fuite failed: {result}")
    leaks = result["leaks"]
    if not leaks["detected"]:
        return []
    # The kinds that can name a holder come first, which favours fuite.
    found = [*leaks["collections"], *leaks["eventListeners"], *leaks["domNodes"].get("nodes", []), *leaks["objects"]]
    return [json.dumps(finding) for finding in found] or ["detected"]


def memlab(case, scratch):
    words = [NODE, "--expose-gc", PEERS / "node_modules/memlab/bin/memlab", "run", "--work-dir", scratch]
    options = ["--scenario", PEERS / "memlab-accuracy.js", "--chromium-binary", BROWSER]
    output = finish([*words, *options], PAGE_URL=url(case))
    if not re.search(r"No leaks found|found \d+ leak", output):
        raise RuntimeError(f"memlab gave no verdict: {output[-500:]}")
    with contextlib.suppress(FileNotFoundError):
        return (scratch / "data/cur/leaks.txt").read_text().split("--Similar leaks in this run")[1:]
    return []


def run(peer, case, stem):
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        began = time.perf_counter()
        findings = globals()[peer](case, Path(scratch))
        seconds = time.perf_counter() - began
    stem.with_name(stem.name + ".txt").write_text("\n\n".join(findings))
    return {
        "verdict": "leak" if findings else "clean",
        "seconds": round(seconds, 2),
        "findings": [{"shows": finding[:4000]} for finding in findings],
    }
