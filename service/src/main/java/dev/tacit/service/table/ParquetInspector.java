package dev.tacit.service.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.planner.cube.DuckDbTypes;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.wire.FileTypes;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sql.algebra.SqlWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads an uploaded file whole, since exact plans rest on its true digits and NULLs, not its
 * claims.
 */
final class ParquetInspector {
  private static final int MAX_COLUMNS = 1600;
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\(\\d+, ?(\\d+)\\)");

  private ParquetInspector() {}

  /** What a file holds. */
  record Contents(long rows, List<Column> columns) {}

  static Contents inspect(Database database, Path file) {
    try {
      List<Column> declared = database.run(statement -> declared(statement, file));
      Contents held = database.run(statement -> measured(statement, file, declared));
      return database.run(statement -> refined(statement, file, held));
    } catch (SQLException e) {
      throw new TacitException(
          ErrorCode.BAD_FILE,
          "The body is not a whole, readable Parquet file. Load it with `tacit load`, which reads"
              + " CSV too.",
          e);
    }
  }

  private static Contents refined(Statement statement, Path file, Contents held)
      throws SQLException {
    try (ResultSet row =
        statement.executeQuery(
            "SELECT decode(value) FROM parquet_kv_metadata(%s) WHERE key = encode('%s')"
                .formatted(SqlWriter.quote(file.toString()), FileTypes.KEY))) {
      if (!row.next()) {
        return held;
      }
      FileTypes types =
          Json.read(row.getString(1).getBytes(UTF_8), FileTypes.class, ErrorCode.BAD_FILE);
      List<Column> columns = new ArrayList<>();
      for (Column column : held.columns()) {
        columns.add(
            new Column(
                column.name(), types.refine(columns.size(), column.type()), column.nullable()));
      }
      return new Contents(held.rows(), columns);
    }
  }

  private static List<Column> declared(Statement statement, Path file) throws SQLException {
    List<Column> columns = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery("DESCRIBE SELECT * FROM " + Database.scan(file))) {
      while (rows.next()) {
        columns.add(
            new Column(rows.getString(1), type(rows.getString(1), rows.getString(2)), true));
      }
    }
    if (columns.size() > MAX_COLUMNS) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The table has over " + MAX_COLUMNS + " columns. Pick some with --columns.");
    }
    return columns;
  }

  private static DataType type(String column, String name) {
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      return DataType.decimal(DataType.MAX_PRECISION, Integer.parseInt(decimal.group(1)));
    }
    return switch (name) {
      case "BOOLEAN" -> DataType.BOOLEAN;
      case "TINYINT", "SMALLINT", "INTEGER", "BIGINT" -> DataType.BIGINT;
      case "DATE" -> DataType.DATE;
      case "TIMESTAMP" -> DataType.TIMESTAMP;
      case "TIMESTAMP WITH TIME ZONE" -> DataType.TIMESTAMPTZ;
      case "DOUBLE" -> DataType.DOUBLE;
      case "VARCHAR" -> DataType.TEXT;
      default ->
          throw new TacitException(
              ErrorCode.BAD_FILE,
              "Column "
                  + column
                  + " has type "
                  + name
                  + ", which the service does not store. Load the file with `tacit load`, which"
                  + " converts it.");
    };
  }

  private static Contents measured(Statement statement, Path file, List<Column> declared)
      throws SQLException {
    String probes =
        declared.stream()
            .map(
                column ->
                    ", count("
                        + probe(column)
                        + "), max("
                        + probe(column)
                        + "), max("
                        + places(column)
                        + ")")
            .collect(Collectors.joining());
    try (ResultSet row =
        statement.executeQuery("SELECT count(*)" + probes + " FROM " + Database.scan(file))) {
      row.next();
      List<Column> columns = new ArrayList<>();
      for (Column column : declared) {
        DataType type = column.type();
        int first = 3 * columns.size() + 2;
        boolean nullable = row.getLong(first) < row.getLong(1);
        if (type.floating()) {
          columns.add(
              new Column(
                  column.name(),
                  floating(
                      column,
                      row.getLong(first) == 0 ? 0 : row.getDouble(first + 1),
                      row.getInt(first + 2)),
                  nullable));
          continue;
        }
        BigDecimal largest =
            Objects.requireNonNullElse(row.getBigDecimal(first + 1), BigDecimal.ZERO);
        int digits = Math.max(largest.precision(), type.scale());
        if (digits > DataType.MAX_PRECISION || (type.temporal() && largest.signum() != 0)) {
          throw new TacitException(
              ErrorCode.BAD_FILE,
              "Column "
                  + column.name()
                  + " has a value past 38 digits or outside the years 1 to 9999. Correct it, or"
                  + " load the column as VARCHAR.");
        }
        columns.add(
            new Column(
                column.name(),
                type.numeric() ? new DataType(type.kind(), digits, type.scale()) : type,
                nullable));
      }
      return new Contents(row.getLong(1), columns);
    }
  }

  private static DataType floating(Column column, double largest, int places) {
    if (!Double.isFinite(largest)) {
      throw new TacitException(
          ErrorCode.BAD_FILE,
          "Column "
              + column.name()
              + " has NaN or an infinity, which Tacit does not store. Make such values NULL.");
    }
    BigDecimal digits = Doubles.decimal(largest);
    return DataType.floating(Math.max(1, digits.precision() - digits.scale()) + places, places);
  }

  /** The places of a double's shortest decimal, which DuckDB prints like 0.25, 3.0 or 1.5e-07. */
  private static String places(Column column) {
    String text = "CAST(" + SqlWriter.name(column.name()) + " AS VARCHAR)";
    return column.type().floating()
        ? ("greatest(0, strlen(rtrim(split_part(split_part(%1$s, 'e', 1), '.', 2), '0')) -"
                + " coalesce(TRY_CAST(split_part(%1$s, 'e', 2) AS INTEGER), 0))")
            .formatted(text)
        : "0";
  }

  /** A number that is NULL just where the column is, and that the file's statistics cannot give. */
  private static String probe(Column column) {
    String name = SqlWriter.name(column.name());
    return switch (column.type().kind()) {
      case INTEGER -> "abs(CAST(" + name + " AS HUGEINT))";
      case DECIMAL, DOUBLE -> "abs(" + name + ")";
      case DATE, TIMESTAMP, TIMESTAMPTZ ->
          "CAST("
              + DuckDbTypes.read(name, column.type())
              + " NOT BETWEEN DATE '0001-01-01' AND TIMESTAMP '9999-12-31 23:59:59.999999' AS"
              + " INTEGER)";
      case TEXT -> "strlen(" + name + ")";
      case BOOLEAN -> "CAST(" + name + " AS INTEGER)";
    };
  }
}
