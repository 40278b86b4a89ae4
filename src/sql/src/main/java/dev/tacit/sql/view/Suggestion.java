package dev.tacit.sql.view;

import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.algebra.Typing;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the view that takes a block's joins and computed values off the query. */
public final class Suggestion extends SqlWriter {
  private static final int MAX_PREFIX = 50;

  private Suggestion() {}

  /** Whether it is a computed value that the view would hold, were its constants public. */
  public static boolean canStore(Expr part) {
    return part instanceof Expr.Call && !part.constant() && View.storable(part) && Exact.safe(part);
  }

  /** The statement that makes it; empty if the block has neither, or reads anything but tables. */
  public static Optional<String> of(Block block) {
    if (!block
        .from()
        .factors()
        .allMatch(
            factor ->
                factor instanceof Block.Stored stored
                    && stored.table().encryption() != null
                    && !stored.table().view())) {
      return Optional.empty();
    }
    Set<Integer> own = block.from().parts().map(Block.Leaf::id).collect(Collectors.toSet());
    Predicate<Expr> fixed =
        value ->
            !value.sources().isEmpty()
                && own.containsAll(value.sources())
                && !value.holdsSecret()
                && !(value instanceof Expr.Aggregation)
                && View.storable(value)
                && Exact.safe(value);
    List<Expr> joins =
        block.where().stream()
            .filter(condition -> fixed.test(condition) && condition.sources().size() > 1)
            .toList();
    Set<Expr> outputs = new LinkedHashSet<>();
    Stream.concat(
            block.outputs().stream(),
            block.where().stream().filter(condition -> !joins.contains(condition)))
        .forEach(
            value ->
                value.replace(
                    part -> {
                      if (!fixed.test(part)) {
                        return null;
                      }
                      outputs.add(part);
                      return part;
                    }));
    if (own.size() == 1
        ? outputs.stream().allMatch(Expr.ColumnRef.class::isInstance)
        : joins.isEmpty()) {
      return Optional.empty();
    }
    String select =
        new Suggestion()
            .select(
                new Block(
                    block.from(),
                    joins,
                    outputs.isEmpty() ? List.of(Typing.integer(1)) : List.copyOf(outputs),
                    null),
                true);
    String table = ((Block.Stored) block.from().parts().findFirst().orElseThrow()).table().name();
    return Optional.of(
        "CREATE MATERIALIZED VIEW "
            + name(
                table.substring(0, Math.min(MAX_PREFIX, table.length()))
                    + "_"
                    + Integer.toHexString(select.hashCode()))
            + " AS "
            + select);
  }

  @Override
  protected String table(TableInfo table) {
    return name(table.name());
  }

  @Override
  protected String secret(Expr.Secretive secret) {
    throw new IllegalArgumentException("a view holds no secret");
  }

  @Override
  protected String literal(Expr.Literal literal) {
    return literal.value() == null
        ? super.literal(literal)
        : "PUBLIC(" + super.literal(literal) + ")";
  }
}
