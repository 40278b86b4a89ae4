package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import dev.tacit.sql.parse.SqlText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The statements of catalog.sql, by the name that each defines. */
final class CatalogDefinitions {

  private static final Map<String, String> STATEMENTS = read();

  private CatalogDefinitions() {}

  static boolean has(String name) {
    return STATEMENTS.containsKey(name);
  }

  /** Those that a query needs, each after those that it needs itself. */
  static Map<String, String> of(String query) {
    Set<String> needed = new HashSet<>();
    gather(query, needed);
    return Maps.filterKeys(STATEMENTS, needed::contains);
  }

  private static void gather(String sql, Set<String> needed) {
    // A constant must not decide whether the service is asked for its tables.
    for (String word :
        SqlText.tokens(sql).filter(token -> !token.constant()).map(SqlText.Token::value).toList()) {
      String statement = STATEMENTS.get(word);
      if (statement != null && needed.add(word)) {
        gather(statement, needed);
      }
    }
  }

  private static Map<String, String> read() {
    try {
      String text =
          Resources.toString(Resources.getResource(CatalogDefinitions.class, "catalog.sql"), UTF_8);
      return Pattern.compile("(?ms)^CREATE \\w+ (\\w+).*?;$")
          .matcher(text.replaceAll("(?m)^ *--.*", ""))
          .results()
          .collect(ImmutableMap.toImmutableMap(match -> match.group(1), MatchResult::group));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
