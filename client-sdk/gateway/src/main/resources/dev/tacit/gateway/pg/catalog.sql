-- PostgreSQL's catalog, as views of a few small tables. A query gets only the definitions that it
-- names, and those that they name. A function x is the macro tacit_x, and information_schema.x is
-- information_x. A macro looks a value up in a map, since a correlated subquery cannot stand in
-- every join. Its parameters are named as no column is. A list of USMALLINT is an int2vector.

CREATE TABLE own_session (user_name TEXT, database TEXT, pid INT, writer BOOLEAN);
CREATE TABLE own_settings (name TEXT, setting TEXT);
CREATE TABLE own_tables (
  oid BIGINT, schema_oid BIGINT, schema TEXT, name TEXT, kind TEXT, encrypted BOOLEAN, row_count BIGINT,
  comment TEXT, query TEXT, writable BOOLEAN);
CREATE TABLE own_columns (
  table_oid BIGINT, place SMALLINT, name TEXT, type_oid BIGINT, modifier INT, nullable BOOLEAN,
  default_value TEXT, identity TEXT, comment TEXT, start BIGINT, step BIGINT);
-- The kind i is an index that is no constraint.
CREATE TABLE own_constraints (
  oid BIGINT, table_oid BIGINT, name TEXT, kind TEXT, places SMALLINT[], parent_oid BIGINT,
  parent_places SMALLINT[], on_delete TEXT, clause TEXT);

CREATE MACRO tacit_version() AS 'PostgreSQL 14.0 (Tacit)';
CREATE MACRO tacit_current_schema() AS 'public';
CREATE MACRO tacit_current_schemas(implicit) AS IF(implicit, ['pg_catalog', 'public'], ['public']);
CREATE MACRO tacit_current_database() AS (SELECT database FROM own_session);
CREATE MACRO tacit_current_user() AS (SELECT user_name FROM own_session);
CREATE MACRO tacit_pg_backend_pid() AS (SELECT pid FROM own_session);
CREATE MACRO tacit_pg_is_in_recovery() AS false;
CREATE MACRO tacit_pg_my_temp_schema() AS 0::BIGINT;
CREATE MACRO tacit_pg_is_other_temp_schema(object_id) AS false;
CREATE MACRO tacit_pg_encoding_to_char(object_id) AS 'UTF8';
CREATE MACRO tacit_pg_client_encoding() AS 'UTF8';
CREATE MACRO tacit_getdatabaseencoding() AS 'UTF8';
CREATE MACRO tacit_pg_get_userbyid(object_id) AS tacit_current_user();
CREATE MACRO own_setting(key) AS (SELECT map(list(lower(name)), list(setting)) FROM own_settings)[lower(key)];
CREATE MACRO tacit_current_setting(key, missing := false) AS
  coalesce(own_setting(key), IF(missing OR key IS NULL, NULL, error('sqlstate 42704')));

