package dev.tacit.sql.parse;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sql.Position;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Respells the few tokens that Calcite's parser would read otherwise than PostgreSQL does. */
public final class Spelling {
  /**
   * Calcite takes only a number after LIMIT and OFFSET, so PUBLIC(n) there becomes n with so many
   * decimals.
   */
  public static final int PUBLIC_COUNT_SCALE = 19;

  private static final String COMMENT = "--[^\\r\\n]*+|/\\*(?s:.*?)(?:\\*/|\\z)";

  /** A text, a quoted name or a comment, in which nothing is respelled. */
  static final String OPAQUE = "'[^']*+'|\"[^\"]*+\"|" + COMMENT;

  /** What may stand between two tokens. */
  static final String GAP = "(?:\\s++|" + COMMENT + ")*+";

  static final String WORD_START = "(?<![\\w$\\P{ASCII}])";
  private static final String WORD_END = "(?![\\w$\\P{ASCII}])";

  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<escaped>\\b[eE]') | %3$s(?<dollars>\\$(?!\\d)\\w*+\\$)
          | (?i:\\binterval\\s*+'\\s*+(?<amount>[+-]?\\d++)\\s*+(?<unit>year|month|week|day|hour|minute|second)s?\\s*+') | %1$s
          | (?<slashes>//)
          | (?i:\\b(?:(?<instant>timestamptz)|(?<clock>timestamp\\s++without\\s++time\\s++zone))(?=\\s*+'))
          | (?i:%3$s(?<cast>float8?|double\\s++precision|text|varchar|int[48]?|integer|bigint|numeric|boolean)\\s*+(?<constant>(?:'[^']*+')++))
          | (?i:%3$sis%4$s%2$s(?:not%4$s%2$s)?unknown%4$s)
          | (?i:%3$s(?<name>unknown|stream|value|running|final|map|multiset|current_path|system_user
              |exists(?!%2$s\\()|date_trunc|date_part)%4$s)
          | (?i:\\bat\\s++time\\s++zone\\s*+(?<zone>'[^']*+'|\\?|public\\s*+\\([^()]*+\\)|[\\w.]++))
          | ::\\s*+(?<type>[A-Za-z]\\w*+(?i:\\s+precision|\\s+varying|\\s+with(?:out)?\\s+time\\s+zone\\b)?(?:\\s*+\\([\\d\\s,]*+\\))?)
          | (?i:%3$s(?<clause>limit|offset)\\s++public\\s*+\\(\\s*+(?<rows>\\d++)\\s*+\\))
          | (?<point>\\b\\d++\\.)(?!\\w)
          """
              .formatted(OPAQUE, GAP, WORD_START, WORD_END),
          Pattern.COMMENTS);

  /**
   * By the group that matched. Calcite applies :: to everything on its left, but a subscript to one
   * operand; and it takes 2. for an integer.
   */
  private static final Map<String, String> RESPELLINGS =
      Map.of(
          "unit",
          "INTERVAL '${amount}' ${unit}",
          "type",
          "[CAST(NULL AS ${type})]",
          "zone",
          "[TIMEZONE(${zone})]",
          "point",
          "${point}0",
          "rows",
          "${clause} ${rows}." + "0".repeat(PUBLIC_COUNT_SCALE),
          "instant",
          "TIMESTAMP WITH TIME ZONE",
          "clock",
          "TIMESTAMP",
          "constant",
          "CAST(${constant} AS ${cast})");

  private Spelling() {}

  static String respell(String written) {
    String sql = UnicodeEscapes.decode(written);
    Matcher token = TOKEN.matcher(sql);
    StringBuilder respelled = new StringBuilder();
    while (token.find()) {
      if (token.group("escaped") != null || token.group("dollars") != null) {
        throw Position.of(sql, token.start())
            .error(
                ErrorCode.UNSUPPORTED,
                "A string written E'...' or $$...$$ is not supported. Write the characters"
                    + " themselves in plain quotes.");
      }
      if (token.group("slashes") != null) {
        // Calcite would drop the rest of the line as a comment.
        throw Position.of(sql, token.start())
            .error(
                ErrorCode.SYNTAX_ERROR,
                "Syntax error near //. Divide with /, and start a comment with --.");
      }
      if (token.group("name") != null) {
        // Calcite's keywords, where PostgreSQL sees names. In its own DATE_TRUNC and DATE_PART,
        // a column named day would be a unit.
        token.appendReplacement(
            respelled, '"' + token.group("name").toLowerCase(Locale.ROOT) + '"');
        continue;
      }
      token.appendReplacement(
          respelled,
          RESPELLINGS.entrySet().stream()
              .filter(form -> token.group(form.getKey()) != null)
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse("$0"));
    }
    return token.appendTail(respelled).toString();
  }
}
