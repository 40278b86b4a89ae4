ALTER TABLE grants ADD COLUMN expires BIGINT;

-- The grants that their grantees have declined. A row outlasts its grant.
CREATE TABLE declined (
  grantee     TEXT NOT NULL,
  owner       TEXT NOT NULL,
  lookup_name TEXT NOT NULL,
  PRIMARY KEY (grantee, owner, lookup_name)
);

-- The epsilon that each tenant has spent on each table, in millionths.
CREATE TABLE allowances (
  tenant      TEXT   NOT NULL,
  owner       TEXT   NOT NULL,
  lookup_name TEXT   NOT NULL,
  spent       BIGINT NOT NULL,
  PRIMARY KEY (owner, lookup_name, tenant)
);

-- The seed of each noisy request's noise, by its digest, and the JSON of its Spending.
CREATE TABLE paid_requests (
  tenant   TEXT   NOT NULL,
  request  TEXT   NOT NULL,
  at       BIGINT NOT NULL,
  seed     TEXT   NOT NULL,
  spending TEXT   NOT NULL,
  PRIMARY KEY (tenant, request)
);
CREATE INDEX paid_requests_by_time ON paid_requests (at);

-- What allowed only aggregates goes on giving exact ones. Within a JSON string, a quote is escaped.
UPDATE table_versions SET definition = REPLACE(definition, '"aggregatesOnly":true',
  '"aggregatesOnly":true,"protection":{"kind":"exact","minGroup":10}');
UPDATE grants SET terms = REPLACE(terms, '"rows":false',
  '"rows":false,"protection":{"kind":"exact","minGroup":10}');
