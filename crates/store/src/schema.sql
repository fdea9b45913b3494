-- One row.
CREATE TABLE store (
    -- Keys the hashes of forgotten people and of API keys, and signs tokens.
    secret BLOB NOT NULL,
    -- The highest revision in `items`.
    catalogue_revision INTEGER NOT NULL DEFAULT 0,
    -- How many events were ever added or deleted.
    changes INTEGER NOT NULL DEFAULT 0,
    -- The last id in `journal` that was folded into `runs`.
    folded INTEGER NOT NULL DEFAULT 0,
    -- The model in use, how often that has changed, and whether an operator chose it.
    model INTEGER,
    publication INTEGER NOT NULL DEFAULT 0,
    is_pinned INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO store (secret) VALUES (randomblob(32));

-- Ids count from 0 with no gaps and are never used again, because runs and models hold them.
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    -- NULL once nothing mentions or describes the item.
    name TEXT,
    -- JSON, for an item that was imported.
    details TEXT,
    is_deleted INTEGER NOT NULL,
    -- When it last changed, so that a reader's copy can catch up.
    revision INTEGER NOT NULL
) STRICT;
CREATE INDEX items_by_revision ON items (revision);

-- Counts only the events in `runs`.
CREATE TABLE mentions (
    item INTEGER PRIMARY KEY,
    events INTEGER NOT NULL
) STRICT;

CREATE TABLE runs (
    person TEXT NOT NULL,
    events INTEGER NOT NULL,
    -- Of the ids in `packed`. It is in the index, so that a live write seldom reads this table.
    digest BLOB NOT NULL,
    packed BLOB NOT NULL
) STRICT;
CREATE INDEX runs_by_person ON runs (person, events, digest);

-- Recent batches of events, each with a run for every person in it.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    runs BLOB NOT NULL
) STRICT;

CREATE TABLE declarations (
    person TEXT,
    id TEXT,
    -- JSON.
    details TEXT NOT NULL,
    PRIMARY KEY (person, id)
) STRICT, WITHOUT ROWID;

-- Ids rise with the clock.
CREATE TABLE slates (
    id INTEGER PRIMARY KEY,
    person TEXT,
    packed BLOB NOT NULL
) STRICT;
CREATE INDEX slates_by_person ON slates (person);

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

-- Keyed hashes of a forgotten person with the id of one of their last facts. A retry that gives
-- an id and no time is known by nothing else.
CREATE TABLE erased_ids (hash INTEGER PRIMARY KEY) STRICT;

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

CREATE TABLE keys (
    id TEXT PRIMARY KEY,
    -- JSON, with a keyed hash of the key.
    details TEXT NOT NULL
) STRICT, WITHOUT ROWID;
