package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.call.Activity;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lookups in indexes of several runs, on a table without planes, against DuckDB. */
class LookupTest {
  private static final Map<Role, List<String>> NO_PLANES = Map.of(Role.FILTER, List.of());
  private static final List<String> COLUMNS = List.of("id", "few", "price", "seen", "code", "note");

  @TempDir static Path directory;

  private static final InterpretedStore STORE = new InterpretedStore();
  private static final PlainDatabase REFERENCE = Answers.reference();

  /** {@code t} has had appends and changes, and {@code fresh} is as it was loaded. */
  @BeforeAll
  static void load() throws SQLException {
    load("fresh", 0, 600, LoadMode.CREATE);
    load("t", 0, 900, LoadMode.CREATE);
    load("t", 900, 1040, LoadMode.APPEND);
    load("t", 1040, 1050, LoadMode.APPEND);
    load("t", 1050, 1063, LoadMode.APPEND);
    for (String change :
        List.of(
            "DELETE FROM t WHERE id % 11 = 3", "UPDATE t SET code = 'K' || code WHERE few = 2")) {
      STORE.change(change);
      REFERENCE.update(change);
    }
    STORE.maxRows = 200;
  }

  private static void load(String table, int first, int end, LoadMode mode) throws SQLException {
    Path file =
        Answers.table(
            REFERENCE,
            directory,
            "batch",
            """
            SELECT i * 7919 %% 2003 AS id, NULLIF(i %% 9, 0) AS few,
              CAST(i * 31 %% 500 - 100 AS DECIMAL(8,1)) AS price,
              TIMESTAMP '2024-01-01' + INTERVAL (NULLIF(i * 7 %% 300, 0) * 4001) SECOND AS seen,
              CASE WHEN i %% 13 > 0 THEN repeat('é', i %% 3) || (i %% 50) END AS code,
              repeat('long text ', 4) || (i %% 97) AS note
            FROM range(%d, %d) r(i)\
            """
                .formatted(first, end));
    REFERENCE.execute(
        (mode == LoadMode.CREATE ? "CREATE TABLE %s AS" : "INSERT INTO %s").formatted(table)
            + " FROM batch");
    STORE.load(table, file, FileOptions.DEFAULT, mode, NO_PLANES);
  }

  @AfterAll
  static void close() throws SQLException {
    REFERENCE.close();
  }

  @Test
  void appendsAddRunsAndEndKeys() {
    assertThat(STORE.manifest("t").shape().runs()).containsExactly(900L, 140L, 23L);
    assertThat(STORE.manifest("t").shape().columns()).noneMatch(column -> column.sealed().key());
    assertThat(STORE.manifest("fresh").shape().columns())
        .filteredOn(column -> column.sealed().key())
        .extracting(ColumnShape::name)
        .containsExactly("id");
    assertThat(STORE.manifest("t").chunks())
        .allMatch(chunk -> Set.copyOf(chunk).equals(Set.of("")));
  }

