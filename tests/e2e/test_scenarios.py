"""Mistakes in scenarios and on the command line, `init`, and the JSON Schema."""
import json
import re

import jsonschema
import yaml

from lab import EXAMPLES, LabCase

TARGET = "target: {kind: node, command: [node, app.js]}\n"
LOOP = "loop:\n  - wait: 1ms\n"

# scenario, place, part of the message, and whether the schema can see it too
MISTAKES = [
    (TARGET + "lopo: []\n", "2:1", 'did you mean "loop"', True),
    ("target: {kind: node, comand: [a]}\n" + LOOP, "1:22", 'did you mean "command"', True),
    ("target: {kind: nodejs, command: [a]}\n" + LOOP, "1:16", 'did you mean "node"', True),
    ("target: {kind: node}\n" + LOOP, "1:9", "needs one of: command, pid, pidfile", True),
    (TARGET + "loop:\n  - expcet: done\n", "3:5", 'did you mean "expect"', True),
    (TARGET + "loop:\n  - send: a\n    expect: b\n", "4:5", 'start the next step with "- "', True),
    (TARGET + "loop:\n  - http: {get: 'http://a', stauts: 200}\n", "3:29", 'did you mean "status"', True),
    (TARGET + "loop:\n  - http: {get: 'file:///etc/passwd'}\n", "3:17", "starts with http://", False),
    (TARGET + "loop:\n  - wait: 100\n", "3:11", "a time with its unit", True),
    (TARGET + "loop: []\n", "2:7", "at least one step", True),
    (TARGET, "1:1", 'needs "loop"', True),
    (TARGET + LOOP + LOOP, "4:1", '"loop" is given twice', False),
    (TARGET + LOOP + "iterations: -3\n", "4:13", "a whole number", True),
    (TARGET + LOOP + "triggers: [{metric: thread, above: 1}]\n", "4:21", 'did you mean "threads"', True),
    (TARGET + LOOP + "triggers: [{metric: heap_ratio, above: 85}]\n", "4:40", "0.85 or 85%", False),
    (TARGET + LOOP + "budgets: {pss: lots}\n", "4:16", "such as 300MB", True),
    (TARGET + LOOP + "ignore: [{via: a}]\n", "4:10", 'needs "reason"', True),
    (TARGET + LOOP + "ignore: [{via: a, reason: b, until: '2027-02-30'}]\n", "4:37", "a date such as", False),
    (TARGET + "loop:\n  - send: ${PROT}\n", "3:11", "the nearest is ${PORT}", False),
    (TARGET + "loop:\n  - runFlow: absent.yaml\n", "3:14", "there is no file", False),
    (TARGET + "loop:\n  - runFlow: bad.yaml\n", "3:14", "includes itself", False),
    ("target: {kind: node, pid: 5}\nloop:\n  - send: a\n", "3:11", "attached process", False),
    ("target: {kind: node, command: [a], ready: {port: ${PORT}}}\n" + LOOP, "1:51", "put quotes around", False),
    ("target:\n\tkind: node\n", "2:1", "not tabs", False),
    (TARGET + "loop: &a [*a]\n", "2:11", "no anchor &a is complete", False),
    ("name:\u00a0a\n" + TARGET, "2:7", "no-break spaces", False),
    ("", "1:1", "empty", False),
]


