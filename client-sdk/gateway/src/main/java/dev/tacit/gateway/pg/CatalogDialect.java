package dev.tacit.gateway.pg;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Respells a query of PostgreSQL's catalog for DuckDB and the definitions in catalog.sql. */
final class CatalogDialect {
  /** In order. Each leaves alone what is in quotes, unless it begins with a quote itself. */
  private static final List<Map.Entry<String, String>> RULES =
      List.of(
          Map.entry("\\bpg_catalog\\.", ""),
          Map.entry("\\binformation_schema\\.", "information_"),
          Map.entry("\\bOPERATOR\\(([!~*=]+)\\)", "$1"),
          Map.entry("\\bCOLLATE\\s+(?:default\\b|\"default\"|\"C\")", ""),
          // PostgreSQL's ~ finds a part of the text, and DuckDB's matches the whole.
          Map.entry("([\\w.]+)\\s+~\\s+('[^']*')", "regexp_matches($1, $2)"),
          Map.entry("([\\w.]+)\\s+!~\\s+('[^']*')", "NOT regexp_matches($1, $2)"),
          Map.entry("'\\{(\\d+)}'", "[$1]"),
          Map.entry("'pg_\\w+'::regclass\\b", "0"),
          Map.entry("::(?:regclass|regtype|regnamespace|name)\\b", "::text"),
          Map.entry("\\b(version|current_schema|current_database)\\(\\)", "tacit_$1()"),
          Map.entry("\\bcurrent_catalog\\b", "tacit_current_database()"),
          Map.entry("\\b(current_schema|current_user)\\b(?!\\()", "tacit_$1()"));

  private CatalogDialect() {}

  static String respell(String sql) {
    String text = sql;
    for (Map.Entry<String, String> rule : RULES) {
      Pattern pattern = Pattern.compile(rule.getKey(), Pattern.CASE_INSENSITIVE);
      text =
          Pattern.compile(pattern + "|'[^']*'|\"[^\"]*\"", Pattern.CASE_INSENSITIVE)
              .matcher(text)
              .replaceAll(
                  match -> pattern.matcher(match.group()).matches() ? rule.getValue() : "$0");
    }
    return text;
  }
}
