package dev.tacit.planner.sql;

import dev.tacit.planner.algebra.Position;
import dev.tacit.protocol.error.ErrorCode;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Respells the few tokens that Calcite's parser would read otherwise than PostgreSQL does. */
final class Spelling {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<escaped>\\b[eE]')
          | (?i:\\binterval\\s*+'\\s*+(?<amount>[+-]?\\d++)\\s*+(?<unit>year|month|week|day|hour|minute|second)s?\\s*+') | '[^']*+' | "[^"]*+" | --.*+ | /\\*(?s:.*?)(?:\\*/|\\z)
          | (?<slashes>//)
          | (?i:\\b(?:(?<instant>timestamptz)|(?<clock>timestamp\\s++without\\s++time\\s++zone))(?=\\s*+'))
          | (?i:\\b(?:float8?|double\\s++precision)\\s*+(?<double>'[^']*+'))
          | (?i:\\bat\\s++time\\s++zone\\s*+(?<zone>'[^']*+'|\\?|public\\s*+\\([^()]*+\\)|[\\w.]++))
          | ::\\s*+(?<type>[A-Za-z]\\w*+(?i:\\s+precision|\\s+varying|\\s+with(?:out)?\\s+time\\s+zone\\b)?(?:\\s*+\\([\\d\\s,]*+\\))?)
          | (?<point>\\b\\d++\\.)(?!\\w)
          """,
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
          "instant",
          "TIMESTAMP WITH TIME ZONE",
          "clock",
          "TIMESTAMP",
          "double",
          "CAST(${double} AS DOUBLE)");

  private Spelling() {}

  static String respell(String sql) {
    Matcher token = TOKEN.matcher(sql);
    StringBuilder respelled = new StringBuilder();
    while (token.find()) {
      if (token.group("escaped") != null) {
        throw Position.of(sql, token.start())
            .error(
                ErrorCode.UNSUPPORTED,
                "An E'...' string is not supported. Write the characters themselves in plain"
                    + " quotes.");
      }
      if (token.group("slashes") != null) {
        // Calcite would drop the rest of the line as a comment.
        throw Position.of(sql, token.start())
            .error(
                ErrorCode.SYNTAX_ERROR,
                "Syntax error near //. Divide with /, and start a comment with --.");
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
