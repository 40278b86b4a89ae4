package dev.tacit.testkit.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.call.Activity;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When requests leave, by a clock on which the client's own work takes what the test says. */
class PacingTest {
  private static final long SLOW_NANOS = 1_500_000;

  @TempDir Path directory;
  private final InterpretedStore store = new InterpretedStore();

  @BeforeEach
  void load() throws IOException, SQLException {
    String csv =
        IntStream.range(0, 40)
            .mapToObj(i -> i + "," + i % 5)
            .collect(Collectors.joining("\n", "x,k\n", "\n"));
    Path file = Files.writeString(directory.resolve("t.csv"), csv);
    store.load("sealed", file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
    store.publicSide = new InterpretedService(directory);
    store.publicSide.load("open", csv);
  }

  @AfterEach
  void close() throws SQLException {
    store.publicSide.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT x FROM %s WHERE x < ? ORDER BY x DESC LIMIT 30",
        "SELECT x FROM %s WHERE x < ? AND k < 4 ORDER BY x DESC LIMIT 30",
        "SELECT k, PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY x) FROM %s WHERE x < ? GROUP BY k",
        "SELECT COUNT(*) FROM %1$s WHERE x > (SELECT AVG(x) FROM %1$s WHERE x < ?)"
      })
  void laterRoundsLeaveAtTimesThatFollowNeitherTheMatchesNorTheWork(String sql) {
    for (String table : List.of("open", "sealed")) {
      String query = sql.formatted(table);
      // Only the first statement on a column fetches the root of its index.
      store.query(query, 0);
      List<Long> none = times(0, () -> store.query(query, 0));
      assertThat(none.get(none.size() - 1)).as("a gap was padded").isPositive();
      assertThat(times(SLOW_NANOS, () -> store.query(query, 30))).isEqualTo(none);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"UPDATE sealed SET k = 4 - k WHERE x < ?", "DELETE FROM sealed WHERE x < ?"})
  void soDoTheRequestsOfAChange(String sql) {
    List<Long> none = times(0, () -> store.change(sql, 0));
    assertThat(none.get(none.size() - 1)).isPositive();
    assertThat(times(SLOW_NANOS, () -> store.change(sql, 40))).isEqualTo(none);
  }

  @Test
  void workThatOverrunsShowsOnlyItsPowerOfTwo() {
    Runnable query = () -> store.query("SELECT MAX(x) FROM open WHERE k < ?", 3);
    assertThat(times(5_000_000, query)).isEqualTo(times(7_000_000, query));
  }

  @Test
  void aComparisonOfOneRoundOnPublicTablesWaitsForNothing() {
    store.query("SELECT k, COUNT(*), SUM(x) FROM open WHERE x < ? GROUP BY k", 9);
    assertThat(store.clock.now).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "sealed"})
  void aFirstRoundThatFollowsARequestHidesWhatItsConstantsCost(String table) {
    Runnable query =
        () -> {
          Activity afterARequest = new Activity(store.clock);
          afterARequest.transferred(1, 1);
          store
              .runner()
              .run(
                  "SELECT COUNT(*) FROM " + table + " WHERE x * ? > k",
                  List.of(2),
                  store.options(),
                  afterARequest);
        };
    List<Long> quick = times(0, query);
    assertThat(quick.get(quick.size() - 1)).isPositive();
    assertThat(times(SLOW_NANOS, query)).isEqualTo(quick);
  }

  /** The time of each request, if the work in each gap takes that long. */
  private List<Long> times(long work, Runnable statement) {
    List<Long> times = new ArrayList<>();
    store.clock.now = 0;
    store.clock.work = work;
    Thread caller = Thread.currentThread();
    // Another thread uploads each chunk once it is handed over, and so races with the clock.
    store.onRequest =
        request -> {
          if (Thread.currentThread().equals(caller)) {
            times.add(store.clock.now);
          }
        };
    statement.run();
    return times;
  }
}
