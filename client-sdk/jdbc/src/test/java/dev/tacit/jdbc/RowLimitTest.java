package dev.tacit.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowLimitTest {
  /** {@code ^} marks where the limit belongs, if anywhere. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM t^",
        "SELECT a FROM t^ ; -- LIMIT 1",
        "SELECT 'limit', \"limit\" FROM t^ /* ) */",
        "SELECT a FROM (SELECT a FROM t LIMIT 9)^",
        "((SELECT a FROM t ORDER BY a^));",
        "(SELECT a FROM t LIMIT 1) UNION (SELECT a FROM t)^",
        "SELECT a FROM t OFFSET 2^",
        "SELECT a FROM t limit ? OFFSET 1",
        "(SELECT a FROM t LIMIT 9)",
        "SELECT a FROM t FETCH FIRST 9 ROWS ONLY",
        "",
        "()"
      })
  void onlyAQueryWithoutALimitGetsOne(String marked) {
    String query = marked.replace("^", "");
    assertThat(RowLimit.apply(query, 5)).isEqualTo(marked.replace("^", " LIMIT 5"));
    assertThat(RowLimit.apply(query, 0)).isEqualTo(query);
    assertThat(RowLimit.apply(query, Integer.MAX_VALUE)).isEqualTo(query);
  }
}
