package dev.tacit.sdk.trust;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Small records by name, which hold no secret. It is thread-safe. */
public interface Memory {
  <T> @Nullable T read(String name, Class<T> type);

  /** Replaces a record while nobody else does. Null stands for none. */
  <T> void update(String name, Class<T> type, UnaryOperator<@Nullable T> change);

  /** Lasts as long as the object. */
  final class Volatile implements Memory {
    private final Map<String, Object> records = new ConcurrentHashMap<>();

    @Override
    public <T> @Nullable T read(String name, Class<T> type) {
      return type.cast(records.get(name));
    }

    @Override
    public <T> void update(String name, Class<T> type, UnaryOperator<@Nullable T> change) {
      records.compute(name, (unused, old) -> change.apply(type.cast(old)));
    }
  }
}
