package dev.tacit.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sql.algebra.SqlWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Compares answers with those of a plain database. */
public final class Answers {
  private Answers() {}

  /** A plain database that divides integers as PostgreSQL does. */
  public static PlainDatabase reference() {
    try {
      PlainDatabase reference = new PlainDatabase();
      // With this optimizer, DuckDB 2.0.0 gets some sums over outer joins wrong.
      reference.execute("SET disabled_optimizers = 'statistics_propagation'");
      reference.execute("SET integer_division = true");
      return reference;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the expected rows. */
  public static List<List<Object>> check(PlainDatabase reference, String sql, QueryResult answer)
      throws SQLException {
    List<List<Object>> expected = reference.query(sql);
    assertThat(PlainDatabase.matches(expected, answer))
        .as("%s%nexpected %s%nactual %s", sql, expected, rows(answer))
        .isTrue();
    return expected;
  }

  /** Makes a table in the plain database, and returns it as a file. */
  public static Path table(PlainDatabase reference, Path directory, String name, String query)
      throws SQLException {
    Path file = directory.resolve(name + ".parquet");
    reference.execute("CREATE OR REPLACE TABLE " + name + " AS " + query);
    reference.execute("COPY " + name + " TO " + SqlWriter.quote(file.toString()));
    return file;
  }

  public static List<List<Object>> rows(QueryResult result) {
    return result.rows().stream().map(Row::values).toList();
  }
}