CREATE MACRO tacit_quote_ident(word) AS
  IF(regexp_full_match(word, '[a-z_][a-z0-9_]*') AND NOT list_contains(
      (SELECT list(keyword_name) FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'), word),
    word, '"' || replace(word, '"', '""') || '"');
CREATE MACRO tacit_quote_literal(value) AS '''' || replace(value::TEXT, '''', '''''') || '''';
CREATE MACRO tacit_array_lower(items, dimension) AS IF(len(items) > 0, 1, NULL);
CREATE MACRO tacit_array_upper(items, dimension) AS nullif(len(items), 0)::INT;
CREATE MACRO tacit_cardinality(items) AS len(items)::INT;
CREATE MACRO tacit__pg_expandarray(items) AS
  unnest(list_transform(items, lambda item, place: {'x': item, 'n': place::INT}));
CREATE MACRO tacit_pg_get_keywords() AS TABLE
  SELECT keyword_name AS word, IF(keyword_category = 'reserved', 'R', 'U') AS catcode FROM duckdb_keywords();

CREATE VIEW pg_roles AS
  SELECT 10::BIGINT AS oid, user_name AS rolname, false AS rolsuper, true AS rolinherit, false AS rolcreaterole,
    false AS rolcreatedb, true AS rolcanlogin, false AS rolreplication, false AS rolbypassrls,
    -1 AS rolconnlimit, NULL::TEXT AS rolvaliduntil, NULL::TEXT[] AS rolconfig
  FROM own_session;
CREATE VIEW pg_user AS
  SELECT rolname AS usename, oid AS usesysid, false AS usecreatedb, false AS usesuper FROM pg_roles;

CREATE VIEW pg_database AS
  SELECT 1::BIGINT AS oid, database AS datname, 10::BIGINT AS datdba, 6 AS encoding, 'C' AS datcollate,
    'C' AS datctype, false AS datistemplate, true AS datallowconn, -1 AS datconnlimit,
    1663::BIGINT AS dattablespace, NULL::TEXT[] AS datacl
  FROM own_session;

CREATE VIEW pg_settings AS
  SELECT name, setting, NULL::TEXT AS unit, NULL::TEXT AS category, NULL::TEXT AS short_desc, 'string' AS vartype
  FROM own_settings;

CREATE VIEW pg_namespace AS
  SELECT oid::BIGINT AS oid, nspname, 10::BIGINT AS nspowner, NULL::TEXT[] AS nspacl
  FROM (VALUES (11, 'pg_catalog'), (2200, 'public'), (13000, 'information_schema')
    UNION SELECT schema_oid, schema FROM own_tables) t (oid, nspname);

CREATE VIEW own_types AS
  FROM (VALUES
    (16, 'bool', 'boolean', 1, 1000, 'B', 'bool'), (17, 'bytea', 'bytea', -1, 1001, 'U', 'bytea'),
    (19, 'name', 'name', 64, 1003, 'S', 'name'), (20, 'int8', 'bigint', 8, 1016, 'N', 'int8'),
    (21, 'int2', 'smallint', 2, 1005, 'N', 'int2'), (23, 'int4', 'integer', 4, 1007, 'N', 'int4'),
    (25, 'text', 'text', -1, 1009, 'S', 'text'), (26, 'oid', 'oid', 4, 1028, 'N', 'oid'),
    (114, 'json', 'json', -1, 199, 'U', 'json_'), (700, 'float4', 'real', 4, 1021, 'N', 'float4'),
    (701, 'float8', 'double precision', 8, 1022, 'N', 'float8'), (1042, 'bpchar', 'character', -1, 1014, 'S', 'bpchar'),
    (1043, 'varchar', 'character varying', -1, 1015, 'S', 'varchar'), (1082, 'date', 'date', 4, 1182, 'D', 'date_'),
    (1083, 'time', 'time without time zone', 8, 1183, 'D', 'time_'),
    (1114, 'timestamp', 'timestamp without time zone', 8, 1115, 'D', 'timestamp_'),
    (1184, 'timestamptz', 'timestamp with time zone', 8, 1185, 'D', 'timestamptz_'),
    (1186, 'interval', 'interval', 16, 1187, 'T', 'interval_'), (1700, 'numeric', 'numeric', -1, 1231, 'N', 'numeric_'),
    (2950, 'uuid', 'uuid', 16, 2951, 'U', 'uuid_'), (3802, 'jsonb', 'jsonb', -1, 3807, 'U', 'jsonb_'))
    t (id, name, spelling, width, array_id, category, functions);

CREATE VIEW own_all_types AS
  SELECT *, 0 AS element FROM own_types
  UNION ALL SELECT array_id, '_' || name, spelling || '[]', -1, 0, 'A', 'array_', id FROM own_types;

CREATE VIEW pg_type AS
  SELECT id::BIGINT AS oid, name AS typname, 11::BIGINT AS typnamespace, 10::BIGINT AS typowner,
    width::SMALLINT AS typlen, width BETWEEN 1 AND 8 AS typbyval, 'b' AS typtype, category AS typcategory,
    true AS typisdefined, ',' AS typdelim, 0::BIGINT AS typrelid, element::BIGINT AS typelem,
    array_id::BIGINT AS typarray, functions || 'in' AS typinput, functions || 'out' AS typoutput,
    functions || 'recv' AS typreceive, functions || 'send' AS typsend, 'p' AS typstorage, false AS typnotnull,
    0::BIGINT AS typbasetype, -1 AS typtypmod, 0 AS typndims, 0::BIGINT AS typcollation,
    NULL::TEXT AS typdefault, NULL::TEXT[] AS typacl
  FROM own_all_types;

CREATE MACRO tacit_format_type(type_id, modifier) AS
  regexp_replace((SELECT map(list(id), list(spelling)) FROM own_all_types)[type_id::INT], '( with.*)?$',
    CASE WHEN coalesce(modifier, -1) < 0 THEN ''
      WHEN type_id = 1700 THEN format('({},{})', (modifier - 4) // 65536, (modifier - 4) % 65536)
      ELSE format('({})', modifier - IF(type_id IN (1042, 1043), 4, 0)) END || '\1');

CREATE VIEW own_indexes AS
  SELECT c.*, t.schema_oid, t.schema, t.name AS table_name,
    list_transform(c.places, lambda place: names[place]) AS columns
  FROM own_constraints c JOIN own_tables t ON t.oid = c.table_oid
    JOIN (SELECT table_oid AS id, list(tacit_quote_ident(name) ORDER BY place) AS names FROM own_columns GROUP BY 1)
      ON id = t.oid
  WHERE c.kind IN ('p', 'u', 'i');

CREATE VIEW own_relations AS
  SELECT oid, schema_oid, schema, name, kind, row_count, IF(kind = 'v', 0, IF(encrypted, 3, 2)) AS method
  FROM own_tables
  UNION ALL SELECT c.oid, schema_oid, schema, c.name, 'i', 0, 403
  FROM own_constraints c JOIN own_tables t ON t.oid = table_oid WHERE c.kind IN ('p', 'u', 'i');

CREATE VIEW pg_am AS
  SELECT oid::BIGINT AS oid, amname, amtype
  FROM (VALUES (2, 'public', 't'), (3, 'encrypted', 't'), (403, 'btree', 'i')) t (oid, amname, amtype);

CREATE VIEW pg_class AS
  SELECT oid, name AS relname, schema_oid AS relnamespace, kind AS relkind, 10::BIGINT AS relowner,
    row_count::REAL AS reltuples, 0 AS relpages, method::BIGINT AS relam, 0::BIGINT AS reltype,
    (SELECT count(*) FROM own_columns WHERE table_oid = r.oid)::SMALLINT AS relnatts,
    (SELECT count(*) FROM own_constraints c WHERE table_oid = r.oid AND c.kind = 'c')::SMALLINT AS relchecks,
    oid IN (SELECT table_oid FROM own_constraints c WHERE c.kind IN ('p', 'u', 'i')) AS relhasindex,
    -- PostgreSQL keeps references by triggers, and psql looks for none unless this says so.
    oid IN (SELECT unnest([table_oid, parent_oid]) FROM own_constraints c WHERE c.kind = 'f') AS relhastriggers,
    0::BIGINT AS reltablespace, 0::BIGINT AS reltoastrelid, 0::BIGINT AS reloftype, 'p' AS relpersistence,
    'd' AS relreplident, false AS relhasrules, false AS relhassubclass, false AS relrowsecurity,
    false AS relforcerowsecurity, false AS relispartition, true AS relispopulated, false AS relisshared,
    NULL::TEXT AS relpartbound, NULL::TEXT[] AS reloptions, NULL::TEXT[] AS relacl
  FROM own_relations r;

CREATE VIEW pg_attribute AS
  SELECT table_oid AS attrelid, place AS attnum, c.name AS attname, type_oid AS atttypid,
    modifier AS atttypmod, width::SMALLINT AS attlen, 0 AS attndims, NOT nullable AS attnotnull,
    false AS attisdropped, default_value IS NOT NULL AS atthasdef, 0::BIGINT AS attcollation,
    identity AS attidentity, '' AS attgenerated, 'p' AS attstorage, '' AS attcompression,
    -1 AS attstattarget, true AS attislocal, 0 AS attinhcount, NULL::TEXT[] AS attacl,
    NULL::TEXT[] AS attoptions, NULL::TEXT[] AS attfdwoptions
  FROM (FROM own_columns UNION ALL
      SELECT k.oid, list_position(k.places, place)::SMALLINT, a.name, type_oid, modifier, true, NULL, '', NULL, 0, 0
      FROM own_constraints k JOIN own_columns a USING (table_oid)
      WHERE k.kind IN ('p', 'u', 'i') AND list_contains(k.places, place)) c
    JOIN own_types ON id = type_oid;

CREATE VIEW pg_attrdef AS
  SELECT table_oid * 2048 + place AS oid, table_oid AS adrelid, place AS adnum, default_value AS adbin
  FROM own_columns WHERE default_value IS NOT NULL;
CREATE MACRO tacit_pg_get_expr(source, object_id, pretty := true) AS source::TEXT;

CREATE VIEW pg_constraint AS
  SELECT c.oid, c.name AS conname, schema_oid AS connamespace, c.kind AS contype, false AS condeferrable,
    false AS condeferred, true AS convalidated, table_oid AS conrelid, 0::BIGINT AS contypid,
    CASE c.kind WHEN 'c' THEN 0 WHEN 'f' THEN coalesce((
        SELECT min(k.oid) FROM own_constraints k WHERE k.table_oid = c.parent_oid AND k.kind IN ('p', 'u')
          AND list_sort(k.places) = list_sort(c.parent_places)), 0) ELSE c.oid END AS conindid,
    0::BIGINT AS conparentid, parent_oid AS confrelid, IF(c.kind = 'f', 'a', ' ') AS confupdtype,
    on_delete AS confdeltype, IF(c.kind = 'f', 's', ' ') AS confmatchtype, true AS conislocal, 0 AS coninhcount,
    false AS connoinherit, places AS conkey, parent_places AS confkey,
    IF(c.kind = 'c', clause[7:], NULL) AS conbin
  FROM own_constraints c JOIN own_tables t ON t.oid = table_oid WHERE c.kind <> 'i';
CREATE MACRO tacit_pg_get_constraintdef(object_id, pretty := true) AS
  (SELECT map(list(oid), list(clause)) FROM own_constraints WHERE kind <> 'i')[object_id::BIGINT];

CREATE VIEW pg_index AS
  SELECT oid AS indexrelid, table_oid AS indrelid, len(places)::SMALLINT AS indnatts,
    len(places)::SMALLINT AS indnkeyatts, kind <> 'i' AS indisunique, kind = 'p' AS indisprimary,
    false AS indisexclusion, true AS indimmediate, false AS indisclustered, true AS indisvalid,
    true AS indisready, true AS indislive, false AS indisreplident, places::USMALLINT[] AS indkey,
    list_transform(places, lambda place: 0)::USMALLINT[] AS indoption, indoption AS indclass, indoption AS indcollation,
    NULL::TEXT AS indexprs, NULL::TEXT AS indpred
  FROM own_constraints WHERE kind IN ('p', 'u', 'i');

CREATE VIEW pg_indexes AS
  SELECT schema AS schemaname, table_name AS tablename, name AS indexname, NULL::TEXT AS tablespace,
    format('CREATE {}INDEX {} ON {}.{} USING btree ({})', IF(kind = 'i', '', 'UNIQUE '), tacit_quote_ident(name),
      schema, tacit_quote_ident(table_name), array_to_string(columns, ', ')) AS indexdef, oid, columns
  FROM own_indexes;
CREATE MACRO tacit_pg_get_indexdef(object_id, ordinal := 0, pretty := true) AS
  (SELECT map(list(oid), list(list_prepend(indexdef, columns))) FROM pg_indexes)[object_id::BIGINT][ordinal + 1];

CREATE VIEW pg_description AS
  SELECT oid AS objoid, 1259::BIGINT AS classoid, 0 AS objsubid, comment AS description
  FROM own_tables WHERE comment IS NOT NULL
  UNION ALL SELECT table_oid, 1259, place, comment FROM own_columns WHERE comment IS NOT NULL;
CREATE MACRO tacit_col_description(object_id, ordinal) AS
  (SELECT map(list(objoid * 2048 + objsubid), list(description)) FROM pg_description)[object_id::BIGINT * 2048 + ordinal];
CREATE MACRO tacit_obj_description(object_id, catalog := '') AS tacit_col_description(object_id, 0);
CREATE MACRO tacit_shobj_description(object_id, catalog) AS NULL::TEXT;

CREATE MACRO tacit_pg_get_viewdef(object_id, pretty := true) AS
  (SELECT map(list(oid), list(query)) FROM own_tables)[object_id::BIGINT];
CREATE VIEW pg_tables AS
  SELECT schema AS schemaname, name AS tablename, tacit_current_user() AS tableowner, NULL::TEXT AS tablespace,
    oid IN (SELECT indrelid FROM pg_index) AS hasindexes
  FROM own_tables WHERE kind = 'r';
CREATE VIEW pg_views AS
  SELECT schema AS schemaname, name AS viewname, tacit_current_user() AS viewowner, query AS definition
  FROM own_tables WHERE kind = 'v';
CREATE VIEW pg_matviews AS
  SELECT schema AS schemaname, name AS matviewname, tacit_current_user() AS matviewowner, true AS ispopulated,
    query AS definition
  FROM own_tables WHERE kind = 'm';
CREATE VIEW pg_stat_user_tables AS
  SELECT oid AS relid, schema AS schemaname, name AS relname, row_count AS n_live_tup
  FROM own_tables WHERE kind <> 'v';

-- An identity's numbers are described as a sequence, which no statement can name.
CREATE VIEW pg_sequence AS
  SELECT table_oid * 2048 + place AS seqrelid, start AS seqstart, step AS seqincrement,
    IF(step < 0, -1, greatest_value) AS seqmax, IF(step < 0, -greatest_value - 1, 1) AS seqmin, 1 AS seqcache,
    false AS seqcycle, table_oid, c.name AS column_name, t.name || '_' || c.name || '_seq' AS sequence_name
  FROM (SELECT *, CASE type_oid WHEN 21 THEN 32767 WHEN 23 THEN 2147483647 ELSE 9223372036854775807 END AS greatest_value
      FROM own_columns) c JOIN own_tables t ON t.oid = table_oid
  WHERE identity <> '';

-- The types regclass, regtype and regnamespace: to_x gives a name's number, and x_name a number's name.
CREATE MACRO own_key(text) AS regexp_replace(lower(replace(text::TEXT, '"', '')), '^(public|pg_catalog)\.', '');
CREATE VIEW own_names AS
  SELECT oid, IF(schema = 'public', '', tacit_quote_ident(schema) || '.') || tacit_quote_ident(name) AS name, kind
  FROM own_relations
  UNION ALL SELECT seqrelid, tacit_quote_ident(sequence_name), 'S' FROM pg_sequence
  UNION ALL VALUES (1259, 'pg_class', 'r'), (1247, 'pg_type', 'r'), (1255, 'pg_proc', 'r'), (2615, 'pg_namespace', 'r'),
    (2606, 'pg_constraint', 'r'), (1249, 'pg_attribute', 'r'), (1262, 'pg_database', 'r'), (3079, 'pg_extension', 'r');
CREATE MACRO tacit_to_regclass(text) AS coalesce(TRY_CAST(text AS BIGINT),
  (SELECT map(list(key), list(id)) FROM (
    SELECT own_key(name) AS key, arg_max(oid, kind) AS id FROM own_names GROUP BY 1))[own_key(text)]);
CREATE MACRO tacit_regclass_name(object_id) AS
  coalesce((SELECT map(list(oid), list(name)) FROM own_names)[object_id::BIGINT], object_id::TEXT);
CREATE MACRO tacit_to_regtype(text) AS
  (SELECT map(list(key), list(id::BIGINT)) FROM (
    SELECT DISTINCT unnest([name, spelling]) AS key, id FROM own_all_types))[own_key(text)];
CREATE MACRO tacit_regtype_name(object_id) AS tacit_format_type(object_id, -1);
CREATE MACRO tacit_to_regnamespace(text) AS (SELECT map(list(nspname), list(oid)) FROM pg_namespace)[own_key(text)];
CREATE MACRO tacit_regnamespace_name(object_id) AS (SELECT map(list(oid), list(nspname)) FROM pg_namespace)[object_id::BIGINT];
CREATE MACRO own_found(object_id, text) AS coalesce(object_id, IF(text IS NULL, NULL, error('sqlstate 42P01')));

CREATE MACRO tacit_pg_get_serial_sequence(relation, col) AS
  (SELECT map(list(table_oid || ' ' || column_name), list('public.' || tacit_quote_ident(sequence_name)))
    FROM pg_sequence)[tacit_to_regclass(relation) || ' ' || col];

CREATE MACRO tacit_pg_table_is_visible(object_id) AS
  (SELECT map(list(oid), list(schema = 'public')) FROM own_relations)[object_id::BIGINT];
CREATE MACRO tacit_pg_type_is_visible(object_id) AS true;
CREATE MACRO tacit_pg_function_is_visible(object_id) AS true;
CREATE MACRO tacit_pg_collation_is_visible(object_id) AS true;
CREATE MACRO tacit_pg_has_role(role, privilege, more := '') AS true;

-- A user reads each table that is listed. SQL changes only encrypted ones.
CREATE MACRO own_reads(privilege) AS regexp_matches(privilege, '(?i)select|usage|connect');
CREATE MACRO own_may(relation, privilege) AS
  (SELECT map(list(oid), list([true, encrypted AND writable AND kind = 'r'])) FROM own_tables)[
    own_found(tacit_to_regclass(relation), relation)][IF(own_reads(privilege), 1, 2)];
CREATE MACRO tacit_has_table_privilege
  (relation, privilege) AS own_may(relation, privilege), (role, relation, privilege) AS own_may(relation, privilege);
CREATE MACRO tacit_has_any_column_privilege
  (relation, privilege) AS own_may(relation, privilege), (role, relation, privilege) AS own_may(relation, privilege);
CREATE MACRO tacit_has_column_privilege
  (relation, col, privilege) AS own_may(relation, privilege),
  (role, relation, col, privilege) AS own_may(relation, privilege);
CREATE MACRO own_may_create(privilege) AS own_reads(privilege) OR (SELECT writer FROM own_session);
CREATE MACRO tacit_has_schema_privilege
  (schema, privilege) AS own_may_create(privilege), (role, schema, privilege) AS own_may_create(privilege);
CREATE MACRO tacit_has_database_privilege
  (database, privilege) AS own_reads(privilege), (role, database, privilege) AS own_reads(privilege);

CREATE VIEW information_schemata AS
  SELECT tacit_current_database() AS catalog_name, nspname AS schema_name, tacit_current_user() AS schema_owner
  FROM pg_namespace;

CREATE VIEW information_table_privileges AS
  SELECT tacit_current_user() AS grantor, tacit_current_user() AS grantee, tacit_current_database() AS table_catalog,
    schema AS table_schema, name AS table_name, privilege_type, 'NO' AS is_grantable
  FROM own_tables, (VALUES ('SELECT'), ('INSERT'), ('UPDATE'), ('DELETE')) p (privilege_type)
  WHERE privilege_type = 'SELECT' OR (encrypted AND writable AND kind = 'r');
CREATE VIEW information_tables AS
  SELECT tacit_current_database() AS table_catalog, schema AS table_schema, name AS table_name,
    IF(kind = 'r', 'BASE TABLE', 'VIEW') AS table_type, IF(kind = 'r' AND encrypted, 'YES', 'NO') AS is_insertable_into
  FROM own_tables;

CREATE VIEW information_views AS
  SELECT tacit_current_database() AS table_catalog, schema AS table_schema, name AS table_name,
    query AS view_definition, 'NO' AS is_updatable
  FROM own_tables WHERE kind = 'v';

CREATE VIEW information_columns AS
  SELECT tacit_current_database() AS table_catalog, schema AS table_schema, t.name AS table_name,
    c.name AS column_name, place::INT AS ordinal_position, default_value AS column_default,
    IF(nullable, 'YES', 'NO') AS is_nullable, spelling AS data_type,
    IF(type_oid IN (1042, 1043) AND modifier > 0, modifier - 4, NULL) AS character_maximum_length,
    CASE type_oid WHEN 1700 THEN IF(modifier > 0, (modifier - 4) // 65536, NULL) WHEN 700 THEN 24 WHEN 701 THEN 53
      WHEN 20 THEN 64 WHEN 21 THEN 16 WHEN 23 THEN 32 END AS numeric_precision,
    CASE WHEN type_oid = 1700 THEN 10 WHEN category = 'N' THEN 2 END AS numeric_precision_radix,
    CASE WHEN type_oid = 1700 AND modifier > 0 THEN (modifier - 4) % 65536 WHEN type_oid IN (20, 21, 23) THEN 0 END
      AS numeric_scale,
    CASE WHEN type_oid = 1082 THEN 0 WHEN category IN ('D', 'T') THEN IF(modifier < 0, 6, modifier) END
      AS datetime_precision,
    NULL::TEXT AS collation_name, NULL::TEXT AS domain_name, 'pg_catalog' AS udt_schema, y.name AS udt_name,
    IF(identity = '', 'NO', 'YES') AS is_identity,
    CASE identity WHEN 'a' THEN 'ALWAYS' WHEN 'd' THEN 'BY DEFAULT' END AS identity_generation,
    'NEVER' AS is_generated, NULL::TEXT AS generation_expression
  FROM own_columns c JOIN own_tables t ON t.oid = table_oid JOIN own_types y ON id = type_oid;

CREATE VIEW own_named AS
  SELECT tacit_current_database() AS constraint_catalog, schema AS constraint_schema, c.name AS constraint_name,
    tacit_current_database() AS table_catalog, schema AS table_schema, t.name AS table_name, c.*
  FROM own_constraints c JOIN own_tables t ON t.oid = table_oid WHERE c.kind <> 'i';

CREATE VIEW information_table_constraints AS
  SELECT COLUMNS('^constraint_|^table_[csn]'),
    CASE kind WHEN 'p' THEN 'PRIMARY KEY' WHEN 'u' THEN 'UNIQUE' WHEN 'f' THEN 'FOREIGN KEY' ELSE 'CHECK' END
      AS constraint_type, 'NO' AS is_deferrable, 'NO' AS initially_deferred
  FROM own_named;

CREATE VIEW information_key_column_usage AS
  SELECT COLUMNS('^constraint_|^table_[csn]'), a.name AS column_name, list_position(places, place) AS ordinal_position,
    list_position(
      (SELECT k.places FROM own_constraints k, pg_constraint f WHERE f.oid = n.oid AND k.oid = f.conindid),
      parent_places[list_position(places, place)]) AS position_in_unique_constraint
  FROM own_named n JOIN own_columns a ON a.table_oid = n.table_oid AND list_contains(places, place) WHERE kind <> 'c';

CREATE VIEW information_constraint_column_usage AS
  SELECT table_catalog, t.schema AS table_schema, t.name AS table_name, a.name AS column_name, COLUMNS('^constraint_')
  FROM own_named n JOIN own_tables t ON t.oid = IF(n.kind = 'f', parent_oid, n.table_oid)
    JOIN own_columns a ON a.table_oid = t.oid AND list_contains(coalesce(parent_places, places), place);

CREATE VIEW information_referential_constraints AS
  SELECT n.constraint_catalog, n.constraint_schema, n.constraint_name, k.constraint_catalog AS unique_constraint_catalog,
    k.constraint_schema AS unique_constraint_schema, k.name AS unique_constraint_name, 'NONE' AS match_option,
    'NO ACTION' AS update_rule,
    CASE n.on_delete WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' ELSE 'NO ACTION' END AS delete_rule
  FROM own_named n JOIN pg_constraint f ON f.oid = n.oid JOIN own_named k ON k.oid = f.conindid WHERE n.kind = 'f';

CREATE VIEW information_check_constraints AS
  SELECT COLUMNS('^constraint_'), clause[7:] AS check_clause FROM own_named WHERE kind = 'c';

-- Tacit has none of these, and does not tell sizes here.
CREATE MACRO tacit_pg_table_size(object_id) AS NULL::BIGINT;
CREATE MACRO tacit_pg_relation_size(object_id) AS NULL::BIGINT;
CREATE MACRO tacit_pg_total_relation_size(object_id) AS NULL::BIGINT;
CREATE MACRO tacit_pg_database_size(object_id) AS NULL::BIGINT;
CREATE MACRO tacit_pg_size_pretty(bytes) AS bytes || ' bytes';
CREATE MACRO tacit_pg_relation_is_publishable(object_id) AS false;
CREATE MACRO tacit_pg_partition_ancestors(object_id) AS NULL::BIGINT;
CREATE MACRO tacit_pg_get_partkeydef(object_id) AS NULL::TEXT;
CREATE MACRO tacit_pg_get_statisticsobjdef_columns(object_id) AS NULL::TEXT;
CREATE MACRO tacit_pg_get_function_result(object_id) AS NULL::TEXT;
CREATE MACRO tacit_pg_get_function_arguments(object_id) AS NULL::TEXT;
CREATE MACRO tacit_pg_get_triggerdef(object_id, pretty := true) AS NULL::TEXT;
CREATE MACRO tacit_pg_get_ruledef(object_id, pretty := true) AS NULL::TEXT;
CREATE TABLE information_sequences (sequence_catalog TEXT, sequence_schema TEXT, sequence_name TEXT, data_type TEXT,
  start_value TEXT, minimum_value TEXT, maximum_value TEXT, increment TEXT);
CREATE TABLE information_routines (routine_schema TEXT, routine_name TEXT, routine_type TEXT, data_type TEXT);
CREATE TABLE pg_auth_members (roleid BIGINT, member BIGINT, admin_option BOOLEAN);
CREATE TABLE pg_collation (oid BIGINT, collname TEXT, collnamespace BIGINT);
CREATE TABLE pg_depend (classid BIGINT, objid BIGINT, objsubid INT, refclassid BIGINT, refobjid BIGINT,
  refobjsubid INT, deptype TEXT);
CREATE TABLE pg_enum (oid BIGINT, enumtypid BIGINT, enumsortorder REAL, enumlabel TEXT);
CREATE TABLE pg_extension (oid BIGINT, extname TEXT, extnamespace BIGINT, extversion TEXT);
CREATE TABLE pg_inherits (inhrelid BIGINT, inhparent BIGINT, inhseqno INT, inhdetachpending BOOLEAN);
CREATE TABLE pg_opclass (oid BIGINT, opcname TEXT, opcdefault BOOLEAN);
CREATE TABLE pg_policy (
  polrelid BIGINT, polname TEXT, polpermissive BOOLEAN, polroles BIGINT[], polqual TEXT, polwithcheck TEXT, polcmd TEXT);
CREATE TABLE pg_proc (oid BIGINT, proname TEXT, pronamespace BIGINT, proowner BIGINT, prokind TEXT, prorettype BIGINT);
CREATE TABLE pg_publication (oid BIGINT, pubname TEXT, puballtables BOOLEAN);
CREATE TABLE pg_publication_rel (prpubid BIGINT, prrelid BIGINT);
CREATE TABLE pg_range (rngtypid BIGINT, rngsubtype BIGINT, rngmultitypid BIGINT);
CREATE TABLE pg_rewrite (oid BIGINT, rulename TEXT, ev_class BIGINT, ev_enabled TEXT);
CREATE TABLE pg_statistic_ext (
  oid BIGINT, stxrelid BIGINT, stxnamespace BIGINT, stxname TEXT, stxkind TEXT[], stxstattarget INT);
CREATE TABLE pg_tablespace (oid BIGINT, spcname TEXT);
CREATE TABLE pg_trigger (oid BIGINT, tgrelid BIGINT, tgname TEXT, tgenabled TEXT, tgisinternal BOOLEAN,
  tgparentid BIGINT, tgconstraint BIGINT);
