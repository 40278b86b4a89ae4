package dev.tacit.sdk.change;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a change does to the stored rows. A row has the table's columns and then whether it is live.
 *
 * @param apply changes a row that has the columns which are read or written
 */
record Edit(Set<Integer> reads, Set<Integer> writes, Consumer<List<@Nullable Object>> apply) {
  static final Edit NONE = new Edit(Set.of(), Set.of(), row -> {});
}
