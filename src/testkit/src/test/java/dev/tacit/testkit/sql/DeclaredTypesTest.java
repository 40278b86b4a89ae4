package dev.tacit.testkit.sql;

import static dev.tacit.testkit.sql.BesidePostgres.shown;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.CsvWriter;
import dev.tacit.files.FileOptions;
import dev.tacit.protocol.error.TacitException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The types that are held as plainer ones, beside PostgreSQL, on both kinds of table. */
class DeclaredTypesTest {
  private static final long SEED = Long.getLong("tacit.seed", 19);
  private static final int ROUNDS = Integer.getInteger("tacit.rounds", 1);
  private static final int ROWS = 10;

  /** Each is a column's name, its type, and values as a user may write them. */
  private static final List<List<String>> COLUMNS =
      Stream.of(
              "v|INTERVAL|1 day|24 hours|-1 mon 3 days|P1Y2M3DT4H5M6.5S|1-2|0|30 days|1 month|90"
                  + " min ago",
              "h|TIME|00:00|23:59:59.999999|12:30 pm|1:02:03.5|24:00:00|08:15",
              "t|TIMESTAMP(2)|2024-03-10 01:30:00.125|1999-12-31 23:59:59.995|2024-01-31|2024-11-03"
                  + " 01:30",
              "z|TIMESTAMPTZ|2024-03-09 07:30Z|2024-11-03 05:30Z|2024-11-03 06:30:00.5Z|2024-01-31"
                  + " 12:00Z|2023-05-05 00:00Z",
              "d|DATE|2024-03-10|2024-01-31|2020-02-29",
              "r|REAL|0.1|-2.5|16777217|1234.567|3|0.5|1e-3",
              "s|SMALLINT|1|-7|0|100|3",
              "i|INTEGER|2|-50000|1|40000|0|7",
              "c|CHAR(3)|a|ab |abc|B|12|t  ",
              "w|VARCHAR(4)|12| 7  |-3|1|0    ",
              "u|UUID|{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}|00000000000000000000000000000001|f0ee-bc99-9c0b-4ef8-bb6d-6bb9-bd38-0a11",
              "b|BYTEA|\\xDEad|a\\000\\\\|\\x|é",
              "j|JSONB|{\"bb\": [1.50, 1e2], \"c\": null, \"bb\": \"\\u00e9\\n"
                  + "\"}|[ ]|-0.0|\"x\"|[true,{}]")
          .map(line -> List.of(line.split("\\|", -1)))
          .toList();

  @TempDir static Path directory;
  private static BesidePostgres beside;

  private final Random random = new Random();

