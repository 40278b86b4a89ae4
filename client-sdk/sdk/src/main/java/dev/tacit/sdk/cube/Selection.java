package dev.tacit.sdk.cube;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.protocol.plan.Round;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sdk.retrieval.CuckooPlacement;
import dev.tacit.sql.algebra.Secret;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/** What the client picks in the fetch of a {@link Retrieval}: a record in each of some buckets. */
public final class Selection {
  final List<BigInteger> low = new ArrayList<>();
  final List<BigInteger> high = new ArrayList<>();

  private final Retrieval retrieval;
  private final Round round;
  private final int[] buckets;

  /** Of the records at those positions, which are distinct and in order. */
  public Selection(Retrieval retrieval, Round round, int[] positions) {
    this.retrieval = retrieval;
    this.round = round;
    this.buckets = CuckooPlacement.place(retrieval, positions);
    int all = retrieval.fetchBuckets();
    int lowDigits = round.dimensions().get(0).size().intValueExact() / all;
    for (int i = 0; i < buckets.length; i++) {
      long stripe = positions[i] / retrieval.width();
      low.add(BigInteger.valueOf(stripe % lowDigits * all + buckets[i]));
      high.add(BigInteger.valueOf(stripe / lowDigits * all + buckets[i]));
    }
  }

  public int size() {
    return buckets.length;
  }

  /** The slots of the round's inputs. It ends the pacer's gap. */
  public List<int[]> inputs(Ring ring, Pacer pacer) {
    return RoundInputs.inputs(
        round,
        ring,
        atom -> Secret.ofCodes(atom.parameter() == Atom.CHOSEN ? low : high),
        RoundInputs.Supplied.NONE,
        pacer);
  }

  /** The bytes of the record of that number, from the round's results. */
  public byte[] record(int number, IntToLongFunction results) {
    byte[] bytes = new byte[retrieval.words() * Retrieval.WORD_BYTES];
    for (int word = 0; word < retrieval.words(); word++) {
      long value = results.applyAsLong(word * retrieval.fetchBuckets() + buckets[number]);
      for (int i = Retrieval.WORD_BYTES - 1; i >= 0; i--, value >>= Byte.SIZE) {
        bytes[word * Retrieval.WORD_BYTES + i] = (byte) value;
      }
    }
    return bytes;
  }

  @Override
  public String toString() {
    return "Selection[redacted]";
  }
}
