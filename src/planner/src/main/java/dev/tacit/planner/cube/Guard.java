package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Keeps the values of unpublished columns out of a template's plan and replies. */
public final class Guard {
  private final Map<Integer, Block.Leaf> sources = new HashMap<>();

  public Guard(Template template) {
    template.whole().leaves().forEach(leaf -> sources.put(leaf.id(), leaf));
  }

  void requirePublished(Stream<Expr> values) {
    values
        .flatMap(this::unpublished)
        .findFirst()
        .ifPresent(
            column -> {
              throw needsValues(column);
            });
  }

  /**
   * The unpublished columns whose values show in an expression. A condition shows only its truth.
   */
  public Stream<String> unpublished(Expr value) {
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

  public static TacitException needsValues(String column) {
    return new TacitException(
        ErrorCode.FORBIDDEN,
        "The values of "
            + column
            + " are unpublished, and the query needs them. It can be joined to a public table,"
            + " counted, summed, and compared with = or IN, or as a number or time with a range; a"
            + " pattern, or a constant that it is computed with, must be PUBLIC(...).");
  }
}
