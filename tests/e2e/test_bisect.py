"""`bisect`, on generated repositories with real builds and scans."""
import json
import signal
import subprocess

from histories import (
    BY_SETTING,
    CACHES,
    CLOSES,
    GIT_ENV,
    OPENS,
    History,
    c_files,
    c_scenario,
    c_service,
    git,
    node_files,
    node_scenario,
    node_service,
)
from lab import LEAKLAB, LabCase, eventually

FLIP = {"settings.h": "#define MODE 1\n"}


class Case(LabCase):
    def setUp(self):
        super().setUp()
        self.env.update(GIT_ENV, XDG_CACHE_HOME=str(self.folder / "cache"))
        self.history = History(self.folder / "app")

    def begin(self, files, scenario):
        self.history.commit("good", {**files, "leaks.yaml": json.dumps(scenario)})

    def arguments(self, folder="app"):
        ids = self.history.ids or self.history.write()
        return ["bisect", f"{folder}/leaks.yaml", "--good", ids["good"], "--bad", "HEAD"]

    def bisect(self, verdict, *arguments, folder="app", env=None):
        document = self.document(
            *self.arguments(folder), *arguments, code=0 if verdict in ("found", "ranked") else 3, env=env
        )
        self.assertEqual(document["verdict"], verdict, document["reason"])
        return document

    def finds(self, name, *arguments, **options):
        document = self.bisect("found", *arguments, **options)
        self.assertEqual(document["culprit"]["commit"], self.history.ids[name], document["tests"])
        return document

    def builds(self):
        log = self.folder / "builds.log"
        return log.read_text().split() if log.exists() else []

    def logged(self, **keys):
        return c_scenario(build=f"echo $LEAKLAB_COMMIT >> '{self.folder}/builds.log'; {c_scenario()['build']}", **keys)


class HeapEvidenceTest(Case):
    def test_a_good_hint_finds_one_of_1000_commits_in_four(self):
        history = self.history
        self.begin(node_files(), node_scenario())
        history.pad(200)
        history.commit("track sessions", {"service.js": node_service(OPENS, CLOSES)})
        history.pad(400)
        history.commit("culprit", {"service.js": node_service(OPENS)}, author="Second Author", subject="Simplify")
        history.pad(200)
        history.commit("count sessions", {"service.js": node_service(OPENS, "exports.open = registry.sessions.size;")})
        history.commit("explain", {"README.md": "registry.sessions.add keeps each Session\n"})
        history.pad(196)
        found = self.finds("culprit")
        self.assertEqual((found["commits"], found["commits_tested"]), (1000, 4))
        self.assertEqual((found["culprit"]["author"], found["culprit"]["subject"]), ("Second Author", "Simplify"))
        self.assertEqual(
            found["culprit"]["lines"][0], {"file": "service.js", "line": 22, "change": "removed", "text": CLOSES}
        )
        self.assertEqual([test["objects_per_iteration"] for test in found["tests"]], [0, 0, 1, 1])
        self.assertIn(">culprit</text>", self.page_text(found["report"]))

    def test_an_older_leak_and_a_rename_do_not_mislead(self):
        history = self.history
        self.begin(node_files(CACHES), node_scenario())
        history.pad(9)
        history.commit("culprit", {"service.js": node_service(CACHES, OPENS)})
        history.pad(9)
        history.commit("rename", {"service.js": node_service(CACHES, OPENS, holder="Directory")})
        history.pad(9)
        found = self.finds("culprit")
        self.assertEqual(found["finding"]["holder"], "Directory.sessions")
        self.assertEqual((found["older_names"], found["commits_tested"]), (["Registry.sessions"], 4))
        self.assertEqual({test["result"] for test in found["tests"]}, {"leak", "other"})
        self.assertIn("its parent only other ones", found["reason"])

    def rewrite(self, change):
        self.begin(node_files(), node_scenario())
        self.history.pad(2)
        self.history.commit("culprit", {"service.js": node_service(OPENS)})
        self.history.pad(2)
        renamed = node_service(OPENS, holder="Directory").replace("sessions", "visits").replace("Session", "Visit")
        self.history.commit("rewrite", {"service.js": change(renamed)}, author="Second Author")
        self.history.pad(2)

    def test_a_rename_of_both_holder_and_class_is_followed_even_as_the_objects_grow(self):
        self.rewrite(lambda code: code.replace("Array(40)", "Array(200)"))
        found = self.finds("culprit")
        self.assertEqual([commit["commit"] for commit in found["renames"]], [self.history.ids["rewrite"]])

    def test_a_leak_that_replaces_a_similar_one_blames_nobody(self):
        self.rewrite(lambda code: code.replace("registry.visits.add(session)", "(0, registry).visits.add(session)"))
        unsure = self.bisect("not_measured")
        self.assertRegex(unsure["reason"], "unsure: .*Session, held by Registry.sessions")
        self.assertIsNone(unsure["culprit"])

    def test_a_commit_that_breaks_the_feature_is_not_clean(self):
        self.begin(node_files(), node_scenario())
        self.history.commit("culprit", {"service.js": node_service(OPENS)})
        self.history.commit("break", {"service.js": node_service("return console.error('TypeError: none');", OPENS)})
        self.history.commit("repair", {"service.js": node_service(OPENS)})
        self.finds("culprit")


