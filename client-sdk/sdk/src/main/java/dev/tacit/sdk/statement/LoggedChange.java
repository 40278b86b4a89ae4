package dev.tacit.sdk.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Verify;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.ValueLimits;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.constraint.Integrity;
import dev.tacit.sdk.log.LogRecord;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change of a bounded number of rows, which becomes one record of the table's log, whatever it
 * finds.
 */
final class LoggedChange {
  private static final long NANOS_PER_VALUE = 3000;
  private static final long NANOS_PER_OPERATION = 150;

  final Integrity integrity;
  final KeyLookups lookups;

  private final Scope scope;
  private final OpenTable table;
  private final LogSize slots;
  private final Outcome outcome;
  private final ValueLimits limits;
  private final List<List<@Nullable Object>> added = new ArrayList<>();
  private final List<NumberedRow> removed = new ArrayList<>();

  LoggedChange(
      Scope scope, OpenTable table, LogSize slots, Integrity.Columns columns, Outcome outcome) {
    this.scope = scope;
    this.table = table;
    this.slots = slots;
    this.outcome = outcome;
    this.integrity = scope.work().integrity(table, columns);
    this.lookups = new KeyLookups(scope.unlimited(), Math.max(slots.added(), slots.removed()));
    this.limits = new ValueLimits(table);
  }

  /**
   * Does work that follows the values, in the time that all slots could take. A failure waits for
   * the record.
   */
  void compute(Runnable work) {
    Activity activity = scope.work().activity;
    // Before its first request, the service has no clock on a statement.
    if (activity.bytesReceived() > 0) {
      activity.pacer.resume();
    }
    activity.pacer.allow(
        slots.slots(),
        NANOS_PER_VALUE * table.shape.columns().size()
            + NANOS_PER_OPERATION * (integrity.operations() + outcome.operations()));
    outcome.failure.attempt(work);
  }

  /**
   * Refuses a row that no table of this definition could hold, and returns it as it would be
   * stored.
   */
  List<@Nullable Object> admit(List<@Nullable Object> row) {
    List<@Nullable Object> stored = limits.admit(row);
    integrity.check(stored);
    return stored;
  }

  /** Either may be missing. A new row must have been admitted. */
  void replace(@Nullable NumberedRow old, @Nullable List<@Nullable Object> fresh) {
    if (old != null) {
      integrity.remove(old);
      removed.add(old);
    }
    if (fresh != null) {
      integrity.add(fresh);
      added.add(fresh);
    }
    Verify.verify(
        added.size() <= slots.added() && removed.size() <= slots.removed(),
        "a key has more rows than values");
    outcome.count(fresh != null ? fresh : requireNonNull(old).values());
  }

  Changed finish() {
    Workspace work = scope.work();
    outcome.failure.attempt(() -> limits.checkWidths(added));
    integrity.verify(lookups, lookups, outcome.failure);
    new BulkChange(work, outcome).follow(integrity);
    work.transaction.append(
        work.listed(table.shape.name()),
        outcome.failure.failed()
            ? LogRecord.blank(slots)
            : new LogRecord(slots, added, removed, List.of()));
    return outcome.end(work);
  }
}
