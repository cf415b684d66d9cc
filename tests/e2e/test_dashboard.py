"""The dashboard in real Chromium, filled by real scans."""
from browser import ENTER, TAB, Browser
from histories import c_service
from lab import eventually
from notices import GitHub, NoticeCase

HOSTILE = "Keep tracks <img src=x onerror=alert(1)></script>"


class DashboardTest(NoticeCase):
    def setUp(self):
        super().setUp()
        self.tracker = self.standin(GitHub)
        self.repository()
        self.lab(plans={"daily": self.plan()}, tickets=self.tickets(self.tracker))
        link = self.serve().announcement["sign_in"]
        self.run_plan(0)
        self.good = self.push("Harmless")
        self.culprit = self.push(HOSTILE, {"service.c": c_service("")}, author="Second Author")
        self.run_plan(1)
        self.deliver_all()
        self.browser = Browser(self)
        self.browser.open(link)

    def arrives(self, path):
        eventually(lambda: self.browser.script("document.readyState + location.pathname") == "complete" + path)

    def test_from_the_digest_to_a_leak_its_commit_and_its_ticket(self):
        browser, issue = self.browser, self.issues()[0]
        self.assertIn("1 of 1", browser.text())
        browser.press("j" + ENTER)
        self.arrives(f"/issues/{issue['fingerprint']}")
        for words in ("load_track", "service.c:7", "Second Author", HOSTILE, self.culprit[:10]):
            self.assertIn(words, browser.text())
        self.assertEqual(browser.script("document.images.length"), 0)
        browser.click("How it was found")
        browser.shows("free(track);")
        self.assertIn(HOSTILE, browser.text())
        browser.call("/back", {})
        self.assertEqual(browser.script("document.querySelector('a.ticket').href"), issue["ticket_url"])
        self.assertTrue(issue["ticket_url"].endswith(f"/issues/{self.tracker.tickets[0].number}"))

        colours = set()
        for key, path in zip("34512", ("/runs", "/trends", "/lab", "/", "/issues")):
            browser.press(key)
            self.arrives(path)
            browser.prefer("dark" if key in "35" else "light")
            colours.add(browser.script("getComputedStyle(document.body).color"))
            loaded = browser.script("performance.getEntriesByType('resource').map((entry) => entry.name)")
            self.assertEqual([name for name in loaded if not name.startswith(self.url)], [])
        self.assertEqual(len(colours), 2)
        browser.press(TAB)
        self.assertEqual(browser.script("document.activeElement.textContent"), "Skip to the content")
        browser.open(self.url + "/compare?before=1&after=2")
        self.assertIn("load_track", browser.text())
        self.assertEqual(browser.errors(), [])

    def test_the_buttons_need_a_token_and_their_jobs_show_live(self):
        browser, page = self.browser, f"/issues/{self.issues()[0]['fingerprint']}"
        browser.click("Sign out")
        browser.shows("this needs a token")
        browser.open(self.url + page)
        browser.fill("Sign in", self.document("token", "reader", "--scope", "read", code=0)["token"])
        browser.shows("as an admin")
        self.assertEqual(browser.script("document.querySelectorAll('main button').length"), 0)
        browser.click("Sign in")
        browser.fill("Sign in", "wrong")
        browser.shows("This token is not known")
        browser.fill("Sign in", self.token.strip())
        self.arrives(page)

        browser.fill("Mute", HOSTILE)
        browser.shows("Unmute")
        self.assertEqual([(issue["state"], issue["muted_reason"]) for issue in self.issues()], [("muted", HOSTILE)])
        browser.click("Unmute")
        eventually(lambda: self.issues()[0]["state"] != "muted")

        self.push("Free tracks", {"service.c": c_service()})
        for press, verdict in (
            (lambda: browser.click("Rerun"), "leak"),
            (lambda: browser.fill("Bisect", self.good), "found"),
            (lambda: browser.fill("Verify", "main"), "fixed"),
        ):
            browser.open(self.url + page)
            press()
            eventually(lambda: browser.script("location.pathname").startswith("/jobs/"))
            job = self.awaits(browser.script("location.pathname").split("/")[2])
            self.assertEqual(job["verdict"], verdict, job)
            eventually(lambda: verdict in browser.script("document.querySelector('h1').innerText").lower())
        browser.click("Sign out")
        browser.shows("Sign in")
