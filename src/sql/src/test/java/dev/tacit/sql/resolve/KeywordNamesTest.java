package dev.tacit.sql.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.parse.grammar.GrammarConstants;
import dev.tacit.sql.syntax.RowStatement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A keyword of Calcite's that PostgreSQL takes for a name is that name. */
class KeywordNamesTest {
  /** Categories R and T of PostgreSQL 15's pg_get_keywords(). */
  private static final List<String> RESERVED =
      List.of(
          """
          all analyse analyze and any array as asc asymmetric authorization binary both case cast
          check collate collation column concurrently constraint create cross current_catalog
          current_date current_role current_schema current_time current_timestamp current_user
          default deferrable desc distinct do else end except false fetch for foreign freeze from
          full grant group having ilike in initially inner intersect into is isnull join lateral
          leading left like limit localtime localtimestamp natural not notnull null offset on only
          or order outer overlaps placing primary references returning right select session_user
          similar some symmetric table tablesample then to trailing true union unique user using
          variadic verbose when where window with
          """
              .split("\\s+"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT @ FROM t",
        "SELECT @ - n, @::int FROM t",
        "SELECT SUM(@ - n), DATE_TRUNC('year', @), DATE_PART(@, n) FROM t",
        "SELECT n FROM t WHERE n IN (@) GROUP BY @, n ORDER BY @",
        "SELECT n @, t.@ AS @ FROM @, u @ JOIN public.@ USING (@)",
        "WITH @ (@) AS (SELECT 1) SELECT CASE @ WHEN @ THEN @ ELSE @ END BETWEEN @ AND @ FROM t",
        "INSERT INTO @ (@) VALUES (1)",
        "UPDATE @ SET @ = @ + 1"
      })
  void aKeywordReadsAsItsQuotedName(String form) {
    List<String> words =
        Arrays.stream(GrammarConstants.tokenImage)
            .filter(image -> image.matches("\"\\w+\""))
            .map(image -> image.replace("\"", "").toLowerCase(Locale.ROOT))
            .filter(word -> !RESERVED.contains(word))
            .toList();
    assertThat(words)
        .hasSizeGreaterThan(500)
        // Straight after a value, PostgreSQL too would see an operator.
        .filteredOn(word -> !same(form, word) && !(word.equals("between") && form.contains("n @")))
        .isEmpty();
  }

  private static SqlNode tree(String sql) {
    if (!SqlText.changesRows(sql)) {
      return Parser.parse(sql);
    }
    RowStatement change = Parser.change(sql);
    return new SqlNodeList(
        List.of(change.target(), change.columns, change.targets, change.values), SqlParserPos.ZERO);
  }

  private static boolean same(String form, String word) {
    try {
      return tree(form.replace("@", word))
          .equalsDeep(tree(form.replace("@", '"' + word + '"')), Litmus.IGNORE);
    } catch (TacitException refused) {
      return false;
    }
  }
}
