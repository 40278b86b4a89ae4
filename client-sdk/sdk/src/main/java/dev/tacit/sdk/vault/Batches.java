package dev.tacit.sdk.vault;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ids of a table's loads. The service sees them, so a refused load leaves its id too.
 *
 * @param refused sealed: for each id, '1' if its load was refused and otherwise '0'
 */
public record Batches(List<String> ids, String refused) {
  public static final Batches NONE = new Batches(List.of(), "");

  /** Whether the rows of that load are in the table. */
  public boolean holds(String id) {
    return IntStream.range(0, ids.size())
        .anyMatch(i -> ids.get(i).equals(id) && refused.charAt(i) == '0');
  }

  public Batches withLoaded(@Nullable String id) {
    return with(id, '0');
  }

  public Batches withRefused(@Nullable String id) {
    return with(id, '1');
  }

  private Batches with(@Nullable String id, char mark) {
    return id == null
        ? this
        : new Batches(Stream.concat(ids.stream(), Stream.of(id)).toList(), refused + mark);
  }
}
