package dev.tacit.gateway.pg;

import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave.
 *
 * @param tag PostgreSQL's name for what was done; that of a query lacks its count
 * @param fields none unless it gives rows
 */
record Outcome(String tag, List<Replies.Field> fields, List<List<@Nullable Object>> rows) {
  static final String QUERY = "SELECT";

  static Outcome done(String tag) {
    return new Outcome(tag, List.of(), List.of());
  }

  /** As in PostgreSQL, a sum that is past 64 bits is a numeric. */
  static Outcome of(List<QueryResult.Column> columns, List<Row> answer) {
    List<List<@Nullable Object>> rows = answer.stream().map(Row::values).toList();
    List<Replies.Field> fields = new ArrayList<>();
    for (QueryResult.Column column : columns) {
      int index = fields.size();
      boolean decimals = rows.stream().anyMatch(row -> row.get(index) instanceof BigDecimal);
      fields.add(
          new Replies.Field(
              column.name(), decimals ? PgType.NUMERIC : PgType.of(column.sqlType())));
    }
    return new Outcome(QUERY, fields, rows);
  }

  /** This outcome under the types that the client was told of earlier. */
  Outcome as(List<Replies.Field> announced) {
    boolean fits = announced.size() == fields.size();
    for (int i = 0; fits && i < fields.size(); i++) {
      int index = i;
      fits =
          announced.get(i).name().equals(fields.get(i).name())
              && rows.stream()
                  .map(row -> row.get(index))
                  .filter(Objects::nonNull)
                  .allMatch(announced.get(i)::carries);
    }
    if (!fits) {
      throw PgException.unsupported(
          "The answer does not fit the columns that the statement was prepared with. Prepare it"
              + " again; cast a parameter in an output, and a sum past 64 bits, to DECIMAL.");
    }
    return new Outcome(tag, announced, rows);
  }

  @Override
  public String toString() {
    return "Outcome[" + tag + "]";
  }
}
