package dev.tacit.protocol.table;

/** What a column of an encrypted table is stored for. Any column can be returned. */
public enum Role {
  /** Conditions, GROUP BY, MIN and MAX. */
  FILTER,
  /** SUM, AVG and the other statistics of a number. */
  SUM,
  /** Ranges, LIKE, MIN and MAX on text of over 1,024 distinct values. It includes FILTER. */
  SEARCH
}
