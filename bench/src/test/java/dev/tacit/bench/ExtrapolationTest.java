package dev.tacit.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.tacit.bench.Baselines.Reduction;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExtrapolationTest {
  private static Reduction run(String name, int chunks, double cpuSeconds) {
    return new Reduction(name, 0, chunks, cpuSeconds, 0);
  }

  @Test
  void theFixedCostCountsOnceAndAPartChunkInFull() {
    Random random = new Random(1);
    for (int i = 0; i < 100; i++) {
      double fixed = 50 * random.nextDouble();
      double each = 0.1 + 10 * random.nextDouble();
      int few = 1 + random.nextInt(3);
      int more = few + 1 + random.nextInt(5);
      Extrapolation line =
          new Extrapolation(run("a", few, fixed + few * each), run("a", more, fixed + more * each));
      assertThat(line.cpuSeconds(6100, 100)).isCloseTo(fixed + 61 * each, within(1e-6));
      assertThat(line.cpuSeconds(6101, 100)).isCloseTo(fixed + 62 * each, within(1e-6));
    }
  }

  @Test
  void aDriftInTheFixedCostLeavesTheSlope() {
    Extrapolation line =
        new Extrapolation(new Reduction("a", 0, 1, 22, 20), new Reduction("a", 0, 2, 14, 10));
    assertThat(line.cpuSeconds(11, 1)).isEqualTo(42);
  }

  @Test
  void reductionsPairByName() {
    List<Reduction> small = List.of(run("simple", 1, 9), run("hybrid", 1, 2), run("other", 1, 3));
    List<Reduction> large = List.of(run("other", 2, 5), run("hybrid", 2, 3));
    assertThat(Extrapolation.of(small, large))
        .extracting(line -> line.cpuSeconds(10, 1))
        .containsExactly(11.0, 21.0);
  }

  @Test
  void runsThatGiveNoSlopeAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Extrapolation(run("a", 1, 2), run("a", 1, 3)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Extrapolation(run("a", 1, 3), run("a", 2, 2)));
  }
}
