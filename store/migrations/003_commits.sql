ALTER TABLE runs ADD COLUMN purpose TEXT NOT NULL DEFAULT 'run'; -- or what it was measured for: verify, bisect, baseline
ALTER TABLE scans ADD COLUMN commit_id TEXT;
ALTER TABLE scans ADD COLUMN reuse_key TEXT; -- equal for scans of one commit by one scenario; NULL when unknown
CREATE INDEX scans_by_reuse_key ON scans (reuse_key);

-- One verification or bisection.
CREATE TABLE inquiries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    started_at TEXT NOT NULL,
    verdict TEXT,
    document TEXT -- JSON; NULL until it ends
);
