package dev.tacit.sql.rule;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.TableKind;
import dev.tacit.sql.optimizer.Optimized;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.optimizer.Rule;
import dev.tacit.sql.view.View;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import org.apache.calcite.plan.RelOptCluster;

/** The rules for the blocks of one query, in the groups that its stages ask for. */
public final class BlockRules {
  /** Together they leave no secret below a union or an outer join, and then inner joins alone. */
  private static final List<Rule> EXPANSION =
      List.of(
          new ExpandOuterJoin(),
          new ExpandUnion(),
          new InlineDerivedTable(),
          new TotalAsSubquery());

  private final RelOptCluster cluster = Optimizer.cluster();
  private final Set<String> fired = new LinkedHashSet<>();
  private final Optimizer optimizer;
  private final List<View> views;

  public BlockRules(Optimizer optimizer, List<View> views) {
    this.optimizer = optimizer;
    // Those of the most tables first, and then the smallest.
    this.views =
        views.stream()
            .sorted(
                Comparator.<View>comparingInt(view -> -view.sources().size())
                    .thenComparingLong(view -> view.table().rows())
                    .thenComparing(view -> view.table().name()))
            .toList();
  }

  /** The parts of some conditions that must all hold. */
  public List<Expr> conjuncts(List<Expr> conditions) {
    List<Expr> parts =
        conditions.stream().flatMap(condition -> Conjuncts.of(condition).stream()).toList();
    return parts.stream().noneMatch(part -> part.is(Builtin.OR))
        ? parts
        : apply(
                new Block(new Block.Unit(0), parts, List.of(), null),
                TableKind.PUBLIC,
                List.of(new FactorDisjunction()))
            .get(0)
            .where();
  }

  /** Blocks whose rows add up to those of this one, for steps on that kind of table. */
  public List<Block> expand(Block block, TableKind kind) {
    return apply(block, kind, EXPANSION);
  }

  /** The block itself, or one that reads a simpler aggregation as a derived table. */
  public Block hoistConstants(Block block, TableKind kind, IntSupplier newSource) {
    return apply(block, kind, List.of(new HoistConstants(newSource))).get(0);
  }

  public Block useJoinViews(Block block) {
    return apply(block, TableKind.ENCRYPTED, List.of(new UseJoinView(views))).get(0);
  }

  /** Empty if no rollup has the block's aggregation. */
  public Optional<Block> useRollup(Block block) {
    return Optional.of(apply(block, TableKind.ENCRYPTED, List.of(new UseRollup(views))).get(0))
        .filter(result -> !result.equals(block));
  }

  /** The names of the rules that have fired. */
  public List<String> fired() {
    return List.copyOf(fired);
  }

  private List<Block> apply(Block block, TableKind kind, List<Rule> rules) {
    Optimized result = optimizer.rewrite(new Select(cluster, block, kind), rules);
    fired.addAll(result.rules());
    return Select.blocks(result.plan()).toList();
  }
}
