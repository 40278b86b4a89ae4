package dev.tacit.testkit;

import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.testkit.RandomTable.Field;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded queries on a {@link RandomTable} named f, and one named d that it may be joined to. */
public final class RandomQuery {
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

  /** What queries are made of. One comparison in {@code filterOdds} is one of the filters. */
  public record Vocabulary(
      List<String> sources,
      List<String> filters,
      int filterOdds,
      List<String> keys,
      List<String> extremes,
      List<String> groupedExtremes,
      List<String> terms) {}

  static final Vocabulary PUBLIC = new Vocabulary(SOURCES, FILTERS, 7, KEYS, KEYS, KEYS, TERMS);

  /** No subquery, so that a condition can stand anywhere. */
  public static final Vocabulary PLAIN =
      new Vocabulary(SOURCES, FILTERS.subList(0, 4), 7, KEYS, KEYS, KEYS, TERMS);

  public static final Vocabulary ENCRYPTED =
      new Vocabulary(
          List.of(
              "f",
              "f",
              "f",
              "f",
              "f",
              "f",
              "f",
              "f",
              "f JOIN d ON f.tag = d.tag",
              "d JOIN f ON f.small < d.small AND d.paid"),
          List.of(
              "f.small < f.tens",
              "f.tens >= f.wide",
              "f.wide <> f.small",
              "f.tens = f.small",
              "f.tens <= f.tens",
              "f.small > f.price",
              "f.huge < f.small * 1000",
              "f.sold + 19790 <= f.seen",
              "f.tag < f.label",
              "f.tag = SUBSTRING(f.label, 1, 3)",
              "f.paid",
              "f.label IS NULL",
              "f.sold IS NOT NULL",
              "f.wide + f.huge IS NULL",
              "f.tens % 30 = 0",
              "f.small + f.tens > 95",
              "3 - f.wide * 2 > 1000",
              "f.wide / 100000000000 IN (1, -2, 0)",
              "f.wide / 100000000000 NOT IN (1, 3)",
              "EXTRACT(YEAR FROM f.sold) = 1970",
              "CAST(f.seen AS DATE) <> DATE '2024-02-29'",
              "ABS(f.wide) < 200000000000",
              "COALESCE(f.wide, f.tens) > 50",
              "NULLIF(f.small, 2) < f.tens",
              "(f.wide > 0) IS NOT TRUE",
              "(f.huge > 0 OR f.paid) IS NULL",
              "LENGTH(f.label) > 4",
              "1 < 2",
              "CASE WHEN f.paid THEN f.wide > 0 WHEN f.tag = 'bee' THEN TRUE ELSE f.huge < 0 END"),
          3,
          List.of(
              "f.small",
              "f.tag",
              "f.paid",
              "f.small % 3",
              "f.tag IS NULL",
              "f.small > 1",
              "f.wide > 0",
              "EXTRACT(YEAR FROM f.sold)",
              "CASE WHEN f.tens < 50 THEN 'low' WHEN f.label LIKE 'a%' THEN f.tag END",
              "f.sold"),
          Stream.concat(
                  KEYS.stream(),
                  Stream.of(
                      "5 - f.wide",
                      "COALESCE(f.tens, f.wide)",
                      "CASE WHEN f.small > 0 THEN f.huge END",
                      "LENGTH(f.tag) + f.small"))
              .toList(),
          List.of("f.small", "f.tag", "f.paid", "5 - f.tens", "COALESCE(f.small, 9)"),
          Stream.concat(
                  TERMS.stream(),
                  Stream.of(
                      "f.price * (1 - f.small) * (1 + f.tens)",
                      "f.wide * f.price",
                      "f.small / 2 * f.tens",
                      "ABS(f.wide)",
                      "f.tens % 7",
                      "LENGTH(f.tag)",
                      "f.sold - DATE '1970-01-01'",
                      "NULLIF(f.tens, 10) + f.small",
                      "CASE WHEN f.tag LIKE 'a%' THEN f.wide WHEN f.tens > 20 THEN 2 END"))
              .toList());

  private static final List<String> ASSIGNMENTS =
      List.of(
          "small = -small",
          "tens = tens + 35",
          "tens = small",
          "wide = COALESCE(wide, 1) * -3",
          "price = NULL",
          "huge = huge + price",
          "sold = sold + 9",
          "seen = sold",
          "paid = NOT paid",
          "tag = 'new'",
          "label = tag || 'z'",
          "tag = NULL, small = 4");

