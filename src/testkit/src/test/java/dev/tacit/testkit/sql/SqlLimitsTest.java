package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.split.Splitter;
import dev.tacit.testkit.InterpretedService;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runaway SQL ends in a refusal that names its limit, and large but sane SQL runs. */
class SqlLimitsTest {
  private static final String WHERE = "SELECT COUNT(*) FROM one WHERE ";

  @TempDir static Path directory;
  private static InterpretedService service;

  @BeforeAll
  static void start() throws SQLException, IOException {
    service = new InterpretedService(directory);
    service.load("one", "x,s\n1,a\n");
    service.load("wide", chain("c#", ",", 200) + "\n" + chain("#", ",", 200) + "\n");
  }

  @AfterAll
  static void stop() throws SQLException {
    service.close();
  }

  /** Puts {@code core} in place of the @ of {@code wrapper}, again and again. */
  private static String nest(String wrapper, String core, int levels) {
    int at = wrapper.indexOf('@');
    return wrapper.substring(0, at).repeat(levels)
        + core
        + wrapper.substring(at + 1).repeat(levels);
  }

  /** Joins copies of {@code item}, with # for the number of each and ^ for the one before. */
  private static String chain(String item, String separator, int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(i -> item.replace("#", "" + i).replace("^", "" + (i - 1)))
        .collect(Collectors.joining(separator));
  }

  private static String with(String item, int count) {
    return "WITH w0 AS (SELECT x, s FROM one), "
        + chain("w# AS (" + item + ")", ", ", count)
        + " SELECT COUNT(*) FROM w"
        + count
        + " WHERE x = x AND s = s";
  }

  private static Arguments past(SqlLimit limit, String sql) {
    return Arguments.of(limit, sql);
  }

