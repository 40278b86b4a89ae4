package dev.tacit.sdk.descent;

import java.math.BigInteger;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * Finds, in each group, the code at a place among its matches, one digit in each round. Every round
 * runs whatever the counts are: a group with too few matches goes on to the last code.
 */
public final class Descent {
  private final BigInteger[] prefixes;
  private final long[] matches;
  // Among the matches under the group's prefix.
  private final long[] places;

  /** Makes the requests of one round. */
  public interface Counter {
    DigitCounts count(int round, List<BigInteger> prefixes);
  }

  private Descent(List<BigInteger> roots) {
    this.prefixes = roots.toArray(BigInteger[]::new);
    this.matches = new long[roots.size()];
    this.places = new long[roots.size()];
  }

  /**
   * Runs every round.
   *
   * @param roots the prefix of each group before the first round
   * @param placeAmong the place from 0, for that many matches
   */
  public static Descent run(
      List<BigInteger> roots, int rounds, LongUnaryOperator placeAmong, Counter counter) {
    Descent descent = new Descent(roots);
    for (int round = 0; round < rounds; round++) {
      DigitCounts counts = counter.count(round, descent.codes());
      for (int group = 0; group < roots.size(); group++) {
        if (round == 0) {
          descent.matches[group] = counts.total(group);
          descent.places[group] = placeAmong.applyAsLong(descent.matches[group]);
        }
        descent.chooseDigit(group, counts);
      }
    }
    return descent;
  }

  /** It reads every count, so that its time does not tell which digit holds the place. */
  private void chooseDigit(int group, DigitCounts counts) {
    int chosen = 0;
    long passed = 0;
    long before = 0;
    for (int digit = 0; digit < counts.radix; digit++) {
      if (before <= places[group]) {
        chosen = digit;
        passed = before;
      }
      before += counts.count(group, digit);
    }
    places[group] -= passed;
    prefixes[group] = counts.extend(prefixes[group], chosen);
  }

  /** What each group has reached. */
  public List<BigInteger> codes() {
    return List.of(prefixes);
  }

  public BigInteger code(int group) {
    return prefixes[group];
  }

  /** The place that is left among the matches of a group's code. */
  public long placeInCode(int group) {
    return places[group];
  }

  /** Of each group, as the first round counted them. */
  public long[] matches() {
    return matches.clone();
  }
}
