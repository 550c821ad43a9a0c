-- Times are milliseconds since 1970. This file is for SQLite and PostgreSQL alike.

-- Every change first updates this one row, so changes happen one at a time across all servers.
CREATE TABLE write_lock (changes BIGINT NOT NULL);
INSERT INTO write_lock VALUES (0);

CREATE TABLE contracts (
  name     TEXT PRIMARY KEY,
  settings TEXT NOT NULL -- JSON
);

CREATE TABLE versions (
  contract      TEXT NOT NULL REFERENCES contracts,
  version       TEXT NOT NULL,
  state         TEXT NOT NULL,
  deprecation   TEXT, -- JSON
  fingerprint   TEXT NOT NULL,
  description   TEXT NOT NULL,
  registered_at BIGINT NOT NULL,
  registered_by TEXT NOT NULL,
  override      TEXT,
  fields        TEXT NOT NULL, -- the names of its properties, in lower case, to search by
  PRIMARY KEY (contract, version)
);

-- Apart from versions, so that listing those reads no schema.
CREATE TABLE version_files (
  contract TEXT NOT NULL,
  version  TEXT NOT NULL,
  files    TEXT NOT NULL, -- JSON: the text of each file, by path
  PRIMARY KEY (contract, version),
  FOREIGN KEY (contract, version) REFERENCES versions
);

CREATE TABLE manifests (
  digest   TEXT PRIMARY KEY,
  manifest TEXT NOT NULL -- JSON
);

CREATE TABLE instances (
  service     TEXT NOT NULL,
  environment TEXT NOT NULL,
  id          TEXT NOT NULL,
  digest      TEXT NOT NULL REFERENCES manifests,
  since       BIGINT NOT NULL,
  last_seen   BIGINT NOT NULL,
  stopped     BOOLEAN NOT NULL,
  PRIMARY KEY (service, environment, id)
);
CREATE INDEX instances_by_digest ON instances (digest);

CREATE TABLE audit (
  id      BIGINT PRIMARY KEY,
  made_at BIGINT NOT NULL,
  actor   TEXT NOT NULL,
  action  TEXT NOT NULL,
  subject TEXT NOT NULL,
  details TEXT NOT NULL
);
CREATE INDEX audit_by_subject ON audit (subject, id);
