package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.trust.TrustRecords;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedSession;
import dev.tacit.testkit.InterpretedStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a load stores by default, what that serves on the server, and how changes move it. */
class LeanPlanesTest {
  @TempDir Path directory;
  private final InterpretedStore store = new InterpretedStore();
  @AutoClose private final PlainDatabase reference = Answers.reference();

  @BeforeEach
  void load() throws SQLException {
    store.lean = true;
    store.paths = PathOptions.DEFAULT;
    Path file =
        Answers.table(
            reference,
            directory,
            "t",
            """
            SELECT i + 1000 AS id, NULLIF(i % 7, 0) AS few, i * 7919 % 5000 - 900 AS wide,
              'c' || i % 5 AS city, 'n' || i AS name,
              DATE '2023-11-20' + CAST(NULLIF(i * 13 % 200, 0) AS INTEGER) AS sold,
              TIMESTAMP '2023-12-25' + INTERVAL (i * 29 % 1700) HOUR AS seen
            FROM range(300) r(i)\
            """);
    store.load("t", file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
  }

  @Test
  void narrowColumnsAndTimesFilterAndNumbersThatAreNoKeysSum() {
    assertThat(roles())
        .isEqualTo("id[] few[FILTER, SUM] wide[SUM] city[FILTER] name[] sold[FILTER] seen[FILTER]");
    assertThat(store.manifest("t").dictionaries()).containsOnlyKeys("city");
  }

  /** The constants include days and hours that no calendar code spells. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT city, COUNT(few), SUM(wide), SUM(few * wide), MIN(few) FROM t WHERE few <> 2 GROUP"
            + " BY 1 ORDER BY 1",
        "SELECT CAST(DATE_TRUNC('month', seen) AS DATE), COUNT(*) FROM t GROUP BY 1 ORDER BY 1",
        "SELECT EXTRACT(YEAR FROM sold), EXTRACT(QUARTER FROM sold), COUNT(sold) FROM t GROUP BY 1,"
            + " 2 ORDER BY 1, 2",
        "SELECT COUNT(*) FROM t WHERE sold BETWEEN '2023-11-30' AND '2024-02-29' AND few > 1",
        "SELECT COUNT(*) FROM t WHERE sold + 1 > '2024-03-01' OR sold IS NULL",
        "SELECT COUNT(*) FROM t WHERE sold IN ('2024-02-29', '2023-12-03', '1990-01-01',"
            + " '2090-01-01')",
        "SELECT COUNT(*) FROM t WHERE seen > '2023-12-31 23:30:00' AND seen <= '2024-02-29"
            + " 23:59:59'",
        "SELECT COUNT(*) FROM t WHERE seen = '2023-12-26 05:00:00' OR seen = '2023-12-27 10:00:01'",
        "SELECT COUNT(*) FROM t WHERE CAST(seen AS DATE) = '2024-01-31' OR EXTRACT(MONTH FROM seen)"
            + " = 3",
        "SELECT MIN(sold), MAX(seen), MAX(CAST(seen AS DATE)) FROM t WHERE city = 'c1'",
        "SELECT sold, id FROM t WHERE city = 'c2' AND few = 3 ORDER BY sold DESC NULLS LAST, id"
            + " LIMIT 4"
      })
  void theServerScansThem(String sql) throws SQLException {
    assertThat(paths(sql)).containsOnly("scan");
  }

  /** The columns start in different years, and their years have different widths. */
  @ParameterizedTest
  @ValueSource(strings = {"<", "<=", "=", "<>", ">=", ">"})
  void twoCalendarsCompareDigitByDigit(String comparison) throws SQLException {
    Path file =
        Answers.table(
            reference,
            directory,
            "c",
            """
            SELECT a, CASE WHEN i % 4 = 0 AND i < 200 THEN a
                ELSE DATE '2011-03-01' + CAST(NULLIF(i * 977 % 6000, 977) AS INTEGER) END AS b,
              a + INTERVAL (i % 3 * 86401 - 86400) SECOND AS c
            FROM (SELECT i, DATE '2018-12-30' + CAST(NULLIF(i * 31 % 1500, 62) AS INTEGER) AS a
              FROM range(300) r(i))\
            """);
    store.load("c", file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
    for (String sides :
        List.of("a # b", "b # a", "CAST(c AS DATE) # a", "NOT b # CAST(c AS DATE)")) {
      store.scans.clear();
      assertThat(paths("SELECT COUNT(*) FROM c WHERE " + sides.replace("#", comparison)))
          .containsExactly("scan");
      assertThat(store.scans.get(0).circuit().nodes()).hasSizeLessThan(2000);
    }
  }

  @Test
  void aTimeWithSecondsSpoilsNoDate() throws SQLException {
    String monthly =
        "SELECT CAST(DATE_TRUNC('month', seen) AS DATE), SUM(wide) FROM t GROUP BY 1 ORDER BY 1";
    String recent = "SELECT COUNT(*) FROM t WHERE seen > '2024-02-03 04:05:06'";
    change("INSERT INTO t VALUES (1, 1, 1, 'c1', 'n', '2031-01-01', '2024-02-03 04:05:07')");
    assertThat(paths(monthly)).containsExactly("scan");
    assertThat(paths("SELECT MAX(sold) FROM t WHERE CAST(seen AS DATE) <= '2024-02-03'"))
        .containsExactly("scan");
    assertThat(paths(recent)).containsExactly("read");
    store.change("ALTER TABLE t ALTER seen SET ROLES (FILTER)");
    assertThat(paths(recent)).containsExactly("scan");
  }

  @Test
  void instantsKeepTheirCalendarForUtcAlone() {
    store.change("CREATE TABLE z (at TIMESTAMPTZ) WITH (depth = " + InterpretedStore.DEPTH + ")");
    store.change("INSERT INTO z VALUES ('2024-01-31 23:30:01+00'), ('2024-02-01 12:00:00+00')");
    String sql = "SELECT COUNT(*) FROM z GROUP BY DATE_TRUNC('month', at)";
    QueryResult utc = store.query(sql);
    QueryResult paris = SessionZone.within(ZoneId.of("Europe/Paris"), () -> store.query(sql));
    assertThat(Answers.rows(utc) + " " + utc.stats().paths()).isEqualTo("[[1], [1]] [scan]");
    assertThat(Answers.rows(paris) + " " + paris.stats().paths()).isEqualTo("[[2]] [read]");
  }

  @Test
  void aColumnThatOutgrowsItsPlanesLosesThemUntilARebuild() throws SQLException {
    change("INSERT INTO t VALUES (1, 100000, 1, 'c1', 'n', '9999-12-31', '2024-01-01')");
    change("UPDATE t SET city = name WHERE id = 1001");
    assertThat(roles()).isEqualTo("id[] few[SUM] wide[SUM] city[] name[] sold[] seen[FILTER]");
    assertThat(paths("SELECT city, MAX(sold), SUM(few) FROM t GROUP BY 1 ORDER BY 1"))
        .containsExactly("read");
    change("DELETE FROM t WHERE id = 1");
    assertThat(roles()).contains("few[SUM]");
    store.change("VACUUM t");
    assertThat(roles())
        .startsWith("id[] few[FILTER, SUM] wide[SUM] city[FILTER] name[] sold[FILTER]");
  }

  @Test
  void aChangeSaysWhichColumnsLoseTheirPlanes() {
    assertThat(notes("UPDATE t SET few = 2 WHERE id = 1001")).isEmpty();
    assertThat(notes("UPDATE t SET few = few * id WHERE id = 0"))
        .singleElement()
        .asString()
        .contains("Column few outgrows", "VACUUM");
    assertThat(notes("ALTER TABLE t ALTER city SET ROLES ()")).isEmpty();
    assertThat(notes("VACUUM t")).isEmpty();
    assertThat(roles()).contains("few[FILTER, SUM]");
  }

  private List<String> notes(String sql) {
    List<String> notes = new ArrayList<>();
    InterpretedSession session = store.session(store.vault);
    session.progress =
        new ChangeProgress() {
          @Override
          public void note(String sentence) {
            notes.add(sentence);
          }
        };
    session.change(sql);
    return notes;
  }

  @Test
  void alterTableAddsAndDropsPlanes() throws SQLException {
    String sql = "SELECT COUNT(*) FROM t WHERE name < 'n2' AND wide > 5";
    assertThat(paths(sql)).containsExactly("read");
    store.change("ALTER TABLE t ALTER name SET ROLES (FILTER)");
    store.change("ALTER TABLE t ALTER wide SET ROLES (FILTER)");
    assertThat(paths(sql)).containsExactly("scan");
    for (ColumnShape column : store.manifest("t").shape().columns()) {
      store.change("ALTER TABLE t ALTER " + column.name() + " SET ROLES ()");
    }
    assertThat(store.manifest("t").chunks()).allMatch(chunk -> String.join("", chunk).isEmpty());
    assertThat(store.blobs).hasSize(store.manifest("t").blobs().size());
    assertThat(paths(sql)).containsExactly("read");
    store.change("ALTER TABLE t ALTER city SET ROLES (FILTER)");
    assertThat(paths("SELECT city, COUNT(*) FROM t GROUP BY 1 ORDER BY 1")).containsExactly("scan");
  }

  @Test
  void anUpdateWidensAsIfEveryRowHadMatched() {
    Set<TableShape> shapes = new HashSet<>();
    for (int id : List.of(-1, 1000, 1299)) {
      Runnable restore = store.backup();
      store.change(
          "UPDATE t SET wide = wide * id, name = name || name || name || name || name || name ||"
              + " name || name WHERE id = "
              + id);
      shapes.add(store.manifest("t").shape());
      restore.run();
      store.vault = new Vault(store, store, new TrustRecords.Volatile());
    }
    assertThat(shapes).singleElement().matches(shape -> shape.column("wide").bits() > 20);
  }

  @Test
  void aJoinScansItsLargeSideAndReadsItsSmallOne() throws SQLException {
    Path file =
        Answers.table(
            reference,
            directory,
            "d",
            "SELECT 'c' || i AS city, i * 1001 AS size FROM range(280) r(i)");
    store.load("d", file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
    assertThat(
            paths(
                "SELECT size, SUM(wide) FROM t JOIN d USING (city) WHERE few > 2 GROUP BY 1 ORDER"
                    + " BY 1"))
        .containsExactly("read", "scan");
  }

  private void change(String sql) throws SQLException {
    assertThat(store.change(sql)).isEqualTo(reference.update(sql));
  }

  private List<String> paths(String sql) throws SQLException {
    QueryResult answer = store.query(sql);
    Answers.check(reference, sql, answer);
    return answer.stats().paths();
  }

  private String roles() {
    return store.manifest("t").shape().columns().stream()
        .map(column -> column.name() + column.roles())
        .collect(Collectors.joining(" "));
  }
}
