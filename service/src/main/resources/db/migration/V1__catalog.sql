CREATE SEQUENCE table_versions;

-- The current version of each table. lookup_name is the name in lower case.
CREATE TABLE stored_tables (
  tenant      VARCHAR(128) NOT NULL,
  lookup_name VARCHAR(256) NOT NULL,
  version     BIGINT       NOT NULL,
  -- A StoredTable as JSON.
  definition  TEXT         NOT NULL,
  PRIMARY KEY (tenant, lookup_name)
);
