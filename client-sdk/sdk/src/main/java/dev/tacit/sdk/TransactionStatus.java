package dev.tacit.sdk;

/** Where a client stands with its transaction. */
public enum TransactionStatus {
  /** Each statement commits by itself. */
  NONE,
  OPEN,
  /** A statement has failed, and only a ROLLBACK can follow. */
  FAILED
}
