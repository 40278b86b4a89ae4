package dev.tacit.testkit;

import dev.tacit.reference.PlainDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Draws queries of the kinds in forms.txt. One seed decides the template, and another the
 * constants.
 */
public final class RandomForm {
  private static final Pattern BLANK = Pattern.compile("\\{(\\w+)}");
  private static final List<String> NUMBERS = List.of("f.small", "f.tens", "f.price", "f.huge");
  private static final List<String> KEYS =
      List.of("f.small", "f.tag", "f.paid", "f.sold", "f.tens");

  /** Those on which DuckDB and PostgreSQL agree. */
  private static final List<String> FUNCTIONS =
      List.of(
          "FLOOR(f.price)",
          "CEIL(f.price)",
          "TRUNC(f.price)",
          "SIGN(f.price)",
          "POWER(f.small, 3)",
          "GREATEST(f.small, f.price, 1)",
          "LEAST(f.tag, f.label)",
          "LOWER(f.tag)",
          "UPPER(f.label)",
          "TRIM(f.tag)",
          "TRIM(LEADING 'b' FROM f.tag)",
          "RTRIM(f.label, '012')",
          "REPLACE(f.label, 'e', 'é')",
          "LEFT(f.label, 2)",
          "RIGHT(f.label, f.small)",
          "LEFT(f.tag, f.small)",
          "SPLIT_PART(f.tag, 'e', 2)",
          "SPLIT_PART(f.label, f.tag, -1)",
          "POSITION(f.tag IN f.label)",
          "STRPOS(f.label, '1')",
          "STARTS_WITH(f.label, f.tag)",
          "CONCAT(f.tag, '-', f.small)",
          "EXTRACT(DOW FROM f.sold)",
          "EXTRACT(ISODOW FROM f.seen)",
          "EXTRACT(WEEK FROM f.sold)",
          "EXTRACT(DOY FROM f.sold)",
          "DATE_PART('quarter', f.sold)",
          "EXTRACT(EPOCH FROM f.sold)",
          "DATE_TRUNC('hour', f.seen)",
          "DATE_TRUNC('week', f.seen)",
          "DATE_TRUNC('quarter', f.seen)",
          "DATE_TRUNC('second', f.seen)",
          "f.sold + INTERVAL '2 months'",
          "DATE(f.seen)",
          "f.tag IS DISTINCT FROM f.label",
          "f.small IS NOT DISTINCT FROM 2");

  private final Random shape;
  private final Random constants;
  private final Map<String, RandomQuery> conditions;
  private String lastKey = "";

  public RandomForm(long shapeSeed, long constantSeed, RandomTable f, RandomTable d) {
    shape = new Random(shapeSeed);
    constants = new Random(constantSeed);
    conditions =
        Map.of(
            "f",
            new RandomQuery(shape, constants, f, 2, RandomQuery.PLAIN),
            "d",
            new RandomQuery(shape, constants, d, 1, RandomQuery.PLAIN));
  }

  public static List<String> all() throws IOException {
    return SqlScript.lines("forms");
  }

  /** A query of that form, in a total order, and often with a LIMIT. */
  public String sql(String form, PlainDatabase reference) throws SQLException {
    String sql =
        BLANK.matcher(form).replaceAll(blank -> Matcher.quoteReplacement(fill(blank.group(1))));
    List<String> order = new ArrayList<>();
    for (int column = reference.query("DESCRIBE " + forReference(sql)).size();
        column > 0;
        column--) {
      order.add(column + pick(List.of("", " DESC", " NULLS FIRST")));
    }
    return sql
        + " ORDER BY "
        + String.join(", ", order)
        + (shape.nextBoolean() ? "" : " LIMIT " + shape.nextInt(6) + " OFFSET " + shape.nextInt(2));
  }

  /** DuckDB has no PUBLIC. */
  public static String forReference(String sql) {
    return sql.replace("PUBLIC(", "(");
  }

  private String fill(String blank) {
    return switch (blank) {
      case "f" -> "(" + conditions.get("f").condition(shape.nextInt(2)) + ")";
      case "d" -> "(" + conditions.get("d").condition(shape.nextInt(2)).replace("f.", "d.") + ")";
      case "int" -> "(" + (constants.nextInt(9) - 3) + ")";
      case "op" -> pick(List.of("=", "<>", "<", "<=", ">", ">="));
      case "not" -> pick(List.of("", "NOT"));
      case "number" -> pick(NUMBERS);
      case "value" -> "f." + pick(RandomTable.FIELDS).name();
      case "key" -> {
        lastKey = pick(KEYS);
        yield lastKey;
      }
      case "same" -> lastKey.replace("f.", "d.");
      case "function" -> pick(FUNCTIONS);
      case "aggregate" ->
          pick(
              List.of(
                  "COUNT(*)",
                  "COUNT(f.tag)",
                  "SUM(" + pick(NUMBERS) + ")",
                  "AVG(f.tens)",
                  "MAX(" + fill("value") + ")"));
      case "rank" ->
          pick(
              List.of(
                  "MEDIAN(f.tens)",
                  "MIN(" + fill("value") + ")",
                  "PERCENTILE_CONT("
                      + shape.nextInt(9) / 8.0
                      + ") WITHIN GROUP (ORDER BY f.small"
                      + pick(List.of("", " DESC"))
                      + ")",
                  "PERCENTILE_DISC("
                      + shape.nextInt(9) / 8.0
                      + ") WITHIN GROUP (ORDER BY "
                      + fill("value")
                      + pick(List.of("", " DESC"))
                      + ")"));
      default -> throw new IllegalArgumentException(blank);
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(shape.nextInt(choices.size()));
  }
}
