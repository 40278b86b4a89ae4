package dev.tacit.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashDrillTest {
  @Test
  void aKillInEachKindOfWorkLosesNothing(@TempDir Path scratch) throws Exception {
    try (DrillService service =
        new DrillService(scratch, scratch.resolve("data"), DrillService.SHORT_LIVED, Map.of())) {
      CrashDrill drill = new CrashDrill(service, scratch, 1);
      // Public in its load, and encrypted in the rest.
      for (int run : new int[] {0, 11, 12, 18, 19}) {
        drill.run(run);
      }
      drill.writes.run(true, true, 0);
      drill.writes.run(false, false, 60);
      assertThat(drill.faults).isEmpty();
      assertThat(drill.resumed).isEqualTo(2);
    }
  }
}
