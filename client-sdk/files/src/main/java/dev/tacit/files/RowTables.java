package dev.tacit.files;

import com.sun.management.OperatingSystemMXBean;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.ByteSizes;
import dev.tacit.protocol.table.Column;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongBinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * A database in memory over rows that a program supplies. It writes nothing to a disk, so it may be
 * given the rows of an encrypted table.
 */
public final class RowTables implements AutoCloseable {
  /** The database's own memory, which is outside the heap: half of the machine's. */
  public static final long MEMORY_BYTES =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() / 2;

  private final DuckDBConnection database;
  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
  private int tables;

  /** Work on one statement. */
  public interface Work<T> {
    T run(Statement statement) throws SQLException;
  }

  /** With those further functions of two longs, by name. */
  public RowTables(Map<String, LongBinaryOperator> functions) {
    try {
      database = DuckDb.open();
    } catch (SQLException e) {
      throw failed(e);
    }
    run(
        statement -> {
          for (Map.Entry<String, LongBinaryOperator> function : functions.entrySet()) {
            try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
              builder
                  .withName(function.getKey())
                  .withParameters(Long.class, Long.class)
                  .withReturnType(Long.class)
                  .withLongFunction(function.getValue())
                  .register(database);
            }
          }
          statement.execute("SET threads = " + Runtime.getRuntime().availableProcessors());
          statement.execute("SET memory_limit = '" + MEMORY_BYTES + "B'");
          statement.execute("SET preserve_insertion_order = false");
          // Over an outer join, DuckDB 2.0.0 can infer a wrong range for a sum and act on it.
          return statement.execute("SET disabled_optimizers = 'statistics_propagation'");
        });
  }

  /**
   * Returns the SQL that reads those rows, which it goes through anew for each query. One thread at
   * a time gets rows of the list, and only their values in the columns that the query needs.
   *
   * @param checkWanted throws to end a query
   */
  public String stream(
      List<Column> columns, List<List<@Nullable Object>> rows, Runnable checkWanted) {
    String name = "rows" + ++tables;
    return run(
        statement -> {
          try (DuckDBTableFunctionBuilder function = DuckDBFunctions.tableFunction()) {
            function
                .withName(name)
                .withProjectionPushdown()
                .withFunction(new Listed(columns, rows, checkWanted))
                .register(database);
          }
          return name + "()";
        });
  }

  /** Returns the SQL that reads a copy of a relation, in the database's memory. */
  public String hold(String relation) {
    String name = "held" + ++tables;
    run(statement -> statement.execute("CREATE TABLE " + name + " AS FROM " + relation));
    return name;
  }

  public <T> T run(Work<T> work) {
    try (Statement statement = database.createStatement()) {
      return work.run(statement);
    } catch (SQLException e) {
      RuntimeException own = failure.getAndSet(null);
      throw own != null ? own : failed(e);
    }
  }

  /** DuckDB's messages may repeat a value, so only the kind of its error is kept. */
  private static TacitException failed(SQLException e) {
    if (DuckDb.ranOutOfMemory(e)) {
      return new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "Its joins and groups need over "
              + ByteSizes.text(MEMORY_BYTES)
              + ", which is half of this machine's memory. Use a larger machine, or fewer or"
              + " coarser keys and conditions.");
    }
    Matcher kind = Pattern.compile("\\w+ Error").matcher(DuckDb.reason(e));
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "The database could not compute it ("
            + (kind.find() ? kind.group() : "an error")
            + "). Simplify its expressions.");
  }

  @Override
  public void close() {
    try {
      database.close();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** The columns that one scan wants, and how far it has come. */
  private static final class Cursor {
    final int[] columns;
    int next;

    Cursor(int[] columns) {
      this.columns = columns;
    }
  }

  private final class Listed implements DuckDBTableFunction<Boolean, Cursor, Boolean> {
    private final List<Column> columns;
    private final List<List<@Nullable Object>> rows;
    private final Runnable checkWanted;

    Listed(List<Column> columns, List<List<@Nullable Object>> rows, Runnable checkWanted) {
      this.columns = columns;
      this.rows = rows;
      this.checkWanted = checkWanted;
    }

    @Override
    public Boolean bind(DuckDBTableFunctionBindInfo info) throws SQLException {
      DuckDbVectors.declare(columns, info);
      info.setCardinality(rows.size(), true);
      return true;
    }

    @Override
    public Cursor init(DuckDBTableFunctionInitInfo info) {
      return new Cursor(
          LongStream.range(0, info.getColumnCount())
              .mapToInt(i -> (int) info.getColumnIndex(i))
              .toArray());
    }

    @Override
    public synchronized long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
      try {
        checkWanted.run();
        return fill(info.getInitData(), chunk);
      } catch (RuntimeException e) {
        failure.set(e);
        throw e;
      }
    }

    private int fill(Cursor cursor, DuckDBDataChunkWriter chunk) {
      int count = (int) Math.min(chunk.capacity(), rows.size() - cursor.next);
      List<List<@Nullable Object>> batch =
          IntStream.range(cursor.next, cursor.next + count).mapToObj(rows::get).toList();
      cursor.next += count;
      // Rows may be decoded only now, and their columns do not depend on each other.
      IntStream.range(0, cursor.columns.length)
          .forEach(
              i -> {
                int index = cursor.columns[i];
                DuckDBWritableVector vector = chunk.vector(i);
                for (int row = 0; row < count; row++) {
                  DuckDbVectors.set(
                      vector,
                      row,
                      DuckDbVectors.held(batch.get(row).get(index), columns.get(index)));
                }
              });
      return count;
    }
  }
}
