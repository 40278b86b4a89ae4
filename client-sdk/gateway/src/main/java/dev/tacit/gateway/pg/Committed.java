package dev.tacit.gateway.pg;

/**
 * The changes that a client could take to be undone by a failure, and that stay. Its error names
 * them.
 */
final class Committed {
  /** The statements since the client last heard that the gateway is ready. */
  private int statements;

  private String head = "";
  private long rows;

  /** The rows of the run of like statements before that, if some of them came together. */
  private long earlierRows;

  private boolean batched;

  /** Another kind of statement ends a batch. */
  void begin(PgSql sql) {
    if (!sql.head().equals(head)) {
      endBatch();
      head = sql.head();
    }
  }

  void add(long changedRows) {
    statements++;
    rows += changedRows;
  }

  boolean any() {
    return statements > 0;
  }

  void sync() {
    batched |= statements > 1;
    earlierRows = batched ? rows : 0;
    statements = 0;
  }

  PgException explain(PgException failure) {
    StringBuilder message = new StringBuilder(String.valueOf(failure.getMessage()));
    if (earlierRows > 0) {
      message.append(
          (" The %d row(s) that this connection's batches changed just before it stay changed: a"
                  + " driver may commit a long batch in parts, as pgJDBC does.")
              .formatted(earlierRows));
    }
    if (statements > 0) {
      // PostgreSQL would undo these, so a driver's counts call them failed.
      message.append(
          " The %d change(s) that were sent with it, and came before it, were made."
              .formatted(statements));
    }
    statements = 0;
    endBatch();
    return new PgException(failure.state, message.toString());
  }

  private void endBatch() {
    rows = 0;
    earlierRows = 0;
    batched = false;
  }
}
