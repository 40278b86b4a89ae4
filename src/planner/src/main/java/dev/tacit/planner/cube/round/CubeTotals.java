package dev.tacit.planner.cube.round;

import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.planner.rel.CircuitCost;
import dev.tacit.planner.rel.CircuitNode;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.sql.optimizer.Optimizer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** The sums of each group over the cells that match, before a circuit is chosen for them. */
final class CubeTotals extends CircuitNode {
  /** About what pricing the sparse scans takes, and so the least that one must be able to save. */
  private static final double SEARCH_SECONDS = 0.5;

  private static final double SEARCH_SECONDS_PER_CELL = 4e-6;

  private static final int AMPLE_LEVELS = 7;

  final Cube cube;
  final PlannerOptions options;

  /** The cube has the condition of the input. */
  CubeTotals(RelNode cells, Cube cube, PlannerOptions options) {
    super(cells);
    this.cube = cube;
    this.options = options;
  }

  Pricing pricing(Design design) {
    return new Pricing(
        cube.facts(), cube.dimensions().stream().map(Coded::domain).toList(), design);
  }

  /** Gives Volcano a circuit for these totals. A worse one than it has would only hold memory. */
  void offer(RelOptRuleCall call, Priced priced) {
    Deadline.check();
    if (priced.cost().isLt(best())) {
      call.transformTo(new CubeRound(getInput(0), priced, call.getRule().toString()));
    }
  }

  /** The cost of the best circuit so far. */
  CircuitCost best() {
    return (CircuitCost) Optimizer.bestCost(this);
  }

  boolean planned() {
    return best().overrun() == 0;
  }

  /** Whether a search is worth its time, if its circuits take at least so many seconds. */
  boolean mayGain(double floor) {
    return !planned()
        || best().total() > floor + SEARCH_SECONDS + SEARCH_SECONDS_PER_CELL * cube.cells();
  }

  /**
   * The rings to try, lazily. A larger one pays only by allowing depth, and past an ample one it
   * hardly does.
   */
  Iterable<Ring> rings() {
    List<Ring> rings = options.plainRings();
    return () ->
        IntStream.range(0, rings.size())
            .takeWhile(i -> i == 0 || !planned() || !ample(rings.get(i - 1)))
            .mapToObj(rings::get)
            .iterator();
  }

  static boolean ample(Ring ring) {
    return ring.maxLevel() >= AMPLE_LEVELS;
  }

  @Override
  protected int depth(int below) {
    return below + 1;
  }

  @Override
  public CircuitCost cost() {
    return CircuitCost.UNPLANNED;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new CubeTotals(sole(inputs), cube, options);
  }

  @Override
  protected void describe(RelWriter writer) {}
}
