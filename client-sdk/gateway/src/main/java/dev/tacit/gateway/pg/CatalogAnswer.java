package dev.tacit.gateway.pg;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives the answer of a query of the catalog PostgreSQL's types. */
final class CatalogAnswer {
  private static final int MOST_ROWS = 100_000;
  private static final String VECTOR = "USMALLINT[]";

  private CatalogAnswer() {}

  static Outcome read(ResultSet answer) throws SQLException {
    ResultSetMetaData columns = answer.getMetaData();
    List<Replies.Field> fields = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      String type = columns.getColumnTypeName(i);
      fields.add(
          type.equals(VECTOR)
              ? new Replies.Field(columns.getColumnLabel(i), PgType.TEXT)
              : new Replies.Field(
                  columns.getColumnLabel(i),
                  type(type.replaceFirst("\\[]$", "")),
                  type.endsWith("[]")));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (answer.next()) {
      if (rows.size() == MOST_ROWS) {
        throw new PgException("54000", "The answer is over " + MOST_ROWS + " rows. Narrow it.");
      }
      List<@Nullable Object> row = new ArrayList<>();
      for (Replies.Field field : fields) {
        row.add(cell(answer.getObject(row.size() + 1), field));
      }
      rows.add(row);
    }
    return new Outcome(Outcome.QUERY, fields, rows);
  }

  private static PgType type(String name) {
    return switch (name.replaceFirst("\\(.*", "")) {
      case "BOOLEAN" -> PgType.BOOL;
      case "TINYINT", "SMALLINT", "USMALLINT" -> PgType.INT2;
      case "INTEGER" -> PgType.INT4;
      case "BIGINT", "UINTEGER", "HUGEINT" -> PgType.INT8;
      case "DECIMAL" -> PgType.NUMERIC;
      case "FLOAT", "DOUBLE" -> PgType.FLOAT8;
      case "JSON" -> PgType.JSON;
      default -> PgType.TEXT;
    };
  }

  private static @Nullable Object cell(@Nullable Object given, Replies.Field field)
      throws SQLException {
    if (!(given instanceof java.sql.Array list)) {
      return value(given, field.type());
    }
    List<@Nullable Object> items = new ArrayList<>();
    for (Object item : (Object[]) list.getArray()) {
      items.add(value(item, field.type()));
    }
    return field.array()
        ? items
        : items.stream().map(String::valueOf).collect(Collectors.joining(" "));
  }

  private static @Nullable Object value(@Nullable Object given, PgType type) {
    if (given == null) {
      return null;
    }
    return switch (type) {
      case BOOL, NUMERIC -> given;
      case INT2, INT4, INT8 -> Long.valueOf(given.toString());
      case FLOAT8 -> Double.valueOf(given.toString());
      default -> given.toString();
    };
  }
}
