package dev.tacit.sdk.finish;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a source that pass its own conditions, with the columns that are still needed. */
final class HeldRows {
  final Block.Leaf source;
  final List<Row> rows = new ArrayList<>();

  /** Why the source has no rows to give. It counts once a join gets to them. */
  final @Nullable TacitException failure;

  private final Finisher finisher;
  private long seen;

  /** A copy, since a row of a read holds on to its whole page. */
  static final class Row extends AbstractList<@Nullable Object> {
    final Verdict verdict;
    final long copies;
    private final @Nullable Object[] values;

    private Row(List<@Nullable Object> whole, int[] needed, Verdict verdict, long copies) {
      this.verdict = verdict;
      this.copies = copies;
      this.values = new Object[needed.length == 0 ? 0 : needed[needed.length - 1] + 1];
      for (int column : needed) {
        values[column] = whole.get(column);
      }
    }

    @Override
    public @Nullable Object get(int column) {
      return values[column];
    }

    @Override
    public int size() {
      return values.length;
    }
  }

  /** The rows by some of their values. It may give too many, so its equalities must be checked. */
  final class Index {
    private final Map<@Nullable Object, List<Row>> buckets = new HashMap<>();

    /** Those whose keys fail. */
    private final List<Row> unkeyed = new ArrayList<>();

    Index(List<Expr> keys) {
      for (Row row : rows) {
        finisher.budget.visit();
        finisher.current.swap(source.id(), row);
        try {
          Object key = finisher.identity(keys);
          // NULL equals nothing.
          if (key != null && !(key instanceof List<?> parts && parts.contains(null))) {
            buckets.computeIfAbsent(key, absent -> new ArrayList<>(1)).add(row);
          }
        } catch (TacitException e) {
          Evaluator.ofValue(e);
          unkeyed.add(row);
        }
      }
    }

    List<Row> matching(List<Expr> probes) {
      try {
        List<Row> bucket = buckets.getOrDefault(finisher.identity(probes), List.of());
        return unkeyed.isEmpty()
            ? bucket
            : Stream.concat(bucket.stream(), unkeyed.stream()).toList();
      } catch (TacitException e) {
        Evaluator.ofValue(e);
        return rows;
      }
    }

    /** About how many rows a probe finds, if it would find some without the conditions. */
    double fanOut() {
      return (double) rows.size() / Math.max(1, buckets.size()) * rows.size() / Math.max(1, seen);
    }
  }

  /** {@code needed} ascends. */
  HeldRows(Block.Leaf source, List<Expr> conditions, int[] needed, Finisher finisher) {
    this.source = source;
    this.finisher = finisher;
    TacitException failed = null;
    try {
      finisher.sources.push(
          source,
          true,
          row -> {
            seen++;
            finisher.budget.visit();
            finisher.current.swap(source.id(), row);
            Verdict verdict = Verdict.PASSED.and(conditions, finisher.evaluator);
            if (!verdict.rejected()) {
              Budget.add(new Row(row, needed, verdict, Sources.copies(source, row)), rows);
            }
            return true;
          });
    } catch (TacitException e) {
      failed = Evaluator.ofValue(e);
    }
    this.failure = failed;
  }
}
