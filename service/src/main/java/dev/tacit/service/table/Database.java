package dev.tacit.service.table;

import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.protocol.table.Column;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;

/** DuckDB, confined to the service's own files. It holds no data; tables are Parquet files. */
public final class Database implements AutoCloseable {
  private static final int TIMEOUT_SECONDS = 600;

  private final DuckDBConnection root;

  /** Work on one statement. */
  public interface Work<T> {
    T run(Statement statement) throws SQLException;
  }

  public Database(Path files, Path spill, int threads) throws SQLException {
    root = DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
    try (Statement statement = root.createStatement()) {
      for (String setting :
          List.of(
              "threads = " + threads,
              "memory_limit = '1GB'",
              "temp_directory = " + SqlWriter.quote(spill.toString()),
              "preserve_insertion_order = false",
              // Over an outer join, DuckDB 2.0.0 can infer a wrong range for a sum and act on it.
              "disabled_optimizers = 'statistics_propagation'",
              "autoinstall_known_extensions = false",
              "autoload_known_extensions = false",
              "allowed_directories = [" + SqlWriter.quote(files.toString()) + "]",
              "enable_external_access = false",
              "lock_configuration = true")) {
        statement.execute("SET " + setting);
      }
    }
  }

  public <T> T run(Work<T> work) throws SQLException {
    try (Connection connection = root.duplicate();
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      return work.run(statement);
    }
  }

  /**
   * SQL for the rows of the files, in the table's types. An append can leave older files narrower.
   */
  public static String relation(List<Column> columns, List<Path> files) {
    String typed =
        columns.stream()
            .map(
                c ->
                    "CAST("
                        + SqlWriter.name(c.name())
                        + " AS "
                        + c.type()
                        + ") AS "
                        + SqlWriter.name(c.name()))
            .collect(Collectors.joining(", "));
    return files.stream()
        .map(file -> "SELECT " + typed + " FROM " + scan(file))
        .collect(Collectors.joining(" UNION ALL ", "(", ")"));
  }

  static String scan(Path file) {
    // Otherwise a folder named like x=1 would add a column.
    return "read_parquet(" + SqlWriter.quote(file.toString()) + ", hive_partitioning = false)";
  }

  @Override
  public void close() throws SQLException {
    root.close();
  }
}
