package dev.tacit.sql.change;

import static dev.tacit.sql.change.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableParserTest {
  private static Change parse(String sql) {
    return Change.parse(sql, List.of()).orElseThrow();
  }

  private static ColumnSpec column(
      String name,
      DataType type,
      boolean notNull,
      Set<Role> roles,
      String domain,
      Object min,
      Object max) {
    return new ColumnSpec(name, type, notNull, roles, domain, min, max, null, null);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "SELECT 'unclosed",
        "-- DROP TABLE t\nSELECT 1",
        "/* DELETE */ WITH w AS (SELECT 1) SELECT 1",
        "/* DROP TABLE t",
        "\"drop\" TABLE t",
        "dropped"
      })
  void leavesTheRestToTheQueryParser(String sql) {
    assertThat(Change.parse(sql, List.of(1))).isEmpty();
  }

  @Test
  void readsEveryColumnOptionInAnyOrder() {
    Change create =
        parse(
            """
            /* first */ create Encrypted TABLE if not exists Sales ( -- then
              ID int DOMAIN Keys not null,
              "Net ""Price\""" NUMERIC(9, 2) ROLES (sum, FILTER) RANGE -.5 TO 777 NULL,
              day DATE RANGE DATE '2020-01-01' TO '2020-01-01' ROLES (),
              at TIMESTAMP WITH TIME ZONE RANGE DATE '2020-01-01' TO '2021-01-01 10:00+01',
              größe VARCHAR(20) ROLES (SEARCH), paid BOOL
            ) WITH (security = 192, DEPTH = 9);
            """);
    LocalDate day = LocalDate.of(2020, 1, 1);
    assertThat(create)
        .isEqualTo(
            new Change.Create(
                "sales",
                true,
                List.of(
                    column("id", DataType.INTEGER, true, null, "keys", null, null),
                    column(
                        "Net \"Price\"",
                        DataType.decimal(9, 2),
                        false,
                        Set.of(Role.SUM, Role.FILTER),
                        null,
                        new BigDecimal("-0.50"),
                        new BigDecimal("777.00")),
                    column("day", DataType.DATE, false, Set.of(), null, day, day),
                    column(
                        "at",
                        DataType.TIMESTAMPTZ,
                        false,
                        null,
                        null,
                        Instant.parse("2020-01-01T00:00:00Z"),
                        Instant.parse("2021-01-01T09:00:00Z")),
                    column(
                        "größe",
                        DataType.TEXT.sized(20),
                        false,
                        Set.of(Role.SEARCH),
                        null,
                        null,
                        null),
                    column("paid", DataType.BOOLEAN, false, null, null, null, null)),
                List.of(),
                9,
                192));
    assertThat(create.toString()).doesNotContain("777", "2020");
  }

  @Test
  void readsTheShortStatements() {
    assertThat(parse("ALTER TABLE T SET (depth = 4)"))
        .isEqualTo(new Alteration.Settings("t", 4, null));
    assertThat(parse("ALTER TABLE t ALTER COLUMN c SET ROLES (SUM)"))
        .isEqualTo(new Alteration.ColumnUse("t", "c", Set.of(Role.SUM), null));
    assertThat(parse("alter table t alter \"C\" set domain d;"))
        .isEqualTo(new Alteration.ColumnUse("t", "C", null, "d"));
    assertThat(parse("DROP TABLE IF EXISTS t"))
        .isEqualTo(new Change.Drop(List.of("t"), Change.Kind.TABLE, true, false));
    assertThat(parse("DROP TABLE if"))
        .isEqualTo(new Change.Drop(List.of("if"), Change.Kind.TABLE, false, false));
    assertThat(parse("VACUUM FULL t -- now")).isEqualTo(new Change.Vacuum("t"));
    assertThat(parse("VACUUM \"full\"")).isEqualTo(new Change.Vacuum("full"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CREATE TABLE t (a INT REFERENCES u ON UPDATE CASCADE) | UNSUPPORTED  | ON UPDATE
          CREATE TABLE t (a SERIAL DEFAULT 777)            | INVALID_QUERY     | no DEFAULT
          CREATE TABLE t (a INT UNIQUE DEFERRABLE)         | UNSUPPORTED       | after each statement
          CREATE TABLE t (a INET)                          | UNSUPPORTED       | column 19: The type INET
          CREATE TABLE t (a INT GENERATED ALWAYS AS (777) STORED) | UNSUPPORTED | in a view
          CREATE TABLE t (a DECIMAL(39))                   | INVALID_QUERY     | 1 to 38
          CREATE TABLE t (a DECIMAL(39))                   | INVALID_QUERY     | 1 to 38
          CREATE TABLE t (a INT, "A" INT)                  | INVALID_QUERY     | declared twice
          CREATE TABLE t (a INT NULL NOT NULL)             | INVALID_QUERY     | NULL twice
          CREATE TABLE t (a TEXT RANGE 'a' TO 'hush')      | INVALID_QUERY     | RANGE is for
          CREATE TABLE t (a BOOL RANGE FALSE TO TRUE)      | INVALID_QUERY     | RANGE is for
          CREATE TABLE t (a INT RANGE 777 TO 1)            | INVALID_QUERY     | is empty
          CREATE TABLE t (a INT RANGE 0 TO 777.5)          | INVALID_QUERY     | not a value of
          CREATE TABLE t (a DECIMAL(3,1) RANGE 0 TO 777)   | INVALID_QUERY     | not a value of
          CREATE TABLE t (a INT RANGE 0 TO 777e30)         | ARITHMETIC        | does not fit INTEGER
          CREATE TABLE t (a DATE RANGE 'hush' TO 777)      | INVALID_PARAMETER | column 30
          CREATE TABLE t (a INT RANGE 0 TO NULL)           | SYNTAX_ERROR      | a number
          CREATE TABLE t (a INT NOT RANGE 0 TO 1)          | SYNTAX_ERROR      | Write NULL
          CREATE TABLE t (a INT ROLES (SUM,))              | SYNTAX_ERROR      | a name
          CREATE TABLE t (a INT 'hush')                    | SYNTAX_ERROR      | Line 1, column 23
          CREATE TABLE t (a INT                            | SYNTAX_ERROR      | column 22
          CREATE TABLE t ()                                | SYNTAX_ERROR      | a name
          CREATE UNIQUE INDEX i ON t (a) WHERE a > 777     | UNSUPPORTED       | all rows
          ALTER TABLE t SET (depth = 1, depth = 2)         | INVALID_QUERY     | set twice
          ALTER TABLE t SET (depth = 777.5)                | SYNTAX_ERROR      | whole number
          ALTER TABLE t SET (width = 1)                    | SYNTAX_ERROR      | depth or security
          ALTER TABLE t ALTER a TYPE TEXT USING a          | UNSUPPORTED       | Add a column
          ALTER TABLE t ALTER a SET STORAGE                | SYNTAX_ERROR      | ROLES
          DROP TABLE t; DROP TABLE u                       | SYNTAX_ERROR      | exactly one
          DROP TABLE t /* open                             | SYNTAX_ERROR      | never closed
          DROP TABLE ""                                    | SYNTAX_ERROR      | a name
          VACUUM                                           | SYNTAX_ERROR      | a name
          """)
  void refuses(String sql, ErrorCode code, String text) {
    assertRefused(() -> parse(sql), code, text);
  }

  @Test
  void countsLinesAndRefusesBoundValues() {
    assertRefused(() -> parse("DROP\n/*\n*/ ROLE v"), ErrorCode.SYNTAX_ERROR, "Line 3, column 4");
    assertRefused(
        () -> Change.parse("VACUUM t", List.of(777)), ErrorCode.INVALID_PARAMETER, "no parameters");
  }

  @Test
  void aNameMayHaveUnicodeEscapes() {
    assertThat(parse("CREATE TABLE U&\"!0074\" UESCAPE '!' (u&\"a\\+000062\" INT, u INT)"))
        .usingRecursiveComparison()
        .isEqualTo(parse("CREATE TABLE t (ab INT, u INT)"));
  }
}
