"""The manual's examples and links fit the product."""
import re

import yaml
from lab import PROJECT, LabCase

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
LAB_KEYS = {"plans", "service", "tickets", "chat", "field", "database", "storage", "devices", "farms"}
PHONE, PROGRAM = {"kind": "android", "app": "com.example.music"}, {"kind": "node", "command": ["node", "app.js"]}


def examples(text):
    """A block that repeats a key shows alternatives."""
    for block in re.findall(r"```yaml\n(.*?)```", text, re.S):
        parts = re.split(r"\n(?=[a-z_]+:)", block)
        keys = [part.split(":")[0] for part in parts]
        yield from (yaml.load(part, yaml.BaseLoader) for part in (parts if len(set(keys)) < len(keys) else [block]))


class ManualTest(LabCase):
    def problems(self, example):
        if isinstance(example, dict) and LAB_KEYS & example.keys():
            lab = self.write("lab.yaml", {"plans": {"daily": {"repo": "."}}, **example})
            scenario = self.scenario(target=PROGRAM, loop=[{"wait": "1s"}])
            secrets = dict.fromkeys(re.findall(r'"env": "(\w+)"', lab.read_text()), "postgres://127.0.0.1/lab")
            done = self.leaklab("check", scenario, "--lab", lab, env=secrets)
            return [done.stderr + done.stdout] * bool(done.returncode)
        example = {"loop": example, "variables": {"TOKEN": "a"}} if isinstance(example, list) else example
        device = {"device": example.pop("device")} if "device" in example else {}
        targets = PROGRAM, PHONE, {"kind": "web", "url": "http://127.0.0.1/"}
        tries = [{"target": {**target, **device}, "loop": [{"wait": "1s"}], **example} for target in targets]
        results = [self.leaklab("check", self.write("example.yaml", scenario)) for scenario in tries]
        return [done.stderr + done.stdout for done in results] if all(done.returncode for done in results) else []

    def test_every_yaml_example_is_valid(self):
        found = [(page.name, example) for page in PAGES for example in examples(page.read_text())]
        self.assertGreater(len(found), 30)
        self.assertEqual([(name, problem) for name, example in found for problem in self.problems(example)], [])

    def test_every_command_and_option_exists(self):
        for page in PAGES:
            text = page.read_text()
            lines = "\n".join(re.findall(r"```sh\n(.*?)```", text, re.S) + re.findall(r"`(leaklab [^`]*)`", text))
            for command, rest in re.findall(r"(?:^|(?<!/lib)[ /])leaklab ([a-z]+)([^#|\n]*)", lines, re.M):
                known = self.leaklab(command, "--help", code=0).stdout
                for option in re.findall(r"--[a-z-]+", rest):
                    self.assertRegex(known, option + r"\b", page.name)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), (page.name, path))
                titles = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
                slugs = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
                self.assertIn(anchor, slugs, (page.name, path))
