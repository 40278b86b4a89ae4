package dev.tacit.sdk.statement;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.sdk.constraint.ConstraintRules;
import dev.tacit.sdk.constraint.HeldFailure;
import dev.tacit.sdk.constraint.KeyValues;
import dev.tacit.sdk.constraint.RowFinder;
import dev.tacit.sdk.constraint.RowKey;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.change.OnConflict;
import dev.tacit.sql.change.RowFunctions;
import dev.tacit.sql.syntax.Constraint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** ON CONFLICT: what becomes of a new row whose key another has. */
final class Conflicts {
  private final OpenTable table;
  private final List<Constraint.Key> keys;
  private final OnConflict.@Nullable Update update;

  Conflicts(OpenTable table, OnConflict clause, HeldFailure failure) {
    this.table = table;
    List<String> columns = ConstraintRules.spelled(clause.columns, table.shape);
    String name = clause.key;
    this.keys =
        table.declarations.keys().stream()
            .filter(
                key ->
                    name != null
                        ? name.equalsIgnoreCase(key.name())
                        : columns.isEmpty() || ConstraintRules.isOn(key, columns))
            .toList();
    if (keys.isEmpty() && (name != null || !columns.isEmpty())) {
      throw new TacitException(
              ErrorCode.INVALID_QUERY,
              "Table "
                  + table.shape.name()
                  + " has no key like that of ON CONFLICT. Name one, or add it with ALTER TABLE ADD"
                  + " UNIQUE.")
          .as(SqlState.NO_SUCH_KEY);
    }
    this.update =
        clause.updates()
            ? clause.resolve(table.info(), table.declarations::defaultOf, failure::hold)
            : null;
    updated()
        .forEach(column -> Proposals.requireAssignable(table, table.shape.stored(column).name()));
  }

  /** The columns that DO UPDATE assigns. */
  Set<Integer> updated() {
    return update == null
        ? Set.of()
        : update.columns().stream()
            .map(column -> table.shape.indexOf(column.name()))
            .collect(Collectors.toSet());
  }

  /**
   * The values of one key that are taken: by stored rows, and by those that the statement has dealt
   * with.
   */
  private record Taken(RowKey key, Map<Object, NumberedRow> stored, Set<Object> fresh) {}

  void resolve(List<List<@Nullable Object>> rows, LoggedChange change, HeldFailure failure) {
    List<Taken> taken = new ArrayList<>();
    for (Constraint.Key key : keys) {
      KeyValues values = new KeyValues(new RowKey(table.shape, key.columns()));
      rows.forEach(values::add);
      Map<Object, NumberedRow> stored = new HashMap<>();
      failure.attempt(
          () -> {
            for (NumberedRow row :
                change.lookups.find(
                    table,
                    key.columns(),
                    values,
                    update == null ? RowFinder.Wanted.KEYS : RowFinder.Wanted.ROWS)) {
              Object value = values.key.of(row.values());
              if (value != null && values.contains(value)) {
                stored.put(value, row);
              }
            }
          });
      taken.add(new Taken(values.key, stored, new HashSet<>()));
      if (key.columns().stream().map(table.shape::indexOf).noneMatch(updated()::contains)) {
        change.integrity.skip(key);
      }
    }
    change.compute(() -> rows.forEach(row -> place(row, taken, change)));
  }

  private void place(List<@Nullable Object> row, List<Taken> taken, LoggedChange change) {
    boolean repeated = taken.stream().anyMatch(values -> values.fresh.contains(values.key.of(row)));
    NumberedRow stored =
        taken.stream()
            .flatMap(values -> Stream.ofNullable(values.stored.get(values.key.of(row))))
            .findFirst()
            .orElse(null);
    if (repeated && update != null) {
      throw new TacitException(
              ErrorCode.CONSTRAINT,
              "ON CONFLICT DO UPDATE would change one row twice. Give each row of the statement its"
                  + " own key.")
          .as(SqlState.ROW_AFFECTED_TWICE);
    } else if (stored == null && !repeated) {
      change.replace(null, row);
    } else if (stored == null || update == null || !update(update, stored, row, change)) {
      return;
    }
    taken.forEach(values -> Optional.ofNullable(values.key.of(row)).ifPresent(values.fresh::add));
  }

  /** Returns false if its WHERE leaves the row as it is. */
  private boolean update(
      OnConflict.Update clause,
      NumberedRow stored,
      List<@Nullable Object> proposed,
      LoggedChange change) {
    List<@Nullable Object> both = new ArrayList<>(stored.values());
    both.addAll(proposed);
    RowFunctions functions = clause.functions();
    if (!functions.holds(both)) {
      return false;
    }
    List<@Nullable Object> fresh = new ArrayList<>(stored.values());
    for (int nth = 0; nth < clause.columns().size(); nth++) {
      Column column = clause.columns().get(nth);
      fresh.set(
          table.shape.indexOf(column.name()),
          Assignment.convert(functions.value(nth, both), functions.values.get(nth).type(), column));
    }
    change.replace(stored, change.admit(fresh));
    return true;
  }
}
