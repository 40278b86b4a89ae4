package dev.tacit.planner.restricted;

import dev.tacit.protocol.table.Identity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Passes on a random few of each entity's rows. A row with no entity is its own. */
final class EntitySample implements JoinedRows.Sink {
  private final int most;
  private final RandomGenerator random;
  private final ObjLongConsumer<List<@Nullable Object>> sink;
  private final List<List<@Nullable Object>> kept = new ArrayList<>();
  private @Nullable Object current;
  private long seen;

  EntitySample(int most, RandomGenerator random, ObjLongConsumer<List<@Nullable Object>> sink) {
    this.most = most;
    this.random = random;
    this.sink = sink;
  }

  /** The rows of one entity must come together. */
  @Override
  public void take(@Nullable Object entity, List<@Nullable Object> row, long count) {
    if (entity == null) {
      sink.accept(row, count);
      return;
    }
    if (!Objects.equals(Identity.of(entity), current)) {
      flush();
      current = Identity.of(entity);
    }
    for (long copy = 0; copy < count; copy++) {
      long place = seen++ < most ? kept.size() : random.nextLong(seen);
      if (kept.size() < most) {
        kept.add(row);
      } else if (place < most) {
        kept.set((int) place, row);
      }
    }
  }

  /** Ends the present entity. */
  void flush() {
    kept.forEach(row -> sink.accept(row, 1));
    kept.clear();
    seen = 0;
  }
}
