package dev.tacit.sql.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LikePatternTest {
  private static String draw(Random random, List<String> alphabet) {
    return random
        .ints(random.nextInt(7), 0, alphabet.size())
        .mapToObj(alphabet::get)
        .collect(Collectors.joining());
  }

  @Test
  void agreesWithARegularExpression() {
    Random random = new Random(1);
    int matches = 0;
    for (int i = 0; i < 50_000; i++) {
      String pattern = draw(random, List.of("a", "b", "😀", "%", "%", "_"));
      String text = draw(random, List.of("a", "b", "😀", "\n"));
      boolean expected = text.matches("(?s)" + pattern.replace("%", ".*").replace('_', '.'));
      assertThat(new LikePattern(pattern, "", false).matches(text))
          .as("%s on %s", pattern, text)
          .isEqualTo(expected);
      matches += expected ? 1 : 0;
    }
    assertThat(matches).isGreaterThan(5000);
  }
}
