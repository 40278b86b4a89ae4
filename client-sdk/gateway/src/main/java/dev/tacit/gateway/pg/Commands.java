package dev.tacit.gateway.pg;

import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.parse.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements about a connection itself. */
final class Commands {
  private static final Pattern SET =
      Pattern.compile(
          "set (?:session |(local) )?(time zone|[\\w.]+)(?: to| =|(?<=zone|role|names|schema))"
              + " (.*)",
          Pattern.CASE_INSENSITIVE);
  private static final Set<String> WORDS =
      Set.of(
          "SET",
          "RESET",
          "SHOW",
          "DISCARD",
          "DEALLOCATE",
          "PREPARE",
          "EXECUTE",
          "LISTEN",
          "UNLISTEN",
          "NOTIFY");
  private static final Map<String, String> SPELLINGS =
      Map.of(
          "time zone",
          "timezone",
          "names",
          "client_encoding",
          "schema",
          "search_path",
          "transaction isolation level",
          "transaction_isolation",
          "session authorization",
          "session_authorization");

  /** What pools send to undo things that a connection here never has. */
  private static final Pattern NOTHING_TO_DO =
      Pattern.compile(
          "unlisten .+|discard (plans|sequences|temp|temporary)|set session authorization"
              + " default|set constraints all immediate");

  final Variables variables;
  final TransactionBlock block;
  final AdvisoryLocks.Holder locks;
  final Portals portals = new Portals();
  final Named<Prepared> statements = new Named<>("26000", statement -> {});

  /** {@code control} runs a statement on the client's transaction. */
  Commands(Variables variables, AdvisoryLocks.Holder locks, Consumer<String> control) {
    this.variables = variables;
    this.locks = locks;
    this.block = new TransactionBlock(control, variables.undo, this::endTransaction);
  }

  static boolean covers(PgSql sql) {
    return WORDS.contains(sql.verb()) || SqlText.controlsTransaction(sql.text);
  }

  static List<Replies.Field> fields(PgSql sql) {
    if (!sql.matches(0, "SHOW")) {
      return List.of();
    }
    String name = variable(words(sql));
    return (name.equals("all") ? Stream.of("name", "setting", "description") : Stream.of(name))
        .map(column -> new Replies.Field(column, PgType.TEXT))
        .toList();
  }

  void requireWritable() {
    if (variables.readOnly()) {
      throw new PgException(
          "25006", "The connection is read-only. Run SET " + Variables.READ_ONLY + " = off.");
    }
  }

  /** Lets go of what lasts as long as a transaction, or outside one, as a request. */
  void endTransaction() {
    portals.endTransaction();
    variables.endTransaction();
    locks.unlockAll(true);
  }

  void discardAll() {
    portals.closeAll();
    statements.removeIf((name, statement) -> true);
    variables.reset("all", false);
    locks.unlockAll(false);
  }

  Outcome run(PgSql sql) {
    String words = words(sql);
    String lower = words.toLowerCase(Locale.ROOT);
    String first = sql.verb();
    Matcher set = SET.matcher(words);
    if (SqlText.controlsTransaction(sql.text)) {
      return Outcome.done(block.run(sql));
    } else if (lower.startsWith("set session characteristics as transaction ")) {
      Boolean readOnly =
          Parser.transaction(lower.replace("session characteristics as ", ""))
              .orElseThrow()
              .readOnly();
      if (readOnly != null) {
        variables.set(Variables.READ_ONLY, readOnly ? "on" : "off", false);
      }
    } else if (set.matches()) {
      String name = variable("set " + set.group(2));
      if (set.group(3).matches(name.equals("timezone") ? "(?i)default|local" : "(?i)default")) {
        variables.reset(name, set.group(1) != null);
      } else {
        variables.set(name, set.group(3).replace(" ,", ","), set.group(1) != null);
      }
    } else if (first.equals("SHOW")) {
      return new Outcome(first, fields(sql), shown(variable(words)));
    } else if (first.equals("RESET")) {
      variables.reset(variable(words), false);
    } else if (lower.equals("discard all")) {
      discardAll();
      return Outcome.done("DISCARD ALL");
    } else if (first.equals("DEALLOCATE")) {
      String name = lower.substring(lower.lastIndexOf(' ') + 1);
      statements.removeIf((own, statement) -> name.equals("all") || own.equalsIgnoreCase(name));
    } else if (!NOTHING_TO_DO.matcher(lower).matches()) {
      throw PgException.unsupported(
          "This form of "
              + first
              + " is not supported. There are no notifications, and only a driver can prepare a"
              + " statement: bind its parameters.");
    }
    return Outcome.done(first);
  }

  private List<List<@Nullable Object>> shown(String name) {
    return name.equals("all")
        ? variables.all().entrySet().stream()
            .map(one -> List.<@Nullable Object>of(one.getKey(), one.getValue(), ""))
            .toList()
        : List.of(List.of(variables.show(name)));
  }

  private static String variable(String words) {
    String name = words.toLowerCase(Locale.ROOT).replaceFirst("^\\w+ ?", "");
    return SPELLINGS.getOrDefault(name, name);
  }

  /** The tokens without their quotes, and a space apart unless a dot joins them. */
  private static String words(PgSql sql) {
    return sql.tokens.stream()
        .map(token -> token.isQuoted() ? token.value() : token.text())
        .collect(Collectors.joining(" "))
        .replace(" . ", ".");
  }
}
