package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sql.secret.FunctionRegistry;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomCall;
import dev.tacit.testkit.RandomCall.Values;
import dev.tacit.testkit.Servers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every scalar function beside PostgreSQL, on constants and on both kinds of interpreted table. */
class PostgresFunctionsTest {
  private static final long SEED = Long.getLong("tacit.seed", 19);
  private static final int ROUNDS = Integer.getInteger("tacit.rounds", 1);
  private static final String ZONE = "America/New_York";
  private static final int ROWS = 10;

  /** Each of the rows from 6 on makes some operation fail, and w is too wide for a truth table. */
  private static final List<String> PITFALLS =
      List.of(
          "CREATE TABLE g (id BIGINT, x BIGINT, w DECIMAL(12,2), code VARCHAR)",
          "INSERT INTO g VALUES (1, 3, 2.25, '7'), (2, 5, 9000, '12'), (3, 9, 0.5, NULL), (4, NULL,"
              + " 700.75, '7'), (5, 1, NULL, '-3'), (6, 0, NULL, '1'), (7, 0, 4, '1'), (8, -2,"
              + " -1500, '2'), (9, 2, 9999.96, 'n/a')");

  @TempDir static Path directory;
  private static Servers servers;
  private static Connection postgres;
  private static InterpretedService open;
  private static InterpretedStore encrypted;

  private final Random random = new Random(SEED);
  private final RandomCall calls = new RandomCall(random);
  private final List<String> faults = new ArrayList<>();

  @BeforeAll
  static void start() throws Exception {
    servers = Servers.postgresOnly(directory);
    // Letters and their cases are those of Unicode.
    servers.sql("postgres", "CREATE DATABASE unicode TEMPLATE template0 LC_CTYPE 'C.UTF-8'");
    postgres = DriverManager.getConnection(servers.url("unicode"), Servers.USER, Servers.PASSWORD);
    RandomCall values = new RandomCall(new Random(SEED));
    List<List<String>> rows = IntStream.range(0, ROWS).mapToObj(values::row).toList();
    String create = "CREATE TABLE e (" + RandomCall.COLUMNS + ")";
    String insert =
        rows.stream()
            .map(row -> "('" + String.join("','", row) + "'),")
            .collect(
                Collectors.joining("", "INSERT INTO e VALUES ", "(99" + ",NULL".repeat(7) + ")"));
    try (Statement statement = postgres.createStatement()) {
      statement.execute(create + ";" + insert + "; SET TIME ZONE '" + ZONE + "'");
    }
    encrypted = new InterpretedStore();
    for (String sql : PITFALLS) {
      servers.sql("unicode", sql);
      encrypted.change(sql);
    }
    encrypted.change(create);
    List.of("e", "g").forEach(encrypted::giveAllRoles);
    encrypted.change(insert);
    encrypted.maxRows = 32;
    open = new InterpretedService(directory);
    open.load(
        "e",
        Files.writeString(
            directory.resolve("e.csv"),
            rows.stream()
                .map(row -> "\"" + String.join("\",\"", row) + "\"\n")
                .collect(Collectors.joining("", "id,i,n,f,s,d,t,z\n", "99,,,,,,,"))),
        FileOptions.DEFAULT.type("f", "DOUBLE").type("n", "DECIMAL(12,3)"));
  }

  @AfterAll
  static void stop() throws Exception {
    if (servers != null) {
      open.close();
      postgres.close();
      servers.close();
    }
  }

  @Test
  void everyFunctionHasAForm() throws IOException {
    String forms =
        String.join(" ", RandomCall.forms().keySet()).replace("SIMILAR TO", "SIMILAR_TO");
    assertThat(List.of(forms.split("[ (),]+"))).containsAll(FunctionRegistry.scalarNames());
  }

  @Test
  void constantsGivePostgresValuesAndErrors() throws IOException {
    RandomCall.forms()
        .forEach(
            (form, weight) -> {
              long answered =
                  IntStream.range(0, 6 * weight * ROUNDS)
                      .filter(
                          i -> agrees("SELECT " + calls.fill(form, Values.CONSTANTS), open::query))
                      .count();
              if (answered == 0) {
                faults.add("never answered: " + form);
              }
            });
    assertThat(String.join("\n", faults)).isEmpty();
  }

