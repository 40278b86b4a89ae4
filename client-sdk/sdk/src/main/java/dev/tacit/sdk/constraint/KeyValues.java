package dev.tacit.sdk.constraint;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The distinct values that some rows have in a {@link RowKey}. */
public final class KeyValues {
  /** A statement that may change more rows than this reads the columns that it checks. */
  public static final int MOST_LISTED = 256;

  public final RowKey key;
  private final Set<Object> all = new HashSet<>();
  private final Map<Object, List<@Nullable Object>> listed = new LinkedHashMap<>();

  public KeyValues(RowKey key) {
    this.key = key;
  }

  /** Returns false if it had the row's value. */
  public boolean add(List<@Nullable Object> row) {
    Object value = key.of(row);
    if (value != null && all.size() < MOST_LISTED) {
      listed.put(value, key.values(row));
    }
    return value == null || all.add(value);
  }

  void remove(@Nullable Object value) {
    all.remove(value);
    listed.remove(value);
  }

  void removeAll(KeyValues others) {
    others.all.forEach(this::remove);
  }

  public boolean contains(@Nullable Object value) {
    return all.contains(value);
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  /** All of them, if they are no more than {@link #MOST_LISTED}. */
  public Collection<List<@Nullable Object>> listed() {
    return listed.values();
  }

  @Override
  public String toString() {
    return "KeyValues[redacted]";
  }
}
