"""Input past a stated limit is refused quickly, in little memory."""

import bz2
import http.client
import resource
import socket
import struct
import subprocess
import zlib
from pathlib import Path
from urllib.parse import urlsplit

from heaps import Hprof
from lab import LEAKLAB, LabCase
from service import ServiceCase
from test_formats import zstd

MEGABYTE = 1 << 20
MOST_MEMORY, MOST_CPU_SECONDS = 200 * MEGABYTE, 10
START = "target: {kind: node, command: [node]}\n"
# AddressSanitizer reserves terabytes, so there it watches the resident size itself.
IS_SANITIZED = b"__asan_init" in Path(LEAKLAB).read_bytes()
SANITIZER_CAP = "exitcode=99:hard_rss_limit_mb=600:quarantine_size_mb=16"


def cap(largest_file):
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS,) * 2)
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file,) * 2)
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY,) * 2)


def zstd_frame(header, blocks):
    """Each block stands for 128 KB of one letter."""
    return b"\x28\xb5\x2f\xfd" + header + b"\x02\x00\x10J" * blocks + b"\x03\x00\x10J"


def zip_that_declares(size):
    content = zlib.compress(b"JAVA PROFILE 1.0.3\0" + bytes(20 * MEGABYTE), 1)[2:-4]
    extra = struct.pack("<HHQ", 1, 8, size)
    common = struct.pack("<HHHIIIIHH", 45, 0, 8, 0, 0, len(content), 0xFFFFFFFF, 1, len(extra))
    entry = b"PK\3\4" + common + b"a" + extra + content
    listing = b"PK\1\2\x2d\0" + common + bytes(14) + b"a" + extra
    return entry + listing + b"PK\5\6" + struct.pack("<4xHHIIH", 1, 1, len(listing), len(entry), 0)


