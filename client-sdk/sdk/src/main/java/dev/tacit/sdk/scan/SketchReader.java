package dev.tacit.sdk.scan;

import com.google.common.primitives.Longs;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.plan.RowScan;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.plan.Stripes;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sdk.retrieval.PowerSums;
import dev.tacit.sdk.trust.Corruption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Finds the numbers of the matching rows in the sketches of a {@link RowScan}.
 *
 * <p>A sketch covers the matches from the first on. It is linear, so the difference of two holds
 * just those that lie between their ends, and no page needs a lower bound.
 */
final class SketchReader {
  private static final long NANOS_PER_PRODUCT = 20;

  private final RowScan plan;
  private final Stripes shuffle;
  private List<long[][]> earlier = List.of();

  SketchReader(RowScan plan, Stripes shuffle) {
    this.plan = plan;
    this.shuffle = shuffle;
  }

  /** Gives the pacer the time of a full sketch. */
  void allow(Pacer pacer) {
    for (Scan scan : plan.sketch().scans().stream().limit(1).toList()) {
      long chunks = scan.table().chunks(scan.ring());
      long buckets = scan.ring().slots() / plan.fold();
      long powers = plan.powers();
      pacer.allow(
          buckets * powers * Powers.cover(chunks, scan.chunksPerBlock())
              + plan.cap() * powers * (powers * (plan.direct() ? powers : 1) + chunks * plan.fold())
              + Math.min(chunks, plan.cap()) * scan.ring().slots(),
          NANOS_PER_PRODUCT);
    }
  }

  /** The rows that a sketch has, and that of the page before had not. */
  long[] read(List<long[][]> sketch) {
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
    LongStream.Builder places = LongStream.builder();
    for (int block = 0; block < blocks.size(); block++) {
      for (int bucket = 0; bucket < blocks.get(block).length; bucket++) {
        if (blocks.get(block)[bucket][0] != 0) {
          matches(blocks.get(block)[bucket], places(block, bucket)).forEach(places);
        }
      }
    }
    Map<Integer, int[]> rowsOfSlots = new HashMap<>();
    long[] rows =
        places
            .build()
            .map(
                place ->
                    rowsOfSlots
                        .computeIfAbsent((int) (place / shuffle.width()), shuffle::positions)[
                        (int) (place % shuffle.width())])
            .sorted()
            .toArray();
    if (rows.length > plan.cap()
        || Arrays.stream(rows).anyMatch(row -> row >= plan.table().rows())) {
      throw Corruption.contradiction();
    }
    return rows;
  }

  /** A condition that no row can pass has no scan, and no sums to read. */
  private PowerSums field() {
    return new PowerSums(plan.sketch().scans().get(0).circuit().modulus());
  }

  /** The sketch counts no more rows than there are, and an empty bucket holds nothing. */
  private void checkBounds(List<long[][]> blocks) {
    List<long[]> buckets = blocks.stream().flatMap(Arrays::stream).toList();
    long matches = buckets.stream().mapToLong(bucket -> bucket[0]).sum();
    if (matches > plan.table().rows()
        || buckets.stream()
            .anyMatch(
                bucket -> bucket[0] == 0 && Arrays.stream(bucket).anyMatch(sum -> sum != 0))) {
      throw Corruption.contradiction();
    } else if (matches > plan.cap()) {
      throw plan.overflow().get();
    }
  }

  /** Those of a bucket. Folding adds up the slots of one row that differ by whole periods. */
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
                    .map(i -> chunk * ring.slots() + firstSlot + i * period))
        .toArray();
  }

  private LongStream matches(long[] sums, long[] places) {
    PowerSums field = field();
    long[] xs = Arrays.stream(places).map(place -> 1 + place % Places.PERIOD).toArray();
    if (plan.direct()) {
      List<long[]> weights = field.weights(xs);
      return IntStream.range(0, places.length)
          .filter(i -> field.dot(weights.get(i), sums, 0) != 0)
          .mapToLong(i -> places[i]);
    }
    long[] roots = field.roots(sums, xs).orElseThrow(Corruption::contradiction);
    return Arrays.stream(roots).map(x -> places[Longs.indexOf(xs, x)]);
  }
}
