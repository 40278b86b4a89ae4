package dev.tacit.sdk.descent;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Codes have three digits of two bits. */
class DescentTest {
  private static final int[] SORTED = {0, 5, 5, 17, 18, 40, 62};

  private final List<Integer> asked = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
  void bothFormsOfPrefixReachTheCodeAtAPlace(int place) {
    Descent appended =
        Descent.run(
            List.of(BigInteger.ZERO),
            3,
            matches -> place,
            (round, prefixes) ->
                DigitCounts.appended(
                    4,
                    digit -> count(SORTED, shift(round), prefixes.get(0).intValue() * 4 + digit)));

    assertThat(appended.codes()).containsExactly(BigInteger.valueOf(SORTED[place]));
    assertThat(atBits(matches -> place, SORTED).codes()).isEqualTo(appended.codes());
  }

  @Test
  void eachGroupSeeksAPlaceAmongItsOwnMatches() {
    Descent highest = atBits(matches -> matches - 1, SORTED, new int[] {9, 3});

    assertThat(highest.matches()).containsExactly(7, 2);
    assertThat(highest.codes()).extracting(BigInteger::intValue).containsExactly(62, 9);
  }

  @Test
  void aGroupWithTooFewMatchesMakesEveryRequestAndEndsAtTheLastCode() {
    Descent descent = atBits(matches -> 1, new int[0], new int[] {9});

    assertThat(asked).containsExactly(0, 1, 2);
    assertThat(descent.codes()).extracting(BigInteger::intValue).containsExactly(63, 63);
  }

  private Descent atBits(LongUnaryOperator placeAmong, int[]... groups) {
    return Descent.run(
        Arrays.stream(groups).map(group -> BigInteger.ZERO).toList(),
        3,
        placeAmong,
        (round, prefixes) -> {
          asked.add(round);
          int shift = shift(round);
          return DigitCounts.atBit(
              shift,
              4,
              result ->
                  count(
                      groups[result / 4],
                      shift,
                      (prefixes.get(result / 4).intValue() >> shift) + result % 4));
        });
  }

  private static int shift(int round) {
    return 4 - 2 * round;
  }

  private static long count(int[] codes, int shift, int high) {
    return Arrays.stream(codes).filter(code -> (code >> shift) == high).count();
  }
}
