package dev.tacit.gateway.pg;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.tacit.sql.algebra.SqlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A COPY between a table or a query and the client. */
final class CopyStatement {
  /** Empty for a query. */
  final String table;

  final PgSql query;
  final boolean fromClient;
  final boolean binary;
  final boolean csv;
  final boolean header;
  final char delimiter;
  final char quote;
  final char escape;
  final String nullText;

  /** The columns of each FORCE option, where * stands for all. */
  private final SetMultimap<String, String> forced = HashMultimap.create();

  CopyStatement(PgSql sql) {
    Words words = new Words(sql);
    words.take();
    if (words.accept("(")) {
      table = "";
      query = words.enclosed();
    } else {
      table = words.take().text() + (words.accept(".") ? "." + words.take().text() : "");
      query = PgSql.of("SELECT " + (words.accept("(") ? columns(words) : "*") + " FROM " + table);
    }
    fromClient = !table.isEmpty() && words.accept("FROM");
    if (!fromClient) {
      words.expect("TO");
    }
    if (!words.accept("STDIN", "STDOUT")) {
      throw new PgException(
          "42501",
          "The gateway opens no file and runs no program. Use STDIN or STDOUT, as psql's \\copy"
              + " does.");
    } else if (!Executor.isQuery(query)) {
      throw PgException.unsupported("COPY takes a table or a query. Run the change by itself.");
    }
    Map<String, String> given = options(words);
    String format = given.getOrDefault("format", "text");
    binary = format.equals("binary");
    csv = format.equals("csv");
    header = given.getOrDefault("header", "").matches("true|on|1");
    delimiter = character(given.getOrDefault("delimiter", csv ? "," : "\t"));
    quote = character(given.getOrDefault("quote", "\""));
    escape = character(given.getOrDefault("escape", String.valueOf(quote)));
    nullText = given.getOrDefault("null", csv ? "" : "\\N");
    require(
        format.matches("text|csv|binary")
            && given.getOrDefault("header", "0").matches("true|false|on|off|[01]")
            && given.getOrDefault("encoding", "utf8").matches("(?i)utf-?8"),
        "COPY's format is text, csv or binary, its header true or false, and its encoding UTF8.");
    require(
        csv
            || (forced.isEmpty()
                && !given.containsKey("quote")
                && !given.containsKey("escape")
                && !(binary && header)),
        "These options of COPY are for csv.");
    require(
        nullText.indexOf(delimiter) < 0
            && (csv ? delimiter != quote : !String.valueOf(delimiter).matches("[a-z0-9.\\\\]")),
        "COPY's delimiter could be taken for a part of a value.");
  }

  private static String columns(Words words) {
    List<String> names = new ArrayList<>();
    do {
      names.add(SqlWriter.name(words.take().value()));
    } while (words.accept(","));
    words.expect(")");
    return String.join(", ", names);
  }

  /** Takes those in parentheses, and the older form without. */
  private Map<String, String> options(Words words) {
    Map<String, String> given = new HashMap<>();
    words.accept("WITH");
    boolean listed = words.accept("(");
    while (!(listed ? words.accept(")") : words.atEnd())) {
      String option = words.take().value();
      switch (option) {
        case "csv", "binary" -> given.put("format", option);
        case "format", "delimiter", "null", "quote", "escape", "encoding" -> {
          words.accept("AS");
          given.put(option, words.take().value());
        }
        case "header", "freeze" ->
            given.put(
                option,
                listed && !words.sees(",", ")")
                    ? words.take().value().toLowerCase(Locale.ROOT)
                    : "true");
        case "force_quote", "force_null", "force_not_null" -> force(option, words);
        case "force" ->
            force("force_" + (words.accept("NOT") ? "not_" : "") + words.take().value(), words);
        default ->
            throw PgException.unsupported(
                "COPY has an option that the gateway lacks, or a WHERE. Leave it out.");
      }
      words.accept(",");
    }
    words.end();
    return given;
  }

  private void force(String option, Words words) {
    boolean listed = words.accept("(");
    do {
      forced.put(option, words.take().value().toLowerCase(Locale.ROOT));
    } while (!forced.containsEntry(option, "*") && words.accept(","));
    if (listed) {
      words.expect(")");
    }
  }

  /** {@code option} is force_quote, force_null or force_not_null. */
  boolean forces(String option, String column) {
    return forced.containsEntry(option, "*")
        || forced.containsEntry(option, column.toLowerCase(Locale.ROOT));
  }

  private static char character(String text) {
    require(
        text.matches("[\\x01-\\x7f&&[^\\r\\n]]"),
        "COPY's delimiter, quote and escape are each one ASCII character.");
    return text.charAt(0);
  }

  private static void require(boolean condition, String rule) {
    if (!condition) {
      throw new PgException("22023", rule + " Correct its options.");
    }
  }
}
