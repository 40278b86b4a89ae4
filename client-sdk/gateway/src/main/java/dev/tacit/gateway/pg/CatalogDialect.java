package dev.tacit.gateway.pg;

import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.parse.SqlText.Token;
import dev.tacit.sql.type.Conversions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Respells a query of PostgreSQL's catalog for DuckDB and the definitions in catalog.sql. */
final class CatalogDialect {
  private static final int MOST_DEPTH = 100;
  private static final int LONGEST_CAST = 500;
  private static final Set<String> OPERATORS =
      words(":: <> != <= >= || !~ ~* !~* ~~ !~~ -> ->> @> <@ && << >>");
  private static final Set<String> CLAUSES =
      words("select from where group having order limit values");

  /** A parenthesis after one of these starts no call. */
  private static final Set<String> KEYWORDS =
      words(
          "select from where having values and or not in on using join as when then else case by"
              + " distinct union all any some except intersect lateral between like ilike over"
              + " filter limit offset");

  private static final Set<String> TEXT_TYPES =
      words(
          "text varchar name \"char\" regproc regprocedure regrole information_sql_identifier"
              + " information_character_data");
  private static final Set<String> OID_TYPES = words("regclass regtype regnamespace");
  private static final Set<String> SET_FUNCTIONS = words("unnest pg_get_keywords");
  private static final Pattern FUNCTION_COLUMN =
      Pattern.compile("(?i)(\\w+\\.)?typ(input|output|receive|send)");
  private static final Map<String, String> BARE_CALLS =
      Map.of(
          "user",
          "current_user",
          "current_user",
          "current_user",
          "session_user",
          "current_user",
          "current_role",
          "current_user",
          "current_catalog",
          "current_database",
          "current_schema",
          "current_schema");
  private static final Item NOTHING = new Item("");

  private final Queue<Token> tokens;
  private final Iterator<@Nullable Object> arguments;

  /**
   * A token, or several that bind tightly.
   *
   * @param label the name that PostgreSQL gives its column, if DuckDB's would differ
   * @param oidType that of a number which shows as a name
   */
  private record Item(String text, @Nullable String label, @Nullable String oidType) {
    Item(String text) {
      this(text, null, null);
    }

    String word() {
      return text.toLowerCase(Locale.ROOT);
    }

    Item shown() {
      return oidType == null
          ? this
          : new Item("tacit_" + oidType + "_name(" + text + ")", label, null);
    }
  }

  private CatalogDialect(String sql, List<@Nullable Object> arguments) {
    this.tokens = new ArrayDeque<>(SqlText.tokens(sql).toList());
    this.arguments = arguments.iterator();
  }

  /** The arguments take the places of the {@code ?} marks. */
  static String respell(String sql, List<@Nullable Object> arguments) {
    return join(new CatalogDialect(sql, arguments).items(0));
  }

  static boolean isBareCall(String word) {
    return BARE_CALLS.containsKey(word);
  }

