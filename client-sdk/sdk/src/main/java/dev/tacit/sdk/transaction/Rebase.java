package dev.tacit.sdk.transaction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.constraint.RowKey;
import dev.tacit.sdk.constraint.Violations;
import dev.tacit.sdk.log.Log;
import dev.tacit.sdk.log.LogRecord;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.syntax.Constraint;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether a transaction's changes can follow those that others have committed since its
 * snapshot.
 */
final class Rebase {
  private final TransactionState own;
  private final TransactionState now;
  private final Set<String> upserted;
  private final Activity activity;

  /** What both sides did to the log of one table. */
  private record Sides(OpenTable table, LogRecord own, List<LogRecord> others) {
    Stream<List<@Nullable Object>> othersAdded() {
      return others.stream().flatMap(record -> record.added().stream());
    }
  }

  Rebase(TransactionState own, TransactionState now, Set<String> upserted, Activity activity) {
    this.upserted = upserted;
    this.own = own;
    this.now = now;
    this.activity = activity;
  }

  Optional<TacitException> conflict() {
    Map<String, Sides> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> needed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (TableEdit edit : own.edits.values()) {
      List<String> neighbours = own.neighbours(edit, activity).toList();
      needed.addAll(neighbours);
      // A rewrite has no rows to compare.
      Optional<String> changed =
          Stream.concat(Stream.of(edit.name()), neighbours.stream())
              .filter(name -> edit.replaced() && !isUnchanged(name))
              .findFirst();
      if (changed.isPresent()) {
        return Optional.of(lost(changed.get()));
      }
    }
    for (String name : own.dependencies(activity)) {
      TableInfo before = own.hold.snapshot.find(name).orElse(null);
      TableEdit edit = own.edits.get(name);
      if (before != null && before.encryption() != null && (edit == null || !edit.replaced())) {
        Sides sides = sides(before, needed.contains(name));
        if (sides == null) {
          return Optional.of(lost(name));
        }
        tables.put(name, sides);
      }
    }
    return tables.values().stream().flatMap(sides -> clash(sides, tables).stream()).findFirst();
  }

  private boolean isUnchanged(String name) {
    Optional<TableInfo> before = own.hold.snapshot.find(name);
    return before.equals(now.hold.snapshot.find(name))
        && before
            .map(
                table ->
                    own.hold.snapshot.log(table.name()).equals(now.hold.snapshot.log(table.name())))
            .orElse(true);
  }

  /** Null if the others' changes matter, and are more than records and one fold. */
  private @Nullable Sides sides(TableInfo before, boolean referenced) {
    TableInfo after =
        now.hold
            .snapshot
            .find(before.name())
            .filter(table -> table.encryption() != null)
            .orElse(null);
    if (after == null) {
      return null;
    }
    OpenTable old = own.outline(before, activity);
    OpenTable fresh = now.outline(after, activity);
    LogRecord mine = TransactionState.merged(old);
    if (after.equals(before)) {
      return new Sides(old, mine, fresh.log.since(old.log.records));
    } else if (!sameDefinition(old, fresh)) {
      return null;
    } else if (!referenced
        && old.declarations.keys().isEmpty()
        && mine.size().removed() == 0
        && mine.locked().isEmpty()) {
      return new Sides(old, mine, List.of());
    }
    long folded =
        fresh.lineage.counter() - fresh.log.records - 1 - (old.lineage.counter() - old.log.records);
    if (!fresh.folded() || fresh.shape.rows() < old.shape.rows()) {
      return null;
    }
    return own.hold
        .logUpTo(before, (int) folded, fresh.lineage.ancestors().get(fresh.log.records), activity)
        .map(
            log ->
                new Sides(
                    old,
                    mine,
                    Stream.concat(log.since(old.log.records).stream(), fresh.log.since(0).stream())
                        .toList()))
        .orElse(null);
  }

  private static boolean sameDefinition(OpenTable old, OpenTable fresh) {
    return old.lineage.table().equals(fresh.lineage.table())
        && old.declarations.equals(fresh.declarations)
        && old.info().allNullable().columns().equals(fresh.info().allNullable().columns())
        && IntStream.range(0, old.shape.columns().size())
            .allMatch(
                column ->
                    Objects.equals(
                        old.outline(column).sealedPart().declared(),
                        fresh.outline(column).sealedPart().declared()));
  }

  private Optional<TacitException> clash(Sides sides, Map<String, Sides> tables) {
    OpenTable table = sides.table;
    String name = table.shape.name();
    if (sides.own.clashes(sides.others)) {
      return Optional.of(lost(name));
    }
    for (Constraint.Key key : table.declarations.keys()) {
      RowKey of = new RowKey(table.shape, key.columns());
      if (!Collections.disjoint(of.all(sides.own.added().stream()), gained(sides.others, of, 1))) {
        return Optional.of(upserted.contains(name) ? lost(name) : Violations.duplicate(name, key));
      }
    }
    for (Constraint.Reference reference : table.declarations.references()) {
      Sides parent = tables.get(reference.table());
      if (parent != null) {
        RowKey from = new RowKey(table.shape, reference.columns());
        RowKey to = new RowKey(parent.table.shape, reference.key());
        if (!Collections.disjoint(
                from.all(sides.own.added().stream()), gained(parent.others, to, -1))
            || !Collections.disjoint(
                from.all(sides.othersAdded()), gained(List.of(parent.own), to, -1))) {
          return Optional.of(lost(name));
        }
      }
    }
    return Optional.empty();
  }

  /** The values of a unique key that the records have added, or with a sign of -1 taken away. */
  private static Set<Object> gained(List<LogRecord> records, RowKey key, int sign) {
    Map<Object, Integer> counts = new HashMap<>();
    for (LogRecord record : records) {
      key.all(record.added().stream()).forEach(value -> counts.merge(value, sign, Integer::sum));
      key.all(record.removed().stream().map(NumberedRow::values))
          .forEach(value -> counts.merge(value, -sign, Integer::sum));
    }
    return Maps.filterValues(counts, count -> count > 0).keySet();
  }

  private static TacitException lost(String table) {
    return new TacitException(
        ErrorCode.CONFLICT,
        "Another transaction has changed what this one read or wrote in "
            + table
            + ", so this one is undone. Run it again.");
  }

  /** The transaction on the new snapshot. */
  TransactionState moved() {
    TransactionState moved = own.on(now.hold);
    for (TableEdit edit : own.edits.values()) {
      if (!edit.replaced()) {
        LogRecord record =
            TransactionState.merged(own.outline(requireNonNull(edit.table()), activity));
        moved =
            moved.with(
                new TableEdit(
                    edit.name(),
                    now.hold.snapshot.find(edit.name()).orElseThrow(),
                    false,
                    Log.UNSEALED.then(record)));
      }
    }
    return moved;
  }

  /** Records of the same sizes that change nothing, so that a conflict looks like a commit. */
  TransactionState blanked() {
    TransactionState blank = now;
    for (TableEdit edit : own.edits.values()) {
      TableInfo table =
          now.hold
              .snapshot
              .find(edit.name())
              .filter(found -> found.encryption() != null && !found.view() && !found.virtual())
              .orElse(null);
      if (table != null && !edit.replaced()) {
        blank =
            blank.with(
                new TableEdit(
                    table.name(),
                    table,
                    false,
                    Log.UNSEALED.then(LogRecord.blank(edit.pending().size))));
      }
    }
    return blank;
  }
}
