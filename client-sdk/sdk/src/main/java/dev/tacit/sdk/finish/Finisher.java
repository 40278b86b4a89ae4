package dev.tacit.sdk.finish;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates local blocks: those that read only the rows of steps. That gives the answer, and the
 * feeds of later steps.
 */
public final class Finisher {
  private final IntFunction<Secret> secrets;
  private final IntFunction<Iterable<List<@Nullable Object>>> steps;
  private final Activity activity;
  private final Evaluator evaluator;
  // The current row of each source, by its number.
  private final Map<Integer, @Nullable List<@Nullable Object>> current = new HashMap<>();
  private final IdentityHashMap<Block, List<JoinOrder.Stop>> orders = new IdentityHashMap<>();
  private final IdentityHashMap<Block.Leaf, Iterable<List<@Nullable Object>>> fixedRows =
      new IdentityHashMap<>();
  private final IdentityHashMap<JoinOrder.Stop, Map<List<?>, List<List<@Nullable Object>>>>
      indexes = new IdentityHashMap<>();
  private final IdentityHashMap<Expr.Subquery, Memo> memos = new IdentityHashMap<>();

  /** The last level of each recursion that is running, by its number. */
  private final Map<Integer, List<List<@Nullable Object>>> levels = new HashMap<>();

  private long visited;

  /** A subquery's values, by those of the outer columns that it reads. */
  private record Memo(List<Expr> outer, Map<List<?>, Column> results) {}

  /** A subquery's one column. */
  private record Column(List<@Nullable Object> values, Set<@Nullable Object> members) {}

  /**
   * {@code steps} gives the rows of a step by its number, or of a stored table by that of its
   * source.
   */
  public Finisher(
      IntFunction<Secret> secrets,
      IntFunction<Iterable<List<@Nullable Object>>> steps,
      Activity activity) {
    this.secrets = secrets;
    this.steps = steps;
    this.activity = activity;
    this.evaluator = new Evaluator(secrets, this::resolve);
  }

  public @Nullable Object value(Expr expression) {
    return evaluator.evaluate(expression, List.of());
  }

  /** The value while a source's row is {@code row}. */
  public @Nullable Object value(Expr expression, int source, List<@Nullable Object> row) {
    current.put(source, row);
    return value(expression);
  }

  public List<List<@Nullable Object>> rows(Block block) {
    return rows(block, Long.MAX_VALUE);
  }

