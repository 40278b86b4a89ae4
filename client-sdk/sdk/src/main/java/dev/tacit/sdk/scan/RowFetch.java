package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.plan.RowScan;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.descent.Descent;
import dev.tacit.sdk.retrieval.PowerSums;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.Pages;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs every round of a {@link RowScan} for each page, and reads the rows out of its sketch.
 *
 * <p>A sketch covers the matches from the first on. It is linear, so the difference of two holds
 * just those that lie between their ends, and no page needs a lower bound.
 */
final class RowFetch implements Pages {
  /** To solve one value from a sketch, and to sort its row. */
  private static final long NANOS_PER_VALUE = 4000;

  private final Step step;
  private final RowScan plan;
  private final ScanRequests exchanges;
  private final Owner owner;
  private final DeferredFailure deferred;
  private final @Nullable SortOrder top;
  private final long wanted;

  /**
   * Rows that are read and not yet given out, in the order of the keys that the service follows.
   */
  private final List<Owner> waiting = new ArrayList<>();

  private List<long[][]> earlier = List.of();

  /** How many matches the pages so far were sure to reach. */
  private long passed;

  private boolean more;

  RowFetch(Step step, RowScan plan, ScanRequests exchanges, Owner owner, DeferredFailure deferred) {
    this.step = step;
    this.plan = plan;
    this.exchanges = exchanges;
    this.owner = owner;
    this.deferred = deferred;
    SortOrder padded = Objects.requireNonNull(step.rows()).top();
    this.top = padded == null ? null : padded.exact(owner::secret).fromStart();
    this.wanted = top == null ? 0 : Objects.requireNonNull(top.limit());
  }

  /** A condition that no row can pass has no scan, and no sums to read. */
  private PowerSums field() {
    return new PowerSums(plan.sketch().scans().get(0).circuit().modulus());
  }

  @Override
  public boolean more() {
    return more;
  }

  @Override
  public Supplier<List<List<@Nullable Object>>> next() {
    long start = passed;
    passed =
        plan.page() == 0
            ? wanted
            : sorted() ? Math.min(wanted, start + plan.page()) : start + plan.page();
    Descent cutOff =
        exchanges.descend(step, plan.descent(), 1, count -> passed - 1, owner, deferred);
    List<long[][]> blocks =
        exchanges.buckets(
            step, plan.sketch(), plan.fold(), owner.withPrefixes(cutOff.codes()), deferred);
    long matches = cutOff.matches()[0];
    more = plan.page() > 0 && passed < (sorted() ? Math.min(wanted, matches) : matches);
    if (!more) {
      return () -> {
        waiting.addAll(read(blocks));
        return values(first(waiting, wanted - (sorted() ? start : 0)));
      };
    }
    exchanges
        .activity()
        .pacer
        .allow((long) plan.cap() * (1 + plan.columns().size()), NANOS_PER_VALUE);
    waiting.addAll(deferred.attempt(() -> ordered(read(blocks), sortedKeys()), List.of()));
    if (waiting.size() < passed - (sorted() ? start : 0)) {
      return deferred.attempt(
          () -> {
            throw Corruption.contradiction();
          },
          List::of);
    } else if (sorted()) {
      List<Owner> due = List.copyOf(waiting.subList(0, plan.page()));
      waiting.subList(0, plan.page()).clear();
      return () -> values(due);
    }
    more =
        waiting.size() <= Limits.CUBE_CELLS
            && (waiting.size() < wanted
                || (wanted > 0 && tiesWithTheLast(waiting.get((int) wanted - 1))));
    return more ? List::of : this::gathered;
  }

  /** Whether the pages come in the step's order. Otherwise the last has all the rows. */
  private boolean sorted() {
    return top == null || plan.sortedKeys() == top.keys().size();
  }

  private List<SortOrder.Key> sortedKeys() {
    return Objects.requireNonNull(top).keys().subList(0, plan.sortedKeys());
  }

  /** Whether a later page may hold a row that comes before this one. */
  private boolean tiesWithTheLast(Owner row) {
    Owner last = waiting.get(waiting.size() - 1);
    return sortedKeys().stream()
        .allMatch(key -> key.values().compare(value(row, key), value(last, key)) == 0);
  }

  private List<List<@Nullable Object>> gathered() {
    if (waiting.size() > Limits.CUBE_CELLS) {
      throw Limits.tooManyGathered();
    }
    return values(first(waiting, wanted));
  }

  private List<List<@Nullable Object>> values(List<Owner> rows) {
    return rows.stream().map(row -> row.values(step.block().outputs())).toList();
  }

  /** The rows that a sketch has, and that of the page before had not. */
  private List<Owner> read(List<long[][]> sketch) {
    List<long[][]> blocks = new ArrayList<>();
    for (long[][] sums : sketch) {
      long[][] before = earlier.isEmpty() ? new long[sums.length][] : earlier.get(blocks.size());
      long[][] added = new long[sums.length][];
      PowerSums field = field();
      Arrays.setAll(added, bucket -> field.since(before[bucket], sums[bucket]));
      blocks.add(added);
    }
    earlier = sketch;
    checkBounds(blocks);
    if (blocks.stream().flatMap(Arrays::stream).mapToLong(bucket -> bucket[0]).sum() > plan.cap()) {
      throw plan.overflow().get();
    }
    List<Owner> rows = new ArrayList<>();
    for (int block = 0; block < blocks.size(); block++) {
      for (int bucket = 0; bucket < blocks.get(block).length; bucket++) {
        if (blocks.get(block)[bucket][0] != 0) {
          read(blocks.get(block)[bucket], places(block, bucket), rows);
        }
      }
    }
    return rows;
  }

  /** The sketch counts no more rows than there are, and an empty bucket holds nothing. */
  private void checkBounds(List<long[][]> blocks) {
    List<long[]> buckets = blocks.stream().flatMap(Arrays::stream).toList();
    if (buckets.stream().mapToLong(bucket -> bucket[0]).sum() > plan.table().rows()
        || buckets.stream()
            .anyMatch(
                bucket -> bucket[0] == 0 && Arrays.stream(bucket).anyMatch(sum -> sum != 0))) {
      throw Corruption.contradiction();
    }
  }

  /** An output may fail on a row that only ties with the last. */
  private List<Owner> first(List<Owner> rows, long count) {
    return top == null ? rows : ordered(rows, top.keys()).stream().limit(count).toList();
  }

  private List<Owner> ordered(List<Owner> rows, List<SortOrder.Key> keys) {
    List<List<@Nullable Object>> keyed = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      List<@Nullable Object> values =
          new ArrayList<>(Collections.nCopies(step.keys().size(), null));
      for (SortOrder.Key key : keys) {
        values.set(key.column(), value(rows.get(i), key));
      }
      values.add(i);
      keyed.add(values);
    }
    return new SortOrder(keys, 0, null)
        .apply(keyed).stream()
            .map(
                values ->
                    rows.get((Integer) Objects.requireNonNull(values.get(step.keys().size()))))
            .toList();
  }

  private @Nullable Object value(Owner row, SortOrder.Key key) {
    return row.evaluate(step.block().outputs().get(key.column()));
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
    PowerSums field = field();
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