  @Test
  void columnsGivePostgresValuesAndErrors() throws IOException {
    List<String> queries =
        List.of(
            "SELECT id, %s FROM e ORDER BY id",
            "SELECT %s, MIN(id) FROM e WHERE id <> 3 GROUP BY 1 ORDER BY 2",
            "SELECT COUNT(%s) FROM e WHERE id <> 3",
            "SELECT SUM(id) FROM e WHERE (%s) IS NULL");
    encrypted.paths = PathOptions.DEFAULT;
    int tried = 0;
    int answered = 0;
    for (int round = 0; round < ROUNDS; round++) {
      for (String form : RandomCall.forms().keySet()) {
        for (Values values : List.of(Values.COLUMN, Values.COLUMN_AND_PUBLIC)) {
          String sql =
              queries.get(random.nextInt(queries.size())).formatted(calls.fill(form, values));
          answered +=
              agrees(sql, ++tried % 4 == round % 2 ? encrypted::query : open::query) ? 1 : 0;
        }
      }
    }
    assertThat(String.join("\n", faults)).isEmpty();
    assertThat(answered).isGreaterThan(tried * 2 / 3);
  }

  @Test
  void onlyStructureShowsInATemplate() {
    assertThat(
            templates("SELECT COUNT(*) FROM e WHERE z < NOW() AND d < CURRENT_DATE AND s ~ 'hush'"))
        .doesNotContain("'")
        .contains("PASSES(");
    assertThat(templates("SELECT TO_CHAR(z, 'YYYY'), SUBSTRING(s FROM 'a'), TRUNC(n, 917) FROM e"))
        .doesNotContain("'", "917");
    String binned = "DATE_BIN('917 days', t, PUBLIC('2001-01-01'))";
    assertThat(templates("SELECT " + binned + ", COUNT(*) FROM e GROUP BY 1")).contains("917 days");
    assertThat(templates("SELECT " + binned + " FROM e")).doesNotContain("917");
    assertThat(templates("SELECT SUM(n ^ 0.917) FROM e")).contains("0.917");
  }

  private static String templates(String sql) {
    SessionZone.within(ZoneId.of(ZONE), () -> open.query(sql));
    return String.join("\n", open.templates);
  }

  @Test
  void theCurrentTimeIsOneReadingOfTheClockInTheSessionsZone() {
    ZoneId zone = ZoneId.of("Pacific/Kiritimati");
    Instant before = Instant.now().truncatedTo(ChronoUnit.MICROS);
    List<Object> row =
        Answers.rows(
                SessionZone.within(
                    zone,
                    () ->
                        open.query(
                            "SELECT NOW(), (SELECT MAX(CURRENT_TIMESTAMP) FROM e), LOCALTIMESTAMP,"
                                + " CURRENT_DATE, AGE(CURRENT_DATE - 3)::text")))
            .get(0);
    OffsetDateTime now = (OffsetDateTime) row.get(0);
    assertThat(now.toInstant()).isBetween(before, Instant.now());
    assertThat(row).containsExactly(now, now, now.toLocalDateTime(), now.toLocalDate(), "3 days");
    assertThatThrownBy(
            () -> encrypted.change("CREATE MATERIALIZED VIEW v AS SELECT z < PUBLIC(NOW()) FROM e"))
        .hasMessageContaining("A view cannot read the current time");
  }

