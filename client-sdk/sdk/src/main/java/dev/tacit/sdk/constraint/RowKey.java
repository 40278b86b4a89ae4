package dev.tacit.sdk.constraint;

import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.Identity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some columns of a table's rows, taken as one value. */
public final class RowKey {
  final List<Integer> columns;

  public RowKey(TableShape table, List<String> names) {
    this.columns = names.stream().map(table::indexOf).toList();
  }

  /** Equal for rows that SQL finds equal in them; null if one is NULL, which equals nothing. */
  public @Nullable Object of(List<@Nullable Object> row) {
    if (columns.size() == 1) {
      return Identity.of(row.get(columns.get(0)));
    }
    List<@Nullable Object> values = values(row);
    return values.contains(null) ? null : Identity.ofAll(values);
  }

  public List<@Nullable Object> values(List<@Nullable Object> row) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    columns.forEach(column -> values.add(row.get(column)));
    return values;
  }

  public Set<Object> all(Stream<List<@Nullable Object>> rows) {
    return rows.flatMap(row -> Stream.ofNullable(of(row))).collect(Collectors.toSet());
  }

  boolean meets(Set<Integer> others) {
    return !Collections.disjoint(columns, others);
  }
}