class SearchTest(Case):
    def test_without_a_hint_it_halves_and_reuses_everything(self):
        self.begin(c_files(BY_SETTING), self.logged())
        self.history.pad(40)
        self.history.commit("culprit", FLIP)
        self.history.pad(23)
        found = self.finds("culprit")
        self.assertEqual((found["commits_tested"], found["culprit"]["lines"]), (2 + 6, []))
        self.assertEqual(len(self.builds()), 8)
        again = self.finds("culprit")
        self.assertEqual((len(self.builds()), {test["reused"] for test in again["tests"]}), (8, {True}))

    def test_wrong_hints_cost_at_most_three_probes(self):
        self.begin(c_files(BY_SETTING), c_scenario())
        for number in range(8):
            self.history.commit(f"decoy {number}", {f"unused{number}.c": "cache = add(load_track());\n"})
            self.history.pad(3)
        self.history.commit("culprit", FLIP)
        self.history.pad(31)
        chosen = [test["chosen"] for test in self.finds("culprit")["tests"]]
        self.assertEqual(chosen.count("hint"), 3)
        self.assertLessEqual(len(chosen), 2 + 3 + 6)

    def test_it_follows_one_leak_among_several(self):
        self.begin(c_files(), c_scenario())
        self.history.commit("small", {"service.c": c_service("")})
        self.history.pad(5)
        self.history.commit("large", {"service.c": c_service("", "load_cover();")})
        self.history.pad(5)
        self.finds("large")
        self.finds("small", "--finding", "load_track")

    def test_a_leak_that_came_back_is_not_its_first_authors(self):
        self.begin(c_files(), c_scenario())
        self.history.pad(9)
        self.history.commit("first", {"service.c": c_service(more="track = load_track(); last = load_track();")})
        self.history.pad(9)
        self.history.commit("fix", {"service.c": c_service()})
        self.history.pad(2)
        self.history.commit("again", {"service.c": c_service("")})
        self.history.pad(2)
        self.finds("again")

    def test_a_renamed_function_and_file_are_followed(self):
        self.begin(c_files(), c_scenario(build="cc -g -o app *.c"))
        self.history.pad(3)
        self.history.commit("culprit", {"service.c": c_service("")})
        self.history.pad(3)
        self.history.commit("rename", {"service.c": None, "player.c": c_service("").replace("load_track", "open_song")})
        self.history.pad(3)
        self.assertEqual([commit["subject"] for commit in self.finds("culprit")["renames"]], ["rename"])

    def test_an_old_leak_that_gets_faster(self):
        self.begin(c_files(more="load_cover();"), c_scenario())
        self.history.pad(3)
        self.history.commit("culprit", {"service.c": c_service(more="for (int i = 0; i < 5; i++) load_cover();")})
        self.history.pad(3)
        self.assertIn("clearly faster", self.finds("culprit")["reason"])

    def test_a_small_step_is_not_blamed_for_a_large_rise(self):
        def leaking(count):
            return c_service(more=f"for (int i = 0; i < {count}; i++) load_cover();")

        self.begin({**c_files(), "service.c": leaking(100)}, c_scenario())
        for count in (148, 151):
            self.history.commit(count, {"service.c": leaking(count)}, subject="change")
        self.finds(148)

    def test_a_fix_that_brings_another_leak_is_no_rename(self):
        self.begin(c_files(), c_scenario())
        self.history.commit("first", {"service.c": c_service("")})
        self.history.commit("culprit", {"service.c": c_service(more="load_cover();").replace("5000", "400")})
        self.finds("culprit")

    def test_commits_that_do_not_build_are_skipped_or_give_a_range(self):
        history = self.history
        self.begin(c_files(BY_SETTING), c_scenario())
        history.pad(2)
        history.commit("break", {"main.c": "nonsense"})
        history.commit("hidden", FLIP)
        history.commit("repair", {"main.c": c_files()["main.c"]})
        history.commit("cover", {"service.c": c_service(BY_SETTING, "load_cover();")})
        history.pad(1)
        self.finds("cover")
        hidden = self.bisect("range", "--finding", "load_track")
        self.assertEqual(hidden["range"], [history.ids[name] for name in ("break", "hidden", "repair")])
        self.assertIsNone(hidden["culprit"])

    def test_ends_that_do_not_fit(self):
        self.begin(c_files(""), c_scenario())
        self.history.pad(2)
        self.history.commit("fix", {"service.c": c_service()})
        self.assertIn("does not leak", self.bisect("not_reproduced")["reason"])
        self.assertIn("every leak", self.bisect("not_reproduced", "--bad", "HEAD~")["reason"])
        self.assertIn(
            "swapped", self.leaklab("bisect", "app/leaks.yaml", "--good", "HEAD", "--bad", "HEAD~2", code=2).stderr
        )
        self.write("app/leaks.yaml", c_scenario(build="false"))
        self.assertIn("the build failed", self.bisect("not_measured")["reason"])

    def test_a_leak_that_one_scan_misses_blames_nobody_else(self):
        """The first scan of the innocent commit's parent misses the leak."""
        once = f"'{self.folder}/missed'"
        command = f"if [ -e marker ] && [ ! -e innocent.c ] && mkdir {once}; then export CALM=1; fi; exec ./app"
        scenario = c_scenario(target={**c_scenario()["target"], "command": command})
        self.begin(c_files('if (!MODE || getenv("CALM")) free(track);'), scenario)
        self.history.pad(1)
        self.history.commit("culprit", FLIP)
        self.history.commit("parent", {"marker": ""})
        self.history.commit("innocent", {"innocent.c": "cache = add(load_track());\n"})
        self.assertTrue(self.finds("culprit")["flaky"])

    def test_suspects_builds_nothing(self):
        self.begin(c_files(), self.logged())
        self.history.pad(5)
        self.history.commit("culprit", {"service.c": c_service(more="load_cover();")})
        self.history.pad(5)
        self.assertIn("run the scenario first", self.bisect("not_measured", "--suspects")["reason"])
        self.assertEqual(
            self.bisect("ranked", "--suspects", "--finding", "load_cover")["suspects"][0]["subject"], "culprit"
        )
        self.assertEqual(self.builds(), [])
        self.leaklab("run", "app/leaks.yaml", code=1)
        ranked = self.bisect("ranked", "--suspects")
        self.assertEqual(
            (ranked["suspects"][0]["subject"], ranked["commits_tested"], self.builds()), ("culprit", 0, [])
        )

    def test_an_artifact_is_fetched_where_there_is_one(self):
        self.begin(c_files(), self.logged(fetch=f"cp '{self.folder}'/$LEAKLAB_COMMIT app"))
        self.history.commit("culprit", {"service.c": c_service("")})
        ids = self.history.write()
        subprocess.run(
            ["cc", "-g", "-o", self.folder / ids["culprit"], "main.c", "service.c"], cwd=self.history.folder, check=True
        )
        self.finds("culprit")
        self.assertEqual(self.builds(), [ids["good"]])

    def test_a_killed_bisection_resumes(self):
        gate = self.folder / "gate"
        scenario = self.logged()
        scenario[
            "build"
        ] += f"; while [ $(wc -l < '{self.folder}/builds.log') -gt 3 ] && [ ! -e '{gate}' ]; do sleep 0.1; done"
        self.begin(c_files(BY_SETTING), scenario)
        self.history.pad(4)
        self.history.commit("culprit", FLIP)
        self.history.pad(11)
        first = self.start(LEAKLAB, *self.arguments(), stderr=subprocess.DEVNULL)
        eventually(lambda: len(self.builds()) == 4)
        first.send_signal(signal.SIGKILL)
        first.wait(30)
        gate.touch()
        found = self.finds("culprit")
        self.assertEqual(len(self.builds()), found["commits_tested"] + 1)


