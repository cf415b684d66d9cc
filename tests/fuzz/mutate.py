"""Usage: mutate.py ROUNDS [SEED] [DUMP...]. Damages dumps at random, and fails when leaklab crashes or hangs on one.

Point LEAKLAB at the build with sanitizers for this to mean most.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from android import BITMAP, DECOR, leaking_dump  # noqa: E402
from lab import LEAKLAB  # noqa: E402
from test_formats import ark_snapshot  # noqa: E402


def own_dumps():
    heap = leaking_dump()
    heap.hold(heap.with_native_size(heap.new(BITMAP, mWidth=2000, mHeight=2000), 100), "cover")
    heap.root(0x01, heap.objects(heap.new(DECOR, mWindowAttachCount=1), heap.destroyed_activity()))
    ark = ark_snapshot(4).bytes()
    v8 = ark.replace(b"native_size", b"unused").replace(b"slicedstring", b"sliced string")
    return [
        heap.bytes(),
        heap.bytes(koom=True),
        ark,
        v8.replace(b"ArrayBuffer", b"Object").replace(b"JSNative", b"Detached "),
    ]


def damage(dump, numbers):
    """Mostly swaps values for others from the same file, which gets further than noise does."""
    data = bytearray(dump)
    for _ in range(numbers.choice((1, 1, 2, 5))):
        if dump.startswith(b"{") and numbers.random() < 0.9:
            place, other = numbers.sample(list(re.finditer(rb"(?<=[ ,\[])\d+", bytes(data))), 2)
            data[place.start() : place.end()] = other[0]
        else:
            place, other, length = (numbers.randrange(end) for end in (len(data) - 4, len(data) - 4, 5))
            data[place : place + length] = numbers.choice(
                (data[other : other + length], b"\xff" * length, bytes(length))
            )
    return bytes(data)


def main(rounds, seed="1", *files):
    numbers = random.Random(int(seed))
    dumps = [Path(file).read_bytes() for file in files] or own_dumps()
    folder = Path(tempfile.mkdtemp(prefix="leaklab-fuzz-"))
    settings = {**os.environ, "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1"}
    for number in range(int(rounds)):
        dump = numbers.choice(dumps)
        (folder / "a").write_bytes(dump)
        (folder / "b").write_bytes(damage(dump, numbers))
        command = numbers.choice(
            (
                ["analyze", "b", "--html", "out"],
                ["diff", "a", "a", "b"],
                ["diff", "b", "b", "a"],
                ["trim", "b", "-o", "out"],
            )
        )
        done = subprocess.run([LEAKLAB, *command], cwd=folder, env=settings, capture_output=True, timeout=60)
        if done.returncode not in (0, 1, 2):
            sys.exit(f"round {number}: {command} in {folder} ended with {done.returncode}\n{done.stderr!r}")
    for file in folder.iterdir():
        file.unlink()
    folder.rmdir()


main(*sys.argv[1:])
