package dev.tacit.sdk.cube;

import com.google.common.primitives.Longs;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Safeguard;
import dev.tacit.sdk.trust.Corruption;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A decrypted round: adds each result's slots, and joins the moduli by the Chinese remainder
 * theorem.
 */
public final class Reply {
  private final Round round;
  // By measure, modulus and result.
  private final long[][][] residues;
  // For each modulus, the inverse of the product of those before it.
  private final BigInteger[] inverses;
  private final long[] moduli;
  private final Map<Measure.Role, List<Integer>> byRole;

  /** With no outputs, every result is zero. */
  Reply(Round round, List<List<long[]>> outputs) {
    this.round = round;
    Layout layout = round.layout();
    int[] groupOfColumn = layout.groupOfColumn();
    residues =
        round.measures().stream()
            .map(m -> new long[m.moduli()][layout.groups() + 1])
            .toArray(long[][][]::new);
    for (int modulus = 0; modulus < outputs.size(); modulus++) {
      List<Integer> measures = Round.measuresAt(round.measures(), modulus);
      int perBlock = round.outputsAt(modulus);
      for (int block = 0; block < layout.blocks(); block++) {
        int own = block;
        int share = outputs.get(modulus).get(0).length / layout.fold();
        int[] results = new int[share];
        Arrays.setAll(results, position -> groupOfColumn[layout.column(own, position)]);
        for (int i = 0; i < measures.size(); i++) {
          long[] slots = outputs.get(modulus).get(block * perBlock + i / layout.fold());
          long[] sums = residues[measures.get(i)][modulus];
          int first = i % layout.fold() * share;
          // Values are under 2^32 and a reply has under 2^31 of them, so this cannot overflow.
          for (int position = 0; position < share; position++) {
            sums[results[position]] += slots[first + position];
          }
        }
      }
    }
    moduli = Longs.toArray(round.moduli());
    byRole =
        IntStream.range(0, residues.length)
            .boxed()
            .collect(Collectors.groupingBy(i -> round.measures().get(i).role()));
    inverses = new BigInteger[round.moduli().size()];
    BigInteger product = BigInteger.ONE;
    for (int i = 0; i < inverses.length; i++) {
      BigInteger modulus = BigInteger.valueOf(round.moduli().get(i));
      inverses[i] = product.modInverse(modulus);
      product = product.multiply(modulus);
    }
  }

  /** Refuses a result in which any measure is not zero. */
  void requireNothing(int result) {
    for (int measure = 0; measure < residues.length; measure++) {
      if (!isZero(measure, result)) {
        throw Corruption.contradiction();
      }
    }
  }

  /** The slots of a result as they add up under the first modulus, not reduced. */
  public long slotSum(int measure, int result) {
    return residues[measure][0][result];
  }

  /** The first measure, which is never negative. */
  long count(int result) {
    return residues[0].length == 1
        ? residues[0][0][result] % modulus()
        : integer(0, result).longValue();
  }

  boolean isZero(int measure, int result) {
    for (int i = 0; i < residues[measure].length; i++) {
      if (residues[measure][i][result] % moduli[i] != 0) {
        return false;
      }
    }
    return true;
  }

  long modulus() {
    return moduli[0];
  }

  /** Every measure of a result, modulo the first modulus. */
  long[] residues(int result) {
    return Arrays.stream(residues).mapToLong(measure -> measure[0][result] % modulus()).toArray();
  }

  /** The positions of the measures with that role. */
  List<Integer> measures(Measure.Role role) {
    return byRole.getOrDefault(role, List.of());
  }

  /** A number that came back times {@code factor}. */
  BigDecimal decimal(int measure, int result, BigInteger factor) {
    return new BigDecimal(quotient(measure, result, factor), round.measures().get(measure).scale());
  }

  /**
   * The code of a group's keys, whose limbs came back times {@code factor}. With no limbs, it is
   * the group's number.
   */
  BigInteger key(int group, int result, BigInteger factor, int limbBits) {
    List<Integer> limbs = measures(Measure.Role.KEY);
    BigInteger key = limbs.isEmpty() ? BigInteger.valueOf(group) : BigInteger.ZERO;
    for (int limb = 0; limb < limbs.size(); limb++) {
      key = key.add(code(limbs.get(limb), result, factor).shiftLeft(limb * limbBits));
    }
    return key;
  }

  /** An aggregate that came back times its factor; null if that is zero. */
  @Nullable BigDecimal over(Safeguard.Part part, int firstResult) {
    int measure = part.measure();
    int factor = part.factor();
    int result = firstResult + part.result();
    if (isZero(factor, result)) {
      if (!isZero(measure, result)) {
        throw Corruption.contradiction();
      }
      return null;
    }
    return new BigDecimal(
        joined(
            residues[measure].length,
            i -> {
              BigInteger modulus = BigInteger.valueOf(round.moduli().get(i));
              BigInteger divisor = BigInteger.valueOf(residues[factor][i][result]).mod(modulus);
              if (!divisor.gcd(modulus).equals(BigInteger.ONE)) {
                throw Corruption.contradiction();
              }
              return BigInteger.valueOf(residues[measure][i][result])
                  .multiply(divisor.modInverse(modulus));
            }),
        part.scale());
  }

  /** A code that came back times {@code factor}. */
  BigInteger code(int measure, int result, BigInteger factor) {
    BigInteger code = quotient(measure, result, factor);
    if (code.signum() < 0) {
      throw Corruption.contradiction();
    }
    return code;
  }

  private BigInteger quotient(int measure, int result, BigInteger factor) {
    if (factor.equals(BigInteger.ONE)) {
      return integer(measure, result);
    }
    BigInteger[] parts = integer(measure, result).divideAndRemainder(factor);
    if (parts[1].signum() != 0) {
      throw Corruption.contradiction();
    }
    return parts[0];
  }

  BigInteger integer(int measure, int result) {
    long[][] own = residues[measure];
    if (own.length <= 2) {
      return BigInteger.valueOf(narrow(own, result));
    }
    return joined(residues[measure].length, i -> BigInteger.valueOf(residues[measure][i][result]));
  }

  /** As {@link #joined} for one or two moduli, whose product fits a long that has no sign. */
  private long narrow(long[][] own, int result) {
    long value = own[0][result] % moduli[0];
    long range = moduli[0];
    if (own.length == 2) {
      value +=
          range
              * Long.remainderUnsigned(
                  Math.floorMod(own[1][result] - value, moduli[1]) * inverses[1].longValue(),
                  moduli[1]);
      range *= moduli[1];
    }
    return Long.compareUnsigned(value, range >>> 1) > 0 ? value - range : value;
  }

  /**
   * The integer of least magnitude that has those residues of the first moduli, by Garner's
   * algorithm.
   */
  private BigInteger joined(int moduli, IntFunction<BigInteger> residue) {
    BigInteger value = BigInteger.ZERO;
    BigInteger range = BigInteger.ONE;
    for (int i = 0; i < moduli; i++) {
      BigInteger modulus = BigInteger.valueOf(round.moduli().get(i));
      value =
          value.add(
              range.multiply(residue.apply(i).subtract(value).multiply(inverses[i]).mod(modulus)));
      range = range.multiply(modulus);
    }
    return value.shiftLeft(1).compareTo(range) > 0 ? value.subtract(range) : value;
  }
}
