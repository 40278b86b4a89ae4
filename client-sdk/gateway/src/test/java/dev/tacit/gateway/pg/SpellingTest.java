package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.sql.parse.SqlText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The text and the values that PostgreSQL's clients send. */
class SpellingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a = $2 AND b = $1 AND c = $2 | a = ? AND b = ? AND c = ? [1, 0, 1]
          '$1;' = "$2;" /* $3; */ AND a$1 = $10 | '$1;' = "$2;" /* $3; */ AND a$1 = ? [9]
          a=any($1) OR a<>ALL($2) | a IN (?) OR a NOT IN (?) [0, 1]
          a >= ANY($1) | a >= ANY(?) [0]
          ;; a ; b;  | a [] b []
          """)
  void parametersAreRespelledOutsideQuotes(String given, String expected) {
    assertThat(
            PgSql.split(given).stream()
                .map(sql -> sql.text + " " + sql.marks)
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET application_name = E'\\'; DROP TABLE t; --'",
        "SET application_name = $$; DROP TABLE t; $$",
        "SET application_name = $a$; DROP TABLE t; $a$",
        "SELECT 1 /* /* */ ; DROP TABLE t; */"
      })
  void noStringOrCommentIsCutIntoStatements(String text) {
    assertThat(PgSql.split(text)).hasSize(1);
  }

  @Test
  void parametersCountFromOne() {
    assertThatThrownBy(() -> PgSql.split("SELECT $0")).isInstanceOf(PgException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT pg_catalog.lower(city), id::pg_catalog.text FROM sales | false
          SELECT pg_catalog.lower(relname) FROM pg_catalog.pg_class     | true
          SELECT * FROM pg_catalog.pg_missing                           | true
          SELECT pg_catalog.version()                                   | true
          """)
  void aBuiltInFunctionDoesNotMakeAQueryOfTheCatalog(String sql, boolean covered) {
    assertThat(SystemCatalog.covers(PgSql.split(sql).get(0))).isEqualTo(covered);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
SELECT a FROM t WHERE b IS NOT NULL OR c IS NULL ORDER BY 1 DESC, 2 | false
SELECT a FROM t ORDER BY 1 + a | true
SELECT a FROM t ORDER BY 1 LIMIT 2 | true
SELECT a FROM t ORDER BY COALESCE(a, 2) | true
SELECT a FROM t WHERE b = NULL | true
SELECT a FROM t WHERE b = $1 | true
SELECT a FROM t WHERE b IS TRUE | true
""")
  void onlyStructurePassesForNoConstant(String sql, boolean has) {
    assertThat(SqlText.hasConstants(PgSql.of(sql).text)).isEqualTo(has);
  }

  @Test
  void aConstantCallsForNoDefinitionOfTheCatalog() {
    assertThat(CatalogDefinitions.of("SELECT * FROM \"pg_class\"")).containsKey("own_tables");
    assertThat(CatalogDefinitions.of("SELECT 'pg_class'")).isEmpty();
  }

  @Test
  void aQueryOfTheCatalogCannotGrowWithoutBound() {
    for (String value : List.of("'a'" + "::regclass::text".repeat(40), "(".repeat(5000))) {
      assertThatThrownBy(() -> CatalogDialect.respell("SELECT " + value, List.of()))
          .hasMessageContaining("nested too deeply");
    }
  }

  @Test
  void numericsKeepEveryDigitAndTheirScale() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      BigDecimal value =
          new BigDecimal(new BigInteger(random.nextInt(200), random), random.nextInt(45));
      value = random.nextBoolean() ? value : value.negate();
      assertThat(Numerics.read(ByteBuffer.wrap(Numerics.write(value)))).isEqualTo(value);
    }
    assertThat(HexFormat.of().formatHex(Numerics.write(new BigDecimal("-10002.03"))))
        .isEqualTo("000300014000000200010002012c");
  }

  @Test
  void arraysAreReadOrRefused() {
    assertThat(array("{a b ,\"c,\\\"}\",NULL,\"NULL\",\"\"}"))
        .isEqualTo(Arrays.asList("a b", "c,\"}", null, "NULL", ""));
    assertThat(array("{}")).isEqualTo(List.of());
    for (String bad : List.of("a", "{a,}", "{{a}}", "{\"a}", "{\"a\"b}")) {
      assertThatThrownBy(() -> array(bad)).isInstanceOf(PgException.class);
    }
  }

  private static Object array(String text) {
    return Arguments.read("It", PgType.TEXT.arrayOid, text.getBytes(UTF_8), false);
  }

  @Test
  void anAnswerIsRefusedUnlessItFitsTheTypesThatWereAnnounced() {
    List<Replies.Field> whole = List.of(new Replies.Field("n", PgType.INT8));
    List<Replies.Field> wide = List.of(new Replies.Field("n", PgType.NUMERIC));
    assertThat(new Outcome("", whole, List.of(List.of(1L))).as(wide).fields()).isEqualTo(wide);
    assertThatThrownBy(
            () -> new Outcome("", wide, List.of(List.of(new BigDecimal("1.5")))).as(whole))
        .hasMessageContaining("Prepare it again");
  }
}
