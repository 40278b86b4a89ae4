package dev.tacit.sql.rule;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns an outer join into inner ones, so that a secret condition below it can be pulled above it.
 *
 * <pre>
 * before: Select(a LEFT JOIN b ON c)
 * after:  Union
 *           Select(a, b WHERE c)
 *           Select(a WHERE NOT EXISTS (b WHERE c)), with NULL for the columns of b
 * </pre>
 */
final class ExpandOuterJoin extends SourceRule {
  @Override
  List<Block> open(Select select, Block.Source source, List<Block.Source> others) {
    if (!(source instanceof Block.Joined join)) {
      return List.of();
    }
    Block block = select.block;
    Block matched =
        unpadded(
            with(block, others, Block.Joined.cross(join.left(), join.right())).and(join.on()),
            join);
    Block leftAlone = unmatched(block, others, join.left(), join.right(), join.on());
    return join.kind() == Block.Joined.Kind.LEFT
        ? List.of(matched, leftAlone)
        : List.of(
            matched, leftAlone, unmatched(block, others, join.right(), join.left(), join.on()));
  }

  /** Once the join is an inner one, the columns of its tables are no more nullable than stored. */
  private static Block unpadded(Block block, Block.Joined join) {
    Map<Integer, TableInfo> tables = new HashMap<>();
    Stream.of(join.left(), join.right())
        .flatMap(Block.Source::factors)
        .filter(Block.Stored.class::isInstance)
        .map(Block.Stored.class::cast)
        .forEach(stored -> tables.put(stored.id(), stored.table()));
    return substitute(
        block,
        tables.keySet(),
        column ->
            new Expr.ColumnRef(
                column.source(),
                column.name(),
                column.type(),
                requireNonNull(tables.get(column.source())).columns().stream()
                    .anyMatch(stored -> stored.name().equals(column.name()) && stored.nullable()),
                column.bigint()));
  }

  /** The rows of {@code kept} that an outer join pads with NULLs. */
  private static Block unmatched(
      Block block,
      List<Block.Source> others,
      Block.Source kept,
      Block.Source optional,
      List<Expr> on) {
    Set<Integer> absent = optional.parts().map(Block.Leaf::id).collect(Collectors.toSet());
    Block padded =
        substitute(
            with(block, others, kept), absent, column -> new Expr.Literal(null, column.type()));
    // Where padded rows can only make a group exist, it does no harm to pad the matched ones too.
    boolean harmless =
        block.groupBy() != null
            && Stream.concat(block.groupBy().stream(), block.where().stream())
                .allMatch(expression -> Collections.disjoint(expression.sources(), absent))
            && padded.aggregates().stream()
                .allMatch(a -> !a.args().isEmpty() && Exact.vanishes(a.args().get(0)));
    return harmless
        ? padded
        : padded.and(List.of(Typing.not(Expr.Subquery.exists(flat(optional, on)))));
  }

  /** The optional side without the derived table that kept its conditions below the join. */
  private static Block flat(Block.Source optional, List<Expr> on) {
    Block rows = new Block(optional, on, List.of(), null);
    return optional instanceof Block.Derived derived && derived.block().groupBy() == null
        ? substitute(
                rows, Set.of(derived.id()), column -> derived.block().outputs().get(column.index()))
            .withFrom(derived.block().from())
            .and(derived.block().where())
        : rows;
  }
}
