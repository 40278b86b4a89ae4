package dev.tacit.planner.rel;

import dev.tacit.circuit.Costs;
import dev.tacit.sql.optimizer.Optimizer;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptCostFactory;

/**
 * What a circuit costs. Depth is a budget: a plan within it beats any that is not. Among those, CPU
 * and bytes count, as seconds. It comes from the template and public shapes alone.
 *
 * @param overrun 0 within the budget, and otherwise how far past it
 */
public record CircuitCost(int overrun, double seconds, double bytes) implements RelOptCost {
  public static final CircuitCost FREE = new CircuitCost(0, 0, 0);

  /** That of a node which says what is wanted and not how, so that any real plan beats it. */
  public static final CircuitCost UNPLANNED = new CircuitCost(Integer.MAX_VALUE - 1, 0, 0);

  private static final CircuitCost INFINITE = new CircuitCost(Integer.MAX_VALUE, 0, 0);

  /** Where the nodes of one plan live. */
  public static RelOptCluster cluster() {
    return Optimizer.cluster(new Factory());
  }

  public double total() {
    return seconds + bytes * Costs.SECONDS_PER_BYTE;
  }

  @Override
  public boolean isLt(RelOptCost cost) {
    CircuitCost other = (CircuitCost) cost;
    return overrun != other.overrun ? overrun < other.overrun : total() < other.total();
  }

  @Override
  public boolean isLe(RelOptCost other) {
    return !other.isLt(this);
  }

  @Override
  @SuppressWarnings("NonOverridingEquals")
  public boolean equals(RelOptCost other) {
    return isLe(other) && other.isLe(this);
  }

  @Override
  public boolean isEqWithEpsilon(RelOptCost other) {
    return equals(other);
  }

  @Override
  public boolean isInfinite() {
    return overrun == INFINITE.overrun;
  }

  /** Two circuits run one after the other, so each has the whole budget. */
  @Override
  public CircuitCost plus(RelOptCost cost) {
    CircuitCost other = (CircuitCost) cost;
    return new CircuitCost(
        Math.max(overrun, other.overrun), seconds + other.seconds, bytes + other.bytes);
  }

  @Override
  public CircuitCost minus(RelOptCost other) {
    return new CircuitCost(overrun, seconds - other.getCpu(), bytes - other.getIo());
  }

  @Override
  public CircuitCost multiplyBy(double factor) {
    return new CircuitCost(overrun, seconds * factor, bytes * factor);
  }

  @Override
  public double divideBy(RelOptCost other) {
    return total() / ((CircuitCost) other).total();
  }

  /** A circuit works on every row, whichever match. */
  @Override
  public double getRows() {
    return 0;
  }

  @Override
  public double getCpu() {
    return seconds;
  }

  @Override
  public double getIo() {
    return bytes;
  }

  private static final class Factory implements RelOptCostFactory {
    @Override
    public RelOptCost makeCost(double rows, double cpu, double io) {
      return new CircuitCost(0, cpu, io);
    }

    @Override
    public RelOptCost makeHugeCost() {
      return UNPLANNED;
    }

    @Override
    public RelOptCost makeInfiniteCost() {
      return INFINITE;
    }

    @Override
    public RelOptCost makeTinyCost() {
      return FREE;
    }

    @Override
    public RelOptCost makeZeroCost() {
      return FREE;
    }
  }
}
