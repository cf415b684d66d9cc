"""The HTTP API: its description, and who may use it."""
import json
import re
import socket
from urllib.parse import urlsplit

import jsonschema
from histories import c_scenario
from lab import PROJECT
from service import ServiceCase


class ApiTest(ServiceCase):
    def make_token(self, scope):
        return self.leaklab("token", scope, "--scope", scope, code=0).stdout.strip()

    def test_every_route_answers_as_it_is_described(self):
        self.lab(
            plans={"daily": {"repo": ".", "schedule": "0 2 29 2 *"}}, devices=[{"name": "tablet", "platform": "web"}]
        )
        self.serve()
        self.leaklab("submit", self.program("leaking", ""), "--wait", code=1)
        self.leaklab("submit", self.program("clean"), "--before", "./leaking", "--wait", code=0)
        [issue] = self.issues()
        described = self.api("/api/openapi.json")
        bodies = {
            "/api/jobs": {"kind": "run", "arguments": ["clean.yaml"], "folder": str(self.folder / "clean")},
            "/api/issues/{fingerprint}": {"owner": "somebody"},
            "/api/reports/koom": {"runningInfo": {}},
            "/api/reports": {
                "id": "1",
                "source": "ci",
                "findings": [{"fingerprint": "0123456789abcdef", "class": "A"}],
            },
        }
        routes = set()
        for path, operations in described["paths"].items():
            for method, operation in operations.items():
                routes.add((method.upper(), path))
                target, body = (
                    path.format(id=1, fingerprint=issue["fingerprint"]),
                    bodies.get(path, {}) if method == "post" else None,
                )
                target += "?id=2&source=ci&app=a" if path.startswith("/api/reports/") else ""
                response = self.request(method.upper(), target, body, self.token)
                schema = operation["responses"][str(response.status)]["content"].get("application/json")
                if schema:
                    jsonschema.validate(
                        json.loads(response.text), {**schema["schema"], "components": described["components"]}
                    )
                if method == "post":
                    self.assertEqual(self.request("POST", target, body).status, 401)
        sources = "".join(path.read_text() for path in (PROJECT / "orchestrator/api").glob("*_routes.c"))
        self.assertEqual(routes, set(re.findall(r'\{"(GET|POST)", "(/api/[^"]*|/healthz|/metrics)"', sources)))
        self.assertIn('leaklab_issues{state="new"} 2\n', self.request("GET", "/metrics", token=self.token).text)

    def test_scopes(self):
        self.serve()
        tokens = {
            "none": None,
            "wrong": "llab_0",
            **{scope: self.make_token(scope) for scope in ("read", "report", "admin")},
        }
        report = {"id": "1", "source": "ci", "findings": []}
        statuses = {
            name: [
                self.request(*asked, token=token).status
                for asked in (
                    ("GET", "/healthz"),
                    ("GET", "/api/jobs"),
                    ("GET", "/issues"),
                    ("POST", "/api/reports", report),
                    ("POST", "/api/jobs/1/cancel"),
                )
            ]
            for name, token in tokens.items()
        }
        self.assertEqual(
            statuses,
            {
                "none": [200, 401, 401, 401, 401],
                "wrong": [200, 401, 401, 401, 401],
                "read": [200, 200, 200, 403, 403],
                "report": [200, 403, 403, 200, 403],
                "admin": [200, 200, 200, 200, 404],
            },
        )
        self.leaklab("jobs", "--server", self.url, "--home", "elsewhere", env={"LEAKLAB_TOKEN": tokens["read"]}, code=0)
        self.assertIn(
            "needs a token", self.leaklab("cancel", 1, "--server", self.url, "--home", "elsewhere", code=2).stderr
        )
        self.leaklab("token", "read", "--revoke", code=0)
        self.assertEqual(self.request("GET", "/api/jobs", token=tokens["read"]).status, 401)
        self.assertEqual((self.home / "token").stat().st_mode & 0o077, 0)
        stored = b"".join(path.read_bytes() for path in self.home.glob("leaklab.db*")) + self.log().encode()
        self.assertEqual([token for token in (self.token, tokens["admin"]) if token.encode() in stored], [])

    def test_the_printed_link_signs_in_once_and_signing_out_ends_the_session(self):
        link = urlsplit(self.serve().announcement["sign_in"]).path
        self.assertIn(link, self.log())
        self.assertEqual(self.request("GET", link[:-1]).status, 401)
        first = self.request("GET", link).getheader("Set-Cookie").split(";")[0]
        self.assertEqual(self.request("GET", link).status, 401)
        signed_in = self.request("POST", "/login", f"token={self.make_token('read')}", Origin=self.url)
        second = signed_in.getheader("Set-Cookie").split(";")[0]

        def statuses():
            return [self.request("GET", "/issues", Cookie=cookie).status for cookie in (first, second)]

        self.assertEqual(statuses(), [200, 200])
        self.request("POST", "/logout", Cookie=first, Origin=self.url)
        self.assertEqual(statuses(), [401, 200])
        self.leaklab("token", "read", "--revoke", code=0)
        self.assertEqual(statuses(), [401, 401])

    def test_other_sites_names_and_sizes(self):
        self.lab(service={"url": "https://lab.example.com"})
        self.serve()
        signed_in = self.request("POST", "/login", f"token={self.token}", Origin=self.url)
        job, cookie = {"kind": "run", "arguments": ["a.yaml"]}, signed_in.getheader("Set-Cookie").split(";")[0]
        for status, asked, headers in (
            (401, ("GET", "/api/jobs"), {}),
            (401, ("GET", "/api/jobs", None, cookie.split("=")[1]), {}),
            (200, ("GET", "/lab"), {"Cookie": cookie}),
            (401, ("GET", "/lab"), {"Cookie": cookie[:-1]}),
            (403, ("GET", "/api/jobs"), {"Host": "rebound.example.net"}),
            (401, ("GET", "/api/jobs"), {"Host": "lab.example.com"}),
            (401, ("GET", "/api/jobs"), {"X_Forwarded_For": "192.0.2.1"}),
            (403, ("POST", "/api/jobs", job, self.token), {"Origin": "http://other.example.net"}),
            (401, ("POST", "/api/jobs", job), {"Cookie": cookie}),
            (403, ("POST", "/jobs/1/cancel"), {"Cookie": cookie}),
            (403, ("POST", "/jobs/1/cancel"), {"Cookie": cookie, "Origin": "http://127.0.0.1:1"}),
            (303, ("POST", "/jobs/1/cancel"), {"Cookie": cookie, "Origin": self.url}),
            (413, ("POST", "/api/jobs", None, self.token), {"Content_Length": str(1 << 30)}),
            (405, ("DELETE", "/api/jobs", None, self.token), {}),
            (404, ("GET", "/api/runs/99", None, self.token), {}),
            (404, ("GET", "/assets/../token"), {}),
        ):
            with self.subTest(asked=asked[:2], headers=headers):
                self.assertEqual(self.request(*asked, **headers).status, status)
        with socket.create_connection(("127.0.0.1", urlsplit(self.url).port), timeout=30) as endless, self.assertRaises(
            OSError
        ):
            endless.sendall(
                f"POST /api/jobs HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self.token}\r\n"
                "Transfer-Encoding: chunked\r\n\r\n".encode()
            )
            for _ in range(1000):
                endless.sendall(b"10000\r\n" + b" " * 0x10000 + b"\r\n")
        self.assertEqual(self.api("/api/jobs")["jobs"], [])

    def test_bad_jobs_are_named_and_none_of_the_list_is_queued(self):
        self.serve()
        good = {"kind": "run", "arguments": ["a.yaml"], "key": "once"}
        for cause, bad in (
            ("kind is run", {"kind": "shell"}),
            ("unknown option --god", {"kind": "bisect", "arguments": ["a.yaml", "--god", "v1"]}),
            ("takes no --home", {"kind": "run", "arguments": ["a.yaml", "--home=/"]}),
            ("priority", {**good, "priority": "first"}),
            ("argumnts", {**good, "argumnts": []}),
            ("need", {**good, "need": {"on": "moon"}}),
        ):
            response = self.request("POST", "/api/jobs", {"jobs": [good, bad]}, self.token)
            self.assertEqual(response.status, 400)
            self.assertRegex(json.loads(response.text)["error"], f"job 2 of the list: .*{cause}")
        self.assertIn("bad JSON", self.request("POST", "/api/jobs", "{", self.token).text)
        self.assertEqual(self.api("/api/jobs")["jobs"], [])
        self.assertEqual(self.api("/api/jobs", good)["jobs"][0]["id"], self.api("/api/jobs", good)["jobs"][0]["id"])

    def test_a_secret_reaches_no_log_report_or_database(self):
        self.env["APP_SECRET"] = "swordfish-4711"
        self.serve()
        scenario = self.program(
            secrets={"KEY": {"env": "APP_SECRET"}}, loop=[*c_scenario()["loop"], {"run": "echo ${KEY}; false"}]
        )
        self.assertIn("***", self.leaklab("submit", scenario, "--wait", code=3).stdout)
        self.assertIn("is a secret", self.leaklab("submit", scenario, "--set", "KEY=swordfish-4711", code=2).stderr)
        files = [self.folder / "service.log", *(path for path in self.home.rglob("*") if path.is_file())]
        self.assertEqual([path for path in files if b"swordfish" in path.read_bytes()], [])
