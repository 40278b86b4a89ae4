package dev.tacit.sdk.change;

import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a change does to the stored rows. A row has the table's columns and then whether it is live.
 *
 * @param apply changes a row of that number, which has the columns which are read or written
 * @param nanosPerRow what that may take if the row matches; 0 if it follows no secret
 */
record Edit(
    Set<Integer> reads,
    Set<Integer> writes,
    ObjLongConsumer<List<@Nullable Object>> apply,
    long nanosPerRow) {
  static final Edit NONE = new Edit(Set.of(), Set.of(), (row, number) -> {}, 0);
}
