-- A browser that has signed in to the dashboard.
CREATE TABLE sessions (
    hash TEXT PRIMARY KEY, -- of the cookie's value
    token_hash TEXT NOT NULL, -- of the token that it signed in with
    expires_at REAL NOT NULL
);
