package dev.tacit.planner.restricted;

import dev.tacit.planner.cube.Template;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Failures;
import java.util.Set;
import java.util.stream.Collectors;

/** Refuses what no noise or minimum size can protect, by the template alone. */
final class Admission {
  /** The time that one row takes could show its values, so the work on a row is kept small. */
  private static final int MAX_CHARACTERS = 20_000;

  private static final Set<String> GROWING = Set.of("REPEAT", "REPLACE", "LPAD", "RPAD");

  final TableInfo table;

  Admission(TableInfo table) {
    this.table = table;
  }

  TacitException refusal(String cause) {
    return table.restriction(cause);
  }

  void check(Template template, String text) {
    if (template.rows() != null) {
      throw refusal("the query returns its rows. Use COUNT, SUM or AVG, with GROUP BY if needed.");
    } else if (template.named() < template.keys().size()) {
      throw refusal(
          "COUNT(DISTINCT ...) tells its values apart. Group by a published column instead.");
    } else if (template.whole().tables().filter(read -> read.policy().aggregatesOnly()).count()
        > 1) {
      throw refusal(
          "one step of the query reads it twice, or with another such table. Aggregate each in a"
              + " query of its own, or ask for a grant of the other's rows.");
    } else if (text.length() > MAX_CHARACTERS) {
      throw refusal(
          "a template on it has up to " + MAX_CHARACTERS + " characters. Shorten the query.");
    }
  }

  /** For what is computed on each row. */
  void check(Expr value) {
    if (value.holdsSubquery()) {
      throw refusal(
          "a subquery is computed for each of its rows. Join that table by a unique key instead.");
    }
    if (Failures.possible(value)
        || value
            .walk()
            .anyMatch(
                part ->
                    part.is(Builtin.TRY) || part.is(Builtin.FAILS) || part.is(Builtin.ASSERT))) {
      throw refusal(
          "a division, a cast or a function of "
              + columns(value)
              + " can fail on a row, which would show that row. Write a divisor as NULLIF(x,"
              + " PUBLIC(0)), and leave the others out.");
    }
    value
        .walk()
        .filter(Expr.Call.class::isInstance)
        .map(call -> ((Expr.Call) call).name())
        .filter(name -> GROWING.contains(name) || name.startsWith("REGEX"))
        .findFirst()
        .ifPresent(
            name -> {
              throw refusal(
                  "the time that "
                      + name
                      + " takes could show a row. Use LIKE, SUBSTRING or a comparison.");
            });
  }

  /** Their names, for a refusal. */
  static String columns(Expr value) {
    return value
        .walk()
        .filter(Expr.ColumnRef.class::isInstance)
        .map(column -> ((Expr.ColumnRef) column).name())
        .distinct()
        .collect(Collectors.joining(", "));
  }
}
