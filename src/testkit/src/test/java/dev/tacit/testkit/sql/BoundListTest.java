package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A collection that is bound to IN, which unlike a written list may be empty. */
class BoundListTest {
  @TempDir Path directory;

  /** The counts are PostgreSQL's with = ANY, for no value and for the value 1. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x IN (?)                    | 0 | 1",
        "x NOT IN (?)                | 4 | 2",
        "NOT (x IN (?) OR id = 2)    | 3 | 1",
        "id > 0 AND x NOT IN (?)     | 4 | 2",
        "(x IN (?)) IS NULL          | 0 | 1",
        "(x + 0 IN (?)) IS FALSE     | 4 | 2",
        "id NOT IN (?)               | 4 | 3",
      })
  void nothingIsInAnEmptyListAndTheServiceCannotTell(String condition, int ofNone, int ofOne)
      throws Exception {
    InterpretedStore store = new InterpretedStore();
    try (InterpretedService open = new InterpretedService(directory)) {
      store.publicSide = open;
      open.load("open", "id,x\n1,1\n2,2\n3,3\n4,\n");
      store.load(
          "closed", directory.resolve("open.csv"), FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
      for (String table : List.of("open", "closed")) {
        Set<List<String>> seen = new HashSet<>();
        for (List<Integer> list : List.of(List.<Integer>of(), List.of(1))) {
          List<String> requests = new ArrayList<>();
          store.onRequest = requests::add;
          assertThat(
                  Answers.rows(
                      store.query("SELECT COUNT(*) FROM " + table + " WHERE " + condition, list)))
              .hasToString("[[" + (list.isEmpty() ? ofNone : ofOne) + "]]");
          seen.add(requests);
        }
        assertThat(seen).hasSize(1);
      }
    }
  }
}
