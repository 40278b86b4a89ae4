package dev.tacit.sdk.change;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import dev.tacit.sdk.log.Corrections;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.OpenTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of an encrypted table back, a chunk at a time and only in the columns that are
 * asked for.
 */
final class StoredRows {
  final OpenTable table;
  private final Map<Integer, Coding> codings = new HashMap<>();

  private final Map<Integer, List<@Nullable Object>> lastPages = new HashMap<>();

  StoredRows(OpenTable table) {
    this.table = table;
  }

  /** The position of the flag that says a row is live. */
  int live() {
    return table.shape.columns().size();
  }

  Set<Integer> allColumns() {
    return IntStream.rangeClosed(0, live()).boxed().collect(Collectors.toSet());
  }

  Coding coding(int column) {
    return codings.computeIfAbsent(column, table::coding);
  }

  /** It is fetched once, so that a refused change makes no request more than another. */
  List<@Nullable Object> lastPage(int column) {
    return lastPages.computeIfAbsent(column, table::lastPage);
  }

  List<List<@Nullable Object>> chunk(int chunk, Set<Integer> columns) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int column : new TreeSet<>(columns)) {
      List<@Nullable Object> values = table.values(chunk, column);
      for (int row = 0; row < values.size(); row++) {
        if (row == rows.size()) {
          rows.add(Arrays.asList(new Object[live() + 1]));
        }
        rows.get(row).set(column, values.get(row));
      }
    }
    return rows;
  }

  /**
   * The rows that have not been deleted, those of the log included. Each pass over them fetches the
   * chunks again.
   */
  Iterable<NumberedRow> numbered(Set<Integer> columns) {
    Corrections log = table.corrections();
    return Iterables.concat(
        Iterables.filter(stored(columns), row -> !log.removed().containsKey(row.number())),
        log.added());
  }

  /** The same, with their values alone. */
  Iterable<List<@Nullable Object>> live(Set<Integer> columns) {
    return Iterables.transform(numbered(columns), NumberedRow::values);
  }

  /** The same as if the log were empty. */
  Iterable<NumberedRow> stored(Set<Integer> columns) {
    Set<Integer> read = new HashSet<>(columns);
    read.add(live());
    return FluentIterable.from(IntStream.range(0, table.chunks()).boxed().toList())
        .transformAndConcat(
            chunk -> {
              List<List<@Nullable Object>> rows = chunk(chunk, read);
              long first = (long) chunk * table.key.ring().slots();
              return IntStream.range(0, rows.size())
                  .filter(row -> Objects.equals(rows.get(row).get(live()), true))
                  .mapToObj(row -> new NumberedRow(first + row, rows.get(row).subList(0, live())))
                  .toList();
            });
  }
}
