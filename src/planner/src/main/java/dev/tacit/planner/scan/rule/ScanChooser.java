package dev.tacit.planner.scan.rule;

import dev.tacit.planner.rel.CircuitCost;
import dev.tacit.planner.rel.Depth;
import dev.tacit.planner.rel.EvaluateIndependently;
import dev.tacit.planner.rel.Rows;
import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.planner.scan.column.Products;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.mask.Conditions;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.planner.scan.pack.Contraction;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.planner.scan.sum.Sources;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Optimization;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.optimizer.Optimized;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.optimizer.Rule;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** Chooses the scans over those rows of one table that pass its own conditions. */
public final class ScanChooser {
  /** These never add depth. */
  private static final List<Rule> REWRITES =
      List.of(new EvaluateIndependently(), new IsolateMask());

  /** Of two layouts with one cost, the plain one is taken. */
  private static final List<Rule> LAYOUTS =
      List.of(new MaskKeysFirst(), new InjectMaskLate(), new SubtractMisses());

  /** The names of the rules that are there to save depth, which is all but the plain layout. */
  public static final List<String> DEPTH_RULES =
      Stream.concat(REWRITES.stream(), LAYOUTS.stream().skip(1)).map(Rule::toString).toList();

  final StoredColumns stored;
  final Conditions conditions;
  final Contraction contraction;
  private final int source;
  private final Optimizer optimizer;
  private final List<SignedCondition> wanted;
  private final List<RowValue> masks;

  /** Some scans, and how the optimizer came to them. */
  public record Chosen(List<Scan> scans, Products products, Optimization optimization) {
    public AggregateScan.Pass pass(int width, int shift) {
      return new AggregateScan.Pass(scans, products, optimization, width, shift);
    }
  }

  /** A plan whose circuits are written, and the rules that offered its parts. */
  private record Written(RelNode plan, List<Scan> scans, List<String> rules) {}

  /** Of the conditions in {@code where}, it takes those of that source. */
  public ScanChooser(
      Sources sources,
      int source,
      List<Expr> where,
      Ring ring,
      Optimizer optimizer,
      long mostSeconds) {
    this.source = source;
    this.optimizer = optimizer;
    this.stored = sources.stored(source);
    this.conditions = sources.conditions(source);
    this.contraction = new Contraction(stored, ring, mostSeconds);
    this.wanted =
        where.stream()
            .filter(condition -> sources.of(condition) == source)
            .flatMap(condition -> new SignedCondition(condition, true).parts(true))
            .toList();
    this.masks = sources.obstacles.blaming(source, () -> conditions.factors(wanted));
  }

  int budget() {
    return stored.table.encryption().depth();
  }

  /**
   * The scans whose result i is the sum of the cell at position i of the axes, under more masks.
   *
   * @param fold as in {@link Contraction.Layout#scans}
   */
  public Outcome<Chosen> choose(List<RowValue> more, List<List<AxisEntry>> axes, int fold) {
    return stored
        .obstacles
        .outcome(axes)
        .then(
            sound -> {
              Optimized totals = optimizer.rewrite(asWritten(more, axes), REWRITES);
              return cheapest(optimizer.explore(totals.plan(), LAYOUTS), fold)
                  .map(
                      best ->
                          new Chosen(
                              best.scans,
                              new Products(
                                  Stream.concat(masks.stream(), more.stream()).toList(), axes),
                              new Optimization(
                                  Optimized.text(best.plan),
                                  Stream.concat(totals.rules().stream(), best.rules.stream())
                                      .distinct()
                                      .toList(),
                                  Depth.of(best.plan))));
            });
  }

  /** WHERE, then GROUP BY, then the sums. */
  private RelNode asWritten(List<RowValue> more, List<List<AxisEntry>> axes) {
    int keys = Math.max(0, axes.size() - 1);
    RelNode rows = new Rows(CircuitCost.cluster(), stored.table.name());
    rows = masks.isEmpty() ? rows : new RowMasks(rows, masks, wanted, true);
    rows = keys == 0 ? rows : new Keys(rows, axes.subList(0, keys));
    return new Totals(rows, new Factors(more, axes.subList(keys, axes.size())), this);
  }

  /**
   * Only a written circuit shows its noise, so the next plan takes over if the cheapest has too
   * much.
   */
  private Outcome<Written> cheapest(RelNode equivalents, int fold) {
    Set<Integer> oversized = new HashSet<>();
    for (RelNode plan : Optimizer.cheapestFirst(equivalents)) {
      int bundle = plan instanceof Scans scans ? scans.layout.bundle() : 1;
      if (!(plan instanceof Totals) && Depth.of(plan) <= budget() && !oversized.contains(bundle)) {
        Outcome<Written> written = write(plan, fold);
        boolean pastLimit = written.obstacle().filter(Obstacle.Unfit.class::isInstance).isPresent();
        // Bundles take more memory and reply, so only a plan without them may refuse.
        if (written.obstacle().isEmpty() || (pastLimit && plan instanceof Scans && bundle == 1)) {
          return written;
        } else if (pastLimit && bundle > 1) {
          oversized.add(bundle);
        }
      }
    }
    return Outcome.blocked(
        new Obstacle.TooDeep(stored.table.name(), Math.max(budget() + 1, Depth.of(equivalents))));
  }

  private Outcome<Written> write(RelNode plan, int fold) {
    if (plan instanceof Scans scans) {
      return scans
          .layout
          .scans(fold, source)
          .map(all -> new Written(resolved(scans), all, List.of(scans.rule)));
    }
    return cheapest(plan.getInput(1), fold)
        .then(
            taken ->
                cheapest(plan.getInput(0), fold)
                    .map(
                        whole ->
                            new Written(
                                new Subtraction(whole.plan, taken.plan),
                                Stream.concat(
                                        whole.scans.stream(),
                                        taken.scans.stream().map(Scan::subtracted))
                                    .toList(),
                                Stream.of(
                                        List.of(SubtractMisses.class.getSimpleName()),
                                        whole.rules,
                                        taken.rules)
                                    .flatMap(List::stream)
                                    .toList())));
  }

  /** The plan with each set of equivalent inputs replaced by its one member. */
  private static RelNode resolved(RelNode plan) {
    RelNode node = plan.stripped();
    return node.copy(
        node.getTraitSet(), node.getInputs().stream().map(ScanChooser::resolved).toList());
  }
}