  static Stream<Arguments> runaway() {
    String digits = "9".repeat(100_000);
    return Stream.of(
        past(SqlLimit.CHARACTERS, " ".repeat(SqlLimit.CHARACTERS.most() + 1)),
        past(SqlLimit.OPERATORS, WHERE + chain("x = 1", " OR ", 50_000)),
        past(SqlLimit.OPERATORS, WHERE + "/* ' */ x = " + chain("x", "+", 50_000) + " /* ' */"),
        past(SqlLimit.OPERATORS, WHERE + chain("x", " AT TIME ZONE ", 50_000)),
        past(SqlLimit.NESTING, WHERE + nest("(@)", "x = 1", 50_000)),
        past(SqlLimit.NESTING, WHERE + nest("CASE WHEN @ THEN TRUE END", "TRUE", 5000)),
        past(SqlLimit.NESTING, WHERE + nest("NOT @", "x = x", 1000)),
        past(SqlLimit.NESTING, WHERE + "x = " + chain("x", " + ", 1000)),
        past(SqlLimit.NESTING, with("SELECT " + nest("-(@)", "x", 50) + " AS x, s FROM w^", 10)),
        past(
            SqlLimit.SUBQUERY_NESTING,
            "SELECT COUNT(*) FROM " + nest("(SELECT x FROM @) t", "one", 100)),
        past(SqlLimit.SUBQUERY_NESTING, chain("SELECT x FROM one", " UNION ", 900)),
        past(SqlLimit.SUBQUERY_NESTING, with("SELECT x, s FROM w^", 100)),
        past(SqlLimit.SUBQUERIES, with("SELECT a.x, a.s FROM w^ a, w^ b", 40)),
        past(SqlLimit.JOINED_TABLES, "SELECT COUNT(*) FROM " + chain("one t#", ", ", 5000)),
        past(SqlLimit.JOINED_COLUMNS, "SELECT COUNT(*) FROM " + chain("wide t#", ", ", 64)),
        past(SqlLimit.NAME_PARTS, WHERE + chain("x", ".", 10_000)),
        past(SqlLimit.NESTING, WHERE + "s = " + nest("UPPER(@)", "s", 190)),
        past(SqlLimit.TABLES, with("SELECT a.x, a.s FROM w^ a, w^ b, w^ c, w^ d, w^ e", 4)),
        past(SqlLimit.COLUMNS, "SELECT " + chain("x", ", ", 2000) + " FROM one"),
        past(SqlLimit.COLUMNS, nest("SELECT *, * FROM (@) t", "SELECT x FROM one", 40)),
        past(SqlLimit.ARGUMENTS, WHERE + "x = GREATEST(" + chain("x", ", ", 2000) + ")"),
        past(SqlLimit.PARTS, WHERE + nest("(@) BETWEEN (x = x) AND (x = x)", "x = x", 40)),
        past(SqlLimit.EXPRESSION_PARTS, with("SELECT x + x AS x, s FROM w^", 40)),
        past(SqlLimit.EXPRESSION_PARTS, with("SELECT (SELECT w^.x + w^.x) AS x, s FROM w^", 25)),
        past(SqlLimit.EXPRESSION_PARTS, WHERE + "x = " + nest("POWER(@, 16)::INTEGER", "x", 20)),
        past(SqlLimit.EXPRESSION_PARTS, WHERE + "s = " + nest("SPLIT_PART(@, s, 1)", "s", 40)),
        past(
            SqlLimit.EXPANDED_CHARACTERS,
            WHERE + "'" + digits + "' IN (" + chain("s", ", ", 1000) + ")"),
        past(SqlLimit.EXPRESSION_PARTS, WHERE + "x = " + nest("NULLIF(@, x + 1)", "x", 40)),
        past(SqlLimit.WRITTEN_DIGITS, WHERE + "x = " + digits),
        past(SqlLimit.WRITTEN_DIGITS, WHERE + "x = DECIMAL '" + digits + "'"),
        past(SqlLimit.WRITTEN_DIGITS, WHERE + "x = CAST('" + digits + "' AS DECIMAL)"),
        past(SqlLimit.WRITTEN_DIGITS, WHERE + "x = 1e999999999"),
        past(SqlLimit.COMPUTED_DIGITS, WHERE + "x = " + chain("9".repeat(900), " * ", 20)),
        past(
            SqlLimit.COMPUTED_TEXT,
            WHERE + "s = " + nest("REPLACE(@, 'a', 'aaaaaaaa')", "'a'", 20)),
        past(SqlLimit.COMPUTED_TEXT, WHERE + "s = " + nest("REPLACE(@, s, s)", "s", 20)),
        past(SqlLimit.COMPUTED_TEXT, with("SELECT DISTINCT x, s || s AS s FROM w^", 40)));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource
  void runaway(SqlLimit limit, String sql) {
    assertPast(limit, () -> Parsed.template(sql).resolve(service.snapshot(new Activity())));
  }

  private static void assertPast(SqlLimit limit, Runnable work) {
    TacitException refusal = catchThrowableOfType(TacitException.class, work::run);
    assertThat(refusal).hasMessageEndingWith(limit.exceeded().getMessage());
    assertThat(refusal.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
  }

  @Test
  void secretsAreBoundedToo() {
    assertPast(SqlLimit.LIST_ITEMS, () -> Parsed.template(WHERE + "x IN ($1[4294967304])"));
    assertPast(
        SqlLimit.COMPUTED_TEXT,
        () ->
            service.query("SELECT " + nest("REPLACE(@, 'a', 'aaaaaaaa')", "s", 20) + " FROM one"));
    assertPast(
        SqlLimit.COMPUTED_DIGITS,
        () ->
            service.query(
                "SELECT " + nest("POWER(@, 16) / SUM(x)", "SUM(x) * 1e900", 2) + " FROM one"));
  }

  static Stream<String> sane() {
    return Stream.of(
        WHERE + chain("x = PUBLIC(#)", " OR ", 300),
        WHERE + chain("x = #", " OR ", 100),
        WHERE + "x IN (" + chain("#", ", ", 5000) + ")",
        WHERE + chain("x", " + ", 190) + " > x",
        WHERE + nest("(@)", "x = 1", 190),
        WHERE + nest("UPPER(@)", "s", 24) + " <> s",
        WHERE + "x = CASE " + chain("WHEN x = PUBLIC(#) THEN x", " ", 250) + " END",
        "SELECT COUNT(*) FROM " + nest("(SELECT DISTINCT x FROM @) t", "one", 30),
        "SELECT COUNT(*) FROM (" + chain("SELECT x FROM one", " UNION ALL ", 60) + ") t",
        "SELECT COUNT(*) FROM one t0 " + chain("JOIN one t# ON t#.x = t^.x", " ", 15));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void sane(String sql) {
    assertThat(service.query(sql).rows().get(0).get(0)).isEqualTo(sql.contains("UNION") ? 60L : 1L);
  }

  /** A function that the database expands as a macro would double at each level. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "LOWER(@)",
        "TRIM(@)",
        "LEFT(@, 5)",
        "RIGHT(@, 5)",
        "SUBSTRING(@, 1, 5)",
        "COALESCE(@, s)",
        "@ || s"
      })
  void nestedFunctionsDoNotDouble(String call) {
    assertThat(
            service.query(WHERE + "LENGTH(" + nest(call, "s", 32) + ") >= x").rows().get(0).get(0))
        .isEqualTo(1L);
  }

  @Test
  void upperKeepsBothFormsOfTheSharpS() throws IOException, SQLException {
    service.load("sharp", "s,wanted\nstraße,STRAßE\nß0ß1ẞ0ẞ1ßẞ,ß0ß1ẞ0ẞ1ßẞ\n");
    assertThat(
            service
                .query("SELECT COUNT(*) FROM sharp WHERE UPPER(UPPER(s)) = wanted")
                .rows()
                .get(0)
                .get(0))
        .isEqualTo(2L);
  }

  @Test
  void everyStageStopsAtItsDeadline() {
    String sql = WHERE + "x = 1";
    Snapshot snapshot = service.snapshot(new Activity());
    Parsed parsed = Parsed.query(sql, List.of());
    Resolved resolved = Parsed.query(sql, List.of()).resolve(snapshot);
    for (Supplier<?> stage :
        List.<Supplier<?>>of(
            () -> Parsed.template(sql),
            () -> parsed.resolve(snapshot),
            () -> Splitter.split(resolved))) {
      assertThatThrownBy(() -> Deadline.within(Duration.ZERO, stage))
          .hasMessageContaining("Planning the query took over 0 s");
    }
    assertThat(service.query(sql).rows()).hasSize(1);
  }
}