  /** A list gives what stands between the parentheses of IN or VALUES. */
  static String literal(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.isEmpty()
          ? "SELECT NULL LIMIT 0"
          : items.stream().map(CatalogDialect::literal).collect(Collectors.joining(", "));
    }
    return value == null
        ? "NULL"
        : value instanceof Number || value instanceof Boolean
            ? "(" + value + ")"
            : SqlWriter.quote(Conversions.text(value));
  }

  private static Set<String> words(String list) {
    return Set.of(list.split(" "));
  }

  private static String join(List<Item> items) {
    return items.stream().map(Item::text).collect(Collectors.joining(" "));
  }

  /** Up to the parenthesis that closes them, or the end. */
  private List<Item> items(int depth) {
    requireSimple(depth <= MOST_DEPTH);
    List<Item> items = new ArrayList<>();
    while (!tokens.isEmpty() && (depth == 0 || !accept(")"))) {
      Item last = items.isEmpty() ? NOTHING : items.get(items.size() - 1);
      Token token = tokens.remove();
      if (token.is("(")) {
        List<Item> inner = items(depth + 1);
        if (last.text.matches("\\w+") && !KEYWORDS.contains(last.word())) {
          items.set(items.size() - 1, call(last.word(), inner));
        } else {
          items.add(group(last, inner));
        }
      } else if (token.is("COLLATE") && !tokens.isEmpty()) {
        name(tokens.remove());
      } else if (OPERATORS.contains(last.text + token.text())) {
        items.set(items.size() - 1, new Item(last.text + token.text()));
      } else if (last.text.equals("::") && items.size() > 1) {
        items.remove(items.size() - 1);
        items.add(
            cast(
                items.remove(items.size() - 1),
                name(token) + (accept("[") && accept("]") ? "[]" : "")));
      } else {
        items.add(item(token, last));
      }
    }
    return inClauses(items);
  }

  private static void requireSimple(boolean simple) {
    if (!simple) {
      throw new PgException("54001", "The query is nested too deeply. Simplify it.");
    }
  }

  private boolean accept(String symbol) {
    return !tokens.isEmpty() && tokens.element().is(symbol) && tokens.remove().is(symbol);
  }

  /** With the parts that dots join to it. */
  private String name(Token first) {
    StringBuilder name = new StringBuilder(first.text());
    while (accept(".") && !tokens.isEmpty()) {
      name.append('.').append(tokens.remove().text());
    }
    return name.toString()
        .replaceFirst("(?i)^\"?pg_catalog\"?\\.", "")
        .replaceFirst("(?i)^\"?information_schema\"?\\.(?=_)", "")
        .replaceFirst("(?i)^\"?information_schema\"?\\.(\"?)", "$1information_");
  }

  private Item item(Token token, Item last) {
    String text =
        token.is("?") && arguments.hasNext()
            ? literal(arguments.next())
            : token.constant() && token.isQuoted()
                ? SqlWriter.quote(token.value())
                : token.constant() || !token.text().matches("(?s)[\\w\"].*")
                    ? token.text()
                    : name(token);
    String word = text.toLowerCase(Locale.ROOT);
    if (isBareCall(word)
        && !last.word().equals("as")
        && (tokens.isEmpty() || !tokens.element().is("("))) {
      return new Item("tacit_" + BARE_CALLS.get(word) + "()", word, null);
    }
    return new Item(text);
  }

  private static Item group(Item before, List<Item> inner) {
    boolean list =
        Set.of("any", "all", "some").contains(before.word())
            && inner.size() == 1
            && inner.get(0).text.matches("(?s)'\\{.*}'");
    return new Item("(" + (list ? cast(inner.get(0), "text[]").text : join(inner)) + ")");
  }

  private static Item call(String function, List<Item> inner) {
    int size = inner.size();
    if (function.equals("operator")) {
      return new Item(join(inner));
    } else if (function.equals("cast") && size > 2 && inner.get(size - 2).word().equals("as")) {
      return cast(
          size == 3 ? inner.get(0) : group(NOTHING, inner.subList(0, size - 2)),
          inner.get(size - 1).text);
    }
    String own =
        CatalogDefinitions.has("tacit_" + function)
            ? "tacit_" + function
            : function.equals("json_build_object") ? "json_object" : function;
    String type = function.replaceFirst("^to_", "");
    String text = own + "(" + join(inner) + ")";
    return new Item(
        function.equals("generate_series") ? "unnest(" + text + ")" : text,
        function,
        OID_TYPES.contains(type) ? type : null);
  }

  private static Item cast(Item value, String written) {
    String type = written.toLowerCase(Locale.ROOT);
    String column =
        value.text.matches("[\\w.]+")
            ? value.word().replaceFirst(".*\\.", "")
            : type.replaceAll("\\W", "");
    String label = Objects.requireNonNullElse(value.label, column);
    if (OID_TYPES.contains(type)) {
      // Each such cast writes its value twice.
      requireSimple(value.text.length() <= LONGEST_CAST);
      // A column holds a number, and anything else may be a name.
      return value.text.matches("[\\w.\"]+") || value.oidType != null
          ? new Item(value.text, label, type)
          : new Item("own_found(tacit_to_%s(%2$s), %2$s)".formatted(type, value.text), label, type);
    }
    String element = type.replace("[]", "");
    boolean toText = TEXT_TYPES.contains(element);
    String text = toText ? value.shown().text : value.text;
    return new Item(
        (type.endsWith("[]") ? text.replaceFirst("(?s)^'\\{(.*)}'$", "'[$1]'") : text)
            + "::"
            + (toText ? type.replace(element, "text") : written),
        label,
        null);
  }

  /** Applies what depends on an item's clause and its neighbours. */
  private static List<Item> inClauses(List<Item> items) {
    List<Item> respelled = new ArrayList<>();
    String clause = "";
    for (int i = 0; i < items.size(); ) {
      Item item = items.get(i);
      String before = at(items, i - 1).word();
      String after = at(items, i + 1).word();
      int length = 1;
      clause = CLAUSES.contains(item.word()) && !before.equals("distinct") ? item.word() : clause;
      if (clause.equals("select")
          && item.label != null
          && before.matches("select|distinct|,")
          && after.matches("|,|from|as|union|where")) {
        item =
            new Item(
                item.shown().text
                    + (after.equals("as") ? "" : " AS " + SqlWriter.name(item.label)));
      } else if (item.label != null && at(items, i + 2).word().startsWith("ordinality")) {
        item = item.text.startsWith("unnest") ? item : new Item("unnest([" + item.text + "])");
      } else if (clause.equals("from")
          && item.label != null
          && before.matches("from|,|join|lateral")) {
        int named = after.equals("as") ? 2 : 1;
        Item alias = at(items, i + named);
        // In PostgreSQL the alias of a function names its one column too.
        boolean names =
            alias.text.matches("(?i)(?!(left|inner|cross|order|group)$)\\w+")
                && !KEYWORDS.contains(alias.word())
                && !item.label.equals("pg_get_keywords");
        item =
            new Item(
                (SET_FUNCTIONS.contains(item.label) ? item.text : "(SELECT " + item.text + ")")
                    + (names ? " AS " + alias.text + "(" + alias.text + ")" : ""));
        length += names ? named : 0;
      } else if (item.text.matches("!?~\\*?") && i > 0 && !after.isEmpty()) {
        item = matching(item.text, at(items, i + 1));
        length = 2;
      } else if (item.word().matches("i?like|!?~~")) {
        for (length = 2; at(items, i + length).text.equals("||"); ) {
          length += 2;
        }
        // DuckDB has no escape unless one is named.
        item =
            new Item(
                item.text.replace("!", "NOT ").replace("~~", "LIKE")
                    + " "
                    + join(items.subList(i + 1, Math.min(items.size(), i + length)))
                    + (at(items, i + length).word().equals("escape") ? "" : " ESCAPE '\\'"));
      } else if (item.word().equals("similar")) {
        throw PgException.unsupported("The catalog has no SIMILAR TO. Use LIKE or ~.");
      } else if (item.text.equals("0")
          && FUNCTION_COLUMN.matcher(at(items, i - 2).text).matches()) {
        item = new Item("'-'");
      } else if (item.text.matches("'\\{[\\d,]*}'") && before.matches("=|<>")) {
        item = cast(item, "bigint[]");
      }
      respelled.add(item);
      i += length;
    }
    return respelled;
  }

  /** PostgreSQL's ~ finds a part of the text, and DuckDB's matches the whole. */
  private static Item matching(String operator, Item pattern) {
    return new Item(
        "%s ('(?s%s).*(?:' || %s || ').*')"
            .formatted(operator.replace("*", ""), operator.endsWith("*") ? "i" : "", pattern.text));
  }

  private static Item at(List<Item> items, int index) {
    return index >= 0 && index < items.size() ? items.get(index) : NOTHING;
  }
}
