package dev.tacit.sdk.statement;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.change.NewTable;
import dev.tacit.sdk.change.Referrers;
import dev.tacit.sdk.change.Rows;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.change.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** DROP and TRUNCATE. */
final class Removal {
  private Removal() {}

  static void drop(Workspace work, Change.Drop drop) {
    List<TableInfo> tables =
        drop.tables().stream()
            .filter(name -> !drop.ifExists() || work.snapshot().find(name).isPresent())
            .map(work::listed)
            .distinct()
            .toList();
    for (TableInfo table : tables) {
      if (drop.kind() != Change.Kind.TABLE && drop.kind() != kind(table)) {
        throw new TacitException(
                ErrorCode.BAD_REQUEST,
                "%s is a %s, and not a %s. Use DROP %s."
                    .formatted(
                        table.name(),
                        words(kind(table)),
                        words(drop.kind()),
                        words(kind(table)).toUpperCase(Locale.ROOT)))
            .as(SqlState.WRONG_OBJECT_TYPE);
      }
    }
    List<Referrers.Referrer> referrers =
        tables.stream()
            .flatMap(table -> Referrers.of(work, table.name()).stream())
            .filter(
                referrer ->
                    tables.stream().noneMatch(table -> table.name().equals(referrer.table())))
            .toList();
    for (Referrers.Referrer referrer : referrers) {
      if (!drop.cascade()) {
        throw Referrers.refusal(referrer, "Add CASCADE to drop that too.");
      }
      TableConstraints.dropReference(work, referrer);
    }
    tables.forEach(work.transaction::drop);
    for (TableInfo table : tables) {
      if (drop.cascade()) {
        work.snapshot().dependentsOf(table.name()).forEach(view -> dropView(work, view));
      }
      work.snapshot().requireNoDependents(table.name());
    }
  }

  /** With the views that name it. */
  static void dropView(Workspace work, TableInfo view) {
    if (work.snapshot().find(view.name()).isPresent()) {
      work.transaction.drop(view);
      work.progress.note("The view " + view.name() + " is dropped too.");
      work.snapshot().dependentsOf(view.name()).forEach(other -> dropView(work, other));
    }
  }

  private static Change.Kind kind(TableInfo table) {
    return table.view()
        ? Change.Kind.MATERIALIZED_VIEW
        : table.virtual() ? Change.Kind.VIEW : Change.Kind.TABLE;
  }

  private static String words(Change.Kind kind) {
    return kind.name().replace('_', ' ').toLowerCase(Locale.ROOT);
  }

  static void truncate(Workspace work, Change.Truncate truncate) {
    List<String> tables =
        new ArrayList<>(
            truncate.tables().stream().map(name -> work.listed(name).name()).distinct().toList());
    for (int i = 0; i < tables.size(); i++) {
      for (Referrers.Referrer referrer : Referrers.of(work, tables.get(i))) {
        if (!tables.contains(referrer.table())) {
          if (!truncate.cascade()) {
            throw new TacitException(
                ErrorCode.UNSUPPORTED,
                Referrers.refusal(referrer, "Name it too, or add CASCADE.").withoutOffers());
          }
          tables.add(referrer.table());
        }
      }
    }
    for (String name : tables) {
      OpenTable old = work.openTable(name);
      NewTable empty = NewTable.like(work, old, null, null);
      empty.forgetLoads();
      if (truncate.restartIdentity()) {
        old.declarations
            .sequences()
            .forEach(
                (column, sequence) ->
                    empty.declarations =
                        empty.declarations.withSequence(
                            column, Declarations.Sequence.fresh(sequence.identity())));
      }
      empty.write(work, Rows.NONE);
    }
  }
}