  /** In PostgreSQL only a subquery with OFFSET keeps a condition from the rows that others drop. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT SUM(100 / x), COUNT(LN(x)) FROM %s",
        "SELECT COUNT(*) FROM %s 100 / x > 15",
        "SELECT id FROM %s 100 % x = 0 AND 10 / x < 5 ORDER BY 1",
        "SELECT COUNT(*) FROM %s w / x > 100",
        "SELECT COUNT(*) FROM %s (x = 0 OR 100 / x < 30) AND SQRT(w) < 30",
        "SELECT COUNT(*) FROM %s CASE WHEN x <> 0 THEN LN(w) ELSE 0 END > 1",
        "SELECT COUNT(*) FROM %s CASE WHEN x < 0 THEN w / 0 ELSE 1 END > 0",
        "SELECT COUNT(*) FROM %s CAST(w AS DECIMAL(5,1)) > 2.2",
        "SELECT SUM(id) FROM %s CAST(code AS INT) > 1",
        "SELECT COUNT(*) FROM %s COALESCE(NULLIF(code, '2'), CHR(x::int)) < '2'",
        "SELECT LN(x), COUNT(*) FROM %s GROUP BY 1 ORDER BY 1",
        "SELECT SQRT(w) > 20, COUNT(*) FROM %s GROUP BY 1 ORDER BY 1",
        "SELECT SUM(CASE WHEN 100 / x > 15 THEN w END) FROM %s",
        "SELECT MIN(1.0 / x), MAX(SQRT(w)) FROM %s"
      })
  void anEncryptedTableFailsJustOnAMatchingRowAndShowsNothing(String form) {
    Set<List<String>> requests = new HashSet<>();
    Set<Boolean> outcomes = new HashSet<>();
    String then = form.matches(".*%s( GROUP.*)?") ? "" : " WHERE";
    encrypted.paths = PathOptions.DEFAULT.withMaxRead(ReadLimit.NOTHING);
    encrypted.maxRows = null;
    try {
      for (int last : List.of(5, 6, 7, 8, 9)) {
        String rows = "(SELECT * FROM g WHERE id <= " + last;
        String sql = form.replace("%s", "g WHERE id <= " + last + then.replace("WHERE", "AND"));
        List<String> made = new ArrayList<>();
        encrypted.onRequest = made::add;
        outcomes.add(
            agrees(
                sql, expected(form.replace("%s", rows + " OFFSET 0) g" + then)), encrypted::query));
        requests.add(made.stream().filter(request -> request.startsWith("scan")).toList());
      }
    } finally {
      encrypted.maxRows = 32;
      encrypted.onRequest = request -> {};
    }
    assertThat(String.join("\n", faults)).isEmpty();
    assertThat(outcomes).hasSize(2);
    assertThat(requests).singleElement().isNotEqualTo(List.of());
  }

  private boolean agrees(String sql, Function<String, QueryResult> table) {
    return agrees(sql, expected(sql.replace("PUBLIC(", "(")), table);
  }

  /** Whether both answer. They must agree or both fail, unless Tacit says what it does not take. */
  private boolean agrees(
      String sql, List<List<String>> expected, Function<String, QueryResult> table) {
    try {
      List<List<String>> actual =
          Answers.rows(SessionZone.within(ZoneId.of(ZONE), () -> table.apply(sql))).stream()
              .map(row -> row.stream().map(PostgresFunctionsTest::shown).toList())
              .toList();
      if (!actual.equals(expected) && !differsInLastBit(sql, actual, expected)) {
        faults.add(sql + " gives " + actual + ", not " + expected);
      }
      return true;
    } catch (TacitException e) {
      // A bad constant is refused even beside a NULL.
      boolean declined =
          e.getMessage()
                  .matches(
                      ".*(A regular expression with|A format with|would have over|needs depth).*")
              || (sql.contains("NULL::") && e.getMessage().startsWith("Line "));
      if ((expected != null && !declined) || e.code() == ErrorCode.INTERNAL) {
        faults.add(sql + " fails with " + e.getMessage() + ", not " + expected);
      }
      return false;
    }
  }

  /** The C library's logarithms and powers of doubles are not always the nearest. */
  private static boolean differsInLastBit(
      String sql, List<List<String>> actual, List<List<String>> expected) {
    if (expected == null || !sql.matches("SELECT ((LN|LOG|EXP|POW)\\(|\\S+ \\^ )((?!numeric).)*")) {
      return false;
    }
    double wanted = Double.parseDouble(expected.get(0).get(0));
    return Math.abs(Double.parseDouble(actual.get(0).get(0)) - wanted) <= Math.ulp(wanted);
  }

  private static String shown(Object value) {
    if (value instanceof Number) {
      return new BigDecimal(Conversions.text(value)).stripTrailingZeros().toString();
    }
    return value == null ? null : Conversions.text(value);
  }

  /** Null if PostgreSQL fails. */
  private static List<List<String>> expected(String sql) {
    try (Statement statement = postgres.createStatement()) {
      statement.setEscapeProcessing(false);
      ResultSet result = statement.executeQuery(sql);
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          Object value = result.getObject(i);
          row.add(
              value instanceof Number
                  ? shown(new BigDecimal(result.getString(i)))
                  : value instanceof Boolean ? value.toString() : result.getString(i));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      assertThat(e.getSQLState()).as(sql).matches("22...|0A000|42601|XX000");
      return null;
    }
  }
}