class FileLimitsTest(LabCase):
    def refusal(self, *arguments, code=2, largest_file=16 * MEGABYTE):
        env = {**self.env, "ASAN_OPTIONS": SANITIZER_CAP}
        done = subprocess.run(
            [LEAKLAB, *arguments],
            cwd=self.folder,
            env=env,
            preexec_fn=lambda: cap(largest_file),
            capture_output=True,
            text=True,
            timeout=300,
        )
        self.assertEqual(done.returncode, code, done.stderr[:1000])
        return done.stderr

    def test_yaml_in_a_scenario_and_in_a_lab(self):
        def keys(count):
            return "{" + ", ".join(f"k{number}: 1" for number in range(count)) + "}"

        layers = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
        anchors = "[" + "".join(f"&a{n} x, " for n in range(50_000)) + "*a0, " * 160_000 + "]"
        self.write("good.yaml", START + "loop: [dump]")
        for name, text, cause in (
            ("brackets", "[" * MEGABYTE, "more than 64 levels"),
            ("dashes", "- " * MEGABYTE, "more than 64 levels"),
            ("chain", "- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(99)), "more than 64 levels"),
            ("aliases", "a0: &a0 [x]\n" + layers, "too large"),
            ("anchors", anchors, "too large"),
            ("long text", f"{START}name: &a {'x' * MEGABYTE}\nloop: [{'send: *a, ' * 9000}]", "too large"),
            ("merges", f"&a {keys(100)}\n" + "--- {<<: *a}\n" * 10_000, "too large"),
            ("keys", keys(100_000), "more than 1000 keys"),
            ("size", "#" * (5 * MEGABYTE), "larger than the limit"),
        ):
            with self.subTest(name):
                self.write("bad.yaml", text)
                self.assertIn(cause, self.refusal("check", "bad.yaml"))
                self.assertIn(cause, self.refusal("check", "good.yaml", "--lab", "bad.yaml"))

    def test_variables_that_double(self):
        doubling = "".join(f"  A{n + 1}: ${{A{n}}}${{A{n}}}\n" for n in range(40))
        self.write("bad.yaml", f"{START}loop: [dump]\nvariables:\n  A0: x\n{doubling}")
        self.assertRegex(self.refusal("check", "bad.yaml"), r"bad.yaml:\d+:\d+: .*longer than")
        self.write("bad.yaml", f"{START}loop: [dump]\nvariables: {{A: {'x' * 60_000}}}\nname: {'${A}' * 100_000}")
        self.assertRegex(self.refusal("check", "bad.yaml"), r"bad.yaml:4:\d+: .*longer than")

    def test_flows_that_multiply(self):
        self.write("bad.yaml", START + "loop: [runFlow: 0.yaml]")
        for number in range(12):
            self.write(f"{number}.yaml", f"- runFlow: {number + 1}.yaml\n" * 9)
        self.write("12.yaml", f"- send: x # {'x' * MEGABYTE}")
        self.assertIn("too large", self.refusal("check", "bad.yaml"))

    def test_packed_dumps(self):
        layered = b"JAVA PROFILE 1.0.3\0"
        for _ in range(5):
            layered = zstd(layered)
        for content, cause in (
            (zstd_frame(b"\xc0\x38" + struct.pack("<Q", 257 << 30), 1000), "limit of 256 GB"),
            (zip_that_declares(257 << 30), "limit of 256 GB"),
            (layered, "packed more than 4 times"),
        ):
            with self.subTest(cause):
                self.assertIn(cause, self.refusal("analyze", self.write("dump.bin", content)))

    def test_a_bomb_that_declares_no_size_or_hides_in_a_second_layer(self):
        for content in (bz2.compress(bytes(40 * MEGABYTE)) * 100, zstd(zstd_frame(b"\x00\x38", 200_000))):
            said = self.refusal("analyze", self.write("dump.bin", content), largest_file=520 * MEGABYTE)
            self.assertIn("10,000 times its size", said)

    def test_classes_that_inherit_very_many_fields(self):
        heap = Hprof()
        heap.define("Wide", **{f"f{number}": "L" for number in range(20_000)})
        heir = heap.class_item(heap.define("Heir", "Wide"))
        heap.items += [heir[:1] + heap.id(heap.new_id()) + heir[5:] for _ in range(10_000)]
        self.assertIn("inherit more fields", self.refusal("analyze", self.write("wide.hprof", heap.bytes())))

    def test_a_window_that_does_not_fit_is_not_called_damage(self):
        if IS_SANITIZED:
            self.skipTest("no allocation fails under the sanitizer")
        self.write("dump.zst", zstd_frame(b"\x00\xa8", 1))
        self.assertIn("no memory", self.refusal("analyze", "dump.zst", code=3))


class RequestLimitsTest(ServiceCase):
    def status_of(self, head, body=()):
        """None when the service hangs up first."""
        address = urlsplit(self.url)
        with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
            try:
                connection.sendall(f"{head}\r\nHost: localhost\r\nAuthorization: Bearer {self.token}\r\n\r\n".encode())
                for part in body:
                    connection.sendall(part)
                with http.client.HTTPResponse(connection) as response:
                    response.begin()
                    return response.status
            except ConnectionError:
                return None

    def test_large_requests_leave_the_service_small_and_well(self):
        self.env["ASAN_OPTIONS"] = SANITIZER_CAP
        self.lab(field={"dump_size": "2MB"})
        service = self.serve(prefix=() if IS_SANITIZED else ("prlimit", f"--data={MOST_MEMORY}"))
        chunks = [b"100000\r\n" + b" " * MEGABYTE + b"\r\n"] * 1000 + [b"0\r\n\r\n"]
        for path in ("/api/jobs", "/api/reports", "/api/reports/koom", "/api/reports/dump?id=1&source=a&app=b"):
            with self.subTest(path):
                self.assertEqual(self.status_of(f"POST {path} HTTP/1.1\r\nContent-Length: {1 << 40}"), 413)
                self.assertIsNone(self.status_of(f"POST {path} HTTP/1.1\r\nTransfer-Encoding: chunked", chunks))
        self.assertIn(self.status_of(f"GET /{'a' * MEGABYTE} HTTP/1.1"), (414, None))
        self.assertIn(self.status_of(f"GET / HTTP/1.1\r\nCookie: {'a' * MEGABYTE}"), (431, None))
        self.assertIn("depth", self.request("POST", "/api/reports", "[" * MEGABYTE, self.token).text)
        self.assertEqual(self.request("GET", "/healthz").status, 200)
        self.assertIsNone(service.poll())
        self.assertEqual(list(self.home.glob("field/*")), [])