class ScenariosTest(LabCase):
    def setUp(self):
        super().setUp()
        self.schema = json.loads(self.leaklab("schema", code=0).stdout)
        self.validator = jsonschema.Draft7Validator(self.schema)

    def test_a_mistake_gets_its_place_and_its_cure(self):
        for text, place, cure, schema_sees_it in MISTAKES:
            with self.subTest(text):
                self.write("bad.yaml", text)
                message = self.leaklab("check", "bad.yaml", code=2).stderr
                self.assertIn(f"bad.yaml:{place}: ", message)
                self.assertIn(cure, message)
                self.assertFalse(schema_sees_it and self.validator.is_valid(yaml.safe_load(text)))

    def test_nothing_starts_while_any_file_is_wrong(self):
        self.write("a.yaml", "build: touch started\n" + TARGET + LOOP)
        self.write("b.yaml", TARGET + "loop:\n  - runFlow: flow.yaml\n")
        self.write("flow.yaml", "- wait: 1ms\n- wiat: 1ms\n")
        self.assertIn("flow.yaml:2:3: ", self.document("run", ".", code=2)["error"])
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.yaml", "b.yaml", "flow.yaml"])

    def test_aliases_cannot_blow_up_a_small_file(self):
        layers = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
        self.assertIn(
            "too large", self.leaklab("check", self.write("bomb.yaml", "a0: &a0 [x]\n" + layers), code=2).stderr
        )

    def test_anchors_and_merges_are_understood(self):
        self.leaklab(
            "check",
            self.write("a.yaml", TARGET + "loop:\n- http: &a {get: 'http://a'}\n- http: {<<: *a, status: 200}\n"),
            code=0,
        )

    def test_starters_and_examples_pass_the_check_and_the_schema(self):
        for kind in ("node", "jvm"):
            self.leaklab("init", kind, f"{kind}.yaml", code=0)
            uncommented = re.sub(r"(?m)^( *)# (?=[- ]|\w+:)", r"\1", (self.folder / f"{kind}.yaml").read_text())
            self.assertIn("\nbudgets:", self.write(f"{kind}-all.yaml", uncommented).read_text())
        scenarios = self.document("check", ".", EXAMPLES, code=0)["scenarios"]
        self.assertGreater(len(scenarios), 20)
        for scenario in scenarios:
            self.validator.validate(yaml.load((self.folder / scenario["file"]).read_text(), yaml.BaseLoader))

    def test_the_schema_lists_the_keys_that_the_program_accepts(self):
        properties = self.schema["properties"]
        for text, listed in (
            ("zzz: 1\n", properties),
            ("target: {zzz: 1}\n", properties["target"]["properties"]),
            (TARGET + "loop: [zzz]\n", self.schema["definitions"]["step"]["anyOf"][1]["properties"]),
        ):
            message = self.leaklab("check", self.write("a.yaml", text), code=2).stderr
            self.assertEqual(set(re.search(r"\(valid: (.*)\)", message)[1].split(", ")), set(listed))

    def test_init_overwrites_nothing(self):
        self.write("scenario.yaml", "mine")
        self.leaklab("init", "node", code=2)
        self.assertEqual((self.folder / "scenario.yaml").read_text(), "mine")

    def test_tags_select_scenarios(self):
        self.write("a.yaml", "tags: [daily]\n" + TARGET + LOOP)
        self.write("b.yaml", "tags: [release]\n" + TARGET + LOOP)
        self.assertEqual(
            [found["name"] for found in self.document("check", ".", "--tag", "release")["scenarios"]], ["b"]
        )
        self.leaklab("run", ".", "--tag", "weekly", code=2)

    def test_bad_usage_exits_2_with_a_hint(self):
        for arguments, hint in (
            (["rnu"], 'did you mean "run"'),
            (["run"], "usage:"),
            (["run", "a", "--jsno"], "--json"),
            (["run", "a", "--set", "A"], "NAME=VALUE"),
            (["run", "a", "--home"], "needs a value"),
            (["run", "absent.yaml"], "absent.yaml: No such file"),
            (["report", "1"], "no runs are stored"),
        ):
            self.assertIn(hint, self.leaklab(*arguments, code=2).stderr)

    def test_every_command_has_help(self):
        commands = re.findall(r"(?m)^  (\w+) ", self.leaklab("--help", code=0).stdout)
        self.assertIn("run", commands)
        for command in commands:
            self.assertIn("--json", self.leaklab(command, "--help", code=0).stdout)
