package dev.tacit.planner.scan.plan;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.planner.prepared.CubeRead;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.plan.AccessPath;
import java.util.List;
import java.util.stream.Stream;

/** How one step runs on encrypted tables. */
public sealed interface StepPlan
    permits StepPlan.Aggregates, StepPlan.Read, StepPlan.OnCube, RowScan, Lookup {
  AccessPath path();

  default Stream<AggregateScan.Pass> passes() {
    return Stream.empty();
  }

  default Stream<Scan> scans() {
    return passes().flatMap(pass -> pass.scans().stream());
  }

  /** They come after its scans. */
  default Stream<PageFetch> fetches() {
    return Stream.empty();
  }

  /**
   * One aggregate for counts and sums or for percentiles, or one for each branch of the argument of
   * MIN or MAX.
   */
  record Aggregates(List<AggregateScan> branches) implements StepPlan {
    @Override
    public AccessPath path() {
      return AccessPath.SCAN;
    }

    @Override
    public Stream<AggregateScan.Pass> passes() {
      return branches.stream().flatMap(AggregateScan::passes);
    }
  }

  /** A prepared cube has its totals. */
  record OnCube(CubeRead read) implements StepPlan {
    @Override
    public AccessPath path() {
      return AccessPath.CUBE;
    }
  }

  /** The client downloads those sealed columns, and the marks of the live rows. */
  record Read(TableShape table, List<Integer> columns) implements StepPlan {
    private static final double SECONDS_PER_VALUE = 200e-9;

    public static Read of(TableShape table, Stream<String> columns) {
      return new Read(table, columns.map(table::indexOf).toList());
    }

    @Override
    public AccessPath path() {
      return AccessPath.READ;
    }

    /** An estimate of its CPU time. */
    public double seconds() {
      return SECONDS_PER_VALUE * (double) table.rows() * (columns.size() + 1)
          + Costs.exchange(bytes());
    }

    public long bytes() {
      return Stream.concat(columns.stream(), Stream.of(table.columns().size()))
          .filter(column -> column != table.rowNumber())
          .mapToLong(column -> PageLayout.of(table, FileName.cells(column)).bytes())
          .sum();
    }
  }
}
