package dev.tacit.sql.split;

import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Failures;
import dev.tacit.sql.algebra.TableKind;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The checks of one block on public tables. Each counts the matching rows on which something fails,
 * in a step of its own, and fails the query at its finish unless there is none.
 */
final class FailureChecks {
  private final Splitter splitter;
  private final Block rows;
  private final List<Expr> conditions;
  private final List<Expr> failures = new ArrayList<>();

  FailureChecks(Splitter splitter, Block block, List<Expr> conditions) {
    this.splitter = splitter;
    this.rows = block.select(List.of());
    this.conditions = conditions;
  }

  /** Whether the service might compute something on a row that the block does not keep. */
  boolean needed() {
    return splitter.reach() == TableKind.PUBLIC && conditions.stream().anyMatch(this::filtersLater);
  }

  private boolean filtersLater(Expr condition) {
    return !Exact.inDatabase(condition)
        || !rows.from().factors().allMatch(splitter.reach()::has)
        || !rows.outerSources().isEmpty();
  }

  /** A form of one of the conditions that a step can apply to any row. */
  Expr condition(Expr condition) {
    Expr computed = condition instanceof Expr.Match match ? match.operand() : condition;
    boolean onEveryRow =
        Exact.onService(computed)
            && conditions.stream()
                .filter(other -> !other.equals(condition))
                .noneMatch(this::filtersLater);
    return onEveryRow ? condition : value(condition);
  }

  /** The same for a value of the matching rows. */
  Expr value(Expr value) {
    if (!Failures.possible(value) || !needed()) {
      return value;
    }
    if (!failures.contains(value)) {
      failures.add(value);
    }
    return Failures.tolerant(value);
  }

  /** A source of one row, or none if nothing can fail. */
  Stream<Block.Source> source() {
    if (failures.isEmpty()) {
      return Stream.empty();
    }
    List<Expr> where = new ArrayList<>();
    for (Expr condition : conditions) {
      Expr tolerant = Failures.tolerant(condition);
      if (!failures.contains(condition)) {
        where.add(tolerant);
      } else if (failures.size() > 1) {
        where.add(Typing.call(Builtin.OR, tolerant, Failures.condition(condition)));
      }
    }
    where.add(Failures.any(failures.stream().map(Failures::condition).toList()));
    Block count =
        splitter.local(
            rows.withWhere(where).aggregate(List.of(), List.of(Typing.rowCount())), false, null);
    Expr none = Typing.call(Builtin.EQUAL, count.outputs().get(0), Typing.integer(0));
    return Stream.of(
        new Block.Derived(
            splitter.steps.newSource(),
            count.select(List.of(Failures.call(Builtin.ASSERT, none)))));
  }

  /** A database fails at once on a subquery that has several rows, so here it only counts them. */
  static Block withCountedSubqueries(Block block) {
    return block.where().stream().allMatch(Exact::inDatabase)
        ? block
        : block.withFrom(new Block.Unit(0)).map(FailureChecks::counted).withFrom(block.from());
  }

  private static Expr counted(Expr value) {
    if (!(value instanceof Expr.Subquery subquery)
        || subquery.use() != Expr.Subquery.Use.SCALAR
        || Exact.safe(Stream.of(subquery))
        || subquery.block().from() instanceof Block.Sorted
        || subquery.sources().isEmpty()) {
      return value.map(FailureChecks::counted);
    }
    Block rows = subquery.block();
    Expr count = Expr.Subquery.scalar(rows.aggregate(List.of(), List.of(Typing.rowCount())));
    Expr only =
        Expr.Subquery.scalar(
            rows.aggregate(
                List.of(), List.of(Typing.aggregation(AggregateKind.MIN, rows.outputs(), false))));
    return Exact.inDatabase(only)
        ? Failures.after(Typing.call(Builtin.AT_MOST, count, Typing.integer(1)), only)
        : value;
  }
}
