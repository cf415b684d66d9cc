"""The Android library: all of it compiled against the framework, and its core run on a JVM against the service."""
import gzip
import http.client
import json
import random
import subprocess
import tempfile
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, urlsplit

from android import leaking_dump
from lab import APPS, PROJECT, eventually
from service import ServiceCase

NAME, VERSION = "com.example.music", "2.4.0 β+1"
MB, MINUTE, HOUR, DAY = 1 << 20, 60, 3600, 86400
QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx128m"]
CROWDED = ("vitals", MB, 256 * MB, 800, 10)
KOOM_REPORT = {
    "analysisDone": True,
    "runningInfo": {"appVersion": "2.4.0", "buildModel": "Pixel 8", "currentPage": "PlayerActivity", "sdkInt": "34"},
    "gcPaths": [
        {
            "gcRoot": "System class",
            "instanceCount": 1,
            "leakReason": "Activity Leak",
            "signature": "38ba5ba71b7599737372f965417abcf2765dbb2a",
            "path": [
                {"declaredClass": "app.Holder", "reference": "app.Holder.leaked", "referenceType": "STATIC_FIELD"},
                {"reference": "app.PlayerActivity", "referenceType": "instance"},
            ],
        }
    ],
}


class Relay(BaseHTTPRequestHandler):
    """Notes each request and passes it to the lab, if there is one, unless the server's `fault` says otherwise."""

    def do_POST(self):
        fault = self.server.fault
        if fault == "deaf":
            self.server.closing.wait()
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, body))
        if fault == "trickle":
            self.trickle()
        elif isinstance(fault, int):
            self.reply(fault)
        else:
            status = self.forward(body) if self.server.lab else 200
            if fault != "lose reply":
                self.reply(status)

    do_GET = do_POST

    def forward(self, body):
        with closing(http.client.HTTPConnection(self.server.lab, timeout=60)) as connection:
            connection.request("POST", self.path, body, dict(self.headers))
            response = connection.getresponse()
            self.server.replies.append(json.loads(response.read()))
            return response.status

    def reply(self, status):
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def trickle(self):
        with suppress(OSError):
            self.wfile.write(b"HTTP/1.1 ")
            while not self.server.closing.wait(0.05):
                self.wfile.write(b" ")

    def log_message(self, *arguments):
        pass


class App:
    """A process of tests/apps/android_library/FakeApp.java."""

    def __init__(self, process):
        self.process = process

    def tell(self, *commands):
        for command in commands:
            words = command.split() if isinstance(command, str) else command
            self.process.stdin.write(" ".join(quote(str(word), safe="") for word in words) + "\n")
        self.process.stdin.flush()

    def hear(self, answers):
        lines = []
        while lines.count("done") < answers:
            line = self.process.stdout.readline()
            assert line, f"the app ended after {lines}"
            lines.append(line.rstrip("\n"))
        return [line for line in lines if line != "done"]

    def __call__(self, *commands):
        """Lets the library come to rest, and returns what was logged."""
        self.tell(*commands, "settle")
        return self.hear(len(commands) + 1)

    def kill(self):
        self.process.kill()
        self.process.wait()


