"""Public sample files, against the values that their owners publish. They are not part of the project."""

import os
import unittest
from pathlib import Path

from android import AndroidHeap
from lab import PROJECT, LabCase, classes, vias

CORPUS = Path(os.environ.get("LEAKLAB_CORPUS", PROJECT.parent / "shared" / "corpus"))


@unittest.skipUnless(CORPUS.is_dir(), "set LEAKLAB_CORPUS to the folder of public sample files")
class CorpusTest(LabCase):
    def analyze(self, name, *arguments):
        return self.document("analyze", CORPUS / name, *arguments)

    def object(self, name, object_id):
        return self.analyze(name, "--object", object_id)["object"]

    def test_maestro_flows_are_taken_or_refused_at_their_script(self):
        refused = {"wikipedia-advanced": 13, "repeat": 16, "repeat-times": 8}
        flows = sorted((CORPUS / "maestro").rglob("*.yaml"))
        self.assertEqual(len(flows), 7)
        for flow in flows:
            target = {"kind": "android", "app": "org.wikipedia"}
            path = self.scenario(target=target, setup=[{"runFlow": str(flow)}], loop=["back"])
            message = self.leaklab("check", path, code=2 * (flow.stem in refused)).stderr
            if flow.stem in refused:
                self.assertRegex(message, rf"{flow.name}:{refused[flow.stem]}:3: .* JavaScript")

    def test_dialer(self):
        document = self.analyze("hprof/dialer.hprof", "--object", "0xb0e3c2f8")
        table = classes(document)
        self.assertEqual(document["objects"], 43687)
        self.assertEqual((table["byte[]"]["count"], table["byte[]"]["shallow_bytes"]), (1406, 681489))
        self.assertEqual(table["java.lang.String[]"]["count"], 1396)
        self.assertEqual(
            (document["object"]["name"], document["object"]["retained_bytes"]), ("android.text.Html$HtmlParser", 116492)
        )
        [finding] = document["findings"]
        self.assertEqual(
            (finding["rule"], finding["object_ids"], finding["retained_bytes"]), ("service", ["0xb100ca00"], 836)
        )
        self.assertEqual(vias(finding["path"]), ["sInstance", "mContext"])

    def test_leaked_services_in_every_encoding(self):
        results = []
        for ending in ("hprof", "hprof-conv.hprof", "tailor"):
            name = f"hprof/leak_service_binder.{ending}"
            document = self.analyze(name)
            [finding] = document["findings"]
            self.assertEqual(classes(document)["com.example.leakcanary.LeakyService"]["count"], 3)
            self.assertEqual(sorted(finding["object_ids"]), ["0xb0f83300", "0xb0fa7cb0"])
            self.assertEqual(finding["other_paths"][0][0]["holder"], "(JNI global)")
            for object_id in finding["object_ids"]:
                found = self.object(name, object_id)
                self.assertEqual((found["retained_bytes"], found["path"][0]["via"]), (378, "leakAllTheBinders"))
            trimmed = self.document("trim", CORPUS / name, "-o", "trimmed.gz")["file"]
            self.assertEqual(self.document("analyze", trimmed)["findings"], [finding])
            results.append((document["objects"], document["classes"], finding))
        self.assertEqual(results, [results[0]] * 3)

    def test_instances_before_their_classes(self):
        document = self.analyze("hprof/ahat_RI.hprof", "--object", "0x500001a8")
        plain = [row for row in document["classes"] if row["name"][-1] != "]" and row["name"] != "java.lang.Class"]
        classes_of_primitives = 9
        self.assertEqual(document["objects"], 25018)
        self.assertEqual(sum(row["count"] for row in plain) + classes_of_primitives, 22454)
        self.assertEqual(document["warnings"], [])
        self.assertEqual((document["object"]["class"], document["object"]["references"]), ("java.lang.String", []))

    def test_the_dominator_tree_of_the_memory_analyzer(self):
        name, prefix = "hprof/mat_sun_jdk6_32bit.hprof", "CreateSampleDump$DominatorTestData$"
        document = self.analyze(name, "--object", "0x22e5cd28")
        self.assertIn("1159 dangling references", document["warnings"][0])
        self.assertEqual(document["object"]["retained_bytes"], 224)
        letters, dominators, pending = {}, {}, [document["object"]]
        while pending:
            found = pending.pop()
            if prefix in found["class"] and found["name"] == found["class"] and found["id"] not in letters:
                letters[found["id"]] = found["class"][-1]
                dominators[found["class"][-1]] = found["dominator"]
                pending += self.object(name, found["id"])["references"]
        children = {}
        for letter, dominator in sorted(dominators.items()):
            children[letters.get(dominator)] = children.get(letters.get(dominator), "") + letter
        self.assertEqual(children, {None: "R", "R": "ABCDEHIK", "C": "FG", "D": "L", "G": "J"})

    def test_mappings(self):
        def mapped(mapping, class_name, field):
            heap = AndroidHeap()
            target = heap.static(class_name, field, heap.thing())
            dump = self.write("dump", heap.bytes())
            return self.document("analyze", dump, "--mapping", mapping, "--object", hex(target))["object"]["path"][0]

        for mapping in (CORPUS / "mapping").iterdir():
            self.assertEqual(mapped(mapping, "not.Listed", "a")["holder"], "not.Listed")
        step = mapped(CORPUS / "mapping/sentry_mapping-callback.txt", "io.sentry.samples.instrumentation.ui.g", "a")
        self.assertRegex(step["holder"], r"EditActivity\$\$\w*Lambda")
        step = mapped(CORPUS / "mapping/agp_multidex_mapping.txt", "android.support.a.a", "e")
        self.assertEqual((step["holder"], step["via"]), ("android.support.multidex.MultiDex", "installedApk"))

    def test_the_devtools_example(self):
        name = "v8/devtools-mcp-example.heapsnapshot"
        document = self.analyze(name, "--object", "@25341")
        self.assertEqual((document["objects"], document["total_bytes"]), (27466, 1121496))
        self.assertEqual((document["object"]["class"], document["object"]["dominator"]), ("String", "@7199"))
        self.assertEqual(len(document["object"]["path"]) + 1, 2)
        for object_id, kilobytes, digits in (
            ("@25341", 1.6, 1),
            ("@7199", 84.4, 1),
            ("@7249", 350, 0),
            ("@7195", 60.1, 1),
        ):
            self.assertEqual(round(self.object(name, object_id)["retained_bytes"] / 1000, digits), kilobytes)

    def test_the_devtools_series(self):
        for first, expected in (
            (1, {"NewObject": 2, "InitialObject": -2, "Array": 2}),
            (2, {"NewObject": 5, "Array": 5}),
        ):
            table = classes(
                self.document("diff", *(CORPUS / f"v8/devtools-mcp-heap-{n}.heapsnapshot" for n in (first, first + 1)))
            )
            self.assertEqual({name: table[name]["count_delta"] for name in expected}, expected)
