package dev.tacit.sql.split;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How the client finishes the aggregates of an aggregates-only table. The service protects each
 * step whatever the client does. This keeps the answer true to those steps, or refuses it.
 */
record Restriction(TableInfo table) {
  /** That of the table whose rows an aggregation reads, if it has one. */
  static Optional<Restriction> of(Block aggregation) {
    return tables(aggregation.from())
        .filter(table -> table.policy().aggregatesOnly())
        .findFirst()
        .map(Restriction::new);
  }

  private static Stream<TableInfo> tables(Block.Source source) {
    return source
        .parts()
        .flatMap(
            leaf ->
                leaf instanceof Block.Stored stored
                    ? Stream.of(stored.table())
                    : leaf.blocks().stream()
                        .filter(block -> block.groupBy() == null)
                        .flatMap(block -> tables(block.from())));
  }

  boolean noisy() {
    return table.policy().noise().isPresent();
  }

  /**
   * The client would take groups that are withheld, or that noise makes up, for the table's rows.
   */
  static TacitException ofRows(TableInfo table) {
    return table.restriction(
        "the query needs its rows, or those of a subquery on it. Aggregate it straight from FROM,"
            + " with COUNT, SUM or AVG.");
  }

  static void check(Step step) {
    if (step.rows() != null && step.restricted().isPresent()) {
      throw ofRows(step.restricted().get());
    }
  }

  void requireAllowed(Expr.Aggregation aggregate) {
    AggregateKind kind = aggregate.kind();
    if (aggregate.distinct() && !kind.extreme()) {
      throw table.restriction(
          kind + "(DISTINCT ...) tells its values apart. Group by a published column instead.");
    } else if (!kind.additive() && !(kind.percentile() && noisy())) {
      throw table.restriction(
          (kind.percentile() ? "a percentile" : kind)
              + " gives the value of one row. "
              + (noisy()
                  ? "Ask for a percentile instead."
                  : "Count the rows on each side of a constant instead."));
    }
  }

  /** For an aggregate that the client would put together from finer groups than the query's. */
  TacitException ofFinerGroups() {
    return table.restriction(
        "a constant in a key or an aggregate, or a condition or a join that only the client can"
            + " apply, would split its groups into finer ones. Write that constant as PUBLIC(...),"
            + " or leave that part out.");
  }

  /** An exact aggregate is withheld if any of the parts that it is made of is. */
  Expr ofParts(Expr value) {
    List<Expr> parts = value.walk().filter(Expr.ColumnRef.class::isInstance).distinct().toList();
    return noisy() ? value : Typing.unlessNull(parts, value);
  }
}
