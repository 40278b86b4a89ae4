package dev.tacit.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CompareBenchmarkTest {
  @Test
  void readsTheWallTimesOfColdAndSeenRunsAndNoOtherTable() {
    Table<Double> cold =
        new Table<>("First runs", List.of(1234.0))
            .text("Query", time -> "Q1 on 6,005")
            .number("Wall ms", 0, time -> time);
    Table<Double> seen =
        new Table<>("Seen", List.of(7.5))
            .text("Query", time -> "Q1 on 6,005")
            .number("Timed", 0, time -> 3)
            .number("Wall ms", 1, time -> time);
    Table<Double> loads =
        new Table<>("Loads", List.of(2.0))
            .text("Rows", time -> "6,005")
            .number("Wall s", 1, time -> time);
    assertThat(
            CompareBenchmark.wallTimes(cold + "\n\n" + loads + "\n\n" + seen + "\n\nA target  1 x"))
        .isEqualTo(
            Map.of(
                new CompareBenchmark.Run("Q1 on 6,005", true),
                1234.0,
                new CompareBenchmark.Run("Q1 on 6,005", false),
                7.5));
  }
}
