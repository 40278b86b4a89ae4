package dev.tacit.gateway.pg;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.parse.SqlText.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One statement of a PostgreSQL client, respelled with {@code ?} marks. */
final class PgSql {
  private static final int MOST_PARAMETERS = 65_535;
  private static final Pattern WHOLE_TYPES =
      Pattern.compile(
          "(?i)(small|big)?int([248]|eger)?|numeric|decimal|text|varchar|uuid|bool(ean)?");

  final String text;
  private final String source;
  final List<Token> tokens;
  final boolean returnsRows;

  /** For each {@code ?}, the index of its {@code $n}. */
  final List<Integer> marks = new ArrayList<>();

  /** The indexes of the parameters that are arrays. */
  final Set<Integer> lists = new HashSet<>();

  /** Those of them that are cast to whole numbers, which PostgreSQL would round. */
  private final Set<Integer> wholeLists = new HashSet<>();

  private PgSql(String source, List<Token> tokens) {
    this.tokens = tokens;
    this.source = source;
    StringBuilder respelled = new StringBuilder();
    int copied = tokens.get(0).start();
    for (int i = 0; i < tokens.size(); ) {
      // After <, > or !, the = is half of another operator.
      boolean any = matches(i, "=", "ANY", "(") && !(i > 0 && tokens.get(i - 1).is("<", ">", "!"));
      boolean all = matches(i, "<", ">", "ALL", "(") || matches(i, "!", "=", "ALL", "(");
      int inside = i + (any ? 3 : 4);
      int close = any || all ? endOfArray(inside) : -1;
      boolean list = close > 0;
      int length = list ? close + 1 - i : matches(i, "$", "") ? 2 : 0;
      if (length > 0) {
        int index =
            index(tokens.get(1 + (!list ? i : matches(inside, "CAST") ? inside + 2 : inside)));
        marks.add(index);
        if (list) {
          lists.add(index);
        }
        if (list
            && tokens.subList(inside, close).stream()
                .anyMatch(token -> token.text().matches("(?i).*int.*"))) {
          wholeLists.add(index);
        }
        respelled.append(source, copied, tokens.get(i).start());
        respelled.append(list ? (all ? " NOT IN (?)" : " IN (?)") : "?");
        copied = tokens.get(i + length - 1).end();
      }
      i += Math.max(1, length);
    }
    text = respelled.append(source, copied, tokens.get(tokens.size() - 1).end()).toString();
    returnsRows = SqlText.returnsRows(text);
  }

  /**
   * The place of the parenthesis after a parameter that stands alone, or else -1. It may be cast to
   * an array of a type that cuts no value, since its items take their column's type anyway.
   */
  private int endOfArray(int from) {
    boolean call = matches(from, "CAST", "(", "$", "", "AS");
    int type = from + (call ? 5 : 4);
    if (matches(from, "$", "", ")")) {
      return from + 2;
    } else if ((call || matches(from, "$", "", ":", ":"))
        && matches(type, "", "[", "]", ")")
        && WHOLE_TYPES.matcher(tokens.get(type).text()).matches()) {
      return !call ? type + 3 : matches(type + 4, ")") ? type + 4 : -1;
    }
    return -1;
  }

  /** The statements of a text, without the empty ones. */
  static List<PgSql> split(String source) {
    SqlLimit.CHARACTERS.require(source.length());
    List<Token> tokens = SqlText.tokens(source).toList();
    List<PgSql> statements = new ArrayList<>();
    int first = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      if (i == tokens.size() || tokens.get(i).is(";")) {
        if (i > first) {
          statements.add(new PgSql(source, tokens.subList(first, i)));
        }
        first = i + 1;
      }
    }
    return statements;
  }

  static PgSql of(String statement) {
    return split(statement).get(0);
  }

  PgSql part(int from, int to) {
    return new PgSql(source, tokens.subList(from, to));
  }

  String verb() {
    return tokens.get(0).text().toUpperCase(Locale.ROOT);
  }

  /** What its parameters belong to: the query of DECLARE or EXPLAIN, or else itself. */
  PgSql subject() {
    return verb().equals("DECLARE")
        ? Portals.Declaration.of(this).query()
        : verb().equals("EXPLAIN") ? explained() : this;
  }

  private PgSql explained() {
    Words words = new Words(this);
    words.take();
    words.accept("VERBOSE");
    if (!words.sees("SELECT", "WITH", "VALUES", "TABLE")) {
      throw PgException.unsupported(
          "EXPLAIN takes a query and no options, and runs nothing. Write EXPLAIN SELECT.");
    }
    return words.rest();
  }

  private static int index(Token number) {
    int index = number.text().matches("\\d{1,5}") ? Integer.parseInt(number.text()) - 1 : -1;
    if (index < 0 || index >= MOST_PARAMETERS) {
      throw new PgException("42P02", "There is no such parameter. Number them from $1.");
    }
    return index;
  }

  /** Whether these tokens come from that place on; the empty text stands for any. */
  boolean matches(int from, String... pattern) {
    return from + pattern.length <= tokens.size()
        && IntStream.range(0, pattern.length)
            .allMatch(i -> pattern[i].isEmpty() || tokens.get(from + i).is(pattern[i]));
  }

  /** What the INSERTs of one batch share: all before their values. */
  String head() {
    return tokens.stream()
        .takeWhile(token -> !token.is("VALUES"))
        .map(Token::text)
        .collect(Collectors.joining(" "));
  }

  int parameters() {
    return marks.stream().mapToInt(index -> index + 1).max().orElse(0);
  }

  /** Puts the values of {@code $1, $2, ...} in the order of the marks. */
  List<@Nullable Object> arrange(List<@Nullable Object> values) {
    if (values.size() < parameters()) {
      throw new PgException("42P02", "A parameter has no value. Bind one for each $n.");
    }
    for (int index : wholeLists) {
      if (values.get(index) instanceof List<?> items
          && items.stream()
              .anyMatch(item -> item != null && !item.toString().matches("\\s*[+-]?\\d+\\s*"))) {
        throw new PgException(
            "22P02", "An array that is cast to whole numbers has another value. Round it first.");
      }
    }
    List<@Nullable Object> arranged = new ArrayList<>();
    marks.forEach(index -> arranged.add(values.get(index)));
    return arranged;
  }
}
