CREATE TABLE store (
    -- Keys the hashes in `erasures`.
    secret BLOB NOT NULL,
    -- Rises with each change to the names or details in `items`, so that readers can cache them.
    catalogue_revision INTEGER NOT NULL
) STRICT;
INSERT INTO store VALUES (randomblob(32), 0);

-- Ids count from 0 with no gaps and are never used again, because runs and models hold them.
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    -- NULL once nothing mentions or describes the item.
    name TEXT,
    -- JSON, for an item that was imported.
    details TEXT
) STRICT;

CREATE TABLE mentions (
    item INTEGER PRIMARY KEY,
    events INTEGER NOT NULL
) STRICT;

CREATE TABLE runs (
    person TEXT NOT NULL,
    events INTEGER NOT NULL,
    packed BLOB NOT NULL
) STRICT;
CREATE INDEX runs_by_person ON runs (person, events);

CREATE TABLE declarations (
    person TEXT,
    id TEXT,
    -- JSON.
    details TEXT NOT NULL,
    PRIMARY KEY (person, id)
) STRICT, WITHOUT ROWID;

-- Ids that turned out to be another person's. That person is never a visitor here.
CREATE TABLE visitors (
    visitor TEXT PRIMARY KEY,
    person TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX visitors_by_person ON visitors (person);

CREATE TABLE erasures (
    person_hash TEXT PRIMARY KEY,
    time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    summary TEXT NOT NULL
) STRICT;

CREATE TABLE model_parts (
    model INTEGER NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (model, part)
) STRICT;
