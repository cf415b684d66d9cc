"""A day of reports from simulated users, and their figures worked out the plain way."""

import math
import random
from collections import defaultdict

MEGABYTE, LIMIT = 1 << 20, 512 << 20
PAGES = {"home": 1.0, "search": 1.1, "player": 1.5, "album": 1.25, "settings": 0.9}
VERSIONS = {"2.3.1": 1.0, "2.4.0": 1.15, "2.2.7": 0.95}
MODELS = ["Pixel 8", "Galaxy S23", "Redmi Note 12", "Mate 60", "Galaxy A14", "Moto G54"]


def reports_of(user, chance, begin, end, samples):
    [version], model = chance.choices(list(VERSIONS), [5, 4, 1]), chance.choice(MODELS)
    weight = VERSIONS[version] * chance.lognormvariate(0, 0.25)
    for run in range(chance.randint(1, 3)):
        for part in range(chance.randint(1, 2)):
            report = {"id": f"{run}.{part}", "source": f"user-{user}", "run": str(run), "app": "com.example.music"}
            report.update(version=version, model=model, samples=[], events=[], images=[])
            start, pages = chance.uniform(begin, end - 60 * samples), chance.sample(list(PAGES), 3)
            for number in range(samples):
                page, is_startup = pages[3 * number // samples], not part and not number
                load, at = weight * PAGES[page] * chance.uniform(0.8, 1.2), int(start + 60 * number)
                sample = {"at": at, "page": page, "heap": min(LIMIT, int(150 * MEGABYTE * load)), "heap_limit": LIMIT}
                pss = int((160 if is_startup else 270) * MEGABYTE * load)
                sample.update(processes={"main": pss - pss // 5, "player": pss // 5}, startup=is_startup)
                report["samples"].append({**sample, "threads": int(230 * load)})
                if chance.random() < 0.003 * load:
                    report["events"].append({"at": at, "page": page, "kind": "low_memory"})
                if chance.random() < 0.02:
                    report["events"].append({"at": at, "page": page, "kind": "trim_memory", "level": 20})
            large = chance.randint(0, 6) * (page == "album")
            report["images"].append({"at": at, "page": page, "shown": 30, "large": large})
            yield report


def population(users, begin, end, samples=6, seed=1):
    chance = random.Random(seed)
    reports = [report for user in range(users) for report in reports_of(user, chance, begin, end, samples)]
    chance.shuffle(reports)
    return reports


def figures(reports, by):
    rows = defaultdict(lambda: defaultdict(list))
    for report in reports:
        for item in [*report["samples"], *report["events"], *report["images"]]:
            row, user = rows[{**report, **item}[by]], (item["at"] // 86400, report["source"])
            troubles = {"": True, "heap_": item.get("heap", 0) > 0.85 * LIMIT, "thread_": item.get("threads", 0) > 750}
            troubles["low_memory_"] = item.get("kind") == "low_memory"
            for name, applies in troubles.items():
                row[name + "users"] += [user] * applies
                row[name + "runs"] += [(user, report["run"])] * applies
            row["low_memory_events"].append(troubles["low_memory_"])
            row["samples"].append("heap" in item)
            row["images"].append(item.get("shown", 0))
            row["large_images"].append(item.get("large", 0))
            if "heap" in item:
                row["heap"].append(item["heap"])
                row["startup_pss" if item["startup"] else "pss"].append(sum(item["processes"].values()))
    return {name: {key: summarise(key, values) for key, values in row.items()} for name, row in rows.items()}


def summarise(key, values):
    if key.endswith(("users", "runs")):
        return len(set(values))
    if key not in ("heap", "pss", "startup_pss"):
        return sum(values)
    values.sort()
    ranks = {f"p{percent}": values[math.ceil(percent * len(values) / 100) - 1] for percent in (50, 90, 99)}
    return {"count": len(values), "mean": sum(values) / len(values), **ranks}


def compare(case, reports):
    """Counts must be equal, means agree to a byte, and percentiles to 1%. Returns how many figures were compared."""
    compared = 0
    for by in ("version", "model", "page"):
        rows = {row["name"]: row for row in case.api(f"/api/memory?app=com.example.music&by={by}&origin=field")["rows"]}
        expected = figures(reports, by)
        case.assertEqual(rows.keys(), expected.keys())
        for name, row in expected.items():
            for key, value in row.items():
                for part, figure in value.items() if isinstance(value, dict) else [(None, value)]:
                    slack = {None: 0, "count": 0, "mean": 1}.get(part, figure / 100)
                    found = rows[name][key][part] if part else rows[name][key]
                    case.assertAlmostEqual(found, figure, delta=slack, msg=(name, key, part))
                    compared += 1
    return compared
