-- The first released schema. A released migration is never edited: a change is a new file.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    purpose TEXT NOT NULL DEFAULT 'run', -- or what it was measured for: verify, bisect, baseline
    job_id INTEGER,
    attempt INTEGER
);
CREATE INDEX runs_by_job ON runs (job_id) WHERE job_id IS NOT NULL;

CREATE TABLE scans (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    scenario_file TEXT NOT NULL,
    target_kind TEXT NOT NULL,
    verdict TEXT NOT NULL,
    reason TEXT NOT NULL,
    iterations INTEGER NOT NULL,
    seconds REAL NOT NULL,
    details TEXT NOT NULL, -- JSON: what is only shown, never queried
    device TEXT,
    device_model TEXT,
    commit_id TEXT,
    reuse_key TEXT -- equal for scans of one commit by one scenario; NULL when unknown
);
CREATE INDEX scans_by_run ON scans (run_id);
CREATE INDEX scans_by_reuse_key ON scans (reuse_key);

-- One row for each metric, so that a new metric needs no migration.
CREATE TABLE samples (
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    position INTEGER NOT NULL,
    metric TEXT NOT NULL,
    value REAL NOT NULL,
    seconds REAL NOT NULL,
    iteration INTEGER NOT NULL,
    collected INTEGER NOT NULL,
    page TEXT,
    process TEXT, -- NULL for the whole target
    PRIMARY KEY (scan_id, position, metric)
) WITHOUT ROWID;

CREATE TABLE dumps (
    id INTEGER PRIMARY KEY,
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    cause TEXT NOT NULL,
    detail TEXT NOT NULL,
    file TEXT NOT NULL, -- relative to the home, which can then be moved
    iteration INTEGER NOT NULL,
    seconds REAL NOT NULL,
    summary TEXT NOT NULL, -- JSON
    process TEXT,
    bytes INTEGER,
    is_pruned INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX dumps_by_scan ON dumps (scan_id);

CREATE TABLE findings (
    id INTEGER PRIMARY KEY,
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    fingerprint_version INTEGER NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    ignored INTEGER NOT NULL,
    document TEXT NOT NULL -- JSON, with the raw path, from which a later fingerprint can be derived
);
CREATE INDEX findings_by_scan ON findings (scan_id);
CREATE INDEX findings_by_fingerprint ON findings (fingerprint);

-- One verification or bisection.
CREATE TABLE inquiries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    started_at TEXT NOT NULL,
    verdict TEXT,
    document TEXT -- JSON; NULL until it ends
);

-- Times are epoch seconds, by the database's clock.

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    priority TEXT NOT NULL,
    turn REAL NOT NULL, -- when it was submitted, less the head start of its priority; the lowest goes first
    need TEXT NOT NULL, -- JSON: the device or host that it needs. Equal needs make one queue
    spec TEXT NOT NULL, -- JSON: what to do
    notes TEXT, -- JSON: what an attempt has settled, for the next one
    time_limit REAL NOT NULL,
    parent INTEGER, -- the plan's job that submitted it
    unique_key TEXT UNIQUE, -- submitting it again adds nothing
    submitted_at REAL NOT NULL,
    started_at REAL, -- of the first attempt
    ended_at REAL,
    attempt INTEGER NOT NULL DEFAULT 0,
    worker TEXT,
    seat TEXT, -- the device, or the slot of a host, that the latest attempt had
    device TEXT,
    is_cancelled INTEGER NOT NULL DEFAULT 0,
    verdict TEXT,
    reason TEXT,
    result TEXT -- JSON
);
CREATE INDEX jobs_queued ON jobs (state, need, turn) WHERE state = 'queued'; -- without `state`, SQLite prefers jobs_by_state
CREATE UNIQUE INDEX jobs_running ON jobs (seat) WHERE state = 'running';
CREATE INDEX jobs_by_state ON jobs (state, id);
CREATE INDEX jobs_by_parent ON jobs (parent) WHERE parent IS NOT NULL;
CREATE INDEX jobs_of_plans ON jobs (title, id) WHERE kind = 'plan';

CREATE TABLE attempts (
    job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    attempt INTEGER NOT NULL,
    worker TEXT NOT NULL,
    device TEXT,
    started_at REAL NOT NULL,
    ended_at REAL,
    outcome TEXT, -- result, fault, lost, released or cancelled
    reason TEXT,
    log TEXT, -- its last lines
    PRIMARY KEY (job_id, attempt)
);

CREATE TABLE workers (
    name TEXT PRIMARY KEY,
    place TEXT NOT NULL, -- its host and home
    slots INTEGER NOT NULL,
    is_local INTEGER NOT NULL, -- it is the service's own
    lease_until REAL NOT NULL -- its jobs go back to the queue after this
);

CREATE TABLE devices (
    worker TEXT NOT NULL,
    name TEXT NOT NULL,
    seat TEXT NOT NULL,
    document TEXT NOT NULL, -- JSON
    seen_at REAL NOT NULL, -- when it was last connected
    PRIMARY KEY (worker, name)
);

CREATE TABLE schedules (
    plan TEXT PRIMARY KEY,
    rule TEXT NOT NULL, -- its cron line and time zone
    due_at REAL NOT NULL
);

CREATE TABLE tokens (
    name TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    created_at REAL NOT NULL
);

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
    muted_until REAL,
    users INTEGER NOT NULL DEFAULT 0 -- how many rows it has in issue_users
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

-- Days and hours count from 1970, in UTC. No table here holds a user's id: only salted hashes, cut to 60 bits.

CREATE TABLE field_salt (
    only_row INTEGER NOT NULL UNIQUE,
    salt TEXT NOT NULL
);

-- What has been counted: a report, or a user or a run on one day and page. It is forgotten once no report is taken for that day.
CREATE TABLE field_marks (
    day INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    bits INTEGER NOT NULL, -- that it was seen, and with which troubles
    PRIMARY KEY (hash, day)
) WITHOUT ROWID;

-- How much of a daily allowance is used.
CREATE TABLE field_quotas (
    day INTEGER NOT NULL,
    what TEXT NOT NULL,
    used INTEGER NOT NULL,
    PRIMARY KEY (day, what)
);

CREATE TABLE usage (
    app TEXT NOT NULL,
    grain INTEGER NOT NULL, -- 1 if it is of one model, plus 2 if it is of one page
    day INTEGER NOT NULL,
    origin TEXT NOT NULL, -- lab or field
    version TEXT NOT NULL,
    model TEXT NOT NULL,
    page TEXT NOT NULL,
    users INTEGER NOT NULL,
    figures TEXT NOT NULL, -- see model/usage.c
    PRIMARY KEY (app, grain, day, origin, version, model, page)
);

CREATE TABLE usage_apps (
    app TEXT PRIMARY KEY,
    last_day INTEGER NOT NULL
);

CREATE TABLE usage_hours (
    app TEXT NOT NULL,
    page TEXT NOT NULL,
    hour INTEGER NOT NULL,
    users INTEGER NOT NULL,
    troubled INTEGER NOT NULL,
    PRIMARY KEY (app, page, hour)
);

-- In `messages`, the alert of a spike has the negative of its id in place of a job's.
CREATE TABLE spikes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    app TEXT NOT NULL,
    page TEXT NOT NULL,
    users INTEGER NOT NULL,
    troubled INTEGER NOT NULL,
    usual REAL NOT NULL, -- the share of troubled users in the week before
    job_id INTEGER -- that scans the page
);

CREATE TABLE issue_users (
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    hash TEXT NOT NULL,
    PRIMARY KEY (issue, hash)
) WITHOUT ROWID;