  private final Random random;
  private final Random constants;
  private final Vocabulary words;
  private final RandomTable table;
  private final List<Field> tested;

  /** Secret conditions fall on at most {@code width} columns. */
  public RandomQuery(Random random, RandomTable table, int width) {
    this(random, table, width, PUBLIC);
  }

  public RandomQuery(Random random, RandomTable table, int width, Vocabulary words) {
    this(random, random, table, width, words);
  }

  public RandomQuery(
      Random random, Random constants, RandomTable table, int width, Vocabulary words) {
    this.constants = constants;
    this.words = words;
    this.random = random;
    this.table = table;
    this.tested = Stream.generate(() -> pick(RandomTable.FIELDS)).limit(width).toList();
  }

  /** A query with a total order, and conditions nested up to {@code depth}. */
  public String sql(int depth) {
    String source = pick(words.sources);
    List<String> keys =
        Stream.generate(
                () ->
                    pick(
                        source.equals("f") || random.nextBoolean()
                            ? words.keys
                            : List.of("d.label", "d.paid")))
            .limit(random.nextInt(5) / 2)
            .distinct()
            .toList();
    List<String> outputs =
        Stream.concat(
                keys.stream(),
                Stream.generate(
                        () -> aggregate(keys.isEmpty() ? words.extremes : words.groupedExtremes))
                    .limit(1 + random.nextInt(3)))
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

  /** An INSERT, UPDATE or DELETE on f. */
  public String change() {
    return switch (random.nextInt(4)) {
      case 0 -> "DELETE FROM f WHERE " + condition(1) + " AND " + condition(0);
      case 1 ->
          "INSERT INTO f VALUES "
              + Stream.generate(
                      () ->
                          RandomTable.FIELDS.stream()
                              .map(
                                  field ->
                                      field.literal(
                                          random.nextInt(9) == 0
                                              ? null
                                              : field.draw().apply(random)))
                              .collect(Collectors.joining(", ", "(", ")")))
                  .limit(1 + random.nextInt(4))
                  .collect(Collectors.joining(", "));
      default -> "UPDATE f SET " + pick(ASSIGNMENTS) + " WHERE " + condition(1);
    };
  }

  private String aggregate(List<String> extremes) {
    return switch (random.nextInt(11)) {
      case 0, 1 -> "COUNT(*)";
      case 10 -> "COUNT(" + pick(words.terms) + ")";
      case 2 -> "COUNT(f." + pick(RandomTable.FIELDS).name() + ")";
      case 3 -> pick(List.of("MIN", "MAX")) + "(" + pick(extremes) + ")";
      // The reference computes these in floating point, so they get values that it cannot lose.
      case 4 ->
          pick(List.of("AVG", "VAR_POP", "VAR_SAMP", "STDDEV", "STDDEV_POP"))
              + "("
              + pick(List.of("f.small", "f.tens", "f.price"))
              + ")";
      default -> "SUM(" + pick(words.terms) + ")";
    };
  }

  public String condition(int depth) {
    return switch (depth == 0 ? 9 : random.nextInt(10)) {
      case 0, 1, 2 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
      case 3, 4, 5 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
      case 6 -> "NOT (" + condition(depth - 1) + ")";
      default ->
          random.nextInt(words.filterOdds) == 0 ? pick(words.filters) : comparison(pick(tested));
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
      case 5, 6 -> column + not + " LIKE " + SqlWriter.quote(pick(PATTERNS, constants));
      default -> column + operator + constant(field);
    };
  }

  /** A value of the column, one that it may lack, one between or beyond its values, or NULL. */
  private String constant(Field field) {
    int kind = constants.nextInt(20);
    if (kind < 10 && !table.rows.isEmpty()) {
      String own = pick(table.rows, constants).get(RandomTable.FIELDS.indexOf(field));
      return field.literal(own == null ? field.draw().apply(constants) : own);
    }
    if (kind > 15
        && kind < 19
        && (field.type().equals("BIGINT") || field.type().startsWith("DECIMAL"))) {
      return pick(
          List.of("0.005", "-2.5", "99999999999999999999999", "-99999999999999999999999"),
          constants);
    }
    return field.literal(kind == 19 ? null : field.draw().apply(constants));
  }

  private <T> T pick(List<T> choices) {
    return pick(choices, random);
  }

  private static <T> T pick(List<T> choices, Random source) {
    return choices.get(source.nextInt(choices.size()));
  }
}
