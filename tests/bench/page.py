"""Time to a verdict on a page that leaks its DOM, beside `memlab run`. Both run with their defaults."""

import functools
import http.server
import json
import os
import shutil
import statistics
import subprocess
import threading
import time

from tools import HERE, LEAKLAB, NODE, WORK

ROUNDS = 3
EXAMPLE = HERE.parents[1] / "scenarios/examples/web"
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
HOLDER = "volumeListeners"

# memlab passes a word that Chromium would look up as a host.
WRAPPER = """#!/bin/sh
for word; do shift; [ "$word" = browser-test ] && word=about:blank; set -- "$@" "$word"; done
exec {browser} '{offline}' "$@"
"""


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def commands(url):
    wrapper, scenario = WORK / "browser", WORK / "page.yaml"
    wrapper.write_text(WRAPPER.format(browser=shutil.which("chromium"), offline=OFFLINE))
    wrapper.chmod(0o755)
    example = (EXAMPLE / "leaking/page.yaml").read_text()
    scenario.write_text(example.replace("../index.html?leak=page", json.dumps(url)))
    memlab = [*NODE, "--expose-gc", HERE / "peers/node_modules/memlab/bin/memlab", "run", "--work-dir", WORK / "memlab"]
    return {
        "leaklab": [LEAKLAB, "run", scenario, "--home", WORK / "home"],
        "memlab": [*memlab, "--scenario", HERE / "peers/memlab-page.js", "--chromium-binary", wrapper],
    }


def page():
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=EXAMPLE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/index.html?leak=page"
    env = {**os.environ, "PAGE_URL": url, "LEAKLAB_BROWSER_OPTIONS": OFFLINE}
    tools = commands(url)
    seconds, named = {tool: [] for tool in tools}, dict.fromkeys(tools, 0)
    for _ in range(ROUNDS):
        for tool, command in tools.items():
            began = time.perf_counter()
            done = subprocess.run(command, env=env, cwd=WORK, capture_output=True, text=True, timeout=600)
            seconds[tool].append(time.perf_counter() - began)
            # memlab shortens a long path on the terminal.
            report = (WORK / "memlab/data/cur/leaks.txt").read_text() if tool == "memlab" else done.stdout
            named[tool] += HOLDER in report
    print("| tool | best | median | holder on its path |\n|---|---:|---:|---|")
    for tool, times in seconds.items():
        print(f"| {tool} | {min(times):.1f} s | {statistics.median(times):.1f} s | {named[tool]} of {ROUNDS} |")
    return named["leaklab"] < ROUNDS
