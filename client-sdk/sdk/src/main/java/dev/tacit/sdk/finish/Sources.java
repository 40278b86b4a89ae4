package dev.tacit.sdk.finish;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.Identity;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Secret;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Gives the rows of each kind of source, and about how many they are. */
final class Sources {
  /** Guesses, for what only running a source tells. */
  private static final int ROWS_PER_GROUP = 8;

  private static final int ROWS_PER_SEED = 100;

  private final Finisher finisher;
  private final IntFunction<Secret> secrets;
  private final IntFunction<Iterable<List<@Nullable Object>>> steps;
  private final IdentityHashMap<Block.Leaf, Double> sizes = new IdentityHashMap<>();

  /** The last level of each recursion that is running, by its number. */
  private final Map<Integer, List<List<@Nullable Object>>> levels = new HashMap<>();

  private long levelCount;

  Sources(
      Finisher finisher,
      IntFunction<Secret> secrets,
      IntFunction<Iterable<List<@Nullable Object>>> steps) {
    this.finisher = finisher;
    this.secrets = secrets;
    this.steps = steps;
  }

  /** How many times a row of that source stands. */
  static long copies(Block.Leaf source, List<@Nullable Object> row) {
    return source instanceof Block.Fetched fetched && fetched.repeated()
        ? ((BigDecimal) requireNonNull(row.get(row.size() - 1))).longValue()
        : 1;
  }

  /**
   * Returns false if the sink wanted no more.
   *
   * @param fresh whether it is one of the few passes that the statement's text asks for
   */
  boolean push(Block.Leaf source, boolean fresh, Finisher.Sink sink) {
    return source.accept(new Pushing(fresh, sink));
  }

  static boolean push(Iterable<List<@Nullable Object>> rows, Finisher.Sink sink) {
    for (List<@Nullable Object> row : rows) {
      if (!sink.take(row)) {
        return false;
      }
    }
    return true;
  }

  double size(Block.Leaf source) {
    Double size = sizes.get(source);
    if (size == null) {
      size = estimate(source);
      sizes.put(source, size);
    }
    return size;
  }

  private double estimate(Block.Leaf source) {
    if (source instanceof Block.Fetched || source instanceof Block.Stored) {
      int step = source instanceof Block.Fetched fetched ? fetched.step() : source.id();
      return steps.apply(step) instanceof Collection<?> rows ? rows.size() : Double.MAX_VALUE;
    }
    double rows = source.blocks().stream().mapToDouble(this::size).sum();
    if (source instanceof Block.Sorted sorted && sorted.order().limit() != null) {
      return Math.min(rows, sorted.order().limit());
    }
    return source instanceof Block.ClientLeaf ? rows * ROWS_PER_SEED : Math.max(1, rows);
  }

  /** Most joins follow keys, and so have as many rows as their largest source. */
  private double size(Block block) {
    if (block.total()) {
      return 1;
    }
    double rows = block.from().parts().mapToDouble(this::size).max().orElseThrow();
    return block.groupBy() == null ? rows : rows / ROWS_PER_GROUP;
  }

  private final class Pushing implements Block.Visitor<Boolean> {
    private final boolean fresh;
    private final Finisher.Sink sink;

    Pushing(boolean fresh, Finisher.Sink sink) {
      this.fresh = fresh;
      this.sink = sink;
    }

    private boolean step(int number) {
      for (List<@Nullable Object> row : steps.apply(number)) {
        if (fresh) {
          finisher.budget.allowForRowOfAStep();
        }
        if (!sink.take(row)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public Boolean stored(Block.Stored stored) {
      return step(stored.id());
    }

    @Override
    public Boolean unit(Block.Unit unit) {
      return sink.take(List.of());
    }

    @Override
    public Boolean fetched(Block.Fetched fetched) {
      return step(fetched.step());
    }

    @Override
    public Boolean derived(Block.Derived derived) {
      return finisher.push(derived.block(), sink);
    }

    @Override
    public Boolean united(Block.United united) {
      for (Block block : united.blocks()) {
        if (!finisher.push(block, sink)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public Boolean sorted(Block.Sorted sorted) {
      Sorter sorter = new Sorter(sorted.order().exact(secrets), sink);
      finisher.push(sorted.block(), sorter);
      return sorter.finish();
    }

    @Override
    public Boolean windowed(Block.Windowed windowed) {
      return push(
          Partition.apply(
              windowed.windows(), finisher.rows(windowed.block()), finisher.budget::visit),
          sink);
    }

    @Override
    public Boolean series(Block.Series series) {
      return finisher.push(
          series.block(),
          row -> push(new SeriesRows(row, series.next(), finisher.evaluator), sink));
    }

    @Override
    public Boolean recursive(Block.Recursive recursive) {
      List<List<@Nullable Object>> all = new ArrayList<>();
      Set<List<?>> seen = new HashSet<>();
      List<List<@Nullable Object>> level = finisher.rows(recursive.seed());
      for (int depth = 1; ; depth++) {
        level =
            level.stream()
                .filter(row -> !recursive.distinct() || seen.add(Identity.ofAll(row)))
                .toList();
        if (level.isEmpty()) {
          return push(all, sink);
        }
        SqlLimit.RECURSION.require(depth);
        all.addAll(level);
        Budget.hold(all.size());
        levels.put(recursive.id(), level);
        // No two levels get one number, so no subquery's result outlives its level.
        finisher.current.swap(recursive.id(), List.of(BigDecimal.valueOf(++levelCount)));
        level = finisher.rows(recursive.step());
      }
    }

    @Override
    public Boolean previous(Block.Previous previous) {
      return push(requireNonNull(levels.get(previous.recursion())), sink);
    }

    @Override
    public Boolean joined(Block.Joined joined) {
      throw new IllegalArgumentException("a join is visited through its leaves");
    }
  }
}
