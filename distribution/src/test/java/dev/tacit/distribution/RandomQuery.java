package dev.tacit.distribution;

import dev.tacit.distribution.RandomTable.Field;
import dev.tacit.planner.algebra.SqlWriter;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded queries on a {@link RandomTable} named f, and one named d that it may be joined to. */
final class RandomQuery {
  private static final List<String> SOURCES =
      List.of(
          "f",
          "f",
          "f",
          "f",
          "f JOIN d ON f.small = d.small",
          "f LEFT JOIN d ON f.tag = d.tag AND d.paid",
          "d RIGHT JOIN f ON f.small = d.small AND f.price < d.price");
  private static final List<String> FILTERS =
      List.of(
          "f.small < f.tens",
          "f.paid",
          "f.label IS NULL",
          "f.sold IS NOT NULL",
          "EXISTS (SELECT 1 FROM d e WHERE e.small = f.small AND e.paid)",
          "f.tag NOT IN (SELECT tag FROM d WHERE paid)");
  private static final List<String> KEYS =
      List.of(
          "f.small",
          "f.tag",
          "f.paid",
          "f.sold",
          "f.label",
          "f.wide",
          "f.huge",
          "f.seen",
          "f.small % 3",
          "f.price * 2");
  private static final List<String> TERMS =
      List.of(
          "f.small",
          "f.price",
          "f.wide",
          "f.huge",
          "f.price * (1 - f.small)",
          "f.tens - f.price",
          "CASE WHEN f.paid THEN f.price ELSE 1 END",
          "COALESCE(f.small, 7)",
          "-f.tens");
  private static final List<String> PATTERNS =
      List.of("a%", "%e", "_nt%", "%", "%1_", "b_e%", "%ö%", "_", "%'%", "nothing");

  private final Random random;
  private final RandomTable table;
  private final List<Field> tested;

  /** Secret conditions fall on at most {@code width} columns. */
  RandomQuery(Random random, RandomTable table, int width) {
    this.random = random;
    this.table = table;
    this.tested = Stream.generate(() -> pick(RandomTable.FIELDS)).limit(width).toList();
  }

  /** A query with a total order, and conditions nested up to {@code depth}. */
  String sql(int depth) {
    String source = pick(SOURCES);
    List<String> keys =
        Stream.generate(
                () ->
                    pick(
                        source.equals("f") || random.nextBoolean()
                            ? KEYS
                            : List.of("d.label", "d.paid")))
            .limit(random.nextInt(5) / 2)
            .distinct()
            .toList();
    List<String> outputs =
        Stream.concat(keys.stream(), Stream.generate(this::aggregate).limit(1 + random.nextInt(3)))
            .toList();
    StringBuilder sql =
        new StringBuilder("SELECT " + String.join(", ", outputs) + " FROM " + source);
    if (random.nextInt(12) > 0) {
      sql.append(" WHERE ").append(condition(depth));
    }
    if (!keys.isEmpty()) {
      sql.append(" GROUP BY ").append(String.join(", ", keys));
      sql.append(
          random.nextInt(4) == 0
              ? " HAVING "
                  + pick(List.of("COUNT(*) > 1", "SUM(f.price) <= 1.5", "COUNT(f.tag) IN (0, 2)"))
              : "");
      sql.append(" ORDER BY ").append(random.nextInt(4) == 0 ? "COUNT(*) DESC, " : "");
      sql.append(
          keys.stream()
              .map(key -> key + pick(List.of("", " DESC", " NULLS FIRST", " DESC NULLS LAST")))
              .collect(Collectors.joining(", ")));
      sql.append(
          random.nextInt(4) == 0
              ? " LIMIT " + random.nextInt(5) + " OFFSET " + random.nextInt(2)
              : "");
    }
    return sql.toString();
  }

  private String aggregate() {
    return switch (random.nextInt(10)) {
      case 0, 1 -> "COUNT(*)";
      case 2 -> "COUNT(f." + pick(RandomTable.FIELDS).name() + ")";
      case 3 -> pick(List.of("MIN", "MAX")) + "(" + pick(KEYS) + ")";
      // The reference computes these in floating point, so they get values that it cannot lose.
      case 4 ->
          pick(List.of("AVG", "VAR_POP", "VAR_SAMP", "STDDEV", "STDDEV_POP"))
              + "("
              + pick(List.of("f.small", "f.tens", "f.price"))
              + ")";
      default -> "SUM(" + pick(TERMS) + ")";
    };
  }

  private String condition(int depth) {
    return switch (depth == 0 ? 9 : random.nextInt(10)) {
      case 0, 1, 2 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
      case 3, 4, 5 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
      case 6 -> "NOT (" + condition(depth - 1) + ")";
      default -> random.nextInt(7) == 0 ? pick(FILTERS) : comparison(pick(tested));
    };
  }

  private String comparison(Field field) {
    String column = "f." + field.name();
    String not = random.nextInt(3) == 0 ? " NOT" : "";
    String operator = pick(List.of(" = ", " <> ", " < ", " <= ", " > ", " >= "));
    return switch (random.nextInt(field.type().equals("VARCHAR") ? 7 : 5)) {
      case 0 -> column + not + " BETWEEN " + constant(field) + " AND " + constant(field);
      case 1 ->
          column
              + not
              + " IN ("
              + Stream.generate(() -> constant(field))
                  .limit(1 + random.nextInt(4))
                  .collect(Collectors.joining(", "))
              + ")";
      case 2 -> constant(field) + operator + column;
      case 5, 6 -> column + not + " LIKE " + SqlWriter.quote(pick(PATTERNS));
      default -> column + operator + constant(field);
    };
  }

  /** A value of the column, one that it may lack, one between or beyond its values, or NULL. */
  private String constant(Field field) {
    int kind = random.nextInt(20);
    if (kind < 10 && !table.rows.isEmpty()) {
      String own = pick(table.rows).get(RandomTable.FIELDS.indexOf(field));
      return field.literal(own == null ? field.draw().apply(random) : own);
    }
    if (kind > 15
        && kind < 19
        && (field.type().equals("BIGINT") || field.type().startsWith("DECIMAL"))) {
      return pick(List.of("0.005", "-2.5", "99999999999999999999999", "-99999999999999999999999"));
    }
    return field.literal(kind == 19 ? null : field.draw().apply(random));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
