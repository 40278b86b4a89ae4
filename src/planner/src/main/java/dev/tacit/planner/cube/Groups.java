package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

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
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the groups of a cube.
 *
 * <p>Where most combinations of key values exist, a group's number is its key's code. Otherwise a
 * list of the combinations would show the client rows that did not match, so groups are numbered at
 * random and each key travels in the reply, multiplied by its group's count. Groups may then also
 * {@linkplain SharedResults share} a number.
 */
final class Groups {
  private static final int ALWAYS_DIRECT = 16;

  /** A lookup of a group's own key is free if the group's number is that key modulo this. */
  private static final int ALIGNMENT = 1 << 13;

  /** With its count, a limb of a key fits one plaintext modulus of 28 bits. */
  private static final int LIMB_AND_COUNT_BITS = 26;

  private static final int MIN_LIMB_BITS = 8;

  /** Sharing must shrink the reply this many times. */
  private static final int SHARING_GAIN = 2;

  /** It must gain this much where it takes a condition from each group to each cell. */
  private static final int SHARING_GAIN_OVER_LATE_MASKS = 16;

  /** It is not tried for groups that fill less than this share of a ciphertext. */
  private static final int SHARING_FROM = 8;

  private final Sums counts;

  /** By cell: its group as it was found, and the number of that group's result. */
  private final int[] found;

  private final int[] ofCell;

  /** By cell. A result adds up the cells of one part at most. */
  private final int[] parts;

  private final int partCount;
  private final int count;
  private final int keyBits;
  private final int limbBits;
  private final boolean shared;

  /** The code of each group as it was found, or null if that is the number of its result. */
  private final @Nullable List<BigInteger> hiddenKeys;

  /**
   * What the secret conditions mean for the numbers.
   *
   * @param anchor a large dimension that is a named key too, or null
   * @param chosen the dimensions under a secret equality
   * @param others the remaining dimensions
   */
  record Compared(@Nullable Coded anchor, List<Coded> chosen, List<Coded> others) {}

