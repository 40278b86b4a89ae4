package dev.tacit.sdk.finish;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Identity;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Evaluates subqueries, and remembers their results by the outer values that they read. */
final class Subqueries {
  /** Of one subquery. Past that many it starts afresh. */
  private static final int MOST_RESULTS = 1 << 16;

  private final Finisher finisher;
  private final IdentityHashMap<Expr.Subquery, Memo> memos = new IdentityHashMap<>();

  private record Memo(List<Expr> outer, Map<@Nullable Object, Result> results) {}

  /** What its use needs of a subquery's one column. */
  private static final class Result {
    long count;
    @Nullable Object last;
    Set<@Nullable Object> members = Set.of();
    @Nullable TacitException failure;
  }

  Subqueries(Finisher finisher) {
    this.finisher = finisher;
  }

  @Nullable Object value(Expr.Subquery subquery) {
    Result result = result(subquery);
    if (result.failure != null) {
      throw result.failure;
    }
    return switch (subquery.use()) {
      case EXISTS -> result.count > 0;
      case IN -> {
        Object sought = Identity.of(finisher.value(subquery.args().get(0)));
        if (sought != null && result.members.contains(sought)) {
          yield true;
        }
        boolean absent = result.count == 0 || (sought != null && !result.members.contains(null));
        yield absent ? false : null;
      }
      case SCALAR -> {
        if (result.count > 1) {
          throw new TacitException(
              ErrorCode.INVALID_QUERY,
              "A subquery that stands for one value has several rows. Aggregate it, or use IN or"
                  + " LIMIT 1.");
        }
        yield result.last;
      }
    };
  }

  private Result result(Expr.Subquery subquery) {
    Memo memo =
        memos.computeIfAbsent(
            subquery, key -> new Memo(outerColumns(key.block()), new HashMap<>()));
    // Lists that differ for each outer row would fill the heap.
    if (subquery.use() == Expr.Subquery.Use.IN && !memo.outer.isEmpty()) {
      return run(subquery);
    }
    Object outer = finisher.identity(memo.outer);
    Result result = memo.results.get(outer);
    if (result == null) {
      result = run(subquery);
      if (memo.results.size() == MOST_RESULTS) {
        memo.results.clear();
      }
      memo.results.put(outer, result);
    }
    return result;
  }

  private Result run(Expr.Subquery subquery) {
    Result result = new Result();
    boolean listed = subquery.use() == Expr.Subquery.Use.IN;
    if (listed) {
      result.members = new HashSet<>();
    }
    try {
      finisher.push(
          subquery.block(),
          row -> {
            result.count++;
            result.last = row.get(0);
            if (listed) {
              result.members.add(Identity.of(result.last));
              Budget.hold(result.members.size());
            }
            return listed || (subquery.use() == Expr.Subquery.Use.SCALAR && result.count == 1);
          });
    } catch (TacitException e) {
      result.failure = Evaluator.ofValue(e);
    }
    return result;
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