class AndroidLibraryTest(ServiceCase):
    """One class, so that the library is compiled once."""

    @classmethod
    def setUpClass(cls):
        built = tempfile.TemporaryDirectory()
        cls.addClassCleanup(built.cleanup)
        cls.classpath = f"{built.name}:{built.name}/leaklab-android.jar"
        subprocess.run([PROJECT / "agents" / "android" / "build", built.name], check=True)
        javac = ["javac", *(f"-J{option}" for option in QUICK_JVM), "-XDstringConcat=inline", "-Xlint:all", "-Werror"]
        sources = (APPS / "android_library").glob("*.java")
        subprocess.run([*javac, "-cp", cls.classpath, "-d", built.name, *sources], check=True)

    def setUp(self):
        super().setUp()
        self.relay = relay = ThreadingHTTPServer(("127.0.0.1", 0), Relay)
        relay.fault, relay.lab, relay.seen, relay.replies, relay.closing = None, None, [], [], threading.Event()
        threading.Thread(target=relay.serve_forever, args=[0.01]).start()
        for cleanup in (relay.server_close, relay.shutdown, relay.closing.set):
            self.addCleanup(cleanup)
        self.report_token = "unchecked"

    def serve_lab(self, **field):
        self.lab(field=field)
        self.serve()
        self.relay.lab = urlsplit(self.url).netloc
        self.report_token = self.leaklab("token", "app", "--scope", "report", code=0).stdout.strip()

    def launch(self, server=None, token=None):
        server = server or f"http://127.0.0.1:{self.relay.server_port}/"
        command = ["java", *QUICK_JVM, "-cp", self.classpath, "leaklab.core.FakeApp"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return App(self.start(*command, server, token or self.report_token, **pipes))

    def app(self, *settings, **where):
        app = self.launch(**where)
        self.assertEqual(app(*settings, "start"), [])
        return app

    def reports(self):
        return [json.loads(body) for path, body in self.relay.seen if path == "/api/reports"]

    def sent(self, part, *keys):
        return [tuple(item.get(key) for key in keys) for report in self.reports() for item in report[part]]

    def spooled(self, kind):
        return sorted((self.folder / "spool").glob(f"*.{kind}"))

    def memory(self, by="version"):
        return {row["name"]: row for row in self.api(f"/api/memory?app={NAME}&by={by}")["rows"]}

    def test_the_lab_gets_startup_and_periodic_samples_of_all_processes(self):
        self.serve_lab()
        pss = [("pss", NAME, 180 * MB), ("pss", f"{NAME}:player", 30 * MB)]
        app = self.app(*pss, ("vitals", 90 * MB, 256 * MB, 80, 200), server=self.url)
        self.assertEqual(app("open Home", "firstScreen", "startup"), [])
        app("open Player", "page player", "resume Player", ("pss", NAME, 280 * MB), "poll", "pass 300", "poll", "poll")
        self.assertEqual(app("image cover.jpg 4000 3000 0 200 150 ImageView", "lowMemory"), [])

        row = self.memory()[VERSION]
        counts = ("users", "runs", "samples", "low_memory_events", "images", "large_images")
        self.assertEqual([row[key] for key in counts], [1, 1, 2, 1, 1, 1])
        self.assertEqual([row["startup_pss"]["count"], row["startup_pss"]["mean"]], [1, 210 * MB])
        self.assertEqual(row["heap"]["mean"], 90 * MB)
        self.assertEqual(list(self.memory("model")), ["Pixel 8"])
        pages = self.memory("page")
        self.assertEqual(set(pages), {"leaklab.core.FakeApp$Home", "player"})
        self.assertEqual(pages["player"]["pss"]["mean"], 310 * MB)
        self.assertEqual(self.spooled("report"), [])

    def test_real_heap_threads_and_descriptors_cross_their_thresholds_on_the_timer(self):
        self.serve_lab(heap_ratio="40%", threads=70)
        app = self.app("pollEvery 20", "heapRatio 0.4", "threads 70", "fds 60")
        app("hog 64")
        eventually(lambda: len(self.sent("events")) == 3)
        app()
        values = dict(self.sent("events", "metric", "value"))
        self.assertTrue(0.4 < values["heap_ratio"] < 1 and 70 < values["threads"] < 120 and 60 < values["fds"] < 120)
        row = self.memory()[VERSION]
        self.assertEqual([row["heap_users"], row["thread_users"]], [1, 1])
        self.assertEqual(self.spooled("dump"), [])
        app.tell("stop", "open Home", "close")
        self.assertEqual(app.hear(3), [], "its threads end, and work that comes late is no failure")

    def test_a_threshold_fires_after_three_polls_and_once_until_it_clears(self):
        app = self.app()

        def fired(*polls):
            self.relay.seen.clear()
            app(*(command for vitals in polls for command in (("vitals", *vitals), "poll")))
            return self.sent("events", "metric", "value")

        def threads(*counts):
            return fired(*((0, MB, count, -1) for count in counts))

        self.assertEqual(threads(751, 751, 750, 751, 751, 10), [])
        self.assertEqual(threads(1000, 1000, 949, 949, 949), [], "a fall starts the count again")
        self.assertEqual(threads(899), [("threads", 899)])
        self.assertEqual(threads(2000, 2000, 2000, 800, 800, 800, 800), [])
        self.assertEqual(threads(750, 751, 752, 753), [("threads", 753)])
        self.assertEqual(fired(*[(0, MB, 1, 1000)] * 3, *[(0, MB, 1, 1001)] * 3), [("fds", 1001)])
        for limit, percent in ((600, 80), (300, 85), (200, 90)):
            at, above = ((limit * MB * share // 100, limit * MB, 1, 1) for share in (percent, percent + 1))
            self.assertEqual(fired(at, at, at), [])
            self.assertEqual(fired(above, above, above), [("heap_ratio", (percent + 1) / 100)])

    def test_samples_wait_for_the_foreground_and_the_platforms_rate_limit(self):
        app = self.app("sampleEvery 1000", "pssInterval 300000", "pss main 5", "vitals 1 2 -1 -1")
        app("pass 400", "poll", "open Home", "firstScreen", "close")
        self.assertEqual(self.reports(), [], "a first screen so late is no startup")
        app("open Home", "poll", "pass 200", "poll", "pssFails", "pass 100")
        self.assertIn("no room for PSS", app("poll")[0])
        self.assertEqual(self.reports(), [])
        app("open Player", "close", "pass 299", "poll", "pssInterval 900000", "pass 301", "poll")
        samples = self.sent("samples", "startup", "pss", "processes", "heap", "threads")
        self.assertEqual(samples, [(None, 5, {"main": 5}, 1, None), (None, None, None, 1, None)])

    def test_an_app_can_say_when_startup_is_complete(self):
        app = self.app("manualStartup 1")
        app("open Home", "firstScreen", "settle", "page feed", "startup", "startup")
        self.assertEqual(self.sent("samples", "startup", "page"), [(True, "feed")])

    def test_memory_warnings_reach_the_callbacks_of_living_owners_and_are_recorded(self):
        app = self.app("callback broken", "callback cache", "open Player", "callback Player", "callback other")
        failure = "a release callback failed: java.lang.IllegalStateException: broken"
        released = [f"{owner} releases at 15" for owner in ("cache", "Player", "other")]
        self.assertEqual(app("trim 15"), [failure, *released])
        app("removeCallback broken", "removeCallback other", "forget Player")
        self.assertEqual(app("lowMemory"), ["cache releases at 80"])
        self.assertEqual(app("low 1", "poll", "poll", "low 0", "poll"), ["cache releases at 80"])
        events = [("trim_memory", 15), ("low_memory", None), ("low_memory", None)]
        self.assertEqual(self.sent("events", "kind", "level"), events)

    def test_images_are_counted_and_the_large_ones_described(self):
        app = self.app("open Home", "page feed")
        small = ["511 512 0 10 10", "1000 1000 0 500 500", "1366 768 0 0 0", f"1 1 {MB - 1} 1 1", "-2000 -900 0 0 0"]
        large = ["512 512 0 10 10", "1001 1000 0 500 500", "1049089 1 0 0 9", f"1 1 {MB} 0 0", "65536 65536 0 9 9"]
        app(*(f"image {name} {sizes}" for name, sizes in enumerate(small + large)))
        cover = "image https://me:secret@cdn.example.com/c.jpg?key=secret#x 4000 3000 2400000 200 150 a b c d e f"
        app(cover, cover, "image data:image/png;base64,secret 4000 3000 0 1 1", f"image sizeless 0 0 {MB} 0 0")
        app("close")
        self.assertEqual(self.sent("images", "page", "shown", "large"), [("feed", 14, 9)])
        names = [name for name, in self.sent("events", "name")]
        self.assertEqual(names, [*"56789", "https://cdn.example.com/c.jpg", "data:"])
        described = self.sent("events", "width", "height", "file_bytes", "view_width", "view_height", "hierarchy")
        self.assertEqual(described[5], (4000, 3000, 2400000, 200, 150, list("abcde")))

    def test_the_lab_takes_the_fullest_report_with_the_oddest_text(self):
        self.serve_lab()
        app = self.app()
        odd = '"\\\0\n😀' * 60
        for page in range(110):
            app.tell(("page", f"{page}{odd}"), ("image", odd, 4000, 3000, 0, 1, 1, *[odd] * 5))
        self.assertEqual(app.hear(220) + app("lowMemory"), [])
        self.assertEqual([len(self.sent("images")), len(self.sent("events"))], [100, 51])
        row = self.memory()[VERSION]
        self.assertEqual([row["images"], row["low_memory_events"]], [100, 1])

    def test_a_report_whose_reply_was_lost_survives_a_kill_and_counts_once(self):
        self.serve_lab()
        self.relay.fault = "lose reply"
        app = self.app()
        self.assertIn("kept a report", app("lowMemory")[0])
        app.kill()
        self.relay.fault = None
        app = self.app()
        self.assertEqual(len(self.spooled("report")), 1, "a restart does not end the pause")
        app(("pass", MINUTE), "poll")
        app("lowMemory")
        first, again, new = self.reports()
        self.assertEqual(first, again)
        self.assertEqual(first["source"], new["source"])
        row = self.memory()[VERSION]
        self.assertEqual([row["low_memory_events"], row["users"], row["runs"]], [2, 1, 2])

    def test_a_wrong_token_keeps_reports_for_the_right_one(self):
        self.serve_lab()
        app = self.app(server=self.url, token="wrong")
        self.assertEqual(app("lowMemory"), ["kept a report for later: HTTP 401"])
        self.assertEqual(app(("pass", 2 * HOUR), "poll"), [])
        self.app(server=self.url)
        self.assertEqual(self.memory()[VERSION]["low_memory_events"], 1)

    def test_each_status_drops_or_delays_and_no_redirect_is_followed(self):
        app = self.app()
        for self.relay.fault in (400, 413):
            self.assertEqual(app("lowMemory"), [f"dropped a report: HTTP {self.relay.fault}"])
            self.assertEqual(self.spooled("report"), [])
        for status, pause in ((429, MINUTE), (503, MINUTE), *((status, 6 * HOUR) for status in (302, 307, 403, 404))):
            self.relay.fault = status
            self.assertEqual(app("lowMemory"), [f"kept a report for later: HTTP {status}"])
            self.relay.fault = None
            app(("pass", pause // 3), "poll")
            self.assertEqual(len(self.spooled("report")), 1)
            app(("pass", pause), "poll")
            self.assertEqual(self.spooled("report"), [])
        self.assertEqual({path for path, _ in self.relay.seen}, {"/api/reports"})

    def test_pauses_grow_but_a_clock_set_back_does_not_lengthen_them(self):
        self.relay.fault = 500
        app = self.app()
        app("lowMemory", "settle", *["pass 30", "poll", "settle"] * 60)
        self.assertIn(len(self.reports()), (5, 6))
        self.relay.fault = None
        app(("clockError", -DAY), "poll")
        self.assertEqual(self.spooled("report"), [])

    def test_a_server_that_trickles_or_never_reads_meets_a_deadline(self):
        self.write("big.hprof", random.randbytes(8 * MB))
        app = self.app("timeout 300", "dumpHook big.hprof", CROWDED)
        started = time.monotonic()
        self.relay.fault = "trickle"
        self.assertIn("kept a report", app("lowMemory")[0])
        self.relay.fault = "deaf"
        self.assertIn("kept a dump", app("poll", "poll", "poll")[-1])
        self.assertLess(time.monotonic() - started, 20)

    def test_the_spool_keeps_the_newest_within_its_space_and_drops_the_old_and_damaged(self):
        self.relay.fault = 503
        app = self.app("reportSpace 2000")
        for level in range(20):
            app(("trim", level), "pass 1")
        files = self.spooled("report")
        self.assertTrue(1500 < sum(file.stat().st_size for file in files) <= 2000)
        files[-1].write_bytes(b"\0\x0a/elsewhere{}")
        files[-2].write_bytes(b"")
        self.relay.fault, self.relay.seen = None, []
        self.assertEqual(app("pass 60", "poll"), ["dropped a damaged report"] * 2)
        self.assertEqual(self.sent("events", "level"), [(level,) for level in range(17, 19 - len(files), -1)])

        self.relay.fault = 503
        app("lowMemory")
        self.assertEqual(app(("pass", 8 * DAY), "poll"), [])
        self.assertEqual(self.spooled("report"), [])

    def test_processes_share_one_id_one_daily_cap_and_one_turn_to_send(self):
        self.serve_lab()
        apps = [self.launch() for _ in range(3)]
        to_noon = DAY // 2 - int(time.time()) % DAY
        for number, app in enumerate(apps):
            side = [f"process {NAME}:{number}"] if number else ["page main"]
            app.tell(*side, ("clockError", to_noon - DAY), "reportsPerDay 20", "start", *["lowMemory", "settle"] * 10)
        log = [line for app in apps for line in app.hear(24)]
        self.assertEqual(log, ["the daily cap of 20 is reached: no report is made"] * 10)
        apps[0]("poll")
        self.assertEqual(len(self.reports()), 20)
        row = self.memory()[VERSION]
        self.assertEqual([row["users"], row["low_memory_events"]], [1, 20])

        self.relay.seen.clear()
        apps[1]("startup", "settle", ("pass", DAY), "lowMemory")
        self.assertEqual([self.sent("events", "page"), self.sent("samples")], [[(f"{NAME}:1",)], []])

    def test_the_sample_rate_chooses_by_installation_and_callbacks_run_anyway(self):
        self.write("spool/ledger", "source=80000000-0000-4000-8000-000000000000")
        app = self.app("sampleRate 0.5", "callback cache", "dumpHook false", CROWDED)
        log = app("startup", "trim 40", "low 1", "poll", "poll", "poll")
        self.assertEqual(log, ["cache releases at 40", "cache releases at 80"])
        self.assertEqual([self.relay.seen, self.spooled("report")], [[], []])
        app("stop", "sampleRate 0.51", "start", "startup")
        self.assertEqual(len(self.reports()), 1)

    def test_a_threshold_dumps_once_and_the_lab_finds_the_leak(self):
        self.serve_lab()
        dump = self.write("app.hprof", leaking_dump().bytes())
        app = self.app("dumpHook app.hprof", "dumpsPerDay 5", ("page", "a&b=c d"), "metered 1", CROWDED)
        self.assertEqual(app("poll", "poll", "poll"), ["dumping on leaklab-dump"])
        self.assertEqual(app(("vitals", MB, 256 * MB, 1, 2000), "poll", "poll", "poll"), [])
        self.assertEqual([len(self.relay.seen), len(self.spooled("dump"))], [2, 1])
        self.assertEqual(app("metered 0", "poll"), [])
        path, body = self.relay.seen[-1]
        query = parse_qs(urlsplit(path).query)
        self.assertEqual([query["page"], query["version"]], [["a&b=c d"], [VERSION]])
        self.assertEqual(gzip.decompress(body), dump.read_bytes())
        self.assertEqual(self.spooled("dump") + self.spooled("scratch"), [])
        self.awaits(self.relay.replies[-1]["job"])
        eventually(lambda: "PlayerActivity" in json.dumps(self.api("/api/issues")), 20)

    def test_a_dump_that_kills_the_app_is_not_repeated_and_is_cleared_away(self):
        self.write("fatal.hprof", "user data")
        to_noon = ("clockError", DAY // 2 - int(time.time()) % DAY)
        app = self.app("dumpHook fatal.hprof", CROWDED, to_noon)
        app.tell("poll", "poll", "poll")
        self.assertEqual([app.process.wait(60), len(self.spooled("scratch"))], [9, 1])
        app = self.app("dumpHook fatal.hprof", CROWDED, to_noon, ("pass", 2 * HOUR))
        self.assertEqual([self.spooled("scratch"), set(self.sent("events", "metric"))], [[], {("threads",)}])
        self.assertEqual(app("poll", "poll", "poll"), ["the daily cap of 1 is reached: no dump is made"])

    def test_a_failed_or_oversized_dump_leaves_nothing(self):
        self.write("app.hprof", random.randbytes(2000))
        for hook, reason in (("false", "made no dump"), ("missing", "NoSuchFile"), ("app.hprof", "exceeds its space")):
            app = self.app(("dumpHook", hook), "dumpSpace 1000", "dumpsPerDay 3", CROWDED)
            self.assertIn(reason, app("poll", "poll", "poll")[-1])
            self.assertEqual(self.spooled("dump") + self.spooled("scratch"), [])

    def test_a_dump_over_the_labs_limit_is_dropped(self):
        self.serve_lab(dump_size="1MB")
        self.write("big.hprof", leaking_dump().bytes() + random.randbytes(8 * MB))
        app = self.app("dumpHook big.hprof", CROWDED, server=self.url)
        log = app("poll", "poll", "poll", *["settle", ("pass", HOUR), "poll"] * 4)
        self.assertIn("dropped a dump", log[-1])
        self.assertEqual(self.spooled("dump"), [])

    def test_kooms_report_is_forwarded_although_the_app_deletes_it(self):
        self.serve_lab()
        content = self.write("koom.json", KOOM_REPORT).read_bytes()
        self.write("huge.json", bytes(MB + 1))
        app = self.app()
        self.assertEqual(app("koom koom.json"), [])
        self.assertIn(f"it has {MB + 1} bytes", app("koom huge.json")[0])
        self.assertEqual([body for _, body in self.relay.seen], [content])
        eventually(lambda: "PlayerActivity" in json.dumps(self.api("/api/issues")), 20)

    def test_bad_options_and_a_bad_folder_are_logged(self):
        for where, setting, rule in (
            ({"server": "ftp://127.0.0.1"}, "fds 1", "the server must"),
            ({"token": "two\nlines"}, "fds 1", "the token must"),
            ({}, "sampleRate NaN", "sampleRate must"),
        ):
            app = self.launch(**where)
            app.tell(setting, "start")
            self.assertIn(rule, app.hear(2)[0])
        self.write("spool", "a file")
        log = app("sampleRate 1", "callback cache", "start", "settle", "startup", "lowMemory", "poll")
        self.assertEqual(log, ["starting failed: java.io.IOException: cannot make spool", "cache releases at 80"])
        self.write("other/ledger", "source=\\u12")
        app("stop", "folder other", "start", "startup")
        self.assertEqual(len(self.reports()), 1)
