"""Each trigger is crossed by a real process, and its dump is found in the report."""
from pathlib import Path

from lab import LabCase, do, jvm, node, vias

MEGABYTE_ARRAY = "kept.push(new Array(131072).fill(0.5))"


class Triggered(LabCase):
    def triggered(self, scan, cause, holder=None):
        [dump] = [dump for dump in scan["dumps"] if dump["cause"] == cause]
        self.assertEqual(self.document("analyze", dump["file"])["objects"], dump["analysis"]["objects"])
        self.assertIn(dump["detail"], Path(scan["report"]).read_text())
        if holder:
            self.assertIn(holder, vias(dump["analysis"]["top"][0]["path"]))
        return dump

    def causes(self, scan):
        return {dump["cause"] for dump in scan["dumps"]}


class ThresholdsTest(Triggered):
    def test_threads(self):
        scan = self.scan(
            "clean",
            target=jvm(),
            setup=do("threads 60"),
            loop=do("litter 10"),
            triggers=[{"metric": "threads", "above": 60, "polls": 3}],
        )
        self.assertIn("above 60 for 3 polls in a row", self.triggered(scan, "threads")["detail"])

    def test_descriptors_with_the_default_threshold(self):
        setup = do("for (let i = 0; i < 1000; i++) require('fs').openSync('/dev/null')")
        self.triggered(self.scan("clean", target=node(), setup=setup, loop=do("0")), "fds")

    def test_heap_ratio_with_the_default_threshold(self):
        scan = self.scan(
            "clean",
            target=jvm("-Xmx256m", "-XX:+UseG1GC"),
            loop=do("litter 10"),
            iterations=10,
            setup=[{"repeat": {"times": 3550, "commands": do("keep 65000")}}, {"wait": "2s"}],
        )
        self.triggered(scan, "heap_ratio", "kept")

    def test_heap_and_pss(self):
        scan = self.scan(
            "clean",
            target=node(),
            setup=do(f"for (let i = 0; i < 80; i++) {MEGABYTE_ARRAY}"),
            loop=do("0"),
            triggers=[{"metric": "heap", "above": "50MB"}, {"metric": "pss", "above": "80MB"}],
        )
        self.triggered(scan, "heap", "kept")
        self.triggered(scan, "pss", "kept")

    def test_a_sudden_jump_during_a_step(self):
        later = "void setTimeout(() => kept.push(new Array(5e6).fill(0.5)), 300)"
        scan = self.scan(
            "clean",
            target=node(),
            setup=[*do(later), {"wait": "2s"}],
            loop=do("0"),
            triggers=[{"metric": "heap", "jump": "20MB"}],
        )
        self.assertEqual(self.triggered(scan, "jump", "kept")["iteration"], 0)

    def test_garbage_trips_nothing(self):
        scan = self.scan(
            "clean",
            target=jvm("-Xmx200m", "-XX:+UseSerialGC"),
            loop=do("litter 1000000"),
            triggers=[{"metric": "heap", "above": "20MB", "polls": 1}],
            budgets={"heap": "20MB"},
        )
        self.assertGreater(max(sample.get("heap", 0) for sample in scan["samples"]), 20 << 20)
        self.assertEqual(self.causes(scan), {"scheduled"})

    def test_the_cap(self):
        scan = self.scan(
            "clean",
            target=node(),
            loop=do("0"),
            dumps={"max": 2, "cooldown": 0},
            triggers=[{"metric": "fds", "above": 1}],
        )
        self.assertEqual([dump["cause"] for dump in scan["dumps"]].count("fds"), 2)
        self.assertIn("cap of 2 dumps", scan["warnings"][0])


class OutOfMemoryTest(Triggered):
    def dies_leaking(self, **keys):
        scan = self.scan("leak", iterations=None, **keys)
        self.assertIn("ran out of memory", scan["reason"])
        self.assertIn("kept", vias(scan["findings"][0]["path"]))
        self.assertEqual(scan["findings"][0]["confidence"], "confirmed")
        return scan

    def test_node_is_dumped_at_the_high_water_mark(self):
        scan = self.dies_leaking(
            target=node("--max-old-space-size=64"), loop=do("kept.push(new Array(12000).fill(0.5))")
        )
        self.triggered(scan, "high_water", "kept")

    def test_the_jvm_is_dumped_at_the_high_water_mark(self):
        self.triggered(self.dies_leaking(target=jvm("-Xmx96m"), loop=do("keep 100000")), "high_water", "kept")

    def test_a_leak_that_starts_late_and_kills_fast(self):
        self.dies_leaking(target=node("--max-old-space-size=96"), loop=do("${ITERATION} > 300 && " + MEGABYTE_ARRAY))

    def test_one_huge_allocation_is_not_measured(self):
        scan = self.scan("not_measured", target=jvm("-Xmx96m"), loop=do("keep 500000000"))
        self.assertIn("ran out of memory", scan["reason"])
        self.assertIn("OutOfMemoryError", scan["output"])


class BudgetsTest(Triggered):
    def test_a_broken_budget_is_a_finding(self):
        scan = self.scan(
            "leak",
            target=node(),
            setup=do("kept.push(Buffer.alloc(150e6, 1))"),
            loop=do("0"),
            budgets={"pss": "120MB", "threads": 500},
        )
        self.assertEqual(
            [(f["rule"], f["class"], f["severity"]) for f in scan["findings"]], [("budget", "pss", "leak")]
        )

    def test_the_memory_that_dumps_take_does_not_count(self):
        keys = {"target": node(), "setup": do("for (let i = 0; i < 4e5; i++) kept.push({ i })"), "loop": do("0")}
        scan = self.scan("clean", **keys)
        before_dumps = max(s["pss"] for s in scan["samples"] if s["seconds"] < scan["dumps"][0]["seconds"])
        own_code = 40 << 20  # counts in full only while no other test runs Node; a dump takes several times that
        self.scan("clean", budgets={"pss": int(before_dumps * 1.4) + own_code}, **keys)

    def test_descriptors_that_keep_rising_are_a_leak_without_any_object(self):
        [finding] = self.scan("leak", target=node(), loop=do("require('fs').openSync('/dev/null')"))["findings"]
        self.assertEqual((finding["rule"], finding["objects_per_iteration"]), ("fds", 1))