class RepositoriesTest(Case):
    def plain_history(self):
        self.begin(c_files(), c_scenario())
        self.history.pad(3)
        self.history.commit("culprit", {"service.c": c_service("")})
        self.history.commit("later", {"service.c": c_service("") + "\n"})
        self.history.pad(2)
        self.history.write()

    def test_the_checkout_is_never_touched(self):
        self.plain_history()
        app = self.history.folder
        self.write("app/service.c", "half an edit")
        self.write("app/staged.txt", "staged")
        git(app, "add", "staged.txt")

        def files():
            kept = (path for path in app.rglob("*") if path.is_file() and ".leaklab" not in path.parts)
            return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in kept}

        before = files()
        as_in_a_hook = {"GIT_DIR": str(app / ".git"), "GIT_INDEX_FILE": str(app / ".git/index")}
        self.finds("culprit", "--home", app / ".leaklab", env=as_in_a_hook)
        self.assertEqual(files(), before)
        self.assertEqual(list((app / ".leaklab").rglob("service.c")), [])

    def test_a_side_branch_and_a_merge(self):
        history = self.history
        self.begin(c_files("if (!MODE) free(track);"), c_scenario())
        history.pad(3)
        trunk = history.tip
        history.commit("side 1", {"side.txt": "1"}, parents=["good"])
        history.commit("side 2", FLIP)
        history.commit("side 3", {"side.txt": "3"})
        history.commit("merge", {**FLIP, "side.txt": "3"}, parents=[trunk, "side 3"])
        history.commit("other", {"other.txt": ""}, parents=["good"])
        history.commit("evil merge", {"service.c": c_service(BY_SETTING, "load_cover();")}, parents=["merge", "other"])
        history.pad(2)
        self.finds("side 2", "--finding", "load_track")
        self.assertIn("this merge has the leak", self.finds("evil merge")["reason"])

    def test_a_submodule_that_was_never_pushed(self):
        library = History(self.folder / "library")
        library.commit("old", {"settings.h": "#define MODE 0\n"})
        library.commit("new", FLIP)
        ids = library.write()
        modules = f'[submodule "lib"]\n\tpath = lib\n\turl = "{library.folder}"\n'
        files = {**c_files(BY_SETTING), "settings.h": '#include "lib/settings.h"\n', ".gitmodules": modules}
        self.begin({**files, "lib": (ids["old"],)}, c_scenario())
        self.history.pad(1)
        self.history.commit("bump", {"lib": (ids["new"],)})
        self.history.pad(1)
        self.history.write()
        git(self.history.folder, "submodule", "update", "--init")
        library.folder.rename(self.folder / "gone")
        self.finds("bump")

    def test_large_files(self):
        app = self.history.folder
        git(app, "lfs", "install", "--local")
        git(app, "lfs", "track", "settings.h")
        for name, files in (("good", {**c_files(BY_SETTING), "leaks.yaml": c_scenario()}), ("flip", FLIP)):
            for path, content in files.items():
                self.write(f"app/{path}", content)
            git(app, "add", ".")
            git(app, "commit", "-qm", name)
            self.history.ids[name] = git(app, "rev-parse", "HEAD")
        self.assertIn("git-lfs", git(app, "show", "HEAD:settings.h"))
        self.finds("flip")

    def test_shallow_and_partial_clones(self):
        self.plain_history()
        url = self.history.folder.as_uri()
        git(self.history.folder, "config", "uploadpack.allowFilter", "true")
        git(self.folder, "clone", "-q", "--depth", 2, url, "shallow")
        self.assertIn("git fetch --unshallow", self.leaklab(*self.arguments("shallow"), code=2).stderr)
        git(self.folder / "shallow", "fetch", "-q", "--depth", 1, "origin", self.history.ids["good"])
        self.assertIn("git fetch --unshallow", self.leaklab(*self.arguments("shallow"), code=2).stderr)
        git(self.folder / "shallow", "fetch", "-q", "--unshallow")
        self.finds("culprit", folder="shallow")

        git(self.folder, "clone", "-q", "--filter=blob:none", "--sparse", url, "partial")
        packs = sorted((self.folder / "partial/.git/objects").rglob("*"))
        self.finds("culprit", "--fresh", folder="partial")
        self.assertEqual(sorted((self.folder / "partial/.git/objects").rglob("*")), packs)

    def test_a_url_with_the_scenario_read_from_it(self):
        self.plain_history()
        arguments = ["--repo", self.history.folder.as_uri(), "--from", "main", "--good", "main~7", "--bad", "main"]
        found = self.document("bisect", "leaks.yaml", *arguments, code=0)
        self.assertEqual(found["culprit"]["commit"], self.history.ids["culprit"])

    def test_what_cannot_be_read_is_named(self):
        self.write("loose/leaks.yaml", c_scenario())
        self.assertIn(
            "name one with --repo", self.leaklab("bisect", "loose/leaks.yaml", "--good", "HEAD~", code=2).stderr
        )
        git(self.folder / "loose", "init", "-q", "--object-format=sha256")
        self.assertIn(
            "libgit2 cannot read", self.leaklab("bisect", "loose/leaks.yaml", "--good", "HEAD~", code=2).stderr
        )
