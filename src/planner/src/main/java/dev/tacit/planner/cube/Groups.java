package dev.tacit.planner.cube;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the groups of a cube.
 *
 * <p>Where most combinations of key values exist, a group's number is its key's code. Otherwise a
 * list of the combinations would show the client rows that did not match, so groups are numbered at
 * random and each key travels in the reply, multiplied by its group's count.
 */
final class Groups {
  private static final int ALWAYS_DIRECT = 16;

  /** A lookup of a group's own key is free if the group's number is that key modulo this. */
  private static final int ALIGNMENT = 1 << 13;

  /** With its count, a limb of a key fits one plaintext modulus of 28 bits. */
  private static final int LIMB_AND_COUNT_BITS = 26;

  private static final int MIN_LIMB_BITS = 8;

  private final Sums counts;
  private final int[] ofCell;

  private final int count;
  private final int keyBits;
  private final int limbBits;
  private final @Nullable List<BigInteger> hiddenKeys;

  /**
   * Numbers the groups.
   *
   * @param keys all of them
   * @param named those that the client gets
   * @param anchor a large dimension that is a named key too, or null
   */
  Groups(
      List<Interned> keys,
      List<Coded> named,
      @Nullable Coded anchor,
      Sums counts,
      int cells,
      SecureRandom random) {

    this.counts = counts;
    int[] found = new int[cells];
    int distinct = 1;
    for (Interned key : keys) {
      distinct = Math.max(1, key.refine(found));
    }

    if (distinct > Limits.GROUPS) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query has "
              + distinct
              + " groups before its secret conditions apply, and the limit is "
              + Limits.GROUPS
              + ". Group by fewer or coarser keys, add a PUBLIC(...) condition, or write the"
              + " constants inside keys and aggregates as PUBLIC(...).");
    }
    List<Integer> firstCells = new ArrayList<>();
    for (int cell = 0; cell < cells; cell++) {
      if (found[cell] == firstCells.size()) {
        firstCells.add(cell);
      }
    }
    List<BigInteger> codes = firstCells.stream().map(cell -> code(named, cell)).toList();
    BigInteger combinations =
        new Domain.Product(named.stream().map(key -> (Domain.Ordered) key.domain()).toList())
            .size();
    keyBits = Math.max(1, combinations.subtract(BigInteger.ONE).bitLength());
    int[] place;
    if (named.size() == keys.size()
        && (anchor == null || keys.size() == 1)
        && combinations.compareTo(
                BigInteger.valueOf(Math.min(Limits.GROUPS, Math.max(ALWAYS_DIRECT, 2 * distinct))))
            <= 0) {
      count = combinations.intValueExact();
      place = codes.stream().mapToInt(BigInteger::intValueExact).toArray();
      hiddenKeys = null;
    } else {
      place = shuffled(firstCells, anchor, random);
      count = Arrays.stream(place).max().orElse(0) + 1;
      hiddenKeys = new ArrayList<>(Collections.nCopies(count, BigInteger.ZERO));
      for (int group = 0; group < codes.size(); group++) {
        hiddenKeys.set(place[group], codes.get(group));
      }
    }
    ofCell = Arrays.stream(found).map(group -> place[group]).toArray();
    int countBits = Long.SIZE - Long.numberOfLeadingZeros((long) counts.bound(ofCell, count));
    limbBits = Math.max(MIN_LIMB_BITS, LIMB_AND_COUNT_BITS - countBits);
  }

  /** Random numbers for the groups, which agree with the anchor's codes if that wastes few. */
  private static int[] shuffled(
      List<Integer> firstCells, @Nullable Coded anchor, SecureRandom random) {
    int period = 1;
    List<List<Integer>> classes = List.of(IntStream.range(0, firstCells.size()).boxed().toList());
    if (anchor != null) {
      int aligned = ALIGNMENT * Powers.cover(anchor.domain().size().longValue() + 1, ALIGNMENT);
      List<List<Integer>> byCode =
          Stream.<List<Integer>>generate(ArrayList::new).limit(aligned).toList();
      classes
          .get(0)
          .forEach(
              group ->
                  byCode
                      .get(
                          Objects.requireNonNullElse(
                                  anchor.code(firstCells.get(group)), anchor.domain().size())
                              .intValue())
                      .add(group));
      if ((long) aligned * longest(byCode)
          <= Math.min(Limits.GROUPS, 2L * Math.max(ALIGNMENT, firstCells.size()))) {
        period = aligned;
        classes = byCode;
      }
    }
    int[] place = new int[firstCells.size()];
    List<Integer> turns = new ArrayList<>(IntStream.range(0, longest(classes)).boxed().toList());

    for (int code = 0; code < period; code++) {
      Deadline.check();
      Collections.shuffle(turns, random);
      for (int i = 0; i < classes.get(code).size(); i++) {
        place[classes.get(code).get(i)] = turns.get(i) * period + code;
      }
    }
    return place;
  }

  private static int longest(List<List<Integer>> classes) {
    return classes.stream().mapToInt(List::size).max().orElse(0);
  }

  private static BigInteger code(List<Coded> keys, int cell) {
    Deadline.check();
    BigInteger code = BigInteger.ZERO;
    for (Coded key : keys) {
      Domain.Ordered domain = (Domain.Ordered) key.domain();
      code =
          code.multiply(domain.extent())
              .add(Objects.requireNonNullElse(key.code(cell), domain.size()));
    }
    return code;
  }

  int count() {
    return count;
  }

  int[] ofCell() {
    return ofCell;
  }

  List<BigInteger> hiddenKeys() {
    return hiddenKeys == null ? List.of() : hiddenKeys;
  }

  int limbBits() {
    return limbBits;
  }

  /** The measures that carry the keys of the given cells, if they are hidden. */
  List<Map.Entry<Measure.Role, Sums>> keyMeasures(int[] cells) {
    List<BigInteger> keys = hiddenKeys;
    if (keys == null) {
      return List.of();
    }
    BigInteger mask = BigInteger.ONE.shiftLeft(limbBits).subtract(BigInteger.ONE);
    return IntStream.range(0, Powers.cover(keyBits, limbBits))
        .mapToObj(
            limb ->
                Map.entry(
                    Measure.Role.KEY,
                    Sums.of(
                        cells.length,
                        i ->
                            keys.get(ofCell[cells[i]])
                                .shiftRight(limb * limbBits)
                                .and(mask)
                                .multiply(counts.get(cells[i])))))
        .toList();
  }
}
