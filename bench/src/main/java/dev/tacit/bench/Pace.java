package dev.tacit.bench;

/** How often a query runs after its first time: untimed, and then timed. */
record Pace(int warmUps, int repeats) {
  static final double SLOW_SECONDS = 2.5;

  private static final double QUICK_SECONDS = 0.5;

  /** A user's later runs are faster still, but few make more. */
  static final int MOST_WARM_UPS = 3;

  /**
   * For a query of that wall time. A slow one spends it in the engine, which needs no warming, and
   * a quick one in Java that has yet to be compiled.
   */
  static Pace of(double seconds) {
    return seconds > SLOW_SECONDS
        ? new Pace(0, 1)
        : seconds > QUICK_SECONDS ? new Pace(1, 3) : new Pace(MOST_WARM_UPS, 7);
  }

  /** With the first. */
  int runs() {
    return 1 + warmUps + repeats;
  }
}
