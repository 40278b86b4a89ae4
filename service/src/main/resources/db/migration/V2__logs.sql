-- Where the log of each table's current version ends.
ALTER TABLE stored_tables ADD COLUMN log_records INTEGER NOT NULL DEFAULT 0;
ALTER TABLE stored_tables ADD COLUMN log_last TEXT NOT NULL DEFAULT '';
ALTER TABLE stored_tables ADD COLUMN log_bytes BIGINT NOT NULL DEFAULT 0;

-- A staged version is kept for as long as the upload that may commit it.
ALTER TABLE table_versions ADD COLUMN upload TEXT;

-- Sealed records, which go with their version.
CREATE TABLE log_records (
  tenant  TEXT    NOT NULL,
  version BIGINT  NOT NULL,
  number  INTEGER NOT NULL,
  sealed  BYTEA   NOT NULL,
  PRIMARY KEY (tenant, version, number),
  FOREIGN KEY (tenant, version) REFERENCES table_versions (tenant, version) ON DELETE CASCADE
);

-- The queue of writers at each table. The lowest ticket whose lease is open has the turn.
CREATE TABLE turns (
  lease       TEXT   NOT NULL,
  tenant      TEXT   NOT NULL,
  lookup_name TEXT   NOT NULL,
  ticket      BIGINT NOT NULL,
  PRIMARY KEY (lease, lookup_name)
);

-- How many numbers each identity column has drawn. Only a table's key tells which column that is.
CREATE TABLE sequences (
  tenant TEXT   NOT NULL,
  id     TEXT   NOT NULL,
  drawn  BIGINT NOT NULL,
  PRIMARY KEY (tenant, id)
);
