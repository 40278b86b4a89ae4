package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.plan.RowScan;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.retrieval.PowerSums;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.split.Step;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Runs every round of a {@link RowScan}, and reads the rows out of its sketch. */
final class RowFetch {
  private final Step step;
  private final RowScan plan;
  private final Owner owner;
  private final @Nullable SortOrder top;
  private final List<long[][]> blocks;

  RowFetch(Step step, RowScan plan, ScanRequests exchanges, Owner owner, DeferredFailure deferred) {
    this.step = step;
    this.plan = plan;
    this.owner = owner;
    SortOrder padded = Objects.requireNonNull(step.rows()).top();
    this.top = padded == null ? null : padded.exact(owner::secret).fromStart();
    long last = top == null ? 0 : Objects.requireNonNull(top.limit()) - 1;
    List<BigInteger> cutOff =
        exchanges.descend(step, plan.descent(), 1, count -> last, owner, deferred).codes();
    this.blocks =
        exchanges.buckets(step, plan.sketch(), plan.fold(), owner.withPrefixes(cutOff), deferred);
  }

  List<List<@Nullable Object>> rows() {
    checkBounds();
    if (blocks.stream().flatMap(Arrays::stream).mapToLong(bucket -> bucket[0]).sum() > plan.cap()) {
      throw new TacitException(ErrorCode.LIMIT_EXCEEDED, plan.overflow());
    }
    List<Owner> rows = new ArrayList<>();
    for (int block = 0; block < blocks.size(); block++) {
      for (int bucket = 0; bucket < blocks.get(block).length; bucket++) {
        if (blocks.get(block)[bucket][0] != 0) {
          read(blocks.get(block)[bucket], places(block, bucket), rows);
        }
      }
    }
    return first(rows).stream().map(row -> row.values(step.block().outputs())).toList();
  }

  /** The sketch counts no more rows than there are, and an empty bucket holds nothing. */
  private void checkBounds() {
    List<long[]> buckets = blocks.stream().flatMap(Arrays::stream).toList();
    if (buckets.stream().mapToLong(bucket -> bucket[0]).sum() > plan.table().rows()
        || buckets.stream()
            .anyMatch(
                bucket -> bucket[0] == 0 && Arrays.stream(bucket).anyMatch(sum -> sum != 0))) {
      throw Corruption.contradiction();
    }
  }

  /** An output may fail on a row that only ties with the last. */
  private List<Owner> first(List<Owner> rows) {
    if (top == null) {
      return rows;
    }
    List<List<@Nullable Object>> keyed = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      List<@Nullable Object> values =
          new ArrayList<>(Collections.nCopies(step.keys().size(), null));
      for (SortOrder.Key key : top.keys()) {
        values.set(key.column(), rows.get(i).evaluate(step.block().outputs().get(key.column())));
      }
      values.add(i);
      keyed.add(values);
    }
    return top.apply(keyed).stream()
        .map(values -> rows.get((Integer) Objects.requireNonNull(values.get(step.keys().size()))))
        .toList();
  }

  /**
   * The x of each place in a bucket. Folding adds up the slots of one row that differ by whole
   * periods.
   */
  private long[] places(int block, int bucket) {
    Scan scan = plan.sketch().scans().get(0);
    Ring ring = scan.ring();
    int period = ring.rowLength() / plan.fold();
    int firstSlot = bucket / period * ring.rowLength() + bucket % period;
    return LongStream.range(
            (long) block * scan.chunksPerBlock(),
            Math.min(scan.table().chunks(ring), (block + 1L) * scan.chunksPerBlock()))
        .flatMap(
            chunk ->
                LongStream.range(0, plan.fold())
                    .map(i -> 1 + (chunk * ring.slots() + firstSlot + i * period) % Places.PERIOD))
        .toArray();
  }

  private void read(long[] sums, long[] places, List<Owner> rows) {
    PowerSums field = new PowerSums(plan.sketch().scans().get(0).circuit().modulus());
    int powers = plan.powers();
    long[] unknown =
        plan.direct()
            ? places
            : field
                .roots(Arrays.copyOf(sums, 2 * powers), places)
                .orElseThrow(Corruption::contradiction);
    for (long[] weights : field.weights(unknown)) {
      IntToLongFunction word = number -> field.dot(weights, sums, number * powers);
      if (word.applyAsLong(0) != 0) {
        rows.add(row(word));
      }
    }
  }

  private Owner row(IntToLongFunction word) {
    Owner row = owner;
    int next = plan.direct() ? 1 : 2;
    for (ColumnRef column : plan.columns()) {
      ColumnShape shape = plan.table().column(column.name());
      int first = next;
      row = row.at(column, shape.code(plane -> word.applyAsLong(first + plane)));
      next += shape.readablePlanes();
    }
    return row;
  }
}
