"""Kills the parts of a lab at random while it works through a queue, then checks that every job ended exactly once."""
import os
import random
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

from lab import LEAKLAB, eventually, free_port
from servers import Postgres
from service import ServiceCase


def ip(*words):
    subprocess.run(["ip", *map(str, words)], check=True, capture_output=True, timeout=30)


class Network:
    """A hub and hosts around it, each a network namespace. None has a way to this machine's own network."""

    def __init__(self, case, hosts):
        self.names = [f"leaklab-{os.getpid()}-{number}" for number in range(hosts + 1)]
        for name in self.names:
            ip("netns", "add", name)
            case.addCleanup(ip, "netns", "delete", name)
            ip("-n", name, "link", "set", "lo", "up")
        hub = self.names[0]
        ip("-n", hub, "address", "add", "10.77.0.1/24", "dev", "lo")
        for number, name in enumerate(self.names[1:], 1):
            ip("-n", hub, "link", "add", f"to{number}", "type", "veth", "peer", "name", "uplink", "netns", name)
            for space, link, own in ((hub, f"to{number}", 1), (name, "uplink", 2)):
                ip("-n", space, "address", "add", f"10.77.{number}.{own}/24", "dev", link)
                ip("-n", space, "link", "set", link, "up")
            ip("-n", name, "route", "add", "10.77.0.1", "via", f"10.77.{number}.1")

    def inside(self, number):
        return ["ip", "netns", "exec", self.names[number]]

    def cut(self, number, action="add"):
        """Its packets vanish, as over a pulled cable."""
        ip("-n", self.names[0], "route", action, "blackhole", f"10.77.{number}.2/32")

    def mend(self, number):
        self.cut(number, "delete")


class ChaosCase(ServiceCase):
    jobs, kills, seed = 40, 8, 1

    def queue_jobs(self, prefix=()):
        """Through the home's own store, while nothing runs yet. Every other job leaks."""
        for name, release in (("clean", "free(track);"), ("leaking", "")):
            text = self.program(name, release, iterations=10, idle="0").read_text()
            for number in range(self.jobs // 2):
                self.write(f"{name}/{name}-{number}.yaml", text)
        for name in ("clean", "leaking"):
            files = sorted(self.folder.glob(f"{name}/{name}-*.yaml"))
            subprocess.run(
                [*prefix, LEAKLAB, "submit", "--any-host", *files],
                cwd=self.folder,
                env=self.env,
                check=True,
                capture_output=True,
                timeout=300,
            )

    def storm(self, starters, rows, events=None):
        """`events` are done when their share of the jobs has ended. Kills are spread over the jobs in the same way."""
        chance, running, victims = random.Random(self.seed), [start() for start in starters], Counter()
        plan = sorted(
            [((number + 0.5) / self.kills * 0.9, None) for number in range(self.kills)] + list((events or {}).items()),
            key=lambda entry: entry[0],
        )
        for share, event in plan:
            eventually(lambda: rows("SELECT count(*) FROM jobs WHERE state = 'done'")[0][0] >= share * self.jobs, 300)
            time.sleep(chance.random() * 0.1)
            if event:
                event()
                continue
            index = chance.randrange(len(running))
            pid = running[index].pid
            children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            try:
                if children and chance.random() < 0.5:
                    os.kill(int(chance.choice(children)), signal.SIGKILL)
                    victims["job"] += 1
                    continue
            except ProcessLookupError:
                pass
            running[index].kill()
            running[index].wait(30)
            victims["worker" if index else "service"] += 1
            running[index] = starters[index]()
        eventually(lambda: rows("SELECT count(*) FROM jobs WHERE state <> 'done'") == [(0,)], 600)
        for process in running:
            self.stop(process)
        self.audit(rows, victims)

    def audit(self, rows, victims):
        jobs = rows("SELECT id, title, verdict, attempt FROM jobs")
        outcomes = Counter(outcome for (outcome,) in rows("SELECT outcome FROM attempts"))
        print(f"{len(jobs)} jobs; killed {dict(victims)}; attempts ended as {dict(outcomes)}")
        self.assertEqual(len(jobs), self.jobs)
        self.assertEqual([job for job in jobs if job[2] != ("leak" if job[1].startswith("leaking") else "clean")], [])
        last = sorted((number, attempt) for number, _, _, attempt in jobs)
        self.assertEqual(sorted(rows("SELECT job_id, attempt FROM attempts WHERE outcome = 'result'")), last)
        self.assertEqual(sorted(rows("SELECT job_id, attempt FROM runs WHERE finished = 1")), last)
        self.assertEqual(rows("SELECT occurrences FROM issues"), [(self.jobs // 2,)])
        self.assertNotIn(None, outcomes)
        self.assertGreater(sum(outcomes.values()), self.jobs, "no kill hit a job")
        eventually(lambda: self.processes_left() == [])

    def on_sqlite(self):
        self.lab(queue={"slots": 3, "retries": 10})
        self.queue_jobs()
        self.storm([self.serve], self.sql)
        self.assertEqual(self.sql("PRAGMA integrity_check"), [("ok",)])

    def on_postgresql(self):
        try:
            network = Network(self, 3)
        except (subprocess.CalledProcessError, FileNotFoundError):
            self.skipTest("only root can make network namespaces")
        server = Postgres("10.77.0.1", network.inside(0))
        self.addCleanup(server.close)
        url, port = server.new_database(), free_port()
        (self.folder / "shared").mkdir()
        self.lab(database=url, storage="shared", queue={"slots": 1, "retries": 10, "lease": "5s"})
        self.queue_jobs(network.inside(0))

        def rows(sql):
            return server.rows(url, sql)

        def cut_off():
            eventually(lambda: rows("SELECT 1 FROM jobs WHERE state = 'running' AND worker = 'host3'"))
            network.cut(3)
            eventually(lambda: rows("SELECT 1 FROM workers WHERE name = 'host3' AND lease_until < lab_now()"))
            network.mend(3)

        def restart():
            server.crash()
            time.sleep(1)
            server.start()

        def worker(number):
            return lambda: self.daemon(
                "worker",
                "--name",
                f"host{number}",
                "--home",
                f"host{number}",
                prefix=network.inside(number),
                log=f"host{number}.log",
            )

        service = [lambda: self.serve("--slots", 0, listen=f"127.0.0.1:{port}", prefix=network.inside(0))]
        self.storm(service + [worker(number) for number in (1, 2, 3)], rows, {0.2: cut_off, 0.6: restart})
        self.assertEqual(rows("SELECT count(DISTINCT worker) FROM attempts WHERE outcome = 'result'"), [(3,)])
        self.assertIn("no answer from the server", self.log("host3.log"))
        for (run,) in rows("SELECT id FROM runs WHERE finished = 1"):
            self.assertTrue((self.folder / f"shared/runs/{run}/report.html").exists())
        self.assertNotIn("hunter2secret", self.log() + self.log("host3.log"))
