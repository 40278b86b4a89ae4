/** Writes a whole table, public or encrypted, as CSV or Parquet. */
package dev.tacit.sdk.export;
