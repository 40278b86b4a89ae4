package dev.tacit.service.table;

import dev.tacit.planner.cube.DuckDbTypes;
import dev.tacit.planner.cube.ZoneFunctions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.service.config.Setting;
import dev.tacit.sql.algebra.SqlWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;

/** DuckDB, confined to the service's own files. It holds no data; tables are Parquet files. */
public final class Database implements AutoCloseable {
  private final DuckDBConnection root;
  private final Duration timeout;

  /** Work on one statement. */
  public interface Work<T> {
    T run(Statement statement) throws SQLException;
  }

  public Database(Path files, Path scratch, int threads, long bytes, Duration timeout)
      throws SQLException {
    this.timeout = timeout;
    root = DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
    for (Map.Entry<String, LongBinaryOperator> function : ZoneFunctions.ALL.entrySet()) {
      try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
        builder
            .withName(function.getKey())
            .withParameters(Long.class, Long.class)
            .withReturnType(Long.class)
            .withLongFunction(function.getValue())
            .register(root);
      }
    }
    try (Statement statement = root.createStatement()) {
      for (String setting :
          List.of(
              "threads = " + threads,
              "memory_limit = '" + bytes + "B'",
              // Otherwise its allocator keeps the peak while no query runs.
              "allocator_background_threads = true",
              "temp_directory = " + SqlWriter.quote(scratch.resolve("spill").toString()),
              "preserve_insertion_order = false",
              // Over an outer join, DuckDB 2.0.0 can infer a wrong range for a sum and act on it.
              "disabled_optimizers = 'statistics_propagation'",
              "autoinstall_known_extensions = false",
              "autoload_known_extensions = false",
              "allowed_directories = ["
                  + SqlWriter.quote(files.toString())
                  + ", "
                  + SqlWriter.quote(scratch.toString())
                  + "]",
              "enable_external_access = false",
              "lock_configuration = true")) {
        statement.execute("SET " + setting);
      }
    }
  }

  public <T> T run(Work<T> work) throws SQLException {
    long start = System.nanoTime();
    try (Connection connection = root.duplicate();
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout((int) timeout.toSeconds());
      return work.run(statement);
    } catch (SQLException e) {
      if (System.nanoTime() - start < timeout.toNanos()) {
        throw e;
      }
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The plaintext work passed the limit of "
              + timeout.toSeconds()
              + " seconds ("
              + Setting.PLAN_SECONDS.variable()
              + "). Narrow the query, or give its joins conditions.",
          e);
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
                    DuckDbTypes.read(SqlWriter.name(c.name()), c.type())
                        + " AS "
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
