package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds a template to the policies of the tables that it reads. */
final class Guard {
  private final Map<Integer, Block.Leaf> sources = new HashMap<>();
  private final Optional<TableInfo> aggregatesOnly;

  /** Refuses a template that asks outright for what a policy keeps back. */
  Guard(Template template) {
    Block whole = template.source().aggregate(template.keys(), template.aggregates());
    whole.leaves().forEach(leaf -> sources.put(leaf.id(), leaf));
    aggregatesOnly = whole.tables().filter(table -> table.policy().aggregatesOnly()).findFirst();
    if (template.rows() != null) {
      refuseRows(
          "Use COUNT, SUM, AVG, MIN or MAX, with GROUP BY if needed. In a subquery, write LIMIT"
              + " PUBLIC(n), and its other constants as PUBLIC(...).");
    }
    Stream.concat(
            template.keys().stream().limit(template.named()), Stream.ofNullable(template.ranked()))
        .flatMap(this::unpublished)
        .findFirst()
        .ifPresent(
            column -> {
              throw needsValues(column);
            });
  }

  /** What the database must tell, beside the counts, for {@link #checkGroups}. */
  RowSpans spans(Template template) {
    Block.Source from = template.source().from();
    return template.namesGroups() && !(from instanceof Block.Stored)
        ? RowSpans.of(from)
        : RowSpans.none(from);
  }

  /** Groups of one row each are rows by another name, however often each row is repeated. */
  void checkGroups(Groups groups, BigInteger rows, List<Sums> spanEnds) {
    if ((groups.existing() > 1 && rows.equals(BigInteger.valueOf(groups.existing())))
        || Lists.partition(spanEnds, 2).stream()
            .anyMatch(ends -> RowSpans.oneRowEach(ends.get(0), ends.get(1), groups.ofCell()))) {
      refuseRows(
          "Each group here is one row. Group by coarser keys, and write the constants inside keys"
              + " and aggregates as PUBLIC(...).");
    }
  }

  private void refuseRows(String remedy) {
    if (aggregatesOnly.isPresent()) {
      throw new TacitException(
          ErrorCode.FORBIDDEN,
          "Table "
              + aggregatesOnly.get().name()
              + " is aggregates only, and the query returns its rows. "
              + remedy);
    }
  }

  /**
   * The unpublished columns whose values show in an expression. A condition shows only its truth.
   */
  Stream<String> unpublished(Expr value) {
    if (value instanceof Expr.ColumnRef column) {
      Block.Leaf source = requireNonNull(sources.get(column.source()));
      if (source instanceof Block.Stored stored) {
        return stored.table().policy().publishes(column.name())
            ? Stream.empty()
            : Stream.of(stored.table().name() + "." + column.name());
      }
      return source.origins(column.index()).flatMap(this::unpublished);
    }
    if (value instanceof Expr.Subquery subquery) {
      return subquery.use() == Expr.Subquery.Use.SCALAR
          ? unpublished(subquery.block().outputs().get(0))
          : Stream.empty();
    }
    boolean opaque =
        (value instanceof Expr.Call call
                && call.builtin().predicate()
                && !call.builtin().connective())
            || (value instanceof Expr.Aggregation aggregate
                && aggregate.kind() == AggregateKind.COUNT);
    return opaque ? Stream.empty() : value.args().stream().flatMap(this::unpublished);
  }

  static TacitException needsValues(String column) {
    return new TacitException(
        ErrorCode.FORBIDDEN,
        "The values of "
            + column
            + " are unpublished, and the query needs them. It can be joined to a public table,"
            + " counted, summed, and compared with = or IN, or as a number or time with a range; a"
            + " pattern, or a constant that it is computed with, must be PUBLIC(...).");
  }
}
