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
  STDDEV_SAMP,
  COVAR_POP,
  COVAR_SAMP,
  CORR;

  /** How many arguments the function takes. */
  public int arity() {
    return this == COVAR_POP || this == COVAR_SAMP || this == CORR ? 2 : 1;
  }

  public boolean extreme() {
    return this == MIN || this == MAX;
  }

  public boolean derived() {
    return !extreme() && this != COUNT && this != SUM;
  }
}