  /** Each line is one template with other constants: present, absent, extreme and NULL. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          id = %s                      | 1910; 5; -1; 99999; 2.5; NULL
          id IN (%s)                   | 1910, 1817, 0; 1, 1, 1, 1; NULL, 5, 70000
          id BETWEEN %s                | 100 AND 300; 300 AND 100; 1990 AND 9999; -5 AND 0
          few = %s AND few < 8         | 3; 8; 0
          few IS NULL AND price <> %s  | 0; 1000
          price * %s > 380             | 1; -4; 0
          seen < TIMESTAMP %s          | '2024-01-02 03:00:00'; '1999-01-01'
          CAST(seen AS DATE) = DATE %s | '2024-01-05'; '2025-01-01'
          code = %s                    | 'é7'; 'Kéé2'; ''; 'a text that is longer than any key of the index'
          code >= %s                   | 'éé4'; 'éé49 and then more than the index keeps of any text'; 'ü'
          code <= %s                   | '1'; '10'; ''
          note IN (%s)                 | 'long text long text long text long text 5', 'x'; 'y', 'z'
          """)
  void conditionsFindTheirRowsWithTheSameRequests(String condition, String constants)
      throws SQLException {
    for (String table : List.of("t", "fresh")) {
      Set<List<String>> requests = new HashSet<>();
      int rows = 0;
      for (String constant : constants.split("; ", -1)) {
        String sql =
            "SELECT * FROM " + table + " WHERE " + condition.formatted(constant) + " ORDER BY id";
        List<String> made = new ArrayList<>();
        STORE.onRequest = made::add;
        rows += check(sql).size();
        requests.add(made);
      }
      assertThat(requests).hasSize(1);
      assertThat(rows).isPositive();
    }
  }

  @Test
  void anyOffsetGivesItsRowsInAnyOrder() throws SQLException {
    Random random = new Random(Long.getLong("tacit.seed", 1));
    for (int i = 0; i < 60 * Integer.getInteger("tacit.rounds", 1); i++) {
      String column = COLUMNS.get(random.nextInt(5));
      String where =
          List.of(
                  "",
                  "",
                  " WHERE %s IS NOT NULL".formatted(column),
                  column.equals("price") ? " WHERE price > 17" : "")
              .get(random.nextInt(4));
      check(
          "SELECT %s FROM t%s ORDER BY 1 %s NULLS %s LIMIT %d OFFSET %d"
              .formatted(
                  column,
                  where,
                  random.nextBoolean() ? "ASC" : "DESC",
                  random.nextBoolean() ? "FIRST" : "LAST",
                  random.nextInt(20),
                  random.nextInt(1 + random.nextInt(1100))));
    }
  }

  @Test
  void noOffsetShowsOrCosts() throws SQLException {

    Set<List<String>> requests = new HashSet<>();
    for (int offset : List.of(0, 1, 20, 59, 60, 100, 900, 3_000_000)) {
      List<String> made = new ArrayList<>();
      STORE.onRequest = made::add;
      check("SELECT * FROM t ORDER BY id LIMIT 5 OFFSET " + offset);
      requests.add(made);
    }
    assertThat(requests).hasSize(1);
  }

  @Test
  void laterKeysDecideTiesAndTooManyTiesAreRefused() throws SQLException {
    check("SELECT * FROM t ORDER BY price DESC, id LIMIT 7 OFFSET 3");
    check("SELECT * FROM t ORDER BY few NULLS FIRST, id DESC LIMIT 7");
    assertThatThrownBy(
            () ->
                STORE
                    .runner()
                    .run(
                        "SELECT * FROM t ORDER BY few, id LIMIT 7",
                        List.of(),
                        STORE.paths.withMaxRows(20),
                        new Activity(STORE.clock)))
        .hasMessageContaining("More than 20 rows match and tie")
        .hasMessageContaining("withMaxRead(1)");
  }

  @Test
  void tooManyMatchesAreRefusedAfterTheRequestsOfAFew() {

    List<List<String>> requests = List.of(new ArrayList<>(), new ArrayList<>());
    STORE.onRequest = requests.get(0)::add;
    STORE.query("SELECT id FROM t WHERE id < 10");
    STORE.onRequest = requests.get(1)::add;
    assertThatThrownBy(() -> STORE.query("SELECT id FROM t WHERE id < 1000"))
        .hasMessageContaining("More than 200 rows of t match");
    assertThat(requests.get(1)).isEqualTo(requests.get(0));
  }

  @Test
  void aKeyServesAggregatesAndOtherConditions() throws SQLException {
    assertThat(
            check(
                "SELECT SUM(price), COUNT(*) FROM fresh WHERE id IN (0, 1910, 1817) AND note LIKE"
                    + " '%1'"))
        .hasToString("[[-69.0, 1]]");
  }

  private static List<List<Object>> check(String sql) throws SQLException {
    QueryResult answer = STORE.query(sql);
    assertThat(answer.stats().paths()).as(sql).containsExactly("lookup");
    return Answers.check(REFERENCE, sql, answer);
  }
}
