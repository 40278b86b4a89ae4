package dev.tacit.planner.scan.mask;

import dev.tacit.circuit.DigitOrder;
import dev.tacit.circuit.Polynomials;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Masks for comparisons in the word layout, which are NSHEDB's: polynomials in a difference. */
final class WordComparisons {
  private static final int T = Ring.WORD_MODULUS;

  private final StoredColumns stored;
  private final RowGraph graph;

  WordComparisons(StoredColumns stored) {
    this.stored = stored;
    this.graph = stored.graph;
  }

  /** 1 where the code is above a secret, which runs from -1 to the last code. */
  RowValue greater(ColumnRef column, Function<Owner, BigInteger> bound) {
    List<ColumnShape.Slice> words = stored.shape(column).words();
    List<DigitOrder<RowValue>> parts = new ArrayList<>();
    for (ColumnShape.Slice word : words) {
      // Only the top word tells a negative bound, and the lower ones then count for nothing.
      boolean top = parts.size() == words.size() - 1;
      ToIntFunction<Owner> own =
          owner -> {
            BigInteger code = bound.apply(owner);
            return top && code.signum() < 0 ? -1 : word.of(code);
          };
      RowValue shifted =
          plus(
              column,
              word,
              owner -> Polynomials.shift(own.applyAsInt(owner) + 1L, T),
              Polynomials.shift(1, T));
      parts.add(
          new DigitOrder<>(
              graph.whole(stored.polynomials.notNegative(shifted, word.radix())),
              equal(column, word, own)));
    }
    return DigitComparison.merge(graph, parts).beyond();
  }

  /** The factors of 1 where the code is a secret. No row has the code null. */
  List<RowValue> equalTo(ColumnRef column, Function<Owner, @Nullable BigInteger> secret) {
    return stored.shape(column).words().stream()
        .map(
            word ->
                equal(
                    column,
                    word,
                    owner -> {
                      BigInteger code = secret.apply(owner);
                      return code == null ? -1 : word.of(code);
                    }))
        .toList();
  }

  private RowValue equal(ColumnRef column, ColumnShape.Slice word, ToIntFunction<Owner> value) {
    RowValue difference =
        plus(column, word, owner -> Math.floorMod(-value.applyAsInt(owner), T), 1);
    return graph.not(stored.polynomials.nonZero(difference));
  }

  /** A word plus a secret. NULL is stored as zero, and becomes {@code ifNull}. */
  private RowValue plus(
      ColumnRef column, ColumnShape.Slice word, ToIntFunction<Owner> secret, int ifNull) {
    RowValue known = stored.known(column);
    return graph.add(
        stored.plane(column, word.plane()),
        graph.lookup(
            List.of(known, graph.not(known)),
            new SecretScalars(owner -> new int[] {secret.applyAsInt(owner), ifNull})));
  }
}