  private List<List<@Nullable Object>> rows(Block block, long enough) {
    List<JoinOrder.Stop> order = orders.computeIfAbsent(block, JoinOrder::of);
    if (block.groupBy() != null) {
      Grouper groups = new Grouper(block, evaluator, new Evaluator(secrets));
      join(
          order,
          0,
          () -> {
            groups.add();
            return true;
          });
      return groups.rows();
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    join(
        order,
        0,
        () -> {
          rows.add(evaluator.evaluateAll(block.outputs(), List.of()));
          hold(rows);
          return rows.size() < enough;
        });
    return rows;
  }

  /** Visits each combination of rows that passes the conditions, while {@code visit} wants more. */
  private boolean join(List<JoinOrder.Stop> order, int next, BooleanSupplier visit) {
    if (next == order.size()) {
      return visit.getAsBoolean();
    }
    JoinOrder.Stop stop = order.get(next);
    List<@Nullable Object> shadowed = current.get(stop.source().id());
    boolean repeated = stop.source() instanceof Block.Fetched fetched && fetched.repeated();
    boolean more = true;
    for (Iterator<List<@Nullable Object>> rows = candidates(stop).iterator();
        more && rows.hasNext(); ) {
      List<@Nullable Object> row = rows.next();
      current.put(stop.source().id(), row);
      count();
      long copies =
          !passes(stop.conditions())
              ? 0
              : repeated ? ((BigDecimal) requireNonNull(row.get(row.size() - 1))).longValue() : 1;
      for (long copy = 0; more && copy < copies; copy++) {
        count();
        more = join(order, next + 1, visit);
      }
    }
    current.put(stop.source().id(), shadowed);
    return more;
  }

  private boolean passes(List<Expr> conditions) {
    for (Expr condition : conditions) {
      if (!evaluator.holds(condition, List.of())) {
        return false;
      }
    }
    return true;
  }

  private void count() {
    if (++visited % (1 << 16) == 0) {
      activity.checkWanted();
      require(visited <= Limits.CLIENT_ROWS, "visits over " + Limits.CLIENT_ROWS);
    }
  }

  private static void hold(List<?> rows) {
    require(rows.size() <= Limits.CUBE_CELLS, "holds over " + Limits.CUBE_CELLS);
  }

  private static void require(boolean withinLimit, String excess) {
    if (!withinLimit) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "Finishing the query on the client "
              + excess
              + " rows. Join its subqueries by equality, or make their constants PUBLIC(...).");
    }
  }

  private Iterable<List<@Nullable Object>> candidates(JoinOrder.Stop stop) {
    if (stop.correlated()) {
      return rowsOf(stop.source());
    }
    Iterable<List<@Nullable Object>> rows = fixedRows.get(stop.source());
    if (rows == null) {
      rows = rowsOf(stop.source());
      fixedRows.put(stop.source(), rows);
    }
    if (stop.keys().isEmpty()) {
      return rows;
    }
    Map<List<?>, List<List<@Nullable Object>>> index = indexes.get(stop);
    if (index == null) {
      index = new HashMap<>();
      for (List<@Nullable Object> row : rows) {
        count();
        current.put(stop.source().id(), row);
        index.computeIfAbsent(key(stop.keys()), key -> new ArrayList<>()).add(row);
      }
      indexes.put(stop, index);
    }
    return index.getOrDefault(key(stop.probes()), List.of());
  }

  private List<?> key(List<Expr> expressions) {
    return Grouper.identity(evaluator.evaluateAll(expressions, List.of()));
  }

  private Iterable<List<@Nullable Object>> rowsOf(Block.Leaf source) {
    return source.accept(new Sources());
  }

  /** Gives the rows of a source. */
  private final class Sources implements Block.Visitor<Iterable<List<@Nullable Object>>> {
    @Override
    public Iterable<List<@Nullable Object>> stored(Block.Stored stored) {
      return steps.apply(stored.id());
    }

    @Override
    public Iterable<List<@Nullable Object>> unit(Block.Unit unit) {
      return List.of(List.of());
    }

    @Override
    public Iterable<List<@Nullable Object>> fetched(Block.Fetched fetched) {
      return steps.apply(fetched.step());
    }

    @Override
    public Iterable<List<@Nullable Object>> derived(Block.Derived derived) {
      return rows(derived.block());
    }

    @Override
    public Iterable<List<@Nullable Object>> united(Block.United united) {
      return united.blocks().stream().flatMap(block -> rows(block).stream()).toList();
    }

    @Override
    public Iterable<List<@Nullable Object>> sorted(Block.Sorted sorted) {
      return sorted.order().exact(secrets).apply(rows(sorted.block()));
    }

    @Override
    public Iterable<List<@Nullable Object>> windowed(Block.Windowed windowed) {
      return Partition.apply(windowed.windows(), rows(windowed.block()), Finisher.this::count);
    }

    @Override
    public Iterable<List<@Nullable Object>> series(Block.Series series) {
      return Iterables.concat(
          Lists.transform(
              rows(series.block()), row -> new SeriesRows(row, series.next(), evaluator)));
    }

    @Override
    public Iterable<List<@Nullable Object>> recursive(Block.Recursive recursive) {
      List<List<@Nullable Object>> all = new ArrayList<>();
      Set<List<?>> seen = new HashSet<>();
      List<List<@Nullable Object>> level = rows(recursive.seed());
      for (int depth = 1; ; depth++) {
        level =
            level.stream()
                .filter(row -> !recursive.distinct() || seen.add(Grouper.identity(row)))
                .toList();
        if (level.isEmpty()) {
          return all;
        }
        SqlLimit.RECURSION.require(depth);
        all.addAll(level);
        hold(all);
        levels.put(recursive.id(), level);
        // No two levels get one number, so no subquery's result outlives its level.
        current.put(recursive.id(), List.of(BigDecimal.valueOf(++visited)));
        level = rows(recursive.step());
      }
    }

    @Override
    public Iterable<List<@Nullable Object>> previous(Block.Previous previous) {
      return requireNonNull(levels.get(previous.recursion()));
    }

    @Override
    public Iterable<List<@Nullable Object>> joined(Block.Joined joined) {
      throw new IllegalArgumentException("a join is visited through its leaves");
    }
  }

  private @Nullable Object resolve(Expr expression) {
    if (expression instanceof Expr.ColumnRef column) {
      return requireNonNull(current.get(column.source())).get(column.index());
    }
    Expr.Subquery subquery = (Expr.Subquery) expression;
    Column column = column(subquery);
    return switch (subquery.use()) {
      case EXISTS -> !column.values.isEmpty();
      case IN -> {
        Object sought = Grouper.identity(value(subquery.args().get(0)));
        if (sought != null && column.members.contains(sought)) {
          yield true;
        }
        boolean absent =
            column.values.isEmpty() || (sought != null && !column.members.contains(null));
        yield absent ? false : null;
      }
      case SCALAR -> {
        if (column.values.size() > 1) {
          throw new TacitException(
              ErrorCode.INVALID_QUERY,
              "A subquery that stands for one value has several rows. Aggregate it, or use IN or"
                  + " LIMIT 1.");
        }
        yield column.values.isEmpty() ? null : column.values.get(0);
      }
    };
  }

  private Column column(Expr.Subquery subquery) {
    Memo memo =
        memos.computeIfAbsent(
            subquery, key -> new Memo(outerColumns(key.block()), new HashMap<>()));
    List<?> outer = key(memo.outer);
    Column column = memo.results.get(outer);
    if (column == null) {
      boolean listed = subquery.use() == Expr.Subquery.Use.IN;
      column = new Column(new ArrayList<>(), new HashSet<>());
      for (List<@Nullable Object> row : rows(subquery.block(), listed ? Long.MAX_VALUE : 2)) {
        column.values.add(row.get(0));
        column.members.add(Grouper.identity(row.get(0)));
      }
      // Lists that differ for each outer row would fill the heap.
      if (!listed || outer.isEmpty()) {
        memo.results.put(outer, column);
      }
    }
    return column;
  }

  private static List<Expr> outerColumns(Block block) {
    Set<Integer> outer = block.outerSources();
    return block
        .walk()
        .filter(part -> part instanceof Expr.ColumnRef column && outer.contains(column.source()))
        .distinct()
        .toList();
  }
}
