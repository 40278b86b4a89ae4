package dev.tacit.testkit;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Draws the shape of a query of analytic.txt. {@link ConstantForms} then draws its constants. */
public final class AnalyticForms {
  private static final Pattern CHOICE = Pattern.compile("<<((?:(?!<<).)*?)>>(?!>)|@(\\w+)");

  private static final Map<String, String> NAMED =
      Map.of(
          "where", ";WHERE pay > {n};WHERE qty <> {i} OR paid;WHERE paid",
          "partition", ";PARTITION BY city;PARTITION BY paid, qty > {i}",
          "key", "qty @direction;pay @direction;sold @direction;city @direction;qty * {i}",
          "direction", ";DESC;NULLS FIRST;DESC NULLS LAST",
          "aggregate",
              "COUNT(*);COUNT(qty);SUM(pay);SUM(qty *"
                  + " {n});AVG(qty);MIN(sold);MAX(city);VAR_SAMP(pay);BOOL_OR(paid)",
          "picked", "FIRST_VALUE(qty);LAST_VALUE(city);NTH_VALUE(pay, {c});STRING_AGG(city, '-')",
          "frame",
              "UNBOUNDED PRECEDING @exclude;{c} PRECEDING @exclude;"
                  + "BETWEEN {c} PRECEDING AND {o} FOLLOWING @exclude;"
                  + "BETWEEN {c} PRECEDING AND {o} PRECEDING @exclude;"
                  + "BETWEEN {o} FOLLOWING AND {c} FOLLOWING @exclude;"
                  + "BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING @exclude",
          "exclude", ";;EXCLUDE CURRENT ROW;EXCLUDE GROUP;EXCLUDE TIES",
          "sets",
              "ROLLUP (city, paid);CUBE (city, paid);GROUPING SETS ((city), (paid), ());"
                  + "city, ROLLUP (paid);GROUPING SETS ((city, paid), ROLLUP ((paid, city)), ());"
                  + "DISTINCT ROLLUP (city, paid), ROLLUP (city)",
          "set", "UNION;INTERSECT;INTERSECT ALL;EXCEPT;EXCEPT ALL");

  private static final String OPERATORS = "=;<>;<;<=;>;>=";

  private AnalyticForms() {}

  public static List<String> all() throws IOException {
    return SqlScript.lines("analytic");
  }

  /** One shape of each form. */
  public static List<String> shapes() throws IOException {
    Random random = new Random(Long.getLong("tacit.seed", 1));
    return all().stream().map(form -> shaped(form, random)).toList();
  }

  public static String shaped(String form, Random random) {
    return CHOICE
        .matcher(form)
        .replaceAll(
            choice -> {
              String listed =
                  choice.group(1) == null
                      ? NAMED.getOrDefault(choice.group(2), OPERATORS)
                      : choice.group(1);
              String[] choices = listed.split(";", -1);
              return Matcher.quoteReplacement(
                  shaped(choices[random.nextInt(choices.length)], random));
            });
  }
}
