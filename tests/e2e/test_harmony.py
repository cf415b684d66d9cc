"""Scans through a stand-in for hdc, of a phone whose app is a live Node process."""

from lab import leaks
from phones import APP, PhoneCase, start_harmony, start_hdc, write_package


class HarmonyTest(PhoneCase):
    def harmony(self, *planted, **settings):
        return start_harmony(self, start_hdc(self), planted, **settings)

    def scan_hap(self, verdict, **target):
        return self.scan_app(verdict, target={"kind": "harmony", "app": APP, **target}, step_timeout="2s")

    def test_a_leaking_page_is_found_with_the_kind_of_handle_and_its_fixed_twin_passes(self):
        phone = self.harmony(installed=False)
        for planted, handle in (("page", None), ("global_handle", "global"), ("local_handle", "local")):
            with self.subTest(planted):
                phone.hiview = planted == "page"
                write_package(self, "app.hap", [planted])
                scan = self.scan_hap("leak", install="app.hap")
                self.assertEqual(len(leaks(scan)), 1)
                self.assertIn("PlayerPage", scan["findings"][0]["class"])
                self.assertEqual(scan["findings"][0].get("handle"), handle)
        write_package(self, "app.hap", signature="other")
        self.assertIn("entered player 10 times", self.scan_hap("clean", install="app.hap")["work"])
        self.assertEqual(phone.files.names("/data/log/faultlog/temp"), [])

    def test_faults_are_named_although_hdc_exits_with_0(self):
        phone = self.harmony()
        self.lab(lease={"reconnect": "1s"})
        phone.on("uiInput click", do=phone.restart, nth=3, after=True)
        self.assertIn(f"the process {APP} ended or was restarted", self.scan_hap("not_measured")["reason"])
        phone.half_dumps = 2
        self.assertIn("cut short", self.scan_hap("not_measured")["reason"])
        phone.on("uiInput click", do=phone.pull_cable, nth=2)
        self.assertIn("the device was lost", self.scan_hap("not_measured")["reason"])
        phone.replug()
        phone.authorised = False
        self.assertIn("has not authorised", self.scan_hap("not_measured")["reason"])

    def test_a_release_build_is_scanned_by_counters(self):
        self.harmony(debuggable=False)
        self.assertIn("by counters alone", self.scan_hap("clean")["reason"])
