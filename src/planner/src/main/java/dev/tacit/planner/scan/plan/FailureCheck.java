package dev.tacit.planner.scan.plan;

import dev.tacit.planner.scan.owner.RowFailure;
import dev.tacit.planner.scan.pack.Scan;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether an operation fails on a row that a step reads.
 *
 * @param count of those rows; null if the failure reads no column
 */
public record FailureCheck(RowFailure failure, @Nullable AggregateScan count) {
  public Stream<Scan> scans() {
    return Stream.ofNullable(count)
        .flatMap(AggregateScan::passes)
        .flatMap(pass -> pass.scans().stream());
  }
}
