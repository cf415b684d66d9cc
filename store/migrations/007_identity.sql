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

-- A mute covers the leak as it was then. Several leaks could share an issue, so that is the last one seen before it.
ALTER TABLE issues ADD COLUMN muted_finding TEXT; -- JSON
UPDATE issues SET muted_finding = coalesce((
    SELECT findings.document FROM issue_events AS seen
    JOIN scans ON scans.run_id = seen.run_id AND scans.name = seen.detail
    JOIN findings ON findings.scan_id = scans.id
    JOIN fingerprints ON fingerprints.fingerprint = findings.fingerprint AND fingerprints.issue = seen.issue
    WHERE seen.issue = issues.fingerprint
        AND seen.id < (SELECT max(id) FROM issue_events WHERE issue = issues.fingerprint AND what = 'muted')
    ORDER BY seen.id DESC, findings.id LIMIT 1
), finding) WHERE muted_reason IS NOT NULL;

-- Only one leak inherits the issue of a fingerprint of version 1.
ALTER TABLE fingerprints ADD COLUMN replaces TEXT;
CREATE UNIQUE INDEX fingerprints_by_predecessor ON fingerprints (replaces);
