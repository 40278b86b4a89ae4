package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.CellTable;
import dev.tacit.planner.cube.Residues;
import dev.tacit.planner.cube.Sums;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Cuts a cube's measures into limbs, so narrow that no slot wraps when the server adds cells. The
 * highest limb of a measure has its sign.
 */
record Limbs(CubeSizes sizes, int bits) {
  /** No slot of a sound reply passes this share of the modulus, so a changed one shows. */
  private static final int HEADROOM = 3;

  /** The widest of which so many add up in a slot; it may be too narrow to use. */
  static int bits(Ring ring, long terms) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(greatestSlot(ring) / terms);
  }

  static long greatestSlot(Ring ring) {
    return TableRings.modulus(ring) / HEADROOM;
  }

  int count(int measure) {
    return Powers.cover(sizes.widths().get(measure), bits);
  }

  /** Those of a measure, by their numbers among all. */
  IntStream of(int measure) {
    int first = IntStream.range(0, measure).map(this::count).sum();
    return IntStream.range(first, first + count(measure));
  }

  int all() {
    return IntStream.range(0, sizes.widths().size()).map(this::count).sum();
  }

  List<Residues> values(CellTable cells) {
    List<Residues> limbs = new ArrayList<>();
    for (int measure = 0; measure < sizes.widths().size(); measure++) {
      Sums sums = cells.measures().get(measure);
      for (int limb = 0; limb < count(measure); limb++) {
        int shift = limb * bits;
        long mask = limb == count(measure) - 1 ? -1 : (1L << bits) - 1;
        limbs.add((cell, modulus) -> Math.floorMod(sums.shifted(cell, shift) & mask, modulus));
      }
    }
    return limbs;
  }

  /** A measure, from the sum of each of its limbs. */
  BigDecimal total(int measure, IntToLongFunction sums) {
    BigInteger total = BigInteger.ZERO;
    for (int limb = count(measure) - 1; limb >= 0; limb--) {
      total = total.shiftLeft(bits).add(BigInteger.valueOf(sums.applyAsLong(limb)));
    }
    return new BigDecimal(total, sizes.scales().get(measure));
  }
}
