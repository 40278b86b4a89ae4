package dev.tacit.testkit.sql;

import static dev.tacit.testkit.sql.BesidePostgres.shown;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TIMESTAMPTZ and DOUBLE PRECISION beside PostgreSQL, on both kinds of interpreted table. */
class PostgresTypesTest {
  private static final long SEED = Long.getLong("tacit.seed", 17);
  private static final int ROUNDS = Integer.getInteger("tacit.rounds", 1);

  private static final String COLUMNS =
      "(id BIGINT, z TIMESTAMPTZ, t TIMESTAMP, d DATE, f DOUBLE PRECISION, g DOUBLE PRECISION,"
          + " n DECIMAL(20,2))";

  /** In and around the hours that the zones below skip and repeat. */
  private static final List<String> TIMES =
      List.of(
          "2024-03-10 06:59:59.5",
          "2024-03-10 07:30:00",
          "2024-03-10 02:30:00",
          "2024-03-09 07:30:00",
          "2024-11-03 05:30:00",
          "2024-11-03 06:30:00",
          "2024-11-03 01:30:00",
          "2024-11-02 05:30:00",
          "2018-11-04 03:10:00",
          "2018-11-04 00:00:00",
          "2018-02-18 02:30:00",
          "2024-04-06 15:10:00",
          "2024-01-01 03:00:00",
          "2024-01-31 23:59:59.999999",
          "1880-06-01 12:00:00");

  private static final List<String> NUMBERS =
      List.of("0.5", "1.5", "2.5", "-2.5", "0.1", "0.2", "3", "0", "1234.567", "-0.001", "0.7");

  @TempDir static Path directory;
  private static BesidePostgres beside;
  private static InterpretedService open;
  private static InterpretedStore encrypted;

  private final Random random = new Random();

