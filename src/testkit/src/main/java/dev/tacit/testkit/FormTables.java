package dev.tacit.testkit;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiConsumer;

/** The two random tables that the forms read, with their copy in DuckDB. */
public record FormTables(RandomTable f, RandomTable d, PlainDatabase reference) {
  /** Gives {@code load} the name and the file of each. */
  public static FormTables of(
      RandomTable f, RandomTable d, Path directory, BiConsumer<String, Path> load)
      throws IOException, SQLException {
    PlainDatabase reference = new PlainDatabase();
    // With this optimizer, DuckDB 2.0.0 gets some sums over outer joins wrong.
    reference.execute("SET disabled_optimizers = 'statistics_propagation'");
    for (RandomTable table : List.of(f, d)) {
      table.copyTo(reference);
      load.accept(table.name, table.write(directory));
    }
    return new FormTables(f, d, reference);
  }

  /** Queries of one shape differ only in their constants. */
  public String sql(String form, long shape, long constants) throws SQLException {
    return new RandomForm(shape, constants, f, d).sql(form, reference);
  }

  public void check(String sql, QueryResult answer) throws SQLException {
    Answers.check(reference, RandomForm.forReference(sql), answer);
  }
}
