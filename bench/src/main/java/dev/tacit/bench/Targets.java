package dev.tacit.bench;

import java.util.Locale;

/** Prints figures beside their targets, and remembers a miss. */
final class Targets {
  private boolean missed;

  void atMost(String name, double figure, double target, String unit) {
    missed |= !(figure <= target);
    System.out.printf(
        Locale.ROOT,
        "%-34s %8.2f %-2s  target <= %.0f  %s%n",
        name,
        figure,
        unit,
        target,
        figure <= target ? "met" : "MISSED");
  }

  int exitStatus() {
    return missed ? 1 : 0;
  }
}
