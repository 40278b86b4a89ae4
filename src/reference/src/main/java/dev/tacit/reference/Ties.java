package dev.tacit.reference;

import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks the answer of a query whose ORDER BY may not settle the order of all its rows. */
public final class Ties {
  private static final Pattern ORDER =
      Pattern.compile("\\sORDER BY ([\\w\\s,]+?)(\\sLIMIT (\\d+))?\\s*$");

  private Ties() {}

  /**
   * Whether an answer is DuckDB's, but for the order of rows that tie on the sort keys and the
   * choice among those at the LIMIT. That holds for a last {@code ORDER BY} that names columns of
   * the answer; any other query must give DuckDB's rows in DuckDB's order.
   */
  public static boolean matches(PlainDatabase plain, String sql, QueryResult answer)
      throws SQLException {
    Matcher order = ORDER.matcher(sql);
    List<Integer> keys = order.find() ? columns(plain, sql, order.group(1)) : List.of();
    if (keys.isEmpty() || keys.contains(-1)) {
      return PlainDatabase.matches(plain.query(sql), answer);
    }
    // Without the LIMIT, so that every row that ties at its border is there.
    List<List<@Nullable Object>> all = plain.query(sql.substring(0, order.end(1)));
    int limit = order.group(3) == null ? all.size() : Integer.parseInt(order.group(3));
    if (answer.rows().size() != Math.min(limit, all.size())) {
      return false;
    }
    Map<List<@Nullable Object>, List<List<@Nullable Object>>> unused = new HashMap<>();
    List<List<List<@Nullable Object>>> candidates = new ArrayList<>();
    for (List<@Nullable Object> row : all) {
      List<List<@Nullable Object>> tied =
          unused.computeIfAbsent(keys.stream().map(row::get).toList(), key -> new ArrayList<>());
      tied.add(row);
      candidates.add(tied);
    }
    for (int place = 0; place < answer.rows().size(); place++) {
      if (!take(candidates.get(place), answer.rows().get(place))) {
        return false;
      }
    }
    return true;
  }

  /** The place of each sort key among the query's columns, or -1. */
  private static List<Integer> columns(PlainDatabase plain, String sql, String sortKeys)
      throws SQLException {
    List<String> names =
        plain.query("DESCRIBE " + sql).stream().map(row -> String.valueOf(row.get(0))).toList();
    return Arrays.stream(sortKeys.split(",", -1))
        .map(key -> names.indexOf(key.strip().replaceFirst("\\s.*", "")))
        .toList();
  }

  private static boolean take(List<List<@Nullable Object>> tied, Row row) {
    for (int i = 0; i < tied.size(); i++) {
      if (PlainDatabase.sameRow(tied.get(i), row.values())) {
        tied.remove(i);
        return true;
      }
    }
    return false;
  }
}
