package dev.tacit.planner.algebra;

/** The aggregate functions. The service computes the first four; the rest are made from them. */
public enum AggregateKind {
  COUNT,
  SUM,
  MIN,
  MAX,
  AVG,
  VAR_POP,
  VAR_SAMP,
  STDDEV_POP,
  STDDEV_SAMP;

  public boolean extreme() {
    return this == MIN || this == MAX;
  }

  public boolean derived() {
    return !extreme() && this != COUNT && this != SUM;
  }
}
