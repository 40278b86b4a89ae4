package dev.tacit.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows as text, in columns as wide as their widest cell. */
final class Table<T> {
  private final String title;
  private final List<T> rows;
  private final List<List<String>> columns = new ArrayList<>();

  Table(String title, List<T> rows) {
    this.title = title;
    this.rows = List.copyOf(rows);
  }

  /** Adds a column set to the left. */
  Table<T> text(String heading, Function<T, String> cell) {
    return add(heading, cell, "-");
  }

  /** Adds a column set to the right, with that many decimals. */
  Table<T> number(String heading, int decimals, ToDoubleFunction<T> cell) {
    String format = "%,." + decimals + "f";
    return add(heading, row -> String.format(Locale.ROOT, format, cell.applyAsDouble(row)), "");
  }

  private Table<T> add(String heading, Function<T, String> cell, String alignment) {
    List<String> cells = Stream.concat(Stream.of(heading), rows.stream().map(cell)).toList();
    int width = cells.stream().mapToInt(String::length).max().orElseThrow();
    String format = "%" + alignment + width + "s";
    columns.add(cells.stream().map(format::formatted).toList());
    return this;
  }

  @Override
  public String toString() {
    return IntStream.rangeClosed(0, rows.size())
        .mapToObj(line -> columns.stream().map(column -> column.get(line)).toList())
        .map(cells -> String.join("  ", cells).stripTrailing())
        .collect(Collectors.joining("\n", title + "\n", ""));
  }
}