  /**
   * Numbers the groups.
   *
   * @param keys all of them
   * @param named those that the client gets
   * @param totals the measures, of which the first counts rows
   */
  Groups(
      List<Interned> keys,
      List<Coded> named,
      Compared compared,
      List<Sums> totals,
      int cells,
      PlannerOptions options) {
    counts = totals.get(0);
    found = new int[cells];
    int distinct = 1;
    int[] firstCells = new int[Math.min(1, cells)];
    // The most varied first, since it often decides the others.
    for (Interned key :
        keys.stream().sorted(Comparator.comparingInt(one -> -one.distinct().size())).toList()) {
      if (!key.follows(found, firstCells)) {
        distinct = key.refine(found);
        firstCells = firstCells(found, distinct);
      }
    }

    if (distinct > Limits.PUBLIC_GROUPS) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query has "
              + distinct
              + " groups before its secret conditions apply, and the limit is "
              + Limits.PUBLIC_GROUPS
              + ". Group by fewer or coarser keys, add a PUBLIC(...) condition, or write the"
              + " constants inside keys and aggregates as PUBLIC(...).");
    }
    List<BigInteger> extents =
        named.stream().map(key -> ((Domain.Ordered) key.domain()).extent()).toList();
    List<BigInteger> codes =
        Arrays.stream(firstCells).mapToObj(cell -> code(named, extents, cell)).toList();
    BigInteger combinations =
        new Domain.Product(named.stream().map(key -> (Domain.Ordered) key.domain()).toList())
            .size();
    keyBits = Math.max(1, combinations.subtract(BigInteger.ONE).bitLength());
    boolean direct =
        named.size() == keys.size()
            && (compared.anchor == null || keys.size() == 1)
            && combinations.compareTo(
                    BigInteger.valueOf(
                        Math.min(Limits.PUBLIC_GROUPS, Math.max(ALWAYS_DIRECT, 2 * distinct))))
                <= 0;
    SharedResults sharing =
        compared.chosen.isEmpty()
                || !options.tunings().contains(PlannerOptions.Tuning.SHARE_RESULTS)
                || (long) distinct * SHARING_FROM < options.rings().get(0).slots()
            ? null
            : SharedResults.of(found, compared.chosen);
    parts = sharing == null ? found : sharing.parts();
    partCount = sharing == null ? distinct : sharing.partCount();
    int countBits = Long.SIZE - Long.numberOfLeadingZeros((long) counts.bound(parts, partCount));
    limbBits = Math.max(MIN_LIMB_BITS, LIMB_AND_COUNT_BITS - countBits);
    long withKeys = totals.size() + (long) Powers.cover(keyBits, limbBits);
    long apart = direct ? totals.size() * combinations.longValue() : withKeys * distinct;
    shared =
        sharing != null
            && cells > 0
            && leastGain(compared, firstCells) * withKeys * sharing.count() <= apart;
    hiddenKeys = direct && !shared ? null : codes;
    if (shared) {
      count = requireNonNull(sharing).count();
      ofCell = sharing.results(options.random());
    } else {
      int[] place =
          direct
              ? codes.stream().mapToInt(BigInteger::intValueExact).toArray()
              : shuffled(firstCells, compared.anchor, options.random());
      count = direct ? combinations.intValueExact() : Arrays.stream(place).max().orElse(0) + 1;
      ofCell = Arrays.stream(found).map(group -> place[group]).toArray();
    }
  }

  private int leastGain(Compared compared, int[] firstCells) {
    return found.length >= 2 * firstCells.length
            && compared.others.stream().anyMatch(other -> other.follows(found, firstCells))
        ? SHARING_GAIN_OVER_LATE_MASKS
        : SHARING_GAIN;
  }

  /** Random numbers for the groups, which agree with the anchor's codes if that wastes few. */
  private static int[] shuffled(int[] firstCells, @Nullable Coded anchor, SecureRandom random) {
    int period = 1;
    CellBuckets classes = new CellBuckets(firstCells.length, 1, group -> 0);
    if (anchor != null) {
      int aligned = ALIGNMENT * Powers.cover(anchor.domain().size().longValue() + 1, ALIGNMENT);
      CellBuckets byCode =
          new CellBuckets(
              firstCells.length,
              aligned,
              group ->
                  Objects.requireNonNullElse(anchor.code(firstCells[group]), anchor.domain().size())
                      .intValue());
      if ((long) aligned * longest(byCode, aligned)
          <= Math.min(Limits.PUBLIC_GROUPS, 2L * Math.max(ALIGNMENT, firstCells.length))) {
        period = aligned;
        classes = byCode;
      }
    }
    int[] place = new int[firstCells.length];
    int[] turns = IntStream.range(0, longest(classes, period)).toArray();
    Shuffles shuffles = new Shuffles(random);
    for (int code = 0; code < period; code++) {
      shuffles.shuffle(turns);
      int[] groups = classes.cells(code);
      for (int i = 0; i < groups.length; i++) {
        place[groups[i]] = turns[i] * period + code;
      }
    }
    return place;
  }

  private static int longest(CellBuckets classes, int count) {
    return IntStream.range(0, count).map(classes::size).max().orElse(0);
  }

  private static int[] firstCells(int[] classes, int count) {
    int[] first = new int[count];
    for (int cell = classes.length - 1; cell >= 0; cell--) {
      first[classes[cell]] = cell;
    }
    return first;
  }

  private static BigInteger code(List<Coded> keys, List<BigInteger> extents, int cell) {
    Deadline.check(cell);
    BigInteger code = BigInteger.ZERO;
    for (int i = 0; i < keys.size(); i++) {
      BigInteger own = keys.get(i).code(cell);
      code = code.multiply(extents.get(i)).add(own == null ? keys.get(i).domain().size() : own);
    }
    return code;
  }

  int count() {
    return count;
  }

  int[] ofCell() {
    return ofCell;
  }

  /** The code of each result's group, if that is hidden and there is just one. */
  List<BigInteger> hiddenKeys() {
    if (hiddenKeys == null || shared) {
      return List.of();
    }
    List<BigInteger> byResult = new ArrayList<>(Collections.nCopies(count, BigInteger.ZERO));
    for (int cell = 0; cell < found.length; cell++) {
      byResult.set(ofCell[cell], hiddenKeys.get(found[cell]));
    }
    return byResult;
  }

  /** Each cell's part. A result adds up the cells of one part at most. */
  int[] parts() {
    return parts;
  }

  int partCount() {
    return partCount;
  }

  int limbBits() {
    return limbBits;
  }

  /**
   * The measures that carry the keys, if they are hidden, in a cube whose cell i is {@code
   * cellOf(i)}. Only cells with the same {@code result[i]} are ever added up.
   */
  List<Cube.Fact> keyFacts(IntUnaryOperator cellOf, int[] result, int results) {
    List<Cube.Fact> facts = new ArrayList<>();
    for (int bit = 0; hiddenKeys != null && bit < keyBits; bit += limbBits) {
      Deadline.check();
      int lowest = bit;
      KeyLimb limb =
          new KeyLimb(
              hiddenKeys.stream()
                  .mapToInt(key -> key.shiftRight(lowest).intValue() & ((1 << limbBits) - 1))
                  .toArray(),
              found,
              counts,
              cellOf);
      facts.add(
          new Cube.Fact(Measure.Role.KEY, limb, Sums.bound(limb::magnitude, result, results)));
    }
    return facts;
  }

  /** It holds a number for each group, and none for a cell. */
  @SuppressWarnings("ArrayRecordComponent") // Millions of groups, and never compared.
  private record KeyLimb(int[] ofGroup, int[] groupOfCell, Sums counts, IntUnaryOperator cellOf)
      implements Residues {
    @Override
    public long residue(int i, long modulus) {
      int cell = cellOf.applyAsInt(i);
      long value = ofGroup[groupOfCell[cell]] * counts.residue(cell, modulus);
      return value < modulus ? value : value % modulus;
    }

    double magnitude(int i) {
      int cell = cellOf.applyAsInt(i);
      return ofGroup[groupOfCell[cell]] * counts.magnitude(cell);
    }

    @Override
    public long bytes() {
      return (long) Integer.BYTES * ofGroup.length;
    }
  }
}
