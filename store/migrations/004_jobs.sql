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

ALTER TABLE runs ADD COLUMN job_id INTEGER;
ALTER TABLE runs ADD COLUMN attempt INTEGER;
CREATE INDEX runs_by_job ON runs (job_id) WHERE job_id IS NOT NULL;
ALTER TABLE dumps ADD COLUMN bytes INTEGER;
ALTER TABLE dumps ADD COLUMN is_pruned INTEGER NOT NULL DEFAULT 0;
