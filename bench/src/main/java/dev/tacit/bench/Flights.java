package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Verify;
import com.google.common.collect.Lists;
import dev.tacit.reference.Suite;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The encrypted flights, and a copy in DuckDB that gets every change too. */
final class Flights {
  final StorageRun run;
  final Path folder;
  final List<String> columns;
  private long lastId;
  private boolean keyed;

  Flights(StorageRun run, Path folder) throws IOException, SQLException {
    this.run = run;
    this.folder = folder;
    for (Map.Entry<String, Path> table : Suite.tables(folder).entrySet()) {
      run.report()
          .add(
              run.load(
                  table.getKey(),
                  () -> run.owner().loadEncrypted(table.getKey(), table.getValue())));
    }
    run.plain()
        .execute(
            "CREATE TABLE flights AS FROM "
                + SqlWriter.quote(folder.resolve("flights.parquet").toString()));
    this.columns =
        run.plain().query("DESCRIBE flights").stream()
            .map(row -> String.valueOf(row.get(0)))
            .toList();
    this.lastId = number("SELECT MAX(id) FROM flights");
  }

  long number(String query) throws SQLException {
    return ((Number) requireNonNull(run.plain().query(query).get(0).get(0))).longValue();
  }

  void addKey() {
    if (!keyed) {
      run.owner().execute("ALTER TABLE flights ADD PRIMARY KEY (id)");
      keyed = true;
    }
  }

  /** The rows in the table's columns, which only a fold adds to. */
  long storedRows() throws IOException {
    return run.service().manifest("flights").shape().rows();
  }

  /** Any change of a definition folds the log. */
  void fold() {
    run.owner().execute("COMMENT ON TABLE flights IS NULL");
  }

  /** A condition that lists the ids of so many flights, other ones each time. */
  String someIds(int count) throws SQLException {
    return run
        .plain()
        .query(
            "SELECT id FROM flights WHERE id > 1000 ORDER BY HASH(id - %d) LIMIT %d"
                .formatted(newId(), count))
        .stream()
        .map(row -> String.valueOf(row.get(0)))
        .collect(Collectors.joining(", ", " WHERE id IN (", ")"));
  }

  long newId() {
    return ++lastId;
  }

  /** Flights from all over the year, under new ids, as texts. */
  List<List<@Nullable Object>> newRows(int count) throws SQLException {
    List<List<@Nullable Object>> rows =
        run.plain()
            .query(
                "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (SELECT * REPLACE (%d + ROW_NUMBER() OVER () AS id) FROM (FROM flights ORDER BY HASH(id + %1$d) LIMIT %d))"
                    .formatted(lastId, count));
    lastId += count;
    return rows;
  }

  /** In statements that are short enough. */
  void insertNew(int count) throws SQLException {
    for (List<List<@Nullable Object>> rows : Lists.partition(newRows(count), 2048)) {
      change(insert(rows));
    }
  }

  static String insert(List<List<@Nullable Object>> rows) {
    return rows.stream()
        .map(
            row ->
                row.stream()
                    .map(value -> value == null ? "NULL" : SqlWriter.quote(value.toString()))
                    .collect(Collectors.joining(", ", "(", ")")))
        .collect(Collectors.joining(", ", "INSERT INTO flights VALUES ", ""));
  }

  /** Runs a change on both sides, which must count the same rows. */
  QueryResult change(String sql) throws SQLException {
    QueryResult result = run.owner().execute(sql);
    Verify.verify(
        Ledger.number(result.rows().get(0), 0) == run.plain().update(sql),
        "a change counts other rows than DuckDB");
    return result;
  }

  /** The rows that only one side has. */
  long differences() throws SQLException {
    Path file = run.scratch().resolve("exported.parquet");
    run.owner().export("flights", file);
    return number(
        "SELECT COUNT(*) FROM ((FROM flights EXCEPT ALL FROM %1$s) UNION ALL (FROM %1$s EXCEPT ALL FROM flights))"
            .formatted(SqlWriter.quote(file.toString())));
  }
}
