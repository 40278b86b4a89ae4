package dev.tacit.distribution.service;

import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.service.config.Setting;
import dev.tacit.testkit.Answers;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdleMemoryTest {
  @Test
  void anIdleServiceDropsItsCachesAndAnswersAgain(@TempDir Path directory) throws Exception {
    try (LiveService live =
        new LiveService(directory, settings -> settings.with(Setting.CACHE_SECONDS, 1))) {
      live.load("t", "x\n1\n2\n3\n");
      for (int turn = 0; turn < 2; turn++) {
        assertThat(Answers.rows(live.client.query("SELECT SUM(x) FROM t WHERE x > 1")))
            .hasToString("[[5]]");
        eventually(
            "the keys are dropped, however often the metrics are read",
            () ->
                live.rest(live.token)
                    .send("GET /actuator/prometheus")
                    .body()
                    .contains("tacit_cache_bytes{cache=\"keys\"} 0.0"));
      }
    }
  }
}
