package dev.tacit.distribution.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.testkit.InterpretedService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With the analyst's key in hand, a reply has nothing of a group that is too small. */
class WithheldGroupTest {
  private static final String SQL = "SELECT team, SUM(pay) FROM t WHERE grade > 0 GROUP BY 1";

  @TempDir Path directory;

  /** Team a has 12 rows that match, and team b has those. */
  private EncryptedRound round(int rows, int pay) throws Exception {
    try (InterpretedService service =
        new InterpretedService(Files.createTempDirectory(directory, "t"))) {
      service.options = PlannerOptions.DEFAULT;
      service.load(
          "t",
          "team,grade,pay\nb,0,1\na,2,3\na,3,3\n"
              + "a,1,5\n".repeat(10)
              + IntStream.range(0, rows)
                  .mapToObj(i -> "b," + (1 + i % 3) + "," + pay + "\n")
                  .collect(Collectors.joining()));
      service.restrict("t", new Policy(true, List.of("pay"), RowProtection.Exact.DEFAULT));
      return new EncryptedRound(service, SQL);
    }
  }

  @Test
  void whateverItsRowsAre() throws Exception {
    try (EncryptedRound none = round(0, 0);
        EncryptedRound one = round(1, 9999);
        EncryptedRound nine = round(9, 77);
        EncryptedRound ten = round(10, 77)) {
      for (EncryptedRound small : List.of(one, nine)) {
        assertThat(small.round).isEqualTo(none.round);
        assertThat(small.plain)
            .as("every slot before the seal")
            .usingRecursiveComparison()
            .isEqualTo(none.plain);
      }
      for (EncryptedRound run : List.of(none, one, nine, ten)) {
        List<long[]> outputs = run.replies(run.program).stream().map(run::decrypt).toList();
        for (int i = 0; i < outputs.size(); i++) {
          long[] results = run.results(outputs.get(i));
          assertThat(results).containsExactly(run.results(run.plain.get(i)));
          // Team a's results come first, then team b's, and last the spare slots.
          int half = results.length / 2;
          assertThat(results[0]).isNotZero();
          assertThat(Arrays.stream(results, half, results.length).anyMatch(result -> result != 0))
              .as("team b shows")
              .isEqualTo(run.equals(ten));
        }
      }
    }
  }
}
