-- The part of PostgreSQL's catalog that psql and drivers read, as views of three small tables.
CREATE TABLE tacit_session (name TEXT);
CREATE TABLE tacit_tables (oid BIGINT, name TEXT, is_view BOOLEAN, encrypted BOOLEAN, row_count BIGINT);
CREATE TABLE tacit_columns (
  table_oid BIGINT, place INT, name TEXT, type_oid INT, modifier INT, nullable BOOLEAN);

CREATE VIEW pg_namespace AS
  SELECT *, 10 AS nspowner FROM (VALUES (11, 'pg_catalog'), (2200, 'public')) t (oid, nspname);

CREATE VIEW pg_type AS
  SELECT *, 11 AS typnamespace, 'b' AS typtype, false AS typnotnull, 0 AS typbasetype, -1 AS typtypmod,
    0 AS typcollation, 0 AS typelem, ',' AS typdelim
  FROM (VALUES
    (16, 'bool', 'boolean', 1, 1000), (20, 'int8', 'bigint', 8, 1016), (25, 'text', 'text', -1, 1009),
    (1082, 'date', 'date', 4, 1182), (1114, 'timestamp', 'timestamp without time zone', 8, 1115),
    (1184, 'timestamptz', 'timestamp with time zone', 8, 1185), (701, 'float8', 'double precision', 8, 1022),
    (21, 'int2', 'smallint', 2, 1005), (23, 'int4', 'integer', 4, 1007), (700, 'float4', 'real', 4, 1021),
    (1042, 'bpchar', 'character', -1, 1014), (1043, 'varchar', 'character varying', -1, 1015),
    (1083, 'time', 'time without time zone', 8, 1183), (1186, 'interval', 'interval', 16, 1187),
    (2950, 'uuid', 'uuid', 16, 2951), (17, 'bytea', 'bytea', -1, 1001), (3802, 'jsonb', 'jsonb', -1, 3807),
    (1700, 'numeric', 'numeric', -1, 1231)) t (oid, typname, spelling, typlen, typarray);

CREATE VIEW pg_class AS
  SELECT oid, name AS relname, 2200 AS relnamespace, IF(is_view, 'm', 'r') AS relkind, 10 AS relowner,
    row_count AS reltuples, 0 AS relam, 0 AS relchecks, 0 AS reltablespace, 0 AS reltoastrelid,
    0 AS reloftype, 'p' AS relpersistence, 'd' AS relreplident, false AS relhasindex, false AS relhasrules,
    false AS relhastriggers, false AS relrowsecurity, false AS relforcerowsecurity, false AS relispartition,
    NULL::TEXT AS relpartbound
  FROM tacit_tables;

CREATE VIEW pg_attribute AS
  SELECT table_oid AS attrelid, place AS attnum, name AS attname, type_oid AS atttypid,
    modifier AS atttypmod, typlen AS attlen,
    NOT nullable AS attnotnull, false AS attisdropped, false AS atthasdef, 0 AS attcollation,
    '' AS attidentity, '' AS attgenerated
  FROM tacit_columns JOIN pg_type ON oid = type_oid;

CREATE VIEW pg_description AS
  SELECT oid AS objoid, 0 AS classoid, 0 AS objsubid, IF(encrypted, 'encrypted', 'public') AS description
  FROM tacit_tables;

CREATE VIEW pg_tables AS SELECT 'public' AS schemaname, name AS tablename FROM tacit_tables WHERE NOT is_view;
CREATE VIEW pg_settings AS FROM (VALUES ('max_index_keys', '32')) t (name, setting);

-- Tacit has none of these.
CREATE TABLE pg_am (oid BIGINT, amname TEXT);
CREATE TABLE pg_attrdef (adrelid BIGINT, adnum INT, adbin TEXT);
CREATE TABLE pg_collation (oid BIGINT, collname TEXT);
CREATE TABLE pg_roles (oid BIGINT, rolname TEXT);
CREATE TABLE pg_inherits (inhrelid BIGINT, inhparent BIGINT, inhseqno INT, inhdetachpending BOOLEAN);
CREATE TABLE pg_publication (oid BIGINT, pubname TEXT, puballtables BOOLEAN);
CREATE TABLE pg_publication_rel (prpubid BIGINT, prrelid BIGINT);
CREATE TABLE pg_policy (
  polrelid BIGINT, polname TEXT, polpermissive BOOLEAN, polroles BIGINT[], polqual TEXT, polwithcheck TEXT, polcmd TEXT);
CREATE TABLE pg_statistic_ext (
  oid BIGINT, stxrelid BIGINT, stxnamespace BIGINT, stxname TEXT, stxkind TEXT[], stxstattarget INT);

CREATE VIEW information_schemata AS SELECT 'tacit' AS catalog_name, 'public' AS schema_name;

CREATE VIEW information_tables AS
  SELECT 'tacit' AS table_catalog, 'public' AS table_schema, name AS table_name,
    IF(is_view, 'VIEW', 'BASE TABLE') AS table_type
  FROM tacit_tables;

CREATE VIEW information_columns AS
  SELECT 'tacit' AS table_catalog, 'public' AS table_schema, t.name AS table_name, c.name AS column_name,
    place AS ordinal_position, NULL::TEXT AS column_default, IF(nullable, 'YES', 'NO') AS is_nullable,
    spelling AS data_type, IF(type_oid IN (1042, 1043), modifier - 4, NULL) AS character_maximum_length,
    IF(type_oid = 1700 AND modifier > 0, (modifier - 4) // 65536, NULL) AS numeric_precision,
    IF(type_oid = 1700 AND modifier > 0, (modifier - 4) % 65536, NULL) AS numeric_scale,
    typname AS udt_name
  FROM tacit_columns c JOIN tacit_tables t ON t.oid = table_oid JOIN pg_type y ON y.oid = type_oid;

CREATE MACRO tacit_version() AS 'PostgreSQL 14.0 (Tacit)';
CREATE MACRO tacit_current_schema() AS 'public';
CREATE MACRO tacit_current_database() AS 'tacit';
CREATE MACRO tacit_current_user() AS (SELECT name FROM tacit_session);
CREATE MACRO pg_get_userbyid(id) AS 'tacit';
CREATE MACRO pg_table_is_visible(id) AS true;
CREATE MACRO pg_relation_is_publishable(id) AS false;
CREATE MACRO pg_get_expr(source, id, pretty := true) AS NULL::TEXT;
CREATE MACRO pg_get_statisticsobjdef_columns(id) AS NULL::TEXT;
CREATE MACRO format_type(type_id, modifier) AS
  regexp_replace((SELECT spelling FROM pg_type known WHERE known.oid = type_id), '( with.*)?$',
    CASE WHEN coalesce(modifier, -1) < 0 THEN ''
      WHEN type_id = 1700 THEN format('({},{})', (modifier - 4) // 65536, (modifier - 4) % 65536)
      ELSE format('({})', modifier - IF(type_id IN (1042, 1043), 4, 0)) END || '\1');
