package dev.tacit.protocol.table;

/** What a load does to the table that it names. */
public enum LoadMode {
  /** Makes the table, and fails if it exists. */
  CREATE,
  /** Adds rows to a table that exists. */
  APPEND,
  /** Makes the table, in place of any of that name. */
  REPLACE
}
