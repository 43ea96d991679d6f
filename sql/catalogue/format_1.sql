-- The catalogue (SQLite). Times are UTC, in ISO 8601; `preferences`, `meta`, `files`, `pages` and `view` are JSON.
CREATE TABLE workspaces (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    created TEXT NOT NULL,
    preferences TEXT NOT NULL DEFAULT '{}'
);

-- The highest version of a name is the current one; the one before it is kept for undo.
CREATE TABLE items (
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    saved TEXT NOT NULL,
    meta TEXT NOT NULL,
    files TEXT NOT NULL,
    PRIMARY KEY (workspace, kind, name, version)
);

CREATE TABLE links (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    token_hash TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    pages TEXT NOT NULL,
    detail INTEGER NOT NULL,
    view TEXT NOT NULL,
    created TEXT NOT NULL,
    expires TEXT,
    revoked TEXT
);

-- The links that each browser has opened.
CREATE TABLE grants (
    browser_hash TEXT NOT NULL,
    link TEXT NOT NULL REFERENCES links ON DELETE CASCADE,
    used TEXT NOT NULL,
    PRIMARY KEY (browser_hash, link)
);

CREATE TABLE events (
    workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    detail TEXT NOT NULL
);
CREATE INDEX events_by_workspace ON events (workspace, at);

PRAGMA user_version = 1;
