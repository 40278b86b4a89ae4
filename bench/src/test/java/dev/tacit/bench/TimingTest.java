package dev.tacit.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class TimingTest {
  @Test
  void goResultsAreReadWithOrWithoutACoreCount() {
    List<String> lines =
        List.of(
            "goos: linux",
            "BenchmarkKernels/forward/stock-2   \t    1200\t    301500 ns/op",
            "BenchmarkOperations/mul-add \t 9000000\t 62.5 ns/op\t 0 B/op",
            "PASS");
    assertThat(Timing.ofGoTest(lines))
        .containsExactly(
            new Timing("Kernels/forward/stock", 301.5), new Timing("Operations/mul-add", 0.0625));
  }

  @Test
  void aRunWithNoResultIsAFailure() {
    assertThatIllegalArgumentException().isThrownBy(() -> Timing.ofGoTest(List.of("PASS")));
  }
}
