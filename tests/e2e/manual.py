"""Finds the manual's examples, and runs them."""

import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import yaml
from lab import EXAMPLES, LEAKLAB, PROJECT, free_port
from notices import NoticeCase

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
BLOCKS = [
    (page.stem, language, text)
    for page in PAGES
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.S | re.M)
]
CLAIMED = set()

# Notes each exit code, and keeps the commands that never end in the background until the example is over.
SHELL = """set -e
trap 'kill $(jobs -p) 2>/dev/null && wait || true' EXIT
leaklab() {
    local code=0
    case "$*" in
    serve*) "$PROGRAM" "$@" & until curl -sfo /dev/null "$SERVICE/healthz"; do kill -0 $!; sleep 0.1; done ;;
    *--every*) "$PROGRAM" "$@" & ;;
    run*|verify*) "$PROGRAM" "$@" $SHORTER || code=$? ;;
    *) "$PROGRAM" "$@" || code=$? ;;
    esac
    echo $code >>"$CODES"
}
ssh() { "${@:2}"; }
"""


def example(page, words):
    """The one block of the page that has these words."""
    [block] = [block for block in BLOCKS if block[0] == page and words in block[2]]
    CLAIMED.add(block)
    return block[2]


def parse(text):
    """Scalars stay as they are written, so that leaklab reads them itself."""
    return yaml.load(text, yaml.BaseLoader)


def alternatives(text):
    """Of a block that repeats its key, also in comments."""
    return [parse(line.removeprefix("# ")) for line in text.splitlines()]


class ManualCase(NoticeCase):
    """An example runs as it is written, but for the hosts and folders that it names."""

    def setUp(self):
        super().setUp()
        self.address = f"127.0.0.1:{free_port()}"
        self.env["XDG_CACHE_HOME"] = self.enterContext(tempfile.TemporaryDirectory())
        self.url = f"http://{self.address}"
        self.places = {
            "127.0.0.1:8460": self.address,
            "https://lab.example.com": self.url,
            "git@example.com:music/app.git": (self.folder / "origin.git").as_uri(),
            "/usr/share/leaklab/examples": shlex.quote(str(EXAMPLES)),
            "/usr/lib/leaklab": shlex.quote(str(Path(LEAKLAB).parent / "agents")),
            "/var/spool/shop": "spool",
        }

    def here(self, text):
        for written, local in self.places.items():
            text = text.replace(written, local)
        self.assertNotRegex(text, r"(?m)^[^#]*//[\w.@]*example\.com", "an example may reach only this host")
        return text

    def shell(self, text, *codes, shorter="", folder="."):
        """`codes` are those of its leaklab commands. Any other command must succeed. Returns the output."""
        env = {"PROGRAM": LEAKLAB, "SERVICE": self.url, "CODES": str(self.write(".codes", "")), "SHORTER": shorter}
        done = subprocess.run(
            ["bash", "-c", SHELL + self.here(text)],
            cwd=self.folder / folder,
            env={**self.env, **env, "no_proxy": "*"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=400,
        )
        found = tuple(map(int, (self.folder / ".codes").read_text().split()))
        self.assertEqual((done.returncode, found), (0, codes), done.stdout[-3000:] + done.stderr[-3000:])
        return done.stdout

    def lab_with(self, text="", **keys):
        self.lab(**{"service": {"listen": self.address}, **(parse(self.here(text)) or {}), **keys})

    def assert_prints(self, output, shown):
        """The example's lines, but for their numbers, and for the way from a root that Node's version decides."""
        loose = re.compile(r"\d[\d,.]*( [KM]?B| → [\d,]+)*|\S+\n +… \d+ more steps")
        self.assertTrue(loose.sub("N", shown.strip()) in loose.sub("N", output), f"{shown}\nis not in\n{output}")
