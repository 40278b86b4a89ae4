package dev.tacit.bench;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.Consumer;

/** Prints figures beside their targets, and remembers a miss. */
final class Targets {
  private final Consumer<String> lines;
  private boolean missed;

  Targets() {
    this(System.out::println);
  }

  Targets(Consumer<String> lines) {
    this.lines = lines;
  }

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
    lines.accept(
        String.format(
            Locale.ROOT,
            "%-46s %8.2f %-2s  target %s %s  %s",
            name,
            figure,
            unit,
            relation,
            BigDecimal.valueOf(Math.round(100 * target), 2).stripTrailingZeros().toPlainString(),
            met ? "met" : "MISSED"));
  }
}
