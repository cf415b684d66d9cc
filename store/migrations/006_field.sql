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
ALTER TABLE issues ADD COLUMN users INTEGER NOT NULL DEFAULT 0; -- how many of those
