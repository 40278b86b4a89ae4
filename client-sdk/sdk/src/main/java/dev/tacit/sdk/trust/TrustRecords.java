package dev.tacit.sdk.trust;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Small records by name, which hold no secret. It is thread-safe. */
public interface TrustRecords {
  <T> @Nullable T read(String name, Class<T> type);

  /** Replaces a record while nobody else does. Null stands for none. */
  <T> void update(String name, Class<T> type, UnaryOperator<@Nullable T> change);

  /** Lasts as long as the object. */
  final class Volatile implements TrustRecords {
    private final Map<String, Optional<Object>> records = new ConcurrentHashMap<>();
    private final @Nullable TrustRecords base;

    public Volatile() {
      this(null);
    }

    /** {@code base} has the records that were never changed here, and is only read. */
    public Volatile(@Nullable TrustRecords base) {
      this.base = base;
    }

    @Override
    public <T> @Nullable T read(String name, Class<T> type) {
      Optional<Object> own = records.get(name);
      if (own != null) {
        return type.cast(own.orElse(null));
      }
      return base == null ? null : base.read(name, type);
    }

    @Override
    public synchronized <T> void update(
        String name, Class<T> type, UnaryOperator<@Nullable T> change) {
      records.put(name, Optional.ofNullable(change.apply(read(name, type))));
    }
  }
}
