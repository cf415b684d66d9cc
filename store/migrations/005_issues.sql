-- One leak, across runs, builds and devices.
CREATE TABLE issues (
    fingerprint TEXT PRIMARY KEY, -- of the first finding
    state TEXT NOT NULL, -- new, known, fixed or returned
    title TEXT NOT NULL,
    finding TEXT NOT NULL, -- JSON: the latest
    leak_count REAL,
    retained_bytes REAL,
    bytes_per_iteration REAL,
    objects_per_iteration REAL,
    is_confirmed INTEGER NOT NULL,
    is_watched INTEGER NOT NULL, -- a daily plan has seen it, so runs by hand no longer change its state
    in_lab INTEGER NOT NULL DEFAULT 0,
    in_field INTEGER NOT NULL DEFAULT 0,
    occurrences INTEGER NOT NULL DEFAULT 0,
    first_seen REAL NOT NULL,
    last_seen REAL NOT NULL,
    round TEXT NOT NULL, -- the run or the plan's job in which it last became new or returned
    first_run INTEGER, -- these two keep their dumps while it is open
    last_run INTEGER,
    rerun TEXT,
    culprit TEXT, -- JSON
    owner TEXT,
    muted_reason TEXT,
    muted_until REAL
);

-- The fingerprints that an issue has had, since a holder can be renamed.
CREATE TABLE fingerprints (
    fingerprint TEXT PRIMARY KEY,
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE
);

-- Where an issue shows: one scenario on one kind of device. It is fixed when it is gone from all.
CREATE TABLE sightings (
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    plan TEXT NOT NULL, -- empty outside a plan
    scenario TEXT NOT NULL,
    device TEXT NOT NULL, -- empty on a host
    run_id INTEGER, -- the latest that had it
    fingerprint TEXT NOT NULL, -- in that run
    good_commit TEXT, -- the last one without it, until a bisection has answered
    bad_commit TEXT,
    is_open INTEGER NOT NULL,
    PRIMARY KEY (issue, plan, scenario, device)
);
CREATE INDEX sightings_by_place ON sightings (plan, scenario, device);

CREATE TABLE issue_events (
    id INTEGER PRIMARY KEY,
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    unique_key TEXT UNIQUE, -- so that a job that runs again counts nothing twice
    round TEXT,
    at REAL NOT NULL,
    what TEXT NOT NULL,
    detail TEXT,
    run_id INTEGER,
    inquiry INTEGER,
    commit_id TEXT,
    device TEXT,
    bytes_per_iteration REAL
);
CREATE INDEX issue_events_by_issue ON issue_events (issue, id);
CREATE INDEX issue_events_by_round ON issue_events (round);

-- The scan that counted, for each scenario and kind of device of a plan's job.
CREATE TABLE plan_scans (
    plan TEXT NOT NULL,
    scenario TEXT NOT NULL,
    device TEXT NOT NULL,
    job_id INTEGER NOT NULL,
    at REAL NOT NULL,
    run_id INTEGER NOT NULL,
    commit_id TEXT,
    verdict TEXT NOT NULL,
    heap REAL, -- these two after the first collection, before a leak has raised them
    pss REAL,
    leak_rate REAL, -- bytes per iteration, of all its leaks
    PRIMARY KEY (plan, scenario, device, job_id)
);

CREATE TABLE issue_devices (
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    device TEXT NOT NULL,
    PRIMARY KEY (issue, device)
);

-- At most one for each issue. What to send follows from comparing it with its issue, so nothing can get lost on the way.
CREATE TABLE tickets (
    issue TEXT PRIMARY KEY REFERENCES issues ON DELETE CASCADE,
    status TEXT NOT NULL DEFAULT 'wanted', -- then unsure, while its creation has no answer; open, closed or wont_fix
    round TEXT, -- that asked for it
    tracker TEXT,
    reference TEXT,
    url TEXT,
    told_culprit TEXT,
    creations INTEGER NOT NULL DEFAULT 0, -- how often it was sent, so that only one sender gets to
    sent_at REAL,
    checked_at REAL NOT NULL DEFAULT 0, -- the issue's last sighting when its status was last read
    failures INTEGER NOT NULL DEFAULT 0,
    due_at REAL NOT NULL DEFAULT 0,
    error TEXT
);

-- One digest for one chat.
CREATE TABLE messages (
    channel TEXT NOT NULL,
    job_id INTEGER NOT NULL,
    plan TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'wanted', -- then unsure, while it has no answer; sent
    failures INTEGER NOT NULL DEFAULT 0,
    due_at REAL NOT NULL DEFAULT 0,
    error TEXT,
    PRIMARY KEY (channel, job_id)
);

-- A service has asked to be left alone until then.
CREATE TABLE holds (
    channel TEXT PRIMARY KEY,
    until_at REAL NOT NULL
);