  @BeforeAll
  static void start() throws Exception {
    beside = new BesidePostgres(directory);
    open = beside.open;
    encrypted = beside.encrypted;
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < TIMES.size(); i++) {
      String clock = TIMES.get((i + 2) % TIMES.size());
      rows.add(
          String.join(
              ",",
              "" + i,
              TIMES.get(i) + "Z",
              clock,
              clock.substring(0, 10),
              NUMBERS.get(i % NUMBERS.size()),
              Double.toString(Math.sin(i) * 1000),
              i == 1 ? "9007199254740993.01" : i + ".50"));
    }
    String values = "('" + String.join("),('", rows).replace(",", "','").replace(")','(", "'),(");
    String insert =
        "INSERT INTO e VALUES " + values + "'), (99, NULL, NULL, NULL, NULL, NULL, NULL)";
    beside.change("CREATE TABLE e " + COLUMNS);
    encrypted.giveAllRoles("e");
    beside.change(insert);
    open.load(
        "e",
        Files.writeString(
            directory.resolve("e.csv"),
            "id,z,t,d,f,g,n\n" + String.join("\n", rows) + "\n99,,,,,,"),
        FileOptions.DEFAULT.type("f", "DOUBLE").type("g", "DOUBLE").type("n", "DECIMAL(20,2)"));
  }

  @AfterAll
  static void stop() throws Exception {
    if (beside != null) {
      beside.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTC",
        "Etc/GMT-3",
        "America/New_York",
        "America/Sao_Paulo",
        "Australia/Lord_Howe"
      })
  void timesAnswerAsInPostgres(String zone) throws SQLException {
    compare(
        zone,
        List.of(
            () -> "SELECT id, " + ofTime(time(2)) + ", " + ofTime(time(2)) + " FROM e ORDER BY id",
            () -> "SELECT " + ofTime(time(0).replaceAll("^[ztd]$", instant())),
            () -> "SELECT COUNT(*) FROM e WHERE " + time(1) + compared() + time(0),
            () -> "SELECT COUNT(*) FROM e WHERE " + pick("z", "t", "d") + compared() + instant(),
            () ->
                "SELECT "
                    + time(1).replaceAll("^.*'\\d{4}-.*$", "z")
                    + ", COUNT(*) FROM e GROUP BY 1 ORDER BY 1"),
        10);
  }

  @Test
  void doublesAnswerAsInPostgres() throws SQLException {
    compare(
        "UTC",
        List.of(
            () -> "SELECT id, " + ofDouble(real(2)) + ", " + real(1) + " FROM e ORDER BY id",
            () -> "SELECT " + Double.longBitsToDouble(random.nextLong() & ~(1L << 52)) + "::float8",
            () -> "SELECT COUNT(*) FROM e WHERE " + real(1) + compared() + number(),
            () ->
                "SELECT COUNT(*) FROM e WHERE n"
                    + pick(" < ", " <= ", " > ", " >= ")
                    + pick("9007199254740994", "2.5", "9007199254740992")
                    + "::float8",
            () ->
                "SELECT MIN("
                    + real(1)
                    + "), MAX(g * -0.1), COUNT(DISTINCT f) FROM e WHERE id < "
                    + random.nextInt(16)),
        40);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 2.5::double precision::int, round(2.5::float8), round(2.5), 3.5::float::bigint",
        "SELECT 1e23::float8, 5e-324::float8, 1e15::float8, 1e-5::float8, float8 '0.0001'",
        "SELECT 9007199254740993e2::float8::bigint, (0.1::float8 + 0.2)::numeric::text",
        "SELECT concat(true, 'a', false, NULL, 1.50, 0.5::float8), true::text, concat(id > 1) FROM"
            + " e ORDER BY id",
        "SELECT TIMESTAMP '2024-03-01 21:30:00-05', DATE '2024-03-01 23:00+02', (DATE '0001-01-01'"
            + " - 1)::text",
        "SELECT timestamptz '2024-07-01 12:00 Europe/Paris', '2024-07-01 12:00+5'::timestamp with"
            + " time zone",
        "SELECT z FROM e WHERE id < 3 UNION SELECT t FROM e WHERE id < 3 ORDER BY 1",
        "SELECT f FROM e WHERE id < 3 UNION SELECT n FROM e WHERE id < 3 ORDER BY 1",
        "SELECT COUNT(*) FROM e WHERE f IN (SELECT n FROM e) OR z IN (SELECT t FROM e)",
        "SELECT SUM(id) / 100::float8, AVG(CASE WHEN id < 4 THEN 1::float8 ELSE 0 END),"
            + " SUM(id * 2::float8 + 3), MAX(id * 0.1::float8) FROM e WHERE id > 2.5::float8",
        "SELECT id / 60::float8, LEAST(n, 1e16::float8), COALESCE(t, timestamptz '2024-11-03"
            + " 05:30Z') FROM e ORDER BY id",
        "SELECT COUNT(*) FROM e WHERE id::float8 + 0.1::float8 > n",
        "SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY g) FROM e",
        "SELECT round(percentile_cont(0.5) WITHIN GROUP (ORDER BY id)) FROM e WHERE id < 6",
        "SELECT date_part('second', timestamp '2024-01-01 00:00:02.5')::int"
      })
  void answersAsPostgresDoes(String sql) throws SQLException {
    List<List<String>> expected = beside.expected("America/New_York", sql);
    assertThat(shown("America/New_York", open::query, sql)).isEqualTo(expected);
    assertThat(shown("America/New_York", encrypted::query, sql)).isEqualTo(expected);
  }

  @Test
  void sumsOfDoublesAreExactAndThenRounded() throws SQLException {
    String sql =
        "SELECT SUM(f), SUM(f * 1.5 - id), AVG(g), STDDEV(f), SUM(f / 3), CORR(f, id) FROM e WHERE"
            + " id < 14";
    List<String> expected = beside.expected("UTC", sql).get(0);
    for (QueryResult answer : List.of(open.query(sql), encrypted.query(sql))) {
      for (int i = 0; i < expected.size(); i++) {
        assertThat((Double) answer.rows().get(0).get(i))
            .isCloseTo(Double.parseDouble(expected.get(i)), withinPercentage(1e-11));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "z::date = '2024-11-02'",
        "EXTRACT(YEAR FROM z) = 2023",
        "d < timestamptz '2024-03-10 05:00Z'",
        "f * 0.1 + 0.2 > 0.35",
        "g::int = 841"
      })
  void anEncryptedTableScansWhatKeepsItsOrderAtAnyWidth(String condition) throws SQLException {
    String sql = "SELECT COUNT(*) FROM e WHERE " + condition;
    encrypted.maxRows = null;
    try {
      assertThat(shown("America/New_York", encrypted::query, sql))
          .isEqualTo(beside.expected("America/New_York", sql));
      assertThat(encrypted.scans).isNotEmpty();
    } finally {
      encrypted.maxRows = 32;
    }
  }

  @Test
  void planesRefuseDoublesThatTheyCannotHold() {
    assertThatThrownBy(() -> encrypted.change("INSERT INTO e (f) VALUES (1e300)"))
        .hasMessageContaining("38 digits");
    assertThatThrownBy(() -> encrypted.change("INSERT INTO e (f) VALUES (1e30), (1e-30)"))
        .hasMessageContaining("Round the values");
  }

  @Test
  void doublesOfEverySizeTakeNoMoreThan64Bits() throws Exception {
    double[] values =
        random
            .longs(24)
            .mapToDouble(bits -> Double.longBitsToDouble(bits & ~(1L << 52)))
            .sorted()
            .toArray();
    open.load(
        "wide",
        Files.writeString(
            directory.resolve("wide.csv"),
            Arrays.stream(values)
                .mapToObj(Double::toString)
                .collect(Collectors.joining("\n", "w\n", ""))),
        FileOptions.DEFAULT.type("w", "DOUBLE"));
    PlannerOptions usual = open.options;
    open.options =
        new PlannerOptions(
            usual.rings(),
            usual.strategies(),
            usual.tunings(),
            Optimizer.ALL_RULES,
            4,
            Limits.DICTIONARY_BYTES,
            4,
            new SecureRandom());
    try {
      for (int i : List.of(3, 20)) {
        assertThat(
                Answers.rows(
                    open.query("SELECT COUNT(*), MAX(w) FROM wide WHERE w <= ?", values[i])))
            .containsExactly(List.of(i + 1L, values[i]));
        assertThat(open.planned.get(0).rounds().get(0).dimensions().get(0).size().bitLength())
            .isBetween(60, 64);
      }
    } finally {
      open.options = usual;
    }
    assertThatThrownBy(() -> open.query("SELECT SUM(w) FROM wide")).hasMessageContaining("DECIMAL");
  }

  @Test
  void aRemainderAndRoundingToPlacesMakeADecimalOfADouble() throws SQLException {
    assertThat(shown("UTC", open::query, "SELECT f % 2, round(g, 2) FROM e WHERE id = 2"))
        .isEqualTo(
            beside.expected(
                "UTC", "SELECT f::numeric % 2, round(g::numeric, 2) FROM e WHERE id = 2"));
  }

  @Test
  void theZoneReachesTheServiceOnlyWhereAColumnIsConverted() {
    for (String condition :
        List.of("z > '2024-03-01'", "z > DATE '2024-03-01'", "t > ?", "d > ?")) {
      Object[] bound = condition.contains("?") ? new Object[] {Instant.EPOCH} : new Object[0];
      String sql = "SELECT MAX(z) FROM e WHERE " + condition;
      shown("Asia/Tokyo", text -> open.query(text, bound), sql);
      assertThat(open.templates).isNotEmpty().noneMatch(template -> template.contains("Tokyo"));
    }
    shown("Asia/Tokyo", open::query, "SELECT z::date, COUNT(*) FROM e GROUP BY 1");
    assertThat(open.templates).anyMatch(template -> template.contains("Asia/Tokyo"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'NaN'::float8 => use NULL",
        "SELECT COUNT(*) FROM e WHERE f < 'Infinity' => a finite number",
        "SELECT 1e308::float8 * 10 => range of DOUBLE PRECISION",
        "SELECT 1e-400::float8 => range of DOUBLE PRECISION",
        "SELECT COUNT(*) FROM e WHERE n = 9007199254740994::float8 => Cast that side",
        "SELECT COUNT(*) FROM e WHERE t < timestamptz '2024-03-10 03:10' => Cast the other side",
        "SELECT timezone('CET', z) FROM e => America/New_York"
      })
  void whatCannotBeExactIsRefused(String line) {
    String[] parts = line.split(" => ", 2);
    assertThatThrownBy(() -> shown("America/New_York", open::query, parts[0]))
        .isInstanceOf(TacitException.class)
        .hasMessageContaining(parts[1]);
  }

  private void compare(String zone, List<Supplier<String>> forms, int count) {
    random.setSeed(SEED + zone.hashCode());
    beside.compare(zone, forms, count * ROUNDS);
  }

  private String time(int depth) {
    if (depth == 0) {
      return pick("z", "z", "z", "t", "d", instant(), "TIMESTAMP " + clock(""));
    }
    String inner = time(depth - 1);
    return pick(
        inner,
        "CAST(" + inner + " AS " + pick("DATE", "TIMESTAMP", "TIMESTAMPTZ") + ")",
        "("
            + inner
            + pick(" + ", " - ")
            + "INTERVAL '"
            + pick("1' DAY", "0' DAY", "24' HOUR", "1' MONTH", "1 week'")
            + ")",
        "DATE_TRUNC('"
            + pick("year", "month", "week", "day", "hour", "minute")
            + "', ("
            + inner
            + ")::timestamptz)",
        "((" + inner + ") AT TIME ZONE '" + pick("UTC", "america/new_york", "+05:30") + "')",
        pick("COALESCE(", "GREATEST(") + inner + ", " + time(0) + ")");
  }

  private String ofTime(String time) {
    return pick(
        time,
        "CAST(" + time + " AS TEXT)",
        "EXTRACT("
            + pick("YEAR", "DAY", "DOW", "HOUR", "SECOND", "EPOCH", "TIMEZONE")
            + " FROM ("
            + time
            + ")::timestamptz)");
  }

  private String instant() {
    return "timestamptz " + clock(pick("", "Z", "-05:00"));
  }

  private String clock(String suffix) {
    return "'" + TIMES.get(random.nextInt(TIMES.size())) + suffix + "'";
  }

  private String real(int depth) {
    if (depth == 0) {
      return pick("f", "g", "n::float8", "id::float8", "(" + number() + ")::float8");
    }
    String inner = real(depth - 1);
    String other = pick(real(0), number(), "n", "id");
    return pick(
        "(" + inner + pick(" + ", " - ", " * ") + other + ")",
        "(" + other + " / NULLIF(" + inner + ", 0))",
        pick("ROUND(", "FLOOR(", "CEIL(", "ABS(", "SIGN(", "-(") + inner + ")",
        pick("SQRT(ABS(" + inner + "))", "POWER(" + inner + ", 3)"),
        pick("COALESCE(", "LEAST(") + other + ", " + inner + ")");
  }

  private String ofDouble(String value) {
    return "CAST(" + value + " AS " + pick("FLOAT8", "BIGINT", "NUMERIC", "NUMERIC(30,2)") + ")";
  }

  private String number() {
    return NUMBERS.get(random.nextInt(NUMBERS.size()));
  }

  private String compared() {
    return pick(" = ", " < ", " <= ", " > ", " >= ", " <> ");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
