package dev.tacit.cli;

import dev.tacit.sdk.LoadOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code tacit load} that say how to read the file. The SDK checks their values. */
final class FileFlags {
  @Option(names = "--columns", paramLabel = "A,B", description = "Load only these columns.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "Set a column's type. Repeatable.")
  private List<String> types = new ArrayList<>();

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "Read this text as NULL. Repeatable.")
  private List<String> nulls = new ArrayList<>();

  @Option(
      names = "--date-format",
      paramLabel = "STRPTIME",
      description = "How dates are written, such as %%m/%%d/%%Y.")
  private @Nullable String dateFormat;

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "The decimal mark, where the numbers do not show it.")
  private @Nullable String decimal;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Of text with no byte order mark, such as windows-1252 (default: utf-8).")
  private @Nullable String encoding;

  @Option(
      names = "--delimiter",
      paramLabel = "SIGN",
      description = "What parts fields: comma, semicolon, tab, bar, or the sign itself.")
  private @Nullable String delimiter;

  @Option(
      names = "--quote",
      paramLabel = "double|none",
      description = "With none, double quotes are plain text.")
  private @Nullable String quote;

  @Option(
      names = "--header",
      paramLabel = "A,B",
      description = "Name the columns of a file that has no header.")
  private @Nullable String header;

  @Option(names = "--skip", paramLabel = "N", description = "The table starts after N lines.")
  private @Nullable String skip;

  @Option(
      names = "--skip-last",
      paramLabel = "N",
      description = "Leave out the last N rows, such as totals.")
  private @Nullable String skipLast;

  @Option(
      names = "--empty-rows",
      paramLabel = "skip|keep",
      description = "With keep, a row of empty fields is a row of NULLs.")
  private @Nullable String emptyRows;

  LoadOptions options() {
    LoadOptions options = LoadOptions.DEFAULT;
    options = withAll(options, "columns", columns);
    options = withAll(options, "type", types);
    options = withAll(options, "null", nulls);
    options = with(options, "date-format", dateFormat);
    options = with(options, "decimal", decimal);
    options = with(options, "encoding", encoding);
    options = with(options, "delimiter", delimiter);
    options = with(options, "quote", quote);
    options = with(options, "header", header);
    options = with(options, "skip", skip);
    options = with(options, "skip-last", skipLast);
    return with(options, "empty-rows", emptyRows);
  }

  private static LoadOptions withAll(LoadOptions options, String flag, List<String> values) {
    LoadOptions changed = options;
    for (String value : values) {
      changed = changed.with(flag, value);
    }
    return changed;
  }

  private static LoadOptions with(LoadOptions options, String flag, @Nullable String value) {
    return value == null ? options : options.with(flag, value);
  }
}
