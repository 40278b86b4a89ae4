package dev.tacit.planner.scan;

import dev.tacit.planner.scan.mask.TruthTable;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.view.Suggestion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says what would make a query run that the server cannot do, and that is too large to read.
 *
 * @param enough the limit on reads under which it would run
 */
record Remedies(Block query, ScanContext setting, ReadLimit enough) {
  private SettingOffer readable() {
    return new SettingOffer(SettingOffer.Kind.RAISE_READ_LIMIT, enough.megabytes());
  }

  /** The refusal, with the size of the reads that would get around it. */
  TacitException orRead(TacitException refusal) {
    String size =
        " A read would take %d MB, and the limit is %d MB."
            .formatted(enough.megabytes(), setting.options().maxRead().megabytes());
    StringBuilder message = new StringBuilder(refusal.withoutOffers());
    int statement = message.indexOf(" Run: ");
    return new TacitException(
            refusal.code(),
            message.insert(statement < 0 ? message.length() : statement, size).toString())
        .offering(Stream.concat(refusal.offers().stream(), Stream.of(readable())).toList());
  }

  /** For a step that finds too many rows, which it fetches because of that obstacle if of any. */
  TacitException late(TacitException refusal, Optional<Obstacle.Unfit> cause) {
    return orRead(
        new TacitException(
                refusal.code(),
                refusal.withoutOffers()
                    + cause
                        .map(
                            unfit ->
                                " The client does the rest: " + unfit.refusal().withoutOffers())
                        .orElse(""))
            .offering(refusal.offers()));
  }

  /** The obstacle's message, and if it has none then a statement that gets around it. */
  TacitException after(Obstacle.Unfit unfit, TableShape table) {
    TacitException refusal = unfit.refusal();
    if (refusal.withoutOffers().contains("Run: ") || !refusal.offers().isEmpty()) {
      return orRead(refusal);
    }
    List<Expr> storable = unfit.values().stream().filter(Suggestion::canStore).toList();
    boolean stored = unfit.values().isEmpty() || !storable.stream().allMatch(Expr::holdsSecret);
    String remedy =
        blocks(query)
            .filter(block -> stored)
            .filter(block -> block.from().parts().anyMatch(leaf -> leaf.id() == unfit.source()))
            .findFirst()
            .filter(block -> table.rows() > Limits.ROWS || keyBits(block) <= TruthTable.MAX_BITS)
            .flatMap(Suggestion::of)
            .map(statement -> " Run: " + statement)
            .orElse(
                stored || storable.isEmpty()
                    ? ""
                    : " Or write its constants in PUBLIC(), and the refusal gives a view that"
                        + " stores it.");
    return orRead(new TacitException(refusal.code(), refusal.withoutOffers() + remedy));
  }

  /** The table as it would be at that depth. */
  TableShape deeper(TableShape table, int depth) {
    Ring ring =
        TableRings.find(TableRings.security(setting.ring(table)), depth)
            .orElseThrow(
                () ->
                    orRead(
                        new TacitException(
                            ErrorCode.LIMIT_EXCEEDED,
                            "The query needs depth "
                                + depth
                                + " or more on "
                                + table.name()
                                + ", which no parameters of its security have. Use fewer or"
                                + " narrower conditions and factors.")));
    return table.withEncryption(new Encryption(table.encryption().keyId(), ring.name(), depth));
  }

  /** For a query that would run on tables of those shapes. */
  TacitException deepen(Map<String, TableShape> assumed) {
    List<TableShape> needed =
        assumed.values().stream()
            .filter(table -> !table.equals(setting.shape(table.name())))
            .toList();
    return orRead(
        new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            needed.stream()
                    .map(
                        table ->
                            "The query needs depth %d, and %s has depth %d. "
                                .formatted(
                                    table.encryption().depth(),
                                    table.name(),
                                    setting.shape(table.name()).encryption().depth()))
                    .collect(Collectors.joining())
                + "Run: "
                + needed.stream()
                    .map(
                        table ->
                            "ALTER TABLE %s SET (depth = %d)"
                                .formatted(
                                    SqlWriter.name(table.name()), table.encryption().depth()))
                    .collect(Collectors.joining("; "))));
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
  private int keyBits(Block block) {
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
