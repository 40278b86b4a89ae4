package dev.tacit.sql.algebra;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.sql.algebra.Expr.Call;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Refuses a query whose requests would show that a hidden constant is a double or an instant. It
 * reads only the catalog, since opening an encrypted table is already a request.
 */
public final class TypeLeaks {
  private TypeLeaks() {}

  public static void refuse(Block query) {
    if (query.walk().anyMatch(TypeLeaks::lendsInstant)) {
      refuseConvertedNeighbours(query);
    }
    Map<Integer, Encryption> encrypted = new HashMap<>();
    query
        .leaves()
        .forEach(
            leaf -> {
              if (leaf instanceof Block.Stored stored && stored.table().encryption() != null) {
                encrypted.put(leaf.id(), stored.table().encryption());
              }
            });
    if (encrypted.isEmpty()) {
      return;
    }
    Predicate<Expr> scanned = part -> part.sources().stream().anyMatch(encrypted::containsKey);
    query
        .walk()
        .filter(HiddenDoubles::isOwnFunction)
        .filter(scanned)
        .findAny()
        .ifPresent(
            part -> {
              throw HiddenDoubles.refusal(
                  "A function is applied to a floating-point constant and an encrypted column",
                  "DOUBLE PRECISION");
            });
    planned(query)
        .filter(TypeLeaks::movesClocks)
        .filter(scanned)
        .findAny()
        .ifPresent(
            part -> {
              throw instantRefusal("an encrypted time without a zone");
            });
    // The word layout compares sums and products of codes, which it cannot round.
    planned(query)
        .filter(
            part ->
                part instanceof Expr.Match
                    || (part instanceof Call call && call.builtin().comparison()))
        .flatMap(comparison -> comparison.args().stream())
        .filter(HiddenDoubles::rounds)
        .filter(
            side ->
                side.sources().stream()
                    .map(encrypted::get)
                    .anyMatch(table -> table != null && table.ring().equals(Ring.WORDS.name())))
        .forEach(side -> HiddenDoubles.requireExact(side, "in a condition"));
  }

  /** All but the outputs, which the client computes from the columns that it fetches. */
  private static Stream<Expr> planned(Block query) {
    if (query.where().isEmpty() && query.from() instanceof Block.Sorted sorted) {
      List<Expr> rows = sorted.block().outputs();
      return sorted
          .block()
          .select(sorted.order().keys().stream().map(key -> rows.get(key.column())).toList())
          .walk();
    }
    return query.select(List.of()).walk();
  }

  /** Whether it chooses between a hidden instant and a clock reading, which it converts. */
  private static boolean lendsInstant(Expr value) {
    return value.type().equals(DataType.TIMESTAMPTZ)
        && value.args().stream().anyMatch(TypeLeaks::isConversion)
        && HiddenTypes.isOpenTime(value);
  }

  private static boolean isConversion(Expr value) {
    return value.is(Builtin.INSTANT_OF) && !value.constant();
  }

  private static boolean movesClocks(Expr value) {
    return (HiddenInstants.isBound(value) && !value.constant())
        || (lendsInstant(value)
            && value.args().stream()
                .anyMatch(arg -> isConversion(arg) && !Instants.keepsOrder(arg)));
  }

  /** Once such a choice is a subquery's column, a clock reading that meets it is converted too. */
  private static void refuseConvertedNeighbours(Block query) {
    Set<Integer> stored =
        query
            .leaves()
            .filter(Block.Stored.class::isInstance)
            .map(Block.Leaf::id)
            .collect(Collectors.toSet());
    Predicate<Expr> derivedInstant =
        part ->
            part.type().equals(DataType.TIMESTAMPTZ)
                && (part instanceof Expr.Subquery
                    || (part instanceof Expr.ColumnRef column
                        && !stored.contains(column.source())));
    boolean shows =
        query.walk().anyMatch(derivedInstant)
            && query
                .walk()
                .filter(part -> !lendsInstant(part))
                .flatMap(
                    part ->
                        part instanceof Expr.Subquery inner
                            ? Stream.concat(part.args().stream(), inner.block().outputs().stream())
                            : part.args().stream())
                .anyMatch(arg -> isConversion(arg) && !arg.holdsSecret());
    if (shows) {
      throw instantRefusal("a time without a zone, beside another such time");
    }
  }

  private static TacitException instantRefusal(String replaced) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "A TIMESTAMPTZ constant is chosen in place of "
            + replaced
            + ", and the requests for that would show the constant's type. Cast the constant to"
            + " TIMESTAMP, or write it as PUBLIC(...).");
  }
}
