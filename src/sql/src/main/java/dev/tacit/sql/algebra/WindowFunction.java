package dev.tacit.sql.algebra;

import java.util.Optional;
import java.util.stream.Stream;

/** The functions that OVER takes, once averages and deviations have become counts and sums. */
public enum WindowFunction {
  ROW_NUMBER(0, 0),
  RANK(0, 0),
  DENSE_RANK(0, 0),
  PERCENT_RANK(0, 0),
  CUME_DIST(0, 0),
  NTILE(1, 1),
  LAG(1, 3),
  LEAD(1, 3),
  FIRST_VALUE(1, 1),
  LAST_VALUE(1, 1),
  NTH_VALUE(2, 2),
  COUNT(0, 1),
  SUM(1, 1),
  MIN(1, 1),
  MAX(1, 1),
  STRING_AGG(2, 2);

  private final int fewest;
  private final int most;

  WindowFunction(int fewest, int most) {
    this.fewest = fewest;
    this.most = most;
  }

  /** Empty for an aggregate too. */
  public static Optional<WindowFunction> named(String name) {
    return Stream.of(values())
        .filter(one -> !one.aggregates() && one.name().equals(name))
        .findFirst();
  }

  public boolean takes(int arguments) {
    return arguments >= fewest && arguments <= most;
  }

  public boolean aggregates() {
    return compareTo(COUNT) >= 0;
  }

  public boolean readsFrame() {
    return compareTo(FIRST_VALUE) >= 0;
  }
}
