package dev.tacit.files;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. Each method returns a changed copy. Column names match ignoring case, and
 * what is left unset is taken from the file.
 */
public final class FileOptions {
  public static final FileOptions DEFAULT = new FileOptions();

  private static final String FLAGS =
      "columns, type, null, date-format, decimal, encoding, delimiter, quote, header, skip,"
          + " skip-last and empty-rows";
  private static final int MAX_SKIPPED = 100_000;

  // Set only on a copy, before it is returned.
  List<String> columns = List.of();
  Map<String, String> types = Map.of();
  List<String> nulls = List.of();
  @Nullable DatePattern datePattern;
  @Nullable DecimalMark decimal;
  Charset encoding = StandardCharsets.UTF_8;
  @Nullable String delimiter;
  @Nullable Boolean quoted;
  List<String> header = List.of();
  @Nullable Integer skip;
  @Nullable Integer skipLast;
  @Nullable Boolean keepEmptyRows;
  List<Column> existing = List.of();

  private FileOptions() {}

  /**
   * Sets an option as its flag of {@code tacit load} does. A repeat of columns, header, type or
   * null adds to it.
   *
   * @param flag without its dashes
   */
  public FileOptions with(String flag, String value) {
    return switch (flag) {
      case "columns" -> columns(concat(columns, List.of(value.split(",", 0))));
      case "type" -> type(value);
      case "null" -> changed(copy -> copy.nulls = concat(nulls, List.of(value)));
      case "date-format" -> changed(copy -> copy.datePattern = DatePattern.parse(value));
      case "decimal" -> changed(copy -> copy.decimal = DecimalMark.parse(value));
      case "encoding" -> changed(copy -> copy.encoding = charset(value));
      case "delimiter" -> changed(copy -> copy.delimiter = delimiter(value));
      case "quote" -> changed(copy -> copy.quoted = either(flag, value, "double", "none"));
      case "header" -> changed(copy -> copy.header = concat(header, List.of(value.split(",", -1))));
      case "skip" -> changed(copy -> copy.skip = count(flag, value));
      case "skip-last" -> changed(copy -> copy.skipLast = count(flag, value));
      case "empty-rows" ->
          changed(copy -> copy.keepEmptyRows = either(flag, value, "keep", "skip"));
      default ->
          throw Refusals.badOption(
              "There is no file option " + Cell.quote(flag) + ". The options are " + FLAGS + ".");
    };
  }

  /** Loads only these columns, in this order; all if there are none. */
  public FileOptions columns(List<String> names) {
    return changed(copy -> copy.columns = List.copyOf(names));
  }

  /** Gives a column a SQL type, in place of the inferred one. */
  public FileOptions type(String column, String sqlType) {
    Map<String, String> given = new LinkedHashMap<>(types);
    given.put(column, sqlType);
    return changed(copy -> copy.types = given);
  }

  private FileOptions type(String assignment) {
    int equals = assignment.lastIndexOf('=');
    if (equals < 0) {
      throw bad("type", assignment, "Write it as COLUMN=TYPE");
    }
    return type(assignment.substring(0, equals), assignment.substring(equals + 1));
  }

  /** Reads the file as more rows of a table with these columns. */
  public FileOptions appendingTo(List<Column> table) {
    return changed(copy -> copy.existing = List.copyOf(table));
  }

  /** Refuses the options that shape delimited text, which this format would ignore. */
  void refuseLayout(String format) {
    if (!header.isEmpty()
        || Stream.of(delimiter, quoted, skip, skipLast, keepEmptyRows).anyMatch(Objects::nonNull)) {
      throw Refusals.badOption(
          "The file is "
              + format
              + ", which takes no --delimiter, --quote, --header, --skip, --skip-last or"
              + " --empty-rows. Leave them out.");
    }
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name.strip());
    } catch (IllegalArgumentException e) {
      throw bad("encoding", name, "Use a name such as utf-8, windows-1252 or utf-16le");
    }
  }

  private static String delimiter(String value) {
    String text =
        switch (value.toLowerCase(Locale.ROOT)) {
          case "comma" -> ",";
          case "semicolon" -> ";";
          case "tab", "\\t" -> "\t";
          case "bar", "pipe" -> "|";
          default -> value;
        };
    if (!text.matches("[^\"\\r\\n\\p{Alnum}]{1,4}")) {
      throw bad("delimiter", value, "Use comma, semicolon, tab, bar, or the sign itself");
    }
    return text;
  }

  private static boolean either(String flag, String value, String yes, String no) {
    if (!value.equalsIgnoreCase(yes) && !value.equalsIgnoreCase(no)) {
      throw bad(flag, value, "Use " + yes + " or " + no);
    }
    return value.equalsIgnoreCase(yes);
  }

  private static int count(String flag, String value) {
    if (!value.matches("\\d{1,6}") || Integer.parseInt(value) > MAX_SKIPPED) {
      throw bad(flag, value, "Use a number from 0 to " + MAX_SKIPPED);
    }
    return Integer.parseInt(value);
  }

  static TacitException bad(String flag, String value, String remedy) {
    return Refusals.badOption(
        "--" + flag + " cannot be " + Cell.quote(value) + ". " + remedy + ".");
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private FileOptions changed(Consumer<FileOptions> change) {
    FileOptions copy = new FileOptions();
    copy.columns = columns;
    copy.types = types;
    copy.nulls = nulls;
    copy.datePattern = datePattern;
    copy.decimal = decimal;
    copy.encoding = encoding;
    copy.delimiter = delimiter;
    copy.quoted = quoted;
    copy.header = header;
    copy.skip = skip;
    copy.skipLast = skipLast;
    copy.keepEmptyRows = keepEmptyRows;
    copy.existing = existing;
    change.accept(copy);
    return copy;
  }
}
