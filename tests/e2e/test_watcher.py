"""The watcher agent, in a real JVM."""

from lab import APPS, LabCase, do, jvm, leaks


class WatcherTest(LabCase):
    def scan_screens(self, verdict, keeper, watched="Screens$Player", **keys):
        target = {"kind": "jvm", "command": ["java", str(APPS / "Screens.java")], "ready": {"output": "ready"}}
        target.update(agents=["watcher"], watch=[{"class": watched, "method": "close"}])
        return self.scan(verdict, target=target, loop=do(keeper), iterations=20, **keys)

    def test_closed_objects_that_pile_up_are_confirmed_within_20_iterations(self):
        (found,) = self.scan_screens("leak", "list")["findings"]
        self.assertEqual(
            [found[key] for key in ("rule", "class", "holder", "count", "confidence")],
            ["watched", "Screens$Player", "Screens.listeners", 20, "confirmed"],
        )

    def test_a_single_object_that_stays_triggers_a_dump_and_is_a_finding(self):
        scan = self.scan_screens("leak", "nobody", setup=do("field") + [{"wait": "7s"}])
        self.assertEqual(leaks(scan), [("watched", "Screens.lastScreen")])
        self.assertEqual(scan["dumps"][0]["cause"], "watcher")

    def test_the_clean_twin_passes_although_a_sibling_class_is_kept(self):
        scan = self.scan_screens("clean", "nobody", setup=do("nobody") + [{"wait": "6s"}])
        self.assertEqual([scan["findings"], {dump["cause"] for dump in scan["dumps"]}], [[], {"scheduled"}])

    def test_a_watch_that_never_fires_is_not_measured(self):
        self.assertIn("never called on a Player", self.scan_screens("not_measured", "nobody", "Player")["reason"])

    def test_a_full_heap_is_dumped_although_no_poll_is_due(self):
        target = {**jvm("-Xmx64m", "-XX:+UseSerialGC"), "agents": ["watcher"]}
        fill = [{"repeat": {"times": 36, "commands": do("keep 1000000")}}]
        fill += [{"repeat": {"times": 60, "commands": do("litter 1000000")}}, {"wait": "1s"}]
        keys = {"setup": fill, "loop": do("litter 1"), "iterations": 1, "poll": "1h", "dumps": {"high_water": "50%"}}
        scan = self.scan("not_measured", target=target, **keys)
        self.assertEqual([(dump["cause"], dump["iteration"]) for dump in scan["dumps"]], [("high_water", 0)])
