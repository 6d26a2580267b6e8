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
