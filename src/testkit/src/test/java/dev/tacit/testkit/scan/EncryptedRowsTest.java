package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.Remedy;
import dev.tacit.testkit.InterpretedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Rows of interpreted encrypted tables: the sketch, the cap, ties, and the remedies of what no scan
 * can do.
 */
class EncryptedRowsTest {
  @TempDir Path directory;
  private final InterpretedStore store = new InterpretedStore();

  private void load(int rows) throws IOException {
    store.paths = new PathOptions(null, false, ReadLimit.NOTHING, Set.of(AccessPath.SCAN));
    String csv =
        IntStream.range(0, rows)
            .mapToObj(id -> id + "," + id % 32 + ",name" + (10_000 + id) + "," + id * 1_000_003L)
            .collect(Collectors.joining("\n", "id,team,name,pay\n", "\n"));
    store.load(
        "t",
        Files.writeString(directory.resolve("t.csv"), csv),
        FileOptions.DEFAULT,
        LoadMode.REPLACE,
        Map.of());
  }

  private List<Object> column(String sql, Object... arguments) {
    return store.query(sql, arguments).rows().stream().map(row -> row.get(0)).toList();
  }

  private List<Object> afterItsRemedy(String sql, String remedy) {
    TacitException refusal = catchThrowableOfType(TacitException.class, () -> store.query(sql));
    assertThat(Remedy.apply(refusal, store::change))
        .as(refusal.getMessage())
        .hasValueSatisfying(done -> assertThat(done).contains(remedy));
    return column(sql);
  }

  @Test
  void theReplyFollowsTheCapAndPastItTheSameRequestsAreMade() throws IOException {
    store.maxRows = 6;
    Set<Integer> outputs = new HashSet<>();
    for (int size : List.of(500, 1500)) {
      load(size);
      Set<List<String>> requests = new HashSet<>();
      // Rows of one team have the same number in each chunk, which the shuffle must undo.
      for (int matches : List.of(0, 1, 6, 7, 15)) {
        List<String> seen = new ArrayList<>();
        store.onRequest = seen::add;
        String sql = "SELECT id FROM t WHERE team = 3 AND id < " + 32 * matches + " ORDER BY id";
        if (matches <= 6) {
          assertThat(column(sql))
              .isEqualTo(LongStream.range(0, matches).map(i -> 3 + 32 * i).boxed().toList());
        } else {
          assertThatThrownBy(() -> store.query(sql))
              .hasMessageContainingAll("More than 6 rows", "setMaxRows", "stream(");
        }
        requests.add(seen);
      }
      assertThat(requests).hasSize(1);
      outputs.add(store.scans.stream().mapToInt(scan -> scan.circuit().outputs().size()).sum());
    }
    assertThat(outputs).singleElement().matches(count -> count <= 2);
  }

  @Test
  void aLimitHoldsHoweverManyRowsTie() throws IOException {
    load(1100);
    store.maxRows = 5;
    assertThat(column("SELECT id / 1000 FROM t WHERE id < 1000 LIMIT 3"))
        .containsExactly(0L, 0L, 0L);
    assertThat(column("SELECT team FROM t WHERE id > 5 ORDER BY team DESC LIMIT 2"))
        .containsExactly(31L, 31L);
    assertThat(
            column("SELECT id FROM t WHERE id > 5 ORDER BY team DESC, pay DESC LIMIT 2 OFFSET 1"))
        .containsExactly(1055L, 1023L);
    assertThat(
            afterItsRemedy("SELECT name FROM t WHERE id > 5 ORDER BY team, name LIMIT 1", "SEARCH"))
        .containsExactly("name10032");
    store.change("ALTER TABLE t ALTER name SET DOMAIN names");
    assertThatThrownBy(() -> store.query("SELECT name FROM t ORDER BY name LIMIT 1"))
        .hasMessageContainingAll("outside a domain", "setMaxRows", "withMaxRead(1)");
  }

  @Test
  void largeTextTakesRangesAndPrefixesAsItIsAndScatteredPatternsAfterARemedy() throws IOException {
    load(1100);
    store.change("INSERT INTO t (id, name) VALUES (2000, 'name1001'), (2001, NULL)");
    assertThat(column("SELECT COUNT(*) FROM t WHERE name LIKE 'name1001%'")).containsExactly(11L);
    assertThat(
            column(
                "SELECT COUNT(*) FROM t WHERE NOT COALESCE(name, 'z') BETWEEN 'name10100' AND"
                    + " 'name11000'"))
        .containsExactly(201L);
    assertThat(column("SELECT MAX(name) FROM t WHERE team = 1")).containsExactly("name11089");
    assertThat(afterItsRemedy("SELECT COUNT(*) FROM t WHERE name LIKE '%77'", "SEARCH"))
        .containsExactly(11L);
  }

  @Test
  void whatNoScanCanDoNeedsAConditionOrARemedyAndIsNeverADownload() throws IOException {
    load(100);
    assertThat(column("SELECT COUNT(DISTINCT pay) FROM t WHERE team < 2")).containsExactly(8L);
    assertThat(afterItsRemedy("SELECT MAX(pay - id * team) FROM t", "CREATE MATERIALIZED VIEW"))
        .containsExactly(99_000_000L);
    assertThat(
            afterItsRemedy(
                "SELECT COUNT(*) FROM t a JOIN t b ON a.pay = b.pay WHERE a.team = 3",
                "CREATE MATERIALIZED VIEW"))
        .containsExactly(4L);
    assertThatThrownBy(() -> store.query("SELECT COUNT(DISTINCT pay) FROM t"))
        .isInstanceOf(TacitException.class);
    assertThat(store.scans).isEmpty();
    assertThatThrownBy(() -> store.query("SELECT pay / 2, COUNT(*) FROM t GROUP BY 1"))
        .hasMessageContaining("A read would take 1 MB, and the limit is 0 MB.")
        .hasMessageEndingWith("withMaxRead(1).");
    store.maxRows = 100;
    assertThatThrownBy(() -> store.query("SELECT COUNT(DISTINCT pay) FROM t"))
        .hasMessageContaining("withMaxRead(1)");
    store.paths = store.paths.withMaxRead(new ReadLimit(1));
    assertThat(column("SELECT COUNT(DISTINCT pay) FROM t")).containsExactly(100L);
  }
}
