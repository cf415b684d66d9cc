"""What is on a screen, as a tree of views."""

import struct
import zlib
from dataclasses import dataclass, field

WIDTH, HEIGHT = 1080, 2400


@dataclass
class View:
    kind: str
    id: str = ""
    text: str = ""
    flags: str = ""
    box: tuple = (0, 0, WIDTH, HEIGHT)
    children: list = field(default_factory=list)

    @property
    def bounds(self):
        return "[{},{}][{},{}]".format(*self.box)

    def covers(self, x, y):
        return self.box[0] <= x < self.box[2] and self.box[1] <= y < self.box[3]

    def has(self, flag):
        return str(flag in self.flags.split()).lower()


def parse_views(lines):
    """An app sends one view a line: depth, kind, id, text, flags and four edges, with tabs between."""
    path = []
    for line in lines:
        depth, kind, name, text, flags, *box = line.split("\t")
        path[int(depth) :] = [View(kind, name, text, flags, tuple(map(int, box)))]
        if path[1:]:
            path[-2].children.append(path[-1])
    return path[0]


def png(view):
    """A tenth of the screen's size, in one colour that depends on everything shown."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    width, height, colour = WIDTH // 10, HEIGHT // 10, zlib.crc32(repr(view).encode()).to_bytes(4, "big")[:3]
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress((b"\0" + colour * width) * height)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")
