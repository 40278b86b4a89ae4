package dev.tacit.sql.split;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.TableKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** One block's sources and conditions, divided between the service and the client. */
final class Pushdown {
  /**
   * Past these, grouping by the tested columns costs less than a test, or fetching more rows does.
   */
  private static final int GROUP_TEST_BITS = 8;

  private static final int ROW_TEST_BITS = 12;

  final List<Block.Source> remote = new ArrayList<>();
  final List<Block.Source> local = new ArrayList<>();
  final Set<Integer> remoteIds = new HashSet<>();

  /** What the step applies. */
  final List<Expr> where = new ArrayList<>();

  /** What the client applies, still on the stored columns. */
  final List<Expr> residual = new ArrayList<>();

  final FailureChecks checks;

  private final Splitter splitter;
  private final Set<Integer> localIds = new HashSet<>();
  private final Placement placement;

  Pushdown(Splitter splitter, Block block) {
    this.splitter = splitter;
    this.placement = new Placement(splitter, remoteIds);
    for (Block.Source factor : block.from().factors().toList()) {
      boolean reached = splitter.reach().has(factor, remoteIds);
      (reached ? remote : local).add(reached ? factor : splitter.local(factor, false, null));
      factor.parts().forEach(leaf -> (reached ? remoteIds : localIds).add(leaf.id()));
    }
    List<Expr> own = new ArrayList<>();
    List<Expr> conditions = splitter.rules.conjuncts(block.where());
    checks = new FailureChecks(splitter, block, conditions);
    conditions.forEach(
        condition ->
            (!remote.isEmpty() && remoteIds.containsAll(condition.sources()) ? own : residual)
                .add(condition));
    if (splitter.reach() == TableKind.ENCRYPTED) {
      int bits = block.groupBy() == null ? ROW_TEST_BITS : GROUP_TEST_BITS;
      own.forEach(condition -> mask(condition, bits));
      if (block.groupBy() == null) {
        narrow();
      }
    } else {
      place(own.stream().map(checks::condition).toList());
      narrow();
    }
  }

  /**
   * A condition with a subquery becomes a test of a narrow column, or else its columns become keys.
   */
  private void mask(Expr condition, int testBits) {
    if (condition.holdsSubquery() && testable(condition, testBits)) {
      where.add(placement.test(condition, splitter::local));
    } else {
      (condition.holdsSubquery() ? residual : where).add(condition);
    }
  }

  /**
   * On an encrypted table, a test takes a secret scalar for each combination of its columns' codes.
   */
  private boolean testable(Expr condition, int bits) {
    List<Expr.ColumnRef> columns =
        placement.operands(condition).stream()
            .flatMap(Expr::walk)
            .filter(Expr.ColumnRef.class::isInstance)
            .map(Expr.ColumnRef.class::cast)
            .distinct()
            .toList();
    List<ColumnShape> shapes = columns.stream().flatMap(column -> shape(column).stream()).toList();
    return columns.stream().map(Expr.ColumnRef::source).distinct().count() == 1
        && shapes.stream().allMatch(shape -> shape.filters() && shape.searchable())
        && shapes.stream().mapToInt(ColumnShape::bits).sum() <= bits;
  }

  /** Empty unless the value is a column of an encrypted table that the step reads. */
  Optional<ColumnShape> shape(Expr value) {
    return value instanceof Expr.ColumnRef column
        ? remote.stream()
            .filter(
                source -> source instanceof Block.Stored stored && stored.id() == column.source())
            .findFirst()
            .map(source -> splitter.storage.shape(source).column(column.name()))
        : Optional.empty();
  }

  private void place(List<Expr> conditions) {
    List<Expr> simplified = conditions.stream().map(Placement::simplify).toList();
    // With no other secret condition, leaving one to the client would send it every row.
    boolean narrowed =
        simplified.stream()
            .anyMatch(
                c -> !splitter.reach().has(c) && !placement.wide(c) && !c.sources().isEmpty());
    for (int i = 0; i < conditions.size(); i++) {
      if (narrowed && placement.wide(simplified.get(i)) && splitter.keepsWideTest()) {
        residual.add(conditions.get(i));
      } else {
        where.add(placement.place(simplified.get(i)));
      }
    }
  }

  /**
   * A semi-join: the step keeps only the rows that meet some row which the client already has. A
   * subquery with a secret condition of its own goes without, since the test would cost more than
   * it hides.
   */
  private void narrow() {
    boolean unfiltered = where.stream().noneMatch(Expr::holdsSecret);
    for (Expr condition : residual) {
      Set<Integer> others = new TreeSet<>(condition.sources());
      others.removeAll(remoteIds);
      Optional<Block.Source> rows = splitter.known(others);
      if (rows.isPresent()
          && (unfiltered || localIds.containsAll(others))
          && placement.operands(condition).size() == 1
          && (splitter.reach() == TableKind.PUBLIC || testable(condition, ROW_TEST_BITS))) {
        List<Expr> filters =
            residual.stream().filter(other -> others.containsAll(other.sources())).toList();
        where.add(
            placement.test(
                condition,
                joins ->
                    Expr.Subquery.exists(
                        new Block(rows.get(), splitter.local(filters), List.of(), null)
                            .and(List.of(splitter.local(joins))))));
      }
    }
  }

  /** Whether the step's rows are just the block's. */
  boolean complete() {
    return local.isEmpty() && residual.isEmpty();
  }

  boolean onService(Expr value) {
    return !remote.isEmpty()
        && remoteIds.containsAll(value.sources())
        && splitter.reach().has(value);
  }

  /** Whether each of the block's groups is one group of a step, and never several merged. */
  boolean keepsGroups(List<Expr> keys) {
    return local.isEmpty()
        && keys.stream().allMatch(key -> key.constant() || onService(key))
        && residual.stream().allMatch(this::picksOneValue);
  }

  private boolean picksOneValue(Expr condition) {
    Predicate<Expr> outer = value -> Collections.disjoint(value.sources(), remoteIds);
    return outer.test(condition)
        || (condition.is(Builtin.EQUAL)
            && condition.args().stream().anyMatch(outer)
            && condition.args().stream().anyMatch(this::onService));
  }

  /** Whether the client filters the step's rows by more than an enclosing query's values. */
  boolean provisional() {
    return residual.stream().anyMatch(condition -> !local.isEmpty() || !picksOneValue(condition));
  }
}
