-- A released migration is never edited: a change is a new file.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0
);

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
    details TEXT NOT NULL -- JSON: what is only shown, never queried
);
CREATE INDEX scans_by_run ON scans (run_id);

-- One row for each metric, so that a new metric needs no migration.
CREATE TABLE samples (
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    position INTEGER NOT NULL,
    metric TEXT NOT NULL,
    value REAL NOT NULL,
    seconds REAL NOT NULL,
    iteration INTEGER NOT NULL,
    collected INTEGER NOT NULL,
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
    summary TEXT NOT NULL -- JSON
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
