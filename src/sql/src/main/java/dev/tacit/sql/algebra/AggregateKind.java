package dev.tacit.sql.algebra;

/** The aggregate functions. */
public enum AggregateKind {
  COUNT,
  SUM,
  MIN,
  MAX,
  /** Its arguments are the value, the fraction, and whether the order descends. */
  PERCENTILE_CONT,
  PERCENTILE_DISC,
  /** In a template, any of the four above: the service counts by rank, and cannot tell which. */
  RANKED,
  AVG,
  VAR_POP,
  VAR_SAMP,
  STDDEV_POP,
  STDDEV_SAMP,
  COVAR_POP,
  COVAR_SAMP,
  CORR,
  /**
   * The one argument of these two is a TUPLE: the function's own arguments, and then for each sort
   * key its value, whether it descends, and whether NULLs come first.
   */
  STRING_AGG,
  MODE,
  /** Of a TUPLE of group keys. It is gone once the grouping sets are apart. */
  GROUPING;

  /** How many arguments the function takes from each row. */
  public int arity() {
    return this == COVAR_POP || this == COVAR_SAMP || this == CORR || this == STRING_AGG ? 2 : 1;
  }

  /** Whether it reads its rows in an order. */
  public boolean ordered() {
    return this == STRING_AGG || this == MODE;
  }

  public boolean additive() {
    return this == COUNT || this == SUM;
  }

  public boolean extreme() {
    return this == MIN || this == MAX;
  }

  public boolean percentile() {
    return this == PERCENTILE_CONT || this == PERCENTILE_DISC;
  }

  /** Whether {@link Statistics} makes it from counts and sums. */
  public boolean derived() {
    return compareTo(AVG) >= 0 && compareTo(CORR) <= 0;
  }
}
