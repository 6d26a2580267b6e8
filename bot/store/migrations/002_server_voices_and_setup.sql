ALTER TABLE members RENAME deaf_until TO ignored_until;
ALTER TABLE channels RENAME heard_until TO synced_until;
ALTER TABLE readings RENAME TO history_jobs;

-- Whether the channel also speaks from the other channels that everyone in it may read.
ALTER TABLE channels ADD voice_server INTEGER NOT NULL DEFAULT 0;

-- With `words` in the index, the newest messages that fit in a server's voice are found quickly.
DROP INDEX messages_by_source;
CREATE INDEX messages_by_source ON messages (source_id, message_id, words);

-- The day on which a learned message was written or last edited, counted from 1970 in UTC.
ALTER TABLE messages ADD day INTEGER
    AS (CAST(max((message_id >> 22) / 1000 + 1420070400, edited_at) / 86400 AS INTEGER));
CREATE INDEX messages_by_day ON messages (day, author_id, words) WHERE place_id NOT NULL;

-- The revision at which a file was added. A model from before it is loaded again.
ALTER TABLE channels ADD last_file INTEGER NOT NULL DEFAULT 0;

-- New channels answer mentions. A column's default can only be changed by replacing the column.
ALTER TABLE channels RENAME chatter_mentions TO old_mentions;
ALTER TABLE channels ADD chatter_mentions INTEGER NOT NULL DEFAULT 1;
UPDATE channels SET chatter_mentions = old_mentions;
ALTER TABLE channels DROP old_mentions;

-- A tombstone is erased with its server. Format 1 did not record the server, so it is filled in
-- only where there is no doubt.
ALTER TABLE tombstones ADD server_id INTEGER;
UPDATE tombstones SET server_id = coalesce(
    (SELECT server_id FROM channels WHERE id = tombstones.channel_id),
    (SELECT max(id) FROM servers HAVING count(*) = 1)
);

-- The messages that models are made of. If a channel holds several copies of one message, the
-- copy that was learned in Discord counts, or else the one that was imported first.
DROP VIEW audible_messages;
CREATE VIEW usable_messages AS
SELECT m.*, slots.body
FROM messages m
CROSS JOIN sources ON sources.id = m.source_id AND sources.state = 'live'
CROSS JOIN slots ON slots.id = m.slot_id
WHERE CASE
    WHEN m.place_id NOT NULL THEN (SELECT readable FROM channels WHERE id = m.channel_id)
    ELSE NOT EXISTS (
        SELECT 1 FROM messages twin INDEXED BY messages_by_id
        CROSS JOIN sources ON sources.id = twin.source_id AND sources.state = 'live'
        WHERE twin.message_id = m.message_id AND twin.channel_id = m.channel_id
            AND (twin.place_id NOT NULL OR twin.id < m.id)
    )
END;

-- Erasing a message tells the models in memory. If another copy of it counts from now on, that lies
-- in the middle of the text, where only a reload finds it.
DROP TRIGGER tell_models;
CREATE TRIGGER tell_models AFTER DELETE ON messages
WHEN (SELECT state FROM sources WHERE id = old.source_id) = 'live' BEGIN
    UPDATE channels SET revision = revision + 1, last_erasure = revision + 1,
        unmeasured_words = max(unmeasured_words, 1)
    WHERE id = old.channel_id;
    INSERT INTO erasures SELECT id, revision, old.id FROM channels WHERE id = old.channel_id;
    UPDATE channels SET stamp = random() WHERE id = old.channel_id AND (
        SELECT min(twin.place_id IS NULL AND (old.place_id NOT NULL OR old.id < twin.id))
        FROM messages twin INDEXED BY messages_by_id
        CROSS JOIN sources ON sources.id = twin.source_id AND sources.state = 'live'
        WHERE twin.message_id = old.message_id AND twin.channel_id = old.channel_id
    );
END;

-- A removed source's text is wiped first, since someone may be waiting for that, and its rows are
-- deleted later. This is the last row of `messages` whose text was wiped.
ALTER TABLE sources ADD wiped_until INTEGER NOT NULL DEFAULT 0;

-- A large model with messages in it is stored as a source of kind 'index' whose channel_id is 0.
-- This table says whose messages it holds, and up to which row of `messages`. An index gives its
-- text away, so the triggers below remove it in the transaction that erases any of that text.
CREATE TABLE indexed_channels (
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    last_row INTEGER NOT NULL,
    oldest INTEGER NOT NULL,  -- learned messages with a lower id were left out
    PRIMARY KEY (channel_id, source_id)
) WITHOUT ROWID;
CREATE INDEX indexed_channels_by_source ON indexed_channels (source_id);

CREATE TRIGGER unindex_erased_message AFTER INSERT ON erasures BEGIN
    UPDATE sources SET state = 'removed' WHERE id IN (
        SELECT source_id FROM indexed_channels
        WHERE channel_id = new.channel_id AND last_row >= new.row_id
    );
END;

CREATE TRIGGER unindex_restamped_channel AFTER UPDATE OF stamp ON channels BEGIN
    UPDATE sources SET state = 'removed'
    WHERE id IN (SELECT source_id FROM indexed_channels WHERE channel_id = new.id);
END;

CREATE TRIGGER unindex_deleted_channel AFTER DELETE ON channels BEGIN
    UPDATE sources SET state = 'removed'
    WHERE id IN (SELECT source_id FROM indexed_channels WHERE channel_id = old.id);
END;

-- The last report of a history job, kept until Discord has taken it.
CREATE TABLE history_endings (
    message_id INTEGER PRIMARY KEY,
    place_id INTEGER NOT NULL,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    text TEXT NOT NULL
);

-- The choices with which /setup was last started in a server.
CREATE TABLE setups (
    server_id INTEGER PRIMARY KEY REFERENCES servers ON DELETE CASCADE,
    history INTEGER NOT NULL,
    chiming INTEGER NOT NULL,
    started INTEGER NOT NULL,
    report_place_id INTEGER NOT NULL,
    report_message_id INTEGER,
    state TEXT NOT NULL CHECK (state IN ('running', 'stopping', 'done'))  -- done once reported
);

-- A channel without a row is chosen if everyone can read it.
CREATE TABLE setup_channels (
    channel_id INTEGER PRIMARY KEY REFERENCES channels ON DELETE CASCADE,
    state TEXT NOT NULL CHECK (state IN ('left out', 'chosen', 'awaiting notice', 'started')),
    with_history INTEGER NOT NULL DEFAULT 0,
    told INTEGER NOT NULL DEFAULT 0,  -- it has had a notice since it last began to learn
    run INTEGER,  -- the moment of the Start that last took it up
    seen INTEGER NOT NULL DEFAULT 0,  -- by its history job, once that has ended
    problem TEXT
);
