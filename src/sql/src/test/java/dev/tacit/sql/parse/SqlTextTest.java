package dev.tacit.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'hush ''s'",
        "E'hush \\' hush'",
        "e'hush \\\\'",
        "$$hush ' $ hush$$",
        "$a$hush $$ $b$ hush$a$",
        "U&'hush'",
        "N'hush'",
        "1.5e3"
      })
  void aConstantInAnyQuotesIsOneToken(String constant) {
    assertThat(masked("SELECT " + constant + " /* a /* hush */ ' */ FROM t$1 -- hush"))
        .isEqualTo("SELECT ? FROM t$1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'hush", "'it''s hush", "E'hush\\' hush", "$a$hush$$", "/* /* */ hush"})
  void whatIsNeverClosedCountsAsOne(String rest) {
    assertThat(masked("SELECT " + rest + " FROM t")).isEqualTo("SELECT ?");
  }

  private static String masked(String sql) {
    return SqlText.masked(SqlText.tokens(sql));
  }
}
