package dev.tacit.gateway.pg;

import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.parse.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The statements about a connection itself. */
final class Commands {
  private static final Pattern SET =
      Pattern.compile(
          "set (?:session )?(time zone|[\\w.]+)(?: to| =|(?<=zone)) (.*)",
          Pattern.CASE_INSENSITIVE);
  private static final Set<String> WORDS =
      Set.of(
          "SET", "RESET", "SHOW", "DISCARD", "DEALLOCATE", "COPY", "DECLARE", "PREPARE", "LISTEN");

  final Variables variables;
  final TransactionBlock block;
  private final Consumer<String> deallocate;

  /** {@code deallocate} forgets the prepared statement of that name, or {@code all}. */
  Commands(Variables variables, TransactionBlock block, Consumer<String> deallocate) {
    this.block = block;
    this.variables = variables;
    this.deallocate = deallocate;
  }

  static boolean covers(PgSql sql) {
    return WORDS.contains(SqlText.firstWord(sql.text)) || SqlText.controlsTransaction(sql.text);
  }

  static List<Replies.Field> fields(PgSql sql) {
    return sql.matches(0, "SHOW")
        ? List.of(new Replies.Field(variable(words(sql)), PgType.TEXT))
        : List.of();
  }

  void requireWritable() {
    if (variables.readOnly()) {
      throw new PgException(
          "25006", "The connection is read-only. Run SET " + Variables.READ_ONLY + " = off.");
    }
  }

  Outcome run(PgSql sql) {
    String words = words(sql);
    String lower = words.toLowerCase(Locale.ROOT);
    String first = SqlText.firstWord(sql.text);
    Matcher set = SET.matcher(words);
    if (SqlText.controlsTransaction(sql.text)) {
      return Outcome.done(block.run(sql));
    } else if (lower.startsWith("set session characteristics as transaction ")) {
      Boolean readOnly =
          Parser.transaction(lower.replace("session characteristics as ", ""))
              .orElseThrow()
              .readOnly();
      if (readOnly != null) {
        variables.set(Variables.READ_ONLY, readOnly ? "on" : "off");
      }
    } else if (set.matches()) {
      String name = set.group(1).replace(" ", "").toLowerCase(Locale.ROOT);
      if (set.group(2).matches(name.equals("timezone") ? "(?i)default|local" : "(?i)default")) {
        variables.reset(name);
      } else {
        variables.set(name, set.group(2));
      }
    } else if (first.equals("SHOW")) {
      return new Outcome(first, fields(sql), List.of(List.of(variables.show(variable(words)))));
    } else if (first.equals("RESET")) {
      variables.reset(variable(words));
    } else if (lower.equals("discard all")) {
      variables.reset("all");
      deallocate.accept("all");
      return Outcome.done("DISCARD ALL");
    } else if (first.equals("DEALLOCATE")) {
      deallocate.accept(lower.substring(lower.lastIndexOf(' ') + 1));
    } else {
      throw PgException.unsupported(
          "This form of "
              + first
              + " is not supported. There are no cursors and no COPY: bind parameters, and"
              + " load files with `tacit load`, the console or REST.");
    }
    return Outcome.done(first);
  }

  private static String variable(String words) {
    return words
        .toLowerCase(Locale.ROOT)
        .replaceFirst("^\\w+ ?", "")
        .replace("transaction isolation level", "transaction_isolation")
        .replace("time zone", "timezone");
  }

  /** The tokens without their quotes, and a space apart unless a dot joins them. */
  private static String words(PgSql sql) {
    return sql.tokens.stream()
        .map(token -> token.text().replaceAll("^['\"]|['\"]$", ""))
        .collect(Collectors.joining(" "))
        .replace(" . ", ".");
  }
}
