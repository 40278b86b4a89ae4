package dev.tacit.bench;

import java.math.BigDecimal;
import java.util.Locale;

/** Prints figures beside their targets, and remembers a miss. */
final class Targets {
  private boolean missed;

  void atMost(String name, double figure, double target, String unit) {
    print(name, figure, unit, "<=", target, figure <= target);
  }

  void atLeast(String name, double figure, double target, String unit) {
    print(name, figure, unit, ">=", target, figure >= target);
  }

  int exitStatus() {
    return missed ? 1 : 0;
  }

  private void print(
      String name, double figure, String unit, String relation, double target, boolean met) {
    missed |= !met;
    System.out.printf(
        Locale.ROOT,
        "%-34s %8.2f %-2s  target %s %s  %s%n",
        name,
        figure,
        unit,
        relation,
        BigDecimal.valueOf(Math.round(100 * target), 2).stripTrailingZeros().toPlainString(),
        met ? "met" : "MISSED");
  }
}
