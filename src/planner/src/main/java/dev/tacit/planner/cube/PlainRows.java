package dev.tacit.planner.cube;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of blocks that hold no secret from DuckDB.
 *
 * @param relations the SQL that reads each table
 */
public record PlainRows(Statement statement, Function<TableInfo, String> relations) {
  /** Up to so many rows, in any order. */
  public List<List<@Nullable Object>> first(Block block, long limit) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    read(block, ResultColumn.sql(block, " LIMIT " + limit, relations), rows::add);
    return rows;
  }

  /** Every row. With {@code clustered}, those with one value of the first column come together. */
  public void forEach(Block block, boolean clustered, Consumer<List<@Nullable Object>> consumer)
      throws SQLException {
    read(
        block,
        ResultColumn.sql(block, "", relations) + (clustered ? " ORDER BY 1, 2" : ""),
        consumer);
  }

  private void read(Block block, String sql, Consumer<List<@Nullable Object>> consumer)
      throws SQLException {
    List<ResultColumn> columns = ResultColumn.of(block);
    try (ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        Deadline.check();
        List<@Nullable Object> row = new ArrayList<>(columns.size());
        for (ResultColumn column : columns) {
          row.add(column.value(rows));
        }
        consumer.accept(row);
      }
    }
  }
}
