"""Steps, variables and secrets."""
import json

from lab import LabCase, do, get, node, server

URL = "http://127.0.0.1:${PORT}"
LOGIN = {
    "http": {
        "post": URL + "/login",
        "status": [200, 201],
        "cookies": True,
        "capture": {
            "ID": {"json": "user.ids[1]"},
            "NAME": "user.name",
            "PLACE": {"header": "Location"},
            "FIRST": {"regex": r"\[([0-9]+)"},
        },
    }
}


class StepsTest(LabCase):
    def perform(self, *setup, verdict="clean", **keys):
        return self.scan(verdict, target=server(), setup=list(setup), loop=[get("/")], **keys)

    def requests(self):
        return [json.loads(line) for line in (self.folder / "requests.log").read_text().splitlines()]

    def test_captured_values_reach_later_steps(self):
        update = {
            "put": URL + "${PLACE}?a=${ID}&b=${FIRST}",
            "json": {"name": "${NAME}", "age": 3, "zip": "007"},
            "headers": {"X-Id": "${ID}"},
            "contains": "fine",
            "cookies": True,
        }
        self.perform(LOGIN, {"http": update})
        request = self.requests()[1]
        self.assertEqual((request["method"], request["url"]), ("PUT", "/users/7?a=8&b=7"))
        self.assertEqual(
            [request["headers"][name] for name in ("x-id", "cookie", "content-type")],
            ["8", "session=abc", "application/json"],
        )
        body = json.loads(request["body"])
        self.assertEqual((body["name"][:3], body["age"], body["zip"]), ('x";', 3, "007"))

    def test_a_captured_value_stays_text_in_a_shell(self):
        self.perform(LOGIN, {"run": "printf %s ${NAME} > a; printf %s \"${NAME}\" > b; printf %s '${NAME}' > c"})
        self.assertFalse((self.folder / "injected").exists())
        self.assertEqual(
            {(self.folder / name).read_bytes() for name in "abc"}, {b'x"; touch injected; $(touch injected)\r\nEvil: 1'}
        )

    def test_a_captured_value_cannot_add_a_header(self):
        scan = self.perform(LOGIN, get("/a", headers={"X-Name": "${NAME}"}), verdict="not_measured")
        self.assertIn("the header X-Name holds a line break", scan["reason"])

    def test_a_captured_value_cannot_add_a_line_of_input(self):
        scan = self.perform(LOGIN, {"send": "hello ${NAME}"}, verdict="not_measured")
        self.assertIn("line break", scan["reason"])

    def test_responses_are_checked(self):
        for step, problem in (
            (get("/a", status=204), "status 200, expected 204"),
            (get("/refuse"), "status 403"),
            (get("/a", contains="absent"), 'no "absent"'),
            (get("/a", capture={"X": "id"}), "to capture as X"),
            (get("/hang", timeout="200ms"), "no complete response within 200 ms"),
        ):
            self.assertIn(problem, self.perform(step, verdict="not_measured")["reason"])

    def test_loopback_never_goes_through_a_proxy(self):
        self.perform(env={"http_proxy": "http://127.0.0.1:1", "no_proxy": "", "NO_PROXY": ""})

    def test_flows_repeats_and_variables(self):
        self.write("flows/outer.yaml", [{"repeat": {"times": "${TIMES}", "commands": [{"runFlow": "inner.yaml"}]}}])
        self.write("flows/inner.yaml", [{"http": "${BASE}/${WHO}"}])
        setup = [
            {"runFlow": {"file": "flows/outer.yaml", "env": {"WHO": "${WHO}-in-flow"}}},
            get("/${WHO}/$${literal}"),
        ]
        self.scan(
            "clean",
            "--set",
            "WHO=set",
            target=server(),
            setup=setup,
            loop=[get("/")],
            variables={"WHO": "default", "TIMES": 2, "BASE": URL},
        )
        self.assertEqual([request["url"] for request in self.requests()], ["/set-in-flow"] * 2 + ["/set/${literal}"])

    def test_a_dump_step(self):
        dump = self.perform({"dump": "after start"})["dumps"][0]
        self.assertEqual((dump["cause"], dump["detail"], dump["iteration"]), ("step", "after start", 0))

    def test_expect_consumes_both_streams_in_order(self):
        setup = [
            {"send": "console.error('one'); console.log('two')"},
            {"expect": "one"},
            {"expect": "done"},
            {"expect": {"text": "two", "timeout": "100ms"}},
        ]
        self.assertIn(
            'no line with "two"', self.scan("not_measured", target=node(), setup=setup, loop=do("0"))["reason"]
        )

    def test_a_talkative_program_is_never_blocked(self):
        self.scan("clean", target=node(), loop=do("console.log('x'.repeat(300000))"))


