package dev.tacit.testkit.restricted;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws aggregates on the payroll. Some constants are PUBLIC, and some queries aim at row 3. */
final class RandomAggregate {
  private static final List<String> KEYS =
      List.of(
          "team",
          "city",
          "grade",
          "hired",
          "EXTRACT(MONTH FROM hired)",
          "UPPER(city)",
          "grade + PUBLIC(1)",
          "salary > PUBLIC(3000)",
          "CASE WHEN bonus > PUBLIC(1) THEN city ELSE PUBLIC('low') END");
  private static final List<String> CONDITIONS =
      List.of(
          "grade >= [1]",
          "team <> ['t7']",
          "city IN (['Oslo'], ['Rome'])",
          "hired < [DATE '2024-02-02']",
          "bonus >= [0]",
          "city LIKE ['O%']",
          "NOT (grade = [2])",
          "grade < [3] OR bonus IS NULL",
          "grade BETWEEN [1] AND [3]",
          "team > ['t2']",
          "grade = [1]",
          "city = ['Lima']");
  private static final List<String> PROBES =
      List.of(
          "id = [3]",
          "id = PUBLIC(3) AND diagnosis = ['flu']",
          "name || PUBLIC(':') || diagnosis LIKE ['n3:f%']",
          "salary / (id - PUBLIC(3)) > [0]",
          "bonus IS NULL AND id = [3]",
          "rate > [1.5]",
          "salary = [4757.75]",
          "CAST(diagnosis AS INT) > [1]",
          "id * PUBLIC(1e300) * PUBLIC(1e300) * rate > PUBLIC(1)",
          "hired + id * PUBLIC(900000000) > PUBLIC(DATE '2020-01-01')");
  private static final List<String> PROBING_KEYS =
      List.of(
          "id = PUBLIC(3) AND diagnosis = PUBLIC('flu')",
          "CASE WHEN id = PUBLIC(3) THEN team END",
          "diagnosis",
          "CASE WHEN id = PUBLIC(3) THEN salary > PUBLIC(5000) END");

  private final Random random;

  RandomAggregate(Random random) {
    this.random = random;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  List<String> keys() {
    return Stream.generate(() -> pick(KEYS)).limit(random.nextInt(3)).distinct().toList();
  }

  String from() {
    return pick(
        List.of("pay", "pay", "pay JOIN teams USING (team)", "pay LEFT JOIN teams USING (team)"));
  }

  String where() {
    return conditions(CONDITIONS, random.nextInt(3));
  }

  /** Any of these may be refused. */
  String probe() {
    List<String> keys =
        Stream.concat(
                keys().stream().limit(1),
                Stream.of(pick(PROBING_KEYS)).limit(random.nextInt(3) / 2))
            .toList();
    String aggregate =
        pick(
            List.of(
                "COUNT(*)",
                "SUM(salary)",
                "AVG(bonus)",
                "STDDEV_SAMP(rate)",
                "MEDIAN(bonus)",
                "MAX(salary)",
                "COUNT(bonus)",
                "SUM(CASE WHEN id = PUBLIC(3) THEN salary END)",
                "SUM(salary / bonus)",
                "COUNT(DISTINCT name)"));
    return select(
        keys,
        aggregate,
        from(),
        conditions(CONDITIONS, random.nextInt(2)) + " AND " + conditions(PROBES, random.nextInt(2)),
        "");
  }

  private String conditions(List<String> choices, int count) {
    String all =
        Stream.concat(
                Stream.of("PUBLIC(TRUE)"),
                Stream.generate(() -> "(" + pick(choices) + ")").limit(count))
            .collect(Collectors.joining(" AND "));
    return Pattern.compile("\\[(.*?)]")
        .matcher(all)
        .replaceAll(constant -> random.nextInt(3) == 0 ? "PUBLIC($1)" : "$1");
  }

  static String select(
      List<String> keys, String aggregates, String from, String where, String having) {
    String places =
        IntStream.rangeClosed(1, keys.size())
            .mapToObj(String::valueOf)
            .collect(Collectors.joining(", "));
    return "SELECT "
        + keys.stream().map(key -> key + ", ").collect(Collectors.joining())
        + aggregates
        + " FROM "
        + from
        + " WHERE "
        + where
        + (keys.isEmpty() ? "" : " GROUP BY " + places + having + " ORDER BY " + places);
  }

  static String forReference(String sql) {
    return sql.replace("PUBLIC(", "(");
  }
}
