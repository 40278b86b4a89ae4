-- One schema for SQLite and PostgreSQL. Times are milliseconds since 1970, and lookup_name is a
-- table's name in lower case.

-- One row. Its id also names a blob, which ties this catalog to its storage.
CREATE TABLE installation (
  only_row INTEGER PRIMARY KEY,
  id       TEXT NOT NULL
);

-- A removed tenant keeps its row, so that nobody inherits its name and audit log.
CREATE TABLE tenants (
  id           TEXT PRIMARY KEY,
  removed      INTEGER NOT NULL DEFAULT 0,
  last_version BIGINT  NOT NULL DEFAULT 0
);
INSERT INTO tenants (id) VALUES ('default');

CREATE TABLE tokens (
  id      TEXT PRIMARY KEY,
  sha256  TEXT   NOT NULL UNIQUE,
  tenant  TEXT   NOT NULL,
  name    TEXT   NOT NULL,
  role    TEXT   NOT NULL,
  created BIGINT NOT NULL,
  expires BIGINT
);

-- The current version of each table. The times are those of a linked table.
CREATE TABLE stored_tables (
  tenant      TEXT   NOT NULL,
  lookup_name TEXT   NOT NULL,
  version     BIGINT NOT NULL,
  checked     BIGINT,
  refresh_at  BIGINT,
  PRIMARY KEY (tenant, lookup_name)
);

-- The current versions, and older ones while they are pinned, as the JSON of StoredTable.
CREATE TABLE table_versions (
  tenant      TEXT   NOT NULL,
  version     BIGINT NOT NULL,
  lookup_name TEXT   NOT NULL,
  definition  TEXT   NOT NULL,
  PRIMARY KEY (tenant, version)
);

CREATE TABLE grants (
  grantee     TEXT   NOT NULL,
  owner       TEXT   NOT NULL,
  lookup_name TEXT   NOT NULL,
  version     BIGINT NOT NULL,
  terms       TEXT   NOT NULL,
  PRIMARY KEY (grantee, owner, lookup_name)
);

-- Whatever holds blobs, versions or jobs for a while. What it holds goes when it does.
CREATE TABLE leases (
  id      TEXT PRIMARY KEY,
  tenant  TEXT   NOT NULL,
  kind    TEXT   NOT NULL,
  expires BIGINT NOT NULL,
  outcome TEXT
);
CREATE INDEX leases_by_kind ON leases (tenant, kind);
CREATE INDEX leases_by_expiry ON leases (expires);

CREATE TABLE pins (
  lease       TEXT   NOT NULL,
  tenant      TEXT   NOT NULL,
  lookup_name TEXT   NOT NULL,
  version     BIGINT NOT NULL,
  PRIMARY KEY (lease, lookup_name)
);

-- A blob has a row before its first byte is written. A retired one names the last version with it.
CREATE TABLE blobs (
  name        TEXT PRIMARY KEY,
  tenant      TEXT   NOT NULL,
  state       TEXT   NOT NULL,
  since       BIGINT NOT NULL,
  bytes       BIGINT NOT NULL DEFAULT 0,
  lease       TEXT,
  lookup_name TEXT,
  version     BIGINT
);
CREATE INDEX blobs_by_state ON blobs (state);
CREATE INDEX blobs_by_lease ON blobs (lease);

-- Which replica holds each plan, and the JSON of its Outline.
CREATE TABLE plans (
  id      TEXT PRIMARY KEY,
  tenant  TEXT NOT NULL,
  outline TEXT NOT NULL,
  replica TEXT NOT NULL
);

CREATE TABLE jobs (
  id       TEXT PRIMARY KEY,
  tenant   TEXT    NOT NULL,
  lease    TEXT    NOT NULL,
  ticket   TEXT    NOT NULL,
  replica  TEXT    NOT NULL,
  state    TEXT    NOT NULL,
  progress DOUBLE PRECISION NOT NULL DEFAULT 0,
  attempts INTEGER NOT NULL DEFAULT 1,
  result   TEXT,
  error    TEXT
);
CREATE INDEX jobs_by_state ON jobs (state);

-- A template is stored once, as a JSON string, however often it runs.
CREATE TABLE templates (
  sha256   TEXT PRIMARY KEY,
  template TEXT NOT NULL
);

CREATE TABLE audit (
  id       ${serial_key},
  tenant   TEXT   NOT NULL,
  at       BIGINT NOT NULL,
  subject  TEXT   NOT NULL,
  action   TEXT   NOT NULL,
  target   TEXT   NOT NULL,
  template TEXT
);
CREATE INDEX audit_by_tenant ON audit (tenant, id);
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX audit_by_template ON audit (template);
