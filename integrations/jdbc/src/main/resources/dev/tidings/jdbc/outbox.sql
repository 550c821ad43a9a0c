-- The outbox of Tidings, for PostgreSQL. A row is a message that the broker has not yet confirmed.
CREATE TABLE IF NOT EXISTS tidings_outbox (
  service   text        NOT NULL, -- whose relay sends it
  seq       bigint      GENERATED ALWAYS AS IDENTITY,
  channel   text        NOT NULL,
  key_hash  uuid,                 -- a digest of the channel and the key; null without a key
  envelope  text        NOT NULL, -- JSON: id, topic, time, contract, text, headers
  body      bytea       NOT NULL,
  stored_at timestamptz NOT NULL DEFAULT now(),
  attempts  integer     NOT NULL DEFAULT 0, -- how many sends have failed
  failure   text,                 -- why the last one did
  retry_at  timestamptz,          -- until then, neither it nor any row of its key is sent
  PRIMARY KEY (service, seq)
);

CREATE INDEX IF NOT EXISTS tidings_outbox_held ON tidings_outbox (service, key_hash)
  WHERE retry_at IS NOT NULL;
