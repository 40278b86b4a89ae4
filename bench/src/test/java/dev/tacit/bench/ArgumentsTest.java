package dev.tacit.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ArgumentsTest {
  private static final Arguments DEFAULTS = new Arguments(0.1, List.of("Q1", "Q3", "Q13"));

  private static Optional<Arguments> parse(String... args) {
    return Arguments.parse(args, DEFAULTS, 0.01);
  }

  @Test
  void aScaleAndNamesComeInAnyOrderOrNotAtAll() {
    assertThat(parse()).contains(DEFAULTS);
    assertThat(parse("2")).contains(new Arguments(2, DEFAULTS.names()));
    assertThat(parse("q13,Q3", ".01", "Q3")).contains(new Arguments(0.01, List.of("Q13", "Q3")));
  }

  @Test
  void anythingElseIsRefused() {
    for (String word : List.of("Q2", "Q1,", "", "0.009", "-1", "NaN")) {
      assertThat(parse(word)).as(word).isEmpty();
    }
  }

  @Test
  void sizesStopAtTheLeastScale() {
    assertThat(new Arguments(1, List.of()).sizes()).containsExactly(0.01, 0.1, 1.0);
    assertThat(new Arguments(0.1, List.of()).sizes()).containsExactly(0.001, 0.01, 0.1);
    assertThat(new Arguments(0.01, List.of()).sizes()).containsExactly(0.001, 0.01);
  }
}