  @BeforeAll
  static void start() throws Exception {
    beside = new BesidePostgres(directory);
    List<List<String>> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      List<String> row = new ArrayList<>(List.of("" + id));
      for (List<String> column : COLUMNS) {
        boolean missing = id == ROWS - 1 - COLUMNS.indexOf(column) % 2;
        row.add(missing ? null : column.get(2 + id % (column.size() - 2)));
      }
      rows.add(row);
    }
    beside.change(
        COLUMNS.stream()
            .map(column -> column.get(0) + " " + column.get(1))
            .collect(Collectors.joining(", ", "CREATE TABLE e (id BIGINT, ", ")")));
    beside.change(
        rows.stream()
            .map(row -> row.stream().map(v -> v == null ? "NULL" : "'" + v + "'").toList())
            .map(row -> "(" + String.join(", ", row) + ")")
            .collect(Collectors.joining(", ", "INSERT INTO e VALUES ", "")));
    List<String> names = new ArrayList<>(List.of("id"));
    FileOptions options = FileOptions.DEFAULT;
    for (List<String> column : COLUMNS) {
      names.add(column.get(0));
      options = options.type(column.get(0), column.get(1));
    }
    Path file = directory.resolve("e.csv");
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
      CsvWriter.write(names, rows, out);
    }
    beside.open.load("e", file, options);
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
        "SELECT * FROM e ORDER BY id",
        "SELECT SUM(i) / COUNT(*), SUM(s) / 4, MAX(i), AVG(r::float8 * 2) > 0 FROM e",
        "SELECT AVG(z - t), SUM(t - d), MAX(z - t), SUM(v), AVG(v), AVG(h), MIN(h) FROM e",
        "SELECT COUNT(DISTINCT v), COUNT(DISTINCT c), SUM(v) FILTER (WHERE s > 0) FROM e",
        "SELECT id FROM e WHERE z - t > '1 hour' OR v IN ('1 day', '720:00') ORDER BY 1",
        "SELECT id, c LIKE 'a  ', c LIKE '_', LENGTH(c), c || '.', UPPER(c), c = 'ab    ' FROM e"
            + " ORDER BY 1",
        "SELECT id, COALESCE(c, 'x'), NULLIF(c, 'a '), c::char(2), c::varchar(1), w::char(6) FROM e"
            + " ORDER BY 1",
        "SELECT id, w::int + 1, w::numeric / 2, w::real, (s > 0)::int, i::boolean FROM e ORDER BY"
            + " 1",
        "SELECT id, 1 + d, h + d, d - h, d + v, t - d, h - '01:00', t + '1 day' FROM e ORDER BY 1",
        "SELECT id, r = 0.1, r = '0.1', r * r, r * 2, r::numeric, r::int, r::text FROM e ORDER BY"
            + " 1",
        "SELECT id, j::text, u::text, b::text, h::interval, v::time, z::time(0) FROM e ORDER BY 1",
        "SELECT id, r IN (0.1, 1.5), r NOT IN (0.1, 1e-3, s), r IN (0.1), r IN (0.1, 2::float8), r"
            + " = ANY (ARRAY[0.1, 3]), (s * 0.1)::numeric(5,1) IN (0.1, 3::real), 0.1::real IN"
            + " (0.1, 1.5) FROM e ORDER BY 1",
        "SELECT COUNT(*), SUM(id) FROM e WHERE r IN (0.1, 1234.567, NULL)",
        "SELECT id, CASE WHEN s > 0 THEN c ELSE w END, CASE WHEN s > 0 THEN c ELSE 'b' END, CASE"
            + " WHEN TRUE THEN 'a'::char(3) ELSE 'b'::text END, COALESCE(NULL::text, 'a'::char(3)),"
            + " CASE WHEN TRUE THEN 'a'::char(3) END FROM e ORDER BY 1",
        "SELECT c FROM e WHERE id = 0 UNION SELECT 'a'::text",
        "SELECT STRING_AGG(c, '.' ORDER BY id), STRING_AGG(w, c ORDER BY id) FROM e",
        "SELECT LAG(c) OVER o, LEAD(c, 1, 'x') OVER o, SUM(v) OVER o, AVG(v) OVER o, MAX(z - t)"
            + " OVER o FROM e WINDOW o AS (ORDER BY id) ORDER BY id",
        "WITH RECURSIVE r (n) AS (SELECT i FROM e WHERE s = 1 UNION ALL SELECT n + 2 FROM r WHERE n"
            + " < 8) SELECT SUM(n) / 7, MAX(n) / 3 FROM r",
        "SELECT id, ROUND(SQRT(25) / 2), ROUND(POWER(5, 2) / 2), ROUND(SQRT(s * s) / 2), (SQRT(s *"
            + " s + 0) / 2)::int, LN(id + 1), EXP(s) / 3 FROM e ORDER BY 1",
        "SELECT x, x / 3 FROM (VALUES (0.1::float8), (2), (1.5::real)) v (x) ORDER BY 1",
        "SELECT generate_series(t, t + '2 days', '1 day'), COUNT(*) FROM e WHERE id = 2 GROUP BY t",
        "SELECT COUNT(*) OVER (ORDER BY d RANGE '40 days' PRECEDING), COUNT(*) OVER (ORDER BY s"
            + " RANGE '2' PRECEDING) FROM e ORDER BY id",
        "SELECT COUNT(*) FROM e WHERE DATE_TRUNC('month', t) <= '2024-01-15' AND DATE_TRUNC('hour',"
            + " t) > '1999-12-31'",
        "WITH RECURSIVE r (n) AS (SELECT 1, 2 AS m UNION ALL SELECT n + m, m FROM r WHERE n < 4)"
            + " SELECT * FROM r",
        "SELECT COUNT(*) FROM e WHERE u > 'A0EEBC999C0B4EF8BB6D6BB9BD380A10' AND b <> 'é'",
        "SELECT COUNT(*) FROM e a JOIN e x ON a.v = x.v AND a.c <= x.c WHERE a.h < '1:00 pm'",
        "SELECT char 'ab ', 'ab'::char, 'é€x'::varchar(2), 12345::char(3), true::char(5),"
            + " 'tr'::bool",
        "SELECT INTERVAL '1 2:03' DAY TO MINUTE, INTERVAL '1:2' MINUTE TO SECOND, INTERVAL '1.9'"
            + " DAY, '1.2345 s'::interval(2), '1 day' + INTERVAL '1 hour', -INTERVAL '1 mon -1 day'"
      })
  void answersAsPostgresDoes(String sql) throws SQLException {
    List<List<String>> expected = beside.expected("America/New_York", sql);
    assertThat(shown("America/New_York", beside.open::query, sql)).isEqualTo(expected);
    assertThat(shown("America/New_York", beside.encrypted::query, sql)).isEqualTo(expected);
  }

  @Test
  void intervalsAreReadAndScaledAsInPostgres() {
    compare(
        "UTC",
        30,
        () -> "SELECT " + written() + ", " + written() + pick(" * ", " / ") + factor(),
        () -> "SELECT " + written() + pick(" YEAR", " DAY", " HOUR", " DAY TO SECOND(1)"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/New_York"})
  void arithmeticOnTimesAnswersAsInPostgres(String zone) {
    compare(
        zone,
        18,
        () -> rows(interval(2), stamp(1), time(1)),
        () ->
            rows(
                "EXTRACT(%s FROM %s)"
                    .formatted(
                        pick("EPOCH", "YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"),
                        interval(1)),
                "EXTRACT(%s FROM %s)".formatted(pick("EPOCH", "HOUR", "MINUTE", "SECOND"), time(1)),
                "DATE_TRUNC('%s', %s)"
                    .formatted(pick("year", "day", "hour", "second"), interval(0))),
        () -> count(interval(1), interval(0)),
        () -> count(stamp(1), stamp(0)),
        () -> count(time(1), time(0)),
        () ->
            "SELECT %s(%s), %s(%s) > INTERVAL '1 day' FROM e WHERE id < %d"
                .formatted(
                    pick("SUM", "AVG"),
                    interval(1),
                    pick("MIN", "MAX"),
                    interval(1),
                    random.nextInt(ROWS + 2)));
  }

  @Test
  void numbersAndTextsAreCastAsInPostgres() {
    compare(
        "UTC",
        32,
        () -> rows(number(2), number(1)),
        () -> rows(text(2), text(1)),
        () -> count(number(1), pick(number(0), "'1'")),
        () ->
            count(
                pick("c", "c::char(2)", "COALESCE(c, 'a ')"),
                pick("'a'", "'ab  '", "c::char(1)", "LOWER(w)")));
  }

  @Test
  void anAssignmentRoundsAndRefusesAsInPostgres() throws SQLException {
    beside.change(
        "CREATE TABLE a (n NUMERIC, s SMALLINT, w VARCHAR(2), c CHAR(2), r REAL, h TIME(0), v"
            + " INTERVAL)");
    beside.change(
        "INSERT INTO a VALUES (1.25, 2.5, 'ab   ', 'a', 0.1, '01:02:03.5', '1 day'), (-100,"
            + " 2.5::float8, 'x'::char(9), '', 1 / 3.0, TIMESTAMP '2024-01-01 10:00', TIME"
            + " '10:00')");
    beside.change(
        "UPDATE a SET n = n * 0.0001 + 7, (r, v) = (r * s, v * 1.5), h = h + v WHERE w = 'ab'");
    String sql = "SELECT *, n > 7.0001 FROM a ORDER BY n";
    assertThat(shown("UTC", beside.encrypted::query, sql)).isEqualTo(beside.expected("UTC", sql));
    for (String change :
        List.of(
            "INSERT INTO a (s) VALUES (32768)",
            "INSERT INTO a (w) VALUES ('abc')",
            "INSERT INTO a (r) VALUES (1e39)",
            "INSERT INTO a (h) VALUES ('25:00')",
            "INSERT INTO a (v) VALUES (1)",
            "UPDATE a SET c = w || 'yz'")) {
      assertThatThrownBy(() -> beside.change(change), change).isInstanceOf(SQLException.class);
      assertThatThrownBy(() -> beside.encrypted.change(change), change)
          .isInstanceOf(TacitException.class)
          .hasMessageMatching("(?i).*column [swrhvc]\\b.*");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT COUNT(*) FROM e WHERE j = '[]' => Cast it to TEXT",
        "SELECT COUNT(*) FROM e WHERE c = w => Cast the CHAR to TEXT",
        "SELECT COUNT(*) FROM e WHERE u = 'secret' => 32 hexadecimal digits",
        "SELECT COUNT(*) FROM e WHERE v > 5 => cannot be compared with INTERVAL",
        "SELECT v::int FROM e => EXTRACT(EPOCH",
        "SELECT t + s FROM e => n * INTERVAL",
        "SELECT MAX(c::int) FROM e => not a valid INTEGER",
        "SELECT MAX(i::smallint) FROM e => does not fit",
        "SELECT '{}'::json => Use JSONB",
        "SELECT INTERVAL '1 secret' => counts and units"
      })
  void whatHasNoAnswerIsRefusedWithARemedy(String line) {
    String[] parts = line.split(" => ", 2);
    assertThatThrownBy(() -> beside.open.query(parts[0]))
        .isInstanceOf(TacitException.class)
        .hasMessageContaining(parts[1])
        .hasMessageNotContaining("secret");
  }

  @SafeVarargs
  private void compare(String zone, int count, Supplier<String>... forms) {
    random.setSeed(SEED + zone.hashCode() + count);
    List<Supplier<String>> all = new ArrayList<>();
    for (Supplier<String> form : forms) {
      all.add(form);
    }
    beside.compare(zone, all, count * ROUNDS);
  }

  private static String rows(String... outputs) {
    return "SELECT id, " + String.join(", ", outputs) + " FROM e ORDER BY id";
  }

  private String count(String left, String right) {
    return "SELECT COUNT(*) FROM e WHERE "
        + left
        + pick(" = ", " < ", " <= ", " > ", " >= ", " <> ")
        + right;
  }

  private String written() {
    StringJoiner text = new StringJoiner(" ", "INTERVAL '", pick("'", "'", " ago'"));
    List<String> units =
        new ArrayList<>(List.of("years", "mon", "w", "days", "h", "min", "secs", "ms"));
    Collections.shuffle(units, random);
    for (String unit : units.subList(0, 1 + random.nextInt(3))) {
      text.add(
          pick("", "", "-", "+") + random.nextInt(40) + pick("", "", ".5", ".333333") + " " + unit);
    }
    return pick(
        text.toString(),
        text.toString(),
        "INTERVAL '"
            + pick("3", "-1 2:03:04.5", "1-2 -3 +4:05", "-0:30", "P1.5M2W", "PT-36H")
            + "'");
  }

  private String factor() {
    return pick("2", "0.3", "-7", "1.0001", "3::real", "'1.5'");
  }

  private String interval(int depth) {
    if (depth == 0) {
      return pick("v", "v", "(z - t)", "(t - d)", written(), "INTERVAL '1 day'");
    }
    String inner = interval(depth - 1);
    return "("
        + pick(
            inner + pick(" + ", " - ") + interval(0),
            inner + pick(" * ", " / ") + factor(),
            pick("s", "r") + " * " + pick("INTERVAL '1 day'", "INTERVAL '90 s'"),
            "-" + inner,
            stamp(depth - 1)
                + " - "
                + pick("t", "z", "TIMESTAMP '2024-03-10'", "TIMESTAMPTZ '2024-11-03 06:00Z'"),
            time(depth - 1) + " - h",
            pick("COALESCE(", "GREATEST(", "NULLIF(") + inner + ", " + interval(0) + ")")
        + ")";
  }

  private String stamp(int depth) {
    if (depth == 0) {
      return pick("t", "z", "d", "TIMESTAMP '2024-03-09 02:30'", "TIMESTAMPTZ '2024-11-02 05:30Z'");
    }
    return "("
        + pick(
            stamp(0) + pick(" + ", " - ") + interval(0),
            interval(0) + " + " + stamp(0),
            "d + " + time(0),
            stamp(0) + pick("::timestamp(0)", "::timestamptz(1)", "::text::timestamp"),
            pick("COALESCE(", "LEAST(") + stamp(0) + ", " + stamp(0) + ")")
        + ")";
  }

  private String time(int depth) {
    return depth == 0
        ? pick("h", "h", "TIME '12:30'", "t::time", "z::time")
        : "(" + time(0) + pick(" + " + interval(0), " - " + interval(0), "::time(0)") + ")";
  }

  private String number(int depth) {
    if (depth == 0) {
      return pick(
          "r", "r", "s", "i", "w::int", "w::float8", "0.1", "0.1::real", "2.5::float8", "3");
    }
    String inner = number(depth - 1);
    return "("
        + pick(
            inner + pick(" + ", " - ", " * ") + pick("r", "0.7::real", "0.1::float8", "1.5"),
            inner + pick("::real", "::float8", "::bigint", "::numeric(20,3)", "::text::real"),
            pick("ABS(", "FLOOR(", "-(") + inner + "::real)",
            pick("COALESCE(", "GREATEST(", "NULLIF(") + inner + "::real, " + number(0) + ")")
        + ")";
  }

  private String text(int depth) {
    if (depth == 0) {
      return pick("c", "c", "w", "r", "v", "h", "u", "b", "j", "t", "(s > 0)", "'ab '::char(4)");
    }
    return text(depth - 1) + pick("::text", "::char(2)", "::char(5)", "::varchar(3)", "::bpchar");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
