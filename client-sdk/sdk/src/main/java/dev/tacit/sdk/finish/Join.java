package dev.tacit.sdk.finish;

import dev.tacit.sql.algebra.Block;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the rows of one local block, as often as they are asked for. */
final class Join {
  /** Grouping sets and the two halves of an outer join each pass over the same rows. */
  private static final int MOST_PASSES = 32;

  private final Block block;
  private final Finisher finisher;
  private final JoinOrder order;
  private final int[] sources;
  private final boolean correlated;
  private List<JoinOrder.Stop> stops = List.of();
  private long runs;

  /** Null until they are known, and if they follow the rows of another block. */
  private @Nullable List<List<@Nullable Object>> groups;

  Join(Block block, Finisher finisher) {
    this.block = block;
    this.finisher = finisher;
    this.order = new JoinOrder(block, finisher);
    this.sources = block.from().parts().mapToInt(Block.Leaf::id).toArray();
    this.correlated = !block.outerSources().isEmpty();
  }

  /** Returns false if the sink wanted no more. */
  boolean push(Finisher.Sink sink) {
    if (block.groupBy() == null) {
      return new Run(null, sink).all();
    }
    List<List<@Nullable Object>> rows = groups;
    if (rows == null) {
      Grouper grouper = new Grouper(block, finisher);
      new Run(grouper, sink).all();
      rows = grouper.rows();
      groups = correlated ? null : rows;
    }
    return Sources.push(rows, sink);
  }

  /** One pass over the combinations of rows. The sink may start another before it ends. */
  private final class Run {
    private final @Nullable Grouper grouper;
    private final Finisher.Sink sink;

    /** A block that stands in two places has the same numbers there, so it may hide outer rows. */
    private final List<@Nullable List<@Nullable Object>> hidden = new ArrayList<>(sources.length);

    private List<JoinOrder.Stop> path = List.of();
    private boolean fresh;

    Run(@Nullable Grouper grouper, Finisher.Sink sink) {
      this.grouper = grouper;
      this.sink = sink;
    }

    boolean all() {
      for (int source : sources) {
        hidden.add(finisher.current.swap(source, null));
      }
      try {
        int passes = correlated ? 1 : MOST_PASSES;
        if (runs == 0 || runs == passes) {
          stops = order.stops(runs == 0);
        }
        path = stops;
        fresh = runs++ < passes;
        return from(0, Verdict.PASSED);
      } finally {
        swapRows();
      }
    }

    private void swapRows() {
      for (int i = 0; i < sources.length; i++) {
        hidden.set(i, finisher.current.swap(sources[i], hidden.get(i)));
      }
    }

    private boolean from(int next, Verdict verdict) {
      if (next == path.size()) {
        return emit(verdict);
      }
      JoinOrder.Stop stop = path.get(next);
      HeldRows held = stop.held();
      if (held == null) {
        return finisher.sources.push(
            stop.source(),
            fresh,
            row -> visit(next, row, Sources.copies(stop.source(), row), verdict));
      } else if (held.failure != null) {
        throw held.failure;
      }
      HeldRows.Index index = stop.index();
      for (HeldRows.Row row : index == null ? held.rows : index.matching(stop.probes())) {
        if (!visit(next, row, row.copies, verdict.and(row.verdict))) {
          return false;
        }
      }
      return true;
    }

    private boolean visit(int at, List<@Nullable Object> row, long copies, Verdict before) {
      JoinOrder.Stop stop = path.get(at);
      finisher.current.swap(stop.source().id(), row);
      finisher.budget.visit();
      Verdict verdict = before.and(stop.conditions(), finisher.evaluator);
      for (long copy = 0; !verdict.rejected() && copy < copies; copy++) {
        finisher.budget.visit();
        if (!from(at + 1, verdict)) {
          return false;
        }
      }
      return true;
    }

    private boolean emit(Verdict verdict) {
      if (verdict.failure() != null) {
        throw verdict.failure();
      } else if (grouper != null) {
        grouper.add();
        return true;
      }
      List<@Nullable Object> row = finisher.evaluator.evaluateAll(block.outputs(), List.of());
      swapRows();
      try {
        return sink.take(row);
      } finally {
        swapRows();
      }
    }
  }
}
