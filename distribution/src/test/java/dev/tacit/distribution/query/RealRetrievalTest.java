package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows come back from a public table under real encryption. */
class RealRetrievalTest {
  @Test
  void theReplyStaysSmallPastOneCiphertextOfRows(@TempDir Path directory) throws IOException {
    try (LiveService live = new LiveService(directory)) {
      live.load(
          "people",
          IntStream.range(0, 70_000)
              .mapToObj(id -> id + ",person" + id + "," + id % 50)
              .collect(Collectors.joining("\n", "id,name,team\n", "\n")));
      String sql = "SELECT id, name FROM people WHERE team = ? ORDER BY id DESC LIMIT 2";
      assertThat(Answers.rows(live.client.query(sql, 49)))
          .containsExactly(List.of(69_999L, "person69999"), List.of(69_949L, "person69949"));
      assertThat(live.client.query(sql, 50).stats().bytesReceived()).isLessThan(2_000_000);
    }
  }
}
