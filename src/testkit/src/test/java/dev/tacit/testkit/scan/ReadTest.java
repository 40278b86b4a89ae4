package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.PageSink;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the client computes from tables that it reads whole, against DuckDB. */
class ReadTest {
  private static final int SALES = 24_000;

  @TempDir static Path directory;
  private static final InterpretedStore STORE =
      new InterpretedStore(Ring.builtIn("n14-128").orElseThrow());
  private static final PlainDatabase REFERENCE = Answers.reference();

  /** A product of two of the larger tables is past the limit on combinations. */
  @BeforeAll
  static void load() throws SQLException {
    STORE.paths = PathOptions.READ_ONLY;
    load(
        "sale",
        SALES,
        "i AS id, NULLIF(i * 7 % 5003, 0) AS item, i % 11 AS qty, DATE '2024-01-01' + CAST(i % 90"
            + " AS INT) AS sold");
    load("item", 5000, "i AS id, i % 40 AS shop, i % 6 AS size, 'n' || (i % 300) AS name");
    load(
        "shop",
        40,
        "i AS id, CAST(i % 11 AS DECIMAL(4,2)) AS qty, TIMESTAMP '2024-01-01' + INTERVAL (i * 12)"
            + " HOUR AS opened");
  }

  private static void load(String table, int rows, String columns) throws SQLException {
    Path file =
        Answers.table(
            REFERENCE, directory, table, "SELECT " + columns + " FROM range(" + rows + ") r(i)");
    STORE.load(table, file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of(Role.FILTER, List.of()));
  }

  @AfterAll
  static void close() throws SQLException {
    REFERENCE.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT COUNT(*), SUM(s.qty) FROM item a, item b, sale s WHERE a.id = s.item AND b.id ="
            + " s.id",
        "SELECT COUNT(*) FROM item i, sale s WHERE (i.id = s.item AND size = 1 AND qty < 3) OR"
            + " (i.id = s.item AND size = 2 AND qty > 8)",
        "SELECT COUNT(*) FROM sale a WHERE qty > (SELECT AVG(qty) FROM sale b WHERE b.item ="
            + " a.item)",
        "SELECT COUNT(*) FROM sale a WHERE NOT EXISTS (SELECT 1 FROM item i, sale b WHERE i.id ="
            + " b.item AND b.id = a.id + 1 AND size < 4)",
        "SELECT COUNT(*) FROM item i WHERE EXISTS (SELECT 1 FROM sale s WHERE s.id < 30 AND s.item"
            + " > i.id)",
        "SELECT size, COUNT(s.id), MIN(sold), MAX(name), COUNT(DISTINCT qty) FROM item i LEFT JOIN"
            + " sale s ON s.item = i.id AND qty = 3 AND s.id < 9000 GROUP BY 1 ORDER BY 1",
        "SELECT COUNT(*) FROM shop p, sale s WHERE p.qty = s.qty AND opened = sold",
        "SELECT id, qty FROM sale ORDER BY qty DESC, item NULLS FIRST, id LIMIT 5 OFFSET 300",
        "WITH w AS (SELECT id, item FROM sale WHERE qty = 1) SELECT COUNT(*), SUM(a.id) FROM w a"
            + " WHERE EXISTS (SELECT 1 FROM w b WHERE b.item = a.item AND b.id > a.id)"
      })
  void joinsAndSubqueriesFollowTheirEqualities(String sql) throws SQLException {
    Answers.check(REFERENCE, sql, STORE.query(sql));
  }

  @Test
  void aConditionFailsOnlyForRowsThatTheJoinKeeps() throws SQLException {
    String join =
        "SELECT COUNT(*) FROM shop p, item i, sale s WHERE i.shop = p.id AND s.item = i.id AND ";
    String guards = join + "s.qty > p.qty AND i.size > p.qty";
    String failing = " AND 60 / s.qty > 0 AND 60 / i.size > 0";
    String keys = " AND 60 / s.qty = 60 / i.size";
    Answers.check(REFERENCE, guards, STORE.query(guards + failing));
    Answers.check(REFERENCE, guards + " AND s.qty = i.size", STORE.query(guards + keys));
    for (String guard : List.of("s.qty > p.qty", "i.size > p.qty")) {
      for (String rest : List.of(failing, keys)) {
        assertThatThrownBy(() -> STORE.query(join + guard + rest))
            .hasMessageContaining("Division by zero");
      }
    }
  }

  @Test
  void aStreamGetsPagesOfTheCapAsTheyAreComputedAndWaitsForItsReader() {
    SlowReader reader = new SlowReader();
    Answer last = stream("SELECT id FROM sale", reader);
    assertThat(reader.pages).hasSize(SALES / 1000 - 1).allMatch(page -> page.rows().size() == 1000);
    assertThat(
            Stream.concat(reader.pages.stream(), Stream.of(last))
                .flatMap(page -> page.rows().stream())
                .distinct())
        .hasSize(SALES);

    SlowReader early = new SlowReader();
    assertThatThrownBy(() -> stream("SELECT 1 / (id - 2500) FROM sale", early))
        .hasMessageContaining("Division by zero");
    assertThat(early.pages).hasSize(2);
  }

  private static Answer stream(String sql, PageSink sink) {
    return STORE.runner().stream(sql, List.of(), STORE.options(), sink, new Activity(STORE.clock));
  }

  /** It is full for a while after each page. */
  private static final class SlowReader implements PageSink {
    final List<Answer> pages = new ArrayList<>();
    private int busy;

    @Override
    public void put(Answer page) {
      assertThat(busy).isZero();
      pages.add(page);
      busy = 2;
    }

    @Override
    public boolean full() {
      return busy > 0 && --busy > 0;
    }
  }
}
