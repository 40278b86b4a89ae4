package dev.tacit.sdk.statement;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.Column;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.query.TableRights;
import dev.tacit.sql.resolve.NumberedRows;
import dev.tacit.sql.resolve.Parsed;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a statement works with: its transaction, and queries on the tables as that has them. */
record Scope(Workspace work, QueryRunner runner, PathOptions options) {
  private QueryRunner queries() {
    return runner.within(work.transaction.state());
  }

  /** For the queries that keep constraints, which reach tables that the user may not. */
  Scope unlimited() {
    return new Scope(work, runner.with(TableRights.ALL), options);
  }

  Parsed expanded(Parsed query) {
    return queries().expanded(query, work.activity);
  }

  /** The columns of a query, which is not run. */
  List<Column> columns(Parsed query) {
    return expanded(query).resolve(work.snapshot().withLogs()).columns();
  }

  /** Every row of a query whose answer is to be stored. */
  Answer all(Supplier<Parsed> query) {
    return queries().part(query, UnaryOperator.identity(), options.uncapped(), work.activity);
  }

  /**
   * A query whose first output is a column of a table, with the number of that table's row last. It
   * may read past the limit, since a change must not be refused for the size of its table.
   */
  Answer numbered(Supplier<Parsed> query, PathOptions paths) {
    return queries()
        .part(
            query,
            resolved -> NumberedRows.ofFirst(resolved).query(),
            paths.withMaxRead(ReadLimit.ANYTHING),
            work.activity);
  }

  static long number(List<@Nullable Object> row) {
    return ((BigDecimal) requireNonNull(row.get(row.size() - 1))).longValue();
  }
}
