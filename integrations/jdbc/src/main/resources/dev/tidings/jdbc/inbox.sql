-- The inbox of Tidings, for PostgreSQL. A row is a message that one handler has applied.
CREATE TABLE IF NOT EXISTS tidings_inbox (
  group_name text        NOT NULL,
  key_hash   uuid        NOT NULL, -- a digest of the handler's name and the message's source and id
  dated      timestamptz NOT NULL, -- the later of its time and its handling; infinity if it has no time
  PRIMARY KEY (group_name, key_hash)
);

CREATE INDEX IF NOT EXISTS tidings_inbox_dated ON tidings_inbox (dated);

-- The date of the newest row that clean-up has deleted. A longer memory does not bring those back.
-- A row named GROUP/CHANNEL/HANDLER instead says when that handler was last in use.
CREATE TABLE IF NOT EXISTS tidings_inbox_horizon (
  group_name text        PRIMARY KEY,
  forgotten  timestamptz NOT NULL
);
