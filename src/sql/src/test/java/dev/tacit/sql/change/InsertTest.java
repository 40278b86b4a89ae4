package dev.tacit.sql.change;

import static dev.tacit.sql.change.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Limits;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InsertTest {
  private static Insert parse(String sql, Object... arguments) {
    return (Insert) Change.parse(sql, Arrays.asList(arguments)).orElseThrow();
  }

  private static List<String> rows(Insert insert) {
    return insert.rows().stream()
        .map(
            row ->
                row.stream()
                    .map(literal -> literal == null ? "DEFAULT" : literal.value())
                    .toList()
                    .toString())
        .toList();
  }

  @Test
  void computesConstantsAndBindsInTextOrder() {
    Insert insert =
        parse(
            """
            insert INTO Sales (Value, "Note", day) VALUES
              (-1.50, 'it''s hush', DATE '2024-01-31' + INTERVAL '1' MONTH),
              (? * 2, ? || ', returning', ?),
              (DEFAULT, NULL, '2024-03-01'::date);
            """,
            21,
            "a",
            LocalDate.of(2020, 1, 2));
    assertThat(insert.table()).isEqualTo("sales");
    assertThat(insert.columns()).containsExactly("value", "Note", "day");
    assertThat(rows(insert))
        .containsExactly(
            "[-1.50, it's hush, 2024-02-29T00:00]",
            "[42, a, returning, 2020-01-02]",
            "[DEFAULT, null, 2024-03-01]");
    assertThat(insert.toString()).doesNotContain("hush");
  }

  @Test
  void takesRowsOfOneValueAndNoColumnList() {
    Insert insert = parse("INSERT INTO t VALUES (1), (DEFAULT), (?), ((2 > 1))", "x");
    assertThat(insert.columns()).isEmpty();
    assertThat(rows(insert)).containsExactly("[1]", "[DEFAULT]", "[x]", "[true]");
  }

  @Test
  void limitsTheOperatorsOfARowButNotTheRows() {
    String row = "(-1, -2.5, '2024-01-01'::date, 3 - 4)";
    assertThat(rows(parse("INSERT INTO t VALUES " + row + (", " + row).repeat(9999))))
        .hasSize(10_000)
        .containsOnly("[-1, -2.5, 2024-01-01, -1]");
    for (String value :
        List.of(
            "1" + "+1".repeat(6000),
            "(".repeat(50_000) + "1" + ")".repeat(50_000),
            " ".repeat(Limits.SQL_CHARACTERS))) {
      assertRefused(
          () -> parse("INSERT INTO t VALUES (" + value + ")"), ErrorCode.LIMIT_EXCEEDED, "The ");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INSERT INTO t VALUES (777) ON CONFLICT DO UPDATE SET a = 1 | SYNTAX_ERROR | needs a key
          INSERT INTO t VALUES (1) RETURNING (SELECT 777)   | UNSUPPORTED       | subquery
          INSERT INTO t VALUES (SUM(777))                   | UNSUPPORTED       | aggregate
          INSERT INTO t VALUES ("hush")                     | INVALID_QUERY     | single quotes
          INSERT INTO t (a, A) VALUES (1, 777)              | INVALID_QUERY     | assigned twice
          INSERT INTO t (a, b) VALUES (777)                 | INVALID_QUERY     | Row 1
          INSERT INTO t VALUES (1), (2, 777)                | INVALID_QUERY     | Row 2
          INSERT INTO t VALUES (777 / 0)                    | ARITHMETIC        | Division by zero
          INSERT INTO t VALUES (DATE 'hush')                | INVALID_PARAMETER | column 23
          INSERT INTO t VALUES (?)                          | INVALID_PARAMETER | 0 values
          INSERT INTO s.t VALUES (777)                      | SYNTAX_ERROR      | name of a table
          INSERT INTO t (a INT) VALUES (777)                | SYNTAX_ERROR      | near INT
          INSERT INTO t VALUES (777 'hush')                 | SYNTAX_ERROR      | Line 1
          INSERT INTO t VALUES ('hush                       | SYNTAX_ERROR      | Line 1
          INSERT INTO t VALUES ()                           | SYNTAX_ERROR      | Line 1
          INSERT INTO t VALUES (1); DELETE FROM t           | SYNTAX_ERROR      | exactly one
          """)
  void refuses(String sql, ErrorCode code, String text) {
    assertRefused(() -> parse(sql), code, text);
  }

  @Test
  void refusesAValueThatIsLeftOver() {
    assertRefused(
        () -> parse("INSERT INTO t VALUES (?)", 1, 777), ErrorCode.INVALID_PARAMETER, "2 values");
  }
}