class SecretsTest(LabCase):
    def assert_nowhere(self, secret, *keys_of_scenarios):
        for keys in keys_of_scenarios:
            done = self.leaklab("run", self.scenario(**keys), env={"API_TOKEN": secret})
            self.assertIn("***", done.stdout)
            self.assertNotIn(secret, done.stdout + done.stderr)
        stored = [path for path in (self.folder / ".leaklab").rglob("*") if path.is_file() and path.suffix != ".zst"]
        self.assertGreater(len(stored), 3)
        for path in stored:
            self.assertNotIn(secret.encode(), path.read_bytes(), path)

    def test_a_secret_is_used_but_never_shown(self):
        secrets = {"TOKEN": {"env": "API_TOKEN"}}
        self.assert_nowhere(
            "s3cr3tvalue",
            {"secrets": secrets, "target": server(), "loop": [get("/refuse", headers={"Authorization": "${TOKEN}"})]},
            {"secrets": secrets, "target": node(), "loop": do("throw new Error('${TOKEN}')")},
            {"secrets": secrets, "target": node(), "loop": do("kept.push(new (class ${TOKEN} {})())")},
        )
        self.assertIn("s3cr3tvalue", (self.folder / "requests.log").read_text())

    def test_a_secret_in_base64_and_a_captured_token_are_masked_in_logs(self):
        secrets = {"TOKEN": {"env": "API_TOKEN"}}
        shout = {"run": "printf me:%s ${TOKEN} | base64; false"}
        failed = self.scenario(secrets=secrets, target=server(), setup=[shout], loop=[get("/")])
        done = self.leaklab("run", failed, env={"API_TOKEN": "s3cr3tvalue1"}, code=3)
        self.assertIn("bWU6***", done.stdout)
        self.write("www/index.html", "<p>session-of-ada</p>")
        site = {"kind": "native", "command": "exec python3 -m http.server -b 127.0.0.1 -d www ${PORT}"}
        log_in = get("/", capture={"SESSION": {"regex": "<p>(.*)</p>"}})
        scan = self.scan("not_measured", target=site, setup=[log_in], loop=[get("/gone?as=${SESSION}")])
        self.assertIn("/gone?as=***", scan["output"])

    def test_a_secret_from_a_file(self):
        self.write("token.txt", "from-a-file\n")
        self.assert_nowhere(
            "from-a-file",
            {
                "secrets": {"TOKEN": {"file": "token.txt"}},
                "target": node(env={"T": "<${TOKEN}>"}),
                "loop": do("throw new Error(process.env.T)"),
            },
        )

    def test_a_missing_secret_stops_the_run_but_not_the_check(self):
        scenario = self.scenario(secrets={"TOKEN": {"env": "NOT_SET_ANYWHERE"}}, target=node(), loop=do("0"))
        self.leaklab("check", scenario, code=0)
        self.assertRegex(self.leaklab("run", scenario, code=2).stderr, r"yaml:\d+:\d+: .*NOT_SET_ANYWHERE is not set")
