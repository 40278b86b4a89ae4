package dev.tacit.sql.optimizer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import dev.tacit.protocol.error.TacitException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptCostFactory;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.plan.volcano.RelSubset;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexBuilder;

/**
 * Runs rules with Calcite's planners: Hep for those that always help, and Volcano where cost
 * decides.
 *
 * @param off the names of the rules to leave out. No answer depends on them
 * @param observer gets a rule's name and its result, each time that one fires
 */
public record Optimizer(Set<String> off, BiConsumer<String, RelNode> observer) {
  public static final Optimizer ALL_RULES = new Optimizer(Set.of(), (rule, result) -> {});

  private static final MetadataHandlerProvider METADATA =
      new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE);

  public Optimizer without(Collection<String> rules) {
    return new Optimizer(Sets.union(off, Set.copyOf(rules)).immutableCopy(), observer);
  }

  /** Where the nodes of one plan live, if only {@link #rewrite} will see them. */
  public static RelOptCluster cluster() {
    return cluster(new HepPlanner(HepProgram.builder().build()));
  }

  /** Where the nodes of one plan live, if {@link #explore} will price them. */
  public static RelOptCluster cluster(RelOptCostFactory costs) {
    VolcanoPlanner planner = new VolcanoPlanner(costs, null);
    // Volcano needs a calling convention, and one will do: each node says itself whether it can
    // run.
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    planner.setNoneConventionHasInfiniteCost(false);
    return cluster(planner);
  }

  private static RelOptCluster cluster(RelOptPlanner planner) {
    RelOptCluster cluster =
        RelOptCluster.create(planner, new RexBuilder(new JavaTypeFactoryImpl()));
    // The default compiles Java for each kind of metadata, which costs a second in a new process.
    cluster.setMetadataQuerySupplier(() -> new RelMetadataQuery(METADATA));
    return cluster;
  }

  /** Applies the rules from the leaves up, until none fires. */
  public Optimized rewrite(RelNode plan, List<? extends RelOptRule> rules) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addMatchOrder(HepMatchOrder.BOTTOM_UP)
                .addRuleCollection(enabled(rules))
                .build());
    Firings firings = new Firings(observer);
    planner.addListener(firings);
    planner.setRoot(plan);
    return new Optimized(planner.findBestExp(), firings.names());
  }

  /**
   * Has the rules add their alternatives, in the order of the list.
   *
   * @return the set of plans that are equivalent to this one, for {@link #cheapestFirst}
   */
  public RelNode explore(RelNode plan, List<? extends RelOptRule> rules) {
    RelOptPlanner planner = plan.getCluster().getPlanner();
    enabled(rules).forEach(planner::addRule);
    planner.addListener(new Firings(observer));
    planner.setRoot(plan);
    try {
      planner.findBestExp();
    } catch (RuntimeException e) {
      // Volcano wraps whatever a rule throws, such as the end of the time limit.
      throw Throwables.getCausalChain(e).stream()
          .filter(TacitException.class::isInstance)
          .map(RuntimeException.class::cast)
          .findFirst()
          .orElse(e);
    }
    return requireNonNull(planner.getRoot());
  }

  /**
   * The plans of a set that {@link #explore} filled. Of two with one cost, the earlier comes first.
   */
  public static List<RelNode> cheapestFirst(RelNode set) {
    Comparator<RelOptCost> order = (a, b) -> a.isLt(b) ? -1 : b.isLt(a) ? 1 : 0;
    return ((RelSubset) set)
        .getRelList().stream().sorted(Comparator.comparing(Optimizer::cost, order)).toList();
  }

  /** The cost of the best plan that is known so far to be equivalent to this one. */
  public static RelOptCost bestCost(RelNode plan) {
    return cost(requireNonNull(((VolcanoPlanner) plan.getCluster().getPlanner()).getSubset(plan)));
  }

  private static RelOptCost cost(RelNode plan) {
    RelOptCluster cluster = plan.getCluster();
    return requireNonNull(cluster.getPlanner().getCost(plan, cluster.getMetadataQuery()));
  }

  private List<RelOptRule> enabled(List<? extends RelOptRule> rules) {
    return rules.stream()
        .filter(rule -> !off.contains(rule.toString()))
        .map(RelOptRule.class::cast)
        .toList();
  }
}
