package dev.tacit.sdk.statement;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.sdk.change.LiveRows;
import dev.tacit.sdk.constraint.KeyValues;
import dev.tacit.sdk.constraint.RowFinder;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.resolve.Parsed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows by a query that lists as many values as the statement has slots, whatever it has
 * found.
 */
record KeyLookups(Scope scope, int slots) implements RowFinder {
  /** Each combination of values is a condition of its own. */
  private static final int MOST_COMBINATIONS = 8;

  @Override
  public Iterable<NumberedRow> find(
      OpenTable table, List<String> columns, KeyValues values, Wanted wanted) {
    if (wanted == Wanted.ALL
        || table.shape.rows() == 0
        || slots > (columns.size() == 1 ? KeyValues.MOST_LISTED : MOST_COMBINATIONS)) {
      return LiveRows.FINDER.find(table, columns, values, wanted);
    }
    List<@Nullable Object> arguments = new ArrayList<>();
    values.listed().forEach(arguments::addAll);
    arguments.addAll(Collections.nCopies(slots * columns.size() - arguments.size(), null));
    List<String> outputs =
        wanted == Wanted.ROWS
            ? table.shape.columns().stream().map(ColumnShape::name).toList()
            : columns;
    String sql =
        "SELECT "
            + outputs.stream().map(SqlWriter::name).collect(Collectors.joining(", "))
            + " FROM "
            + SqlWriter.name(table.shape.name())
            + " WHERE "
            + condition(columns)
            + (wanted == Wanted.SOME ? " LIMIT " + (slots + 1) : "");
    int[] places = outputs.stream().mapToInt(table.shape::indexOf).toArray();
    return scope
        .numbered(
            () -> Parsed.query(sql, arguments),
            scope.options().withMaxRows(wanted == Wanted.SOME ? slots + 1 : slots))
        .rows()
        .stream()
        .map(
            found -> {
              List<@Nullable Object> row = Arrays.asList(new Object[table.shape.columns().size()]);
              IntStream.range(0, places.length).forEach(i -> row.set(places[i], found.get(i)));
              return new NumberedRow(Scope.number(found), row);
            })
        .toList();
  }

  private String condition(List<String> columns) {
    // A list is padded, and would fetch more than one value does.
    if (columns.size() == 1 && slots > 1) {
      return SqlWriter.name(columns.get(0))
          + " IN ("
          + String.join(", ", Collections.nCopies(slots, "?"))
          + ")";
    }
    return String.join(
        " OR ",
        Collections.nCopies(
            slots,
            columns.stream()
                .map(column -> SqlWriter.name(column) + " = ?")
                .collect(Collectors.joining(" AND "))));
  }
}
