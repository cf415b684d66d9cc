-- A browser that has signed in to the dashboard.
CREATE TABLE sessions (
    hash TEXT PRIMARY KEY, -- of the cookie's value
    token_hash TEXT NOT NULL, -- of the token that it signed in with
    expires_at REAL NOT NULL
);

-- What a person chose is kept apart from what a bisection found, which comes and goes with the culprit.
ALTER TABLE issues ADD COLUMN assignee TEXT;
UPDATE issues SET assignee = (
    SELECT detail FROM issue_events WHERE issue = issues.fingerprint AND what = 'assigned' ORDER BY id DESC LIMIT 1
);
