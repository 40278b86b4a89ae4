package dev.tacit.planner.scan;

import dev.tacit.planner.scan.mask.TruthTable;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.view.Suggestion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Says what would make a query run when no scan can do a source's part of it. */
final class Remedies {
  private Remedies() {}

  /** The refusal's message, and then a statement or an option that gets around it. */
  static TacitException after(
      Obstacle.Unfit unfit, Block query, TableShape table, ScanContext setting) {
    TacitException refusal = unfit.refusal();
    if (refusal.withoutOffers().contains("Run: ")) {
      return refusal;
    }
    List<Expr> storable = unfit.values().stream().filter(Suggestion::canStore).toList();
    boolean stored = unfit.values().isEmpty() || !storable.stream().allMatch(Expr::holdsSecret);
    TacitException plain =
        !stored && !storable.isEmpty()
            ? new TacitException(
                refusal.code(),
                refusal.withoutOffers()
                    + " Or write its constants in PUBLIC(), and the refusal gives a view that"
                    + " stores it.")
            : refusal;
    return blocks(query)
        .filter(block -> stored)
        .filter(block -> block.from().parts().anyMatch(leaf -> leaf.id() == unfit.source()))
        .findFirst()
        .filter(
            block -> table.rows() > Limits.ROWS || keyBits(block, setting) <= TruthTable.MAX_BITS)
        .flatMap(Suggestion::of)
        .map(
            statement ->
                new TacitException(refusal.code(), refusal.withoutOffers() + " Run: " + statement))
        .orElseGet(
            () ->
                table.rows() > Limits.ROWS
                    ? plain
                    : plain.offering(
                        List.of(new SettingOffer(SettingOffer.Kind.RAISE_ROW_CAP, table.rows()))));
  }

  private static Stream<Block> blocks(Block query) {
    return Stream.of(
            Stream.of(query),
            query.leaves().flatMap(leaf -> leaf.blocks().stream()),
            query
                .walk()
                .filter(Expr.Subquery.class::isInstance)
                .map(subquery -> ((Expr.Subquery) subquery).block()))
        .flatMap(blocks -> blocks);
  }

  /** A view may not make the keys that a block groups by any narrower than their columns. */
  private static int keyBits(Block block, ScanContext setting) {
    Map<Integer, TableShape> shapes = new HashMap<>();
    block
        .from()
        .parts()
        .forEach(
            leaf -> {
              if (leaf instanceof Block.Stored stored && stored.table().encryption() != null) {
                shapes.put(stored.id(), setting.shape(stored.table().name()));
              }
            });
    return Stream.concat(
            Objects.<List<Expr>>requireNonNullElse(block.groupBy(), List.of()).stream(),
            block.aggregates().stream()
                .filter(Expr.Aggregation::distinct)
                .map(aggregate -> aggregate.args().get(0)))
        .flatMap(key -> Expressions.columns(key).stream())
        .distinct()
        .flatMap(
            column ->
                Stream.ofNullable(shapes.get(column.source()))
                    .map(table -> table.column(column.name())))
        .mapToInt(ColumnShape::bits)
        .sum();
  }
}
