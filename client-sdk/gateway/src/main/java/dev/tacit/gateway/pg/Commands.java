package dev.tacit.gateway.pg;

import dev.tacit.sql.parse.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The statements about a connection itself. A transaction block can only read, and each of its
 * statements sees what is committed, which is all that READ COMMITTED promises.
 */
final class Commands {
  private static final Pattern SET =
      Pattern.compile(
          "set (?:session )?(time zone|[\\w.]+)(?: to| =|(?<=zone)) (.*)",
          Pattern.CASE_INSENSITIVE);
  private static final Set<String> WORDS =
      Set.of(
          "BEGIN",
          "START",
          "COMMIT",
          "END",
          "ROLLBACK",
          "ABORT",
          "SAVEPOINT",
          "RELEASE",
          "SET",
          "RESET",
          "SHOW",
          "DISCARD",
          "DEALLOCATE",
          "COPY",
          "DECLARE",
          "PREPARE",
          "LISTEN");

  final Variables variables;
  private final Consumer<String> deallocate;
  private String zoneBeforeBlock = "";

  /** As the protocol has it: I for idle, T in a block, and E in one that has failed. */
  char status = 'I';

  /** {@code deallocate} forgets the prepared statement of that name, or {@code all}. */
  Commands(Variables variables, Consumer<String> deallocate) {
    this.variables = variables;
    this.deallocate = deallocate;
  }

  static boolean covers(PgSql sql) {
    return WORDS.contains(SqlText.firstWord(sql.text));
  }

  static List<Replies.Field> fields(PgSql sql) {
    return sql.matches(0, "SHOW")
        ? List.of(new Replies.Field(variable(words(sql)), PgType.TEXT))
        : List.of();
  }

  void failed() {
    status = status == 'I' ? 'I' : 'E';
  }

  void requireUsable(PgSql sql) {
    if (status == 'E' && !sql.tokens.get(0).is("COMMIT", "END", "ROLLBACK", "ABORT")) {
      throw new PgException("25P02", "A statement in this transaction failed. Run ROLLBACK.");
    }
  }

  void requireWritable() {
    if (variables.readOnly()) {
      throw new PgException(
          "25006", "The connection is read-only. Run SET " + Variables.READ_ONLY + " = off.");
    }
    if (status != 'I') {
      throw new PgException(
          "25006",
          "Tacit has no transactions, so a change cannot be rolled back. Turn autocommit on; each"
              + " change is then made whole or not at all.");
    }
  }

  Outcome run(PgSql sql) {
    String words = words(sql);
    String lower = words.toLowerCase(Locale.ROOT);
    String first = SqlText.firstWord(sql.text);
    Matcher set = SET.matcher(words);
    if (lower.matches(
        "(begin|start transaction|set (session characteristics as )?transaction)\\b.*")) {
      if (lower.matches(".*(serializable|repeatable).*")) {
        throw PgException.unsupported("Each statement sees what is committed. Use READ COMMITTED.");
      }
      if (lower.matches("set session .*read (only|write).*")) {
        variables.set(Variables.READ_ONLY, lower.contains("read only") ? "on" : "off");
      }
      zoneBeforeBlock = status == 'I' ? variables.show("timezone") : zoneBeforeBlock;
      status = first.equals("SET") ? status : 'T';
      return Outcome.done(first.equals("SET") ? first : "BEGIN");
    } else if (lower.matches("(commit|end|rollback|abort)( work| transaction)?")) {
      boolean commits = status != 'E' && lower.matches("(commit|end).*");
      if (!commits && status != 'I') {
        variables.set("timezone", zoneBeforeBlock);
      }
      status = 'I';
      return Outcome.done(commits ? "COMMIT" : "ROLLBACK");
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
              + " is not supported. There are no savepoints, cursors or COPY: bind parameters, and"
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
