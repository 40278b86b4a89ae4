package dev.tacit.planner.scan;

import dev.tacit.planner.algebra.Expr.ColumnRef;
import dev.tacit.planner.circuit.Polynomials;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Masks for comparisons in the word layout, which are NSHEDB's: polynomials in a difference. */
final class Words {
  private static final int T = Ring.WORD_MODULUS;

  private final StoredColumns stored;
  private final Graph graph;

  Words(StoredColumns stored) {
    this.stored = stored;
    this.graph = stored.graph;
  }

  /** 1 where the code is above a secret, which runs from -1 to the last code. */
  Wire greater(ColumnRef column, Function<Owner, BigInteger> bound) {
    List<ColumnShape.Slice> words = stored.shape(column).words();
    List<Ordering> parts = new ArrayList<>();
    for (ColumnShape.Slice word : words) {
      // Only the top word tells a negative bound, and the lower ones then count for nothing.
      boolean top = parts.size() == words.size() - 1;
      ToIntFunction<Owner> own =
          owner -> {
            BigInteger code = bound.apply(owner);
            return top && code.signum() < 0 ? -1 : word.of(code);
          };
      Wire shifted =
          plus(
              column,
              word,
              owner -> Polynomials.shift(own.applyAsInt(owner) + 1L, T),
              Polynomials.shift(1, T));
      parts.add(
          new Ordering(
              graph.whole(stored.polynomials.notNegative(shifted, word.radix())),
              equal(column, word, own)));
    }
    return Ordering.merge(graph, parts).greater();
  }

  /** The factors of 1 where the code is a secret. No row has the code null. */
  List<Wire> equalTo(ColumnRef column, Function<Owner, @Nullable BigInteger> secret) {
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

  private Wire equal(ColumnRef column, ColumnShape.Slice word, ToIntFunction<Owner> value) {
    Wire difference = plus(column, word, owner -> Math.floorMod(-value.applyAsInt(owner), T), 1);
    return graph.not(stored.polynomials.nonZero(difference));
  }

  /** A word plus a secret. NULL is stored as zero, and becomes {@code ifNull}. */
  private Wire plus(
      ColumnRef column, ColumnShape.Slice word, ToIntFunction<Owner> secret, int ifNull) {
    Wire known = stored.known(column);
    return graph.add(
        stored.plane(column, word.plane()),
        graph.lookup(
            List.of(known, graph.not(known)),
            new Family(owner -> new int[] {secret.applyAsInt(owner), ifNull})));
  }
}
