package dev.tacit.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Random;
import org.junit.jupiter.api.Test;

class PaceTest {
  @Test
  void aQuickQueryWarmsUpAndASlowOneRunsTwice() {
    assertThat(Pace.of(0.03)).isEqualTo(new Pace(3, 7));
    assertThat(Pace.of(1)).isEqualTo(new Pace(1, 3));
    assertThat(Pace.of(20).runs()).isEqualTo(2);
  }

  @Test
  void theRunsAfterTheFirstTakeTenSecondsUnlessOneTakesMore() {
    new Random(1)
        .doubles(1000, -3, 2)
        .map(power -> Math.pow(10, power))
        .forEach(
            seconds ->
                assertThat((Pace.of(seconds).runs() - 1) * seconds)
                    .isBetween(seconds, Math.max(10.5, seconds)));
  }

  @Test
  void everyPublicRunHasConstantsOfItsOwn() {
    int runs = PublicBenchmark.PACE.runs();
    for (String query : PublicSession.QUERIES) {
      assertThat(PublicSession.texts(query, runs)).hasSize(runs).doesNotHaveDuplicates();
    }
    assertThatIllegalArgumentException().isThrownBy(() -> PublicSession.texts("Q4", 59));
  }
}
