"""Tells whether a case leaks from a long run's counters, without any snapshot."""

import os
import signal
import time
from pathlib import Path

from cases import STEPS
from programs import BROWSER, HERE, command, read_until, started, step, url

SAMPLES_IN_A_QUARTER = 3
# The least growth in a step, over the second half of the run, that counts as a leak.
LEAST = {"bytes": 6, "mapped": 256, "fds": 0.01, "threads": 0.01, "nodes": 0.5, "listeners": 0.5}
# Compiled code, and Node's own use of malloc, wander by about this much.
NOISE = {"node": 150_000, "jvm": 100_000, "native": 20_000, "addon": 1_000_000, "web": 60_000}


def launch(case):
    if case.platform == "web":
        return ["node", HERE / "web/gauge.js", BROWSER, url(case)]
    program, *words = command(case)
    options = {
        "node": ["--expose-gc", "--require", HERE / "node/gauge.js"],
        # Without these, the heap in use includes dead space and a thread's unused buffer.
        "java": ["-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0", "-XX:-UseTLAB", "-XX:TieredStopAtLevel=1"],
    }
    return [program, *options.get(program, []), *words]


def measure(case, process):
    if case.platform in ("node", "addon"):
        process.send_signal(signal.SIGUSR2)
    else:
        print("measure", file=process.stdin, flush=True)
    words = read_until(process, "bytes ").split()
    sample = dict(zip(words[::2], map(int, words[1::2])))
    folder = Path(f"/proc/{process.pid}")
    if case.platform != "web":
        sample |= {"fds": len(os.listdir(folder / "fd")), "threads": len(os.listdir(folder / "task"))}
    if case.platform == "native":
        sample["mapped"] = int((folder / "statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    return sample


def establish(case):
    """Compares the floors of the run's quarters, so that a batch or a late timer is no growth."""
    steps = case.steps or STEPS[case.platform]
    floors = []
    with started(launch(case)) as process:
        read_until(process, "ready")
        for _ in range(4):
            samples = []
            for _ in range(SAMPLES_IN_A_QUARTER):
                step(case, process, steps // 4 // SAMPLES_IN_A_QUARTER)
                time.sleep(case.settle)
                samples.append(measure(case, process))
            floors.append({metric: min(sample[metric] for sample in samples) for metric in samples[0]})
        if case.platform == "web":
            process.communicate()
    growing = {}
    for metric in floors[0]:
        growth = floors[3][metric] - floors[1][metric]
        if growth >= max(LEAST[metric] * steps / 2, NOISE[case.platform] if metric == "bytes" else 0):
            growing[metric] = round(growth / (steps / 2), 2)
    return {"verdict": "leak" if growing else "clean", "steps": steps, "growth_per_step": growing, "floors": floors}
