package dev.tacit.planner.sql;

import dev.tacit.planner.algebra.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step of the finish that the client applies to the aggregated rows. */
public sealed interface Stage {
  default List<Expr> expressions() {
    return List.of();
  }

  /** Keeps the rows on which a condition is true. */
  record Keep(Expr condition) implements Stage {
    @Override
    public List<Expr> expressions() {
      return List.of(condition);
    }
  }

  /** Makes each row into another. */
  record Compute(@Override List<Expr> expressions) implements Stage {}

  /** Drops repeated rows. */
  record Distinct() implements Stage {}

  /** Sorts, skips {@code offset} rows and keeps at most {@code limit}. */
  record Order(List<Key> keys, long offset, @Nullable Long limit) implements Stage {
    /** A field to sort by. */
    public record Key(int field, boolean descending, boolean nullsFirst) {}
  }
}
