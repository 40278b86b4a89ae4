package dev.tacit.testkit.cube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.circuit.Interpreter;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries that return rows: the cap, top-k, and a reply that follows the cap and not the table. */
class RetrievalTest {
  @TempDir Path directory;

  /** The ids are a permutation, so that no order of the file helps. */
  private static String people(int rows) {
    return IntStream.range(0, rows)
        .mapToObj(i -> i * 7919 % rows)
        .map(id -> id + "," + id % 50 + ",person" + id)
        .collect(Collectors.joining("\n", "id,team,name\n", "\n"));
  }

  private static List<List<Object>> rows(LongStream ids) {
    return ids.mapToObj(id -> List.<Object>of(id, "person" + id)).toList();
  }

  @Test
  void theSketchFindsEveryMatchUpToTheCapAndPastItEveryRoundStillRuns() throws Exception {
    try (InterpretedService service = new InterpretedService(directory)) {
      service.load("people", people(1000));
      service.maxRows = 12;
      Set<Integer> rounds = new HashSet<>();
      for (int matches : List.of(0, 1, 11, 12, 13, 1000)) {
        String sql = "SELECT id, name FROM people WHERE id < " + matches + " ORDER BY id";
        if (matches <= service.maxRows) {
          assertThat(Answers.rows(service.query(sql)))
              .isEqualTo(rows(LongStream.range(0, matches)));
        } else {
          assertThatThrownBy(() -> service.query(sql))
              .hasMessageContainingAll("More than 12 rows", "LIMIT", "setMaxRows", "stream(");
        }
        assertThat(service.planned.get(0).retrieval().buckets()).isPositive();
        rounds.add(service.inputs.size());
      }
      assertThat(rounds).containsExactly(2);
    }
  }

  @Test
  void topRowsAreFoundHoweverManyMatch() throws Exception {
    try (InterpretedService service = new InterpretedService(directory)) {
      service.load("people", people(1000));
      Set<Integer> rounds = new HashSet<>();
      for (int teams : List.of(0, 1, 7, 50)) {
        for (int below : List.of(60, 1000)) {
          assertThat(
                  Answers.rows(
                      service.query(
                          "SELECT id, name FROM people WHERE team < ? AND id < ? ORDER BY id DESC"
                              + " LIMIT 3 OFFSET 1",
                          teams,
                          below)))
              .isEqualTo(
                  rows(
                      LongStream.range(0, below)
                          .map(i -> below - 1 - i)
                          .filter(id -> id % 50 < teams)
                          .skip(1)
                          .limit(3)));
          rounds.add(service.inputs.size());
        }
      }
      assertThat(rounds).singleElement().matches(count -> count > 3);
    }
  }

  @Test
  void theResultsOfARoundFollowTheCapAndNotTheTable() throws Exception {
    try (InterpretedService service = new InterpretedService(directory)) {
      service.maxRows = 12;
      Set<List<Integer>> results = new HashSet<>();
      for (int size : List.of(1100, 4400)) {
        service.load("people", people(size));
        service.explain("SELECT id, name FROM people WHERE team = 1");
        results.add(
            service.planned.get(0).rounds().stream()
                .map(round -> round.layout().groups() * round.measures().size())
                .toList());
      }
      assertThat(results).hasSize(1);
    }
  }

  @Test
  void distinctCountsRowsOnceAgainstTheCap() throws Exception {
    try (InterpretedService service = new InterpretedService(directory)) {
      service.load("people", people(1000));
      service.maxRows = 4;
      String sql = "SELECT DISTINCT id / 5 FROM people WHERE id < ? ORDER BY 1";
      assertThat(Answers.rows(service.query(sql, 20)))
          .containsExactly(List.of(0L), List.of(1L), List.of(2L), List.of(3L));
      assertThatThrownBy(() -> service.query(sql, 21)).hasMessageContaining("More than 4 rows");
      assertThatThrownBy(() -> service.query(sql, 1000)).hasMessageContaining("More than 4 rows");
    }
  }

  @Test
  void aFetchHoldsTheAnswersRowsAndNoOther() throws Exception {
    try (InterpretedService service = new InterpretedService(directory)) {
      service.load("people", people(1000));
      service.query("SELECT id, name FROM people WHERE team = 7 ORDER BY id LIMIT 3");
      int fetch = service.inputs.size() - 1;
      long[] slots =
          Interpreter.run(service.programs(0, fetch).get(0), service.inputs.get(fetch)).stream()
              .flatMapToLong(Arrays::stream)
              .toArray();
      int buckets = service.planned.get(0).retrieval().fetchBuckets();
      assertThat(
              IntStream.range(0, slots.length)
                  .filter(slot -> slots[slot] != 0)
                  .map(slot -> slot % buckets)
                  .distinct())
          .hasSize(3);
    }
  }
}
