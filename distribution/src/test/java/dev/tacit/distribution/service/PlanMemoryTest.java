package dev.tacit.distribution.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cube that finds the heap full gets the room of the other plans, and then a refusal. */
class PlanMemoryTest {
  @TempDir Path directory;

  /** Planning draws its secret numbers from this, and so runs out of memory so many times. */
  private static final class Crowded extends SecureRandom {
    private static final long serialVersionUID = 1L;
    final AtomicInteger failures = new AtomicInteger();

    @Override
    public void nextBytes(byte[] bytes) {
      if (failures.getAndDecrement() > 0) {
        throw new OutOfMemoryError("Java heap space");
      }
      super.nextBytes(bytes);
    }
  }

  @Test
  void aLargeCubeIsTriedOnceMoreAndHoldsUpNoLaterOne() throws IOException {
    Crowded heap = new Crowded();
    try (LiveService live =
        new LiveService(
            directory, settings -> settings.withPlanner(PlannerOptions.DEFAULT.with(heap)))) {
      live.load(
          "t",
          IntStream.range(0, 130_000)
              .mapToObj(i -> i + "," + i % 10)
              .collect(Collectors.joining("\n", "id,v\n", "\n")));
      String small = "SELECT COUNT(*) FROM t WHERE v < 3";
      assertThat(Answers.rows(live.client.query(small))).hasToString("[[39000]]");
      heap.failures.set(1);
      assertThat(Answers.rows(live.client.query("SELECT COUNT(*) FROM t WHERE id < 77")))
          .hasToString("[[77]]");
      heap.failures.set(2);
      String large = "SELECT SUM(v) FROM t WHERE id < 20";
      assertThatThrownBy(() -> live.client.query(large))
          .isInstanceOfSatisfying(
              TacitException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED))
          .hasMessageContaining("-Xmx");
      assertThat(Answers.rows(live.client.query(large))).hasToString("[[90]]");
      assertThat(Answers.rows(live.client.query(small))).hasToString("[[39000]]");
    }
  }
}
