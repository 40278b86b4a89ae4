package dev.tacit.sdk.statement;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.change.Maintenance;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.log.LogRecord;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sql.change.Alteration;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.change.Insert;
import dev.tacit.sql.change.Modify;
import dev.tacit.sql.resolve.NumberedRows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Sends each change to what runs its kind. {@code runner} runs the queries in it. */
public record Changes(QueryRunner runner, PathOptions options) {
  public Changed run(Workspace work, Change change) {
    Scope scope = new Scope(work, runner, options);
    if (change instanceof Insert insert) {
      return new RowInsertion(scope, insert).run();
    } else if (change instanceof Modify modify) {
      return new UpdateOrDelete(scope, modify).run();
    } else if (change instanceof Change.CreateAs create) {
      return new Changed(Creation.fromQuery(scope, create), null);
    } else if (change instanceof Change.Several several) {
      if (!several.ifExists() || work.snapshot().find(several.table()).isPresent()) {
        several.parts().forEach(part -> run(work, part));
      }
    } else if (change instanceof Alteration alteration) {
      Alterations.run(scope, alteration);
    } else {
      define(scope, change);
    }
    return Changed.NOTHING;
  }

  private static void define(Scope scope, Change change) {
    Workspace work = scope.work();
    if (change instanceof Change.Create create) {
      Creation.table(work, create);
    } else if (change instanceof Change.CreateView view) {
      if (Creation.isAbsent(work, view.table(), view.ifAbsent())) {
        Maintenance.createView(work, view);
      }
    } else if (change instanceof Change.DefineView view) {
      Views.define(scope, view);
    } else if (change instanceof Change.Drop drop) {
      Removal.drop(work, drop);
    } else if (change instanceof Change.DropIndex drop) {
      TableConstraints.dropIndex(work, drop);
    } else if (change instanceof Change.Truncate truncate) {
      Removal.truncate(work, truncate);
    } else if (change instanceof Change.Refresh) {
      Maintenance.refresh(work, change.table());
    } else if (change instanceof Change.Vacuum) {
      Maintenance.rewrite(work, change.table(), null, null);
    } else if (change instanceof Change.Trust) {
      work.vault.trust(change.table(), work.vault.store.snapshot(work.activity), work.activity);
    } else {
      throw new IllegalArgumentException("no such definition");
    }
  }

  /**
   * Runs a query with FOR UPDATE. Its transaction conflicts with any that changes or locks one of
   * those rows first.
   */
  public Answer lock(Workspace work, String sql, List<?> arguments) {
    List<TableInfo> tables = new ArrayList<>();
    Answer answer =
        runner
            .within(work.transaction.state())
            .part(
                () -> runner.parse(sql, arguments),
                query -> {
                  NumberedRows numbered = NumberedRows.ofAll(query);
                  tables.clear();
                  tables.addAll(numbered.tables());
                  return numbered.query();
                },
                options,
                work.activity);
    tables.forEach(table -> runner.rights.requireWrite(table.name()));
    int width = answer.columns().size() - tables.size();
    for (int i = 0; i < tables.size(); i++) {
      int column = width + i;
      work.transaction.append(
          work.listed(tables.get(i).name()),
          LogRecord.locking(
              answer.rows().stream()
                  .flatMap(row -> Stream.ofNullable(row.get(column)))
                  .map(number -> ((BigDecimal) number).longValue())
                  .toList()));
    }
    return new Answer(
        answer.columns().subList(0, width),
        answer.rows().stream().map(row -> row.subList(0, width)).toList(),
        answer.limited());
  }
}
