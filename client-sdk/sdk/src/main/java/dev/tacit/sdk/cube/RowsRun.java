package dev.tacit.sdk.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.protocol.plan.RowCodec;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sdk.descent.Descent;
import dev.tacit.sdk.descent.DigitCounts;
import dev.tacit.sdk.retrieval.CuckooPlacement;
import dev.tacit.sdk.retrieval.PowerSums;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sql.split.Step;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs every round of a {@link Retrieval}. If the matches cannot be located, or are too many, the
 * fetch still runs, and picks nothing.
 */
final class RowsRun {
  private static final long NANOS_PER_MATCH = 5000;
  private static final long NANOS_PER_PRODUCT = 20;

  private final Step step;
  private final Retrieval retrieval;
  private final int[] buckets;
  private final Reply fetched;

  /** {@code cap} is the most rows to take, for which the plan has room. */
  RowsRun(Step step, Rounds rounds, int cap, DeferredFailure deferred) {
    this.step = step;
    this.retrieval = requireNonNull(rounds.plan().retrieval());

    int fetch = rounds.plan().rounds().size() - 1;
    Descent stretch =
        Descent.run(
            List.of(BigInteger.ZERO),
            fetch - 1,
            matches -> cap - 1L,
            (round, prefix) ->
                DigitCounts.appended(
                    retrieval.radix(), rounds.run(round, prefix, List.of())::count));
    Reply located = rounds.run(fetch - 1, stretch.codes(), List.of());
    allowForLocating(rounds, fetch - 1);
    int[] positions = deferred.attempt(() -> positions(located, cap), new int[0]);
    buckets = deferred.attempt(() -> CuckooPlacement.place(retrieval, positions), new int[0]);

    int all = retrieval.fetchBuckets();
    int lowDigits =
        rounds.plan().rounds().get(fetch).dimensions().get(0).size().intValueExact() / all;
    List<BigInteger> low = new ArrayList<>();
    List<BigInteger> high = new ArrayList<>();
    for (int i = 0; i < buckets.length; i++) {
      long stripe = positions[i] / retrieval.width();
      low.add(BigInteger.valueOf(stripe % lowDigits * all + buckets[i]));
      high.add(BigInteger.valueOf(stripe / lowDigits * all + buckets[i]));
    }
    fetched = rounds.run(fetch, low, high);
  }

  /** Each match is sought among the stripes of its bucket. The fetch has room for them all. */
  private void allowForLocating(Rounds rounds, int round) {
    Pacer pacer = rounds.activity().pacer;
    long matches = Math.min(retrieval.rows(), retrieval.fetchBuckets());
    long sums = rounds.plan().rounds().get(round).measures().size();
    pacer.allow(matches, NANOS_PER_MATCH);
    pacer.allow(
        retrieval.buckets() == 0
            ? retrieval.rows()
            : retrieval.rows()
                + retrieval.buckets() * sums * sums
                + matches * Powers.cover(retrieval.rows(), retrieval.buckets()),
        NANOS_PER_PRODUCT);
    // Placing a match deals its stripe in every table.
    pacer.allow(
        Math.min(retrieval.rows(), matches * retrieval.width()) * retrieval.tables(),
        NANOS_PER_PRODUCT);
  }

  /** Those of the rows to fetch, in order. */
  private int[] positions(Reply located, int cap) {
    Step.Rows wanted = requireNonNull(step.rows());
    int[] matches;
    if (retrieval.buckets() == 0) {
      matches =
          IntStream.range(0, retrieval.rows())
              .filter(position -> located.count(position) != 0)
              .toArray();
    } else {
      // Measure 0 counts cells. Those are rows, but for DISTINCT, where only decoding tells.
      long cells = IntStream.range(0, retrieval.buckets()).mapToLong(located::count).sum();
      boolean mayBeTooMany = wanted.top() == null && cells > cap;
      if (mayBeTooMany && !wanted.distinct()) {
        throw tooMany(cap);
      }
      matches =
          sketched(located)
              .orElseThrow(() -> mayBeTooMany ? tooMany(cap) : Corruption.contradiction());
    }
    if (wanted.top() == null && matches.length > cap) {
      throw tooMany(cap);
    }
    return Arrays.stream(matches).limit(cap).toArray();
  }

  /** The positions in order; empty if a bucket has more than its sums can tell. */
  private Optional<int[]> sketched(Reply reply) {
    PowerSums field = new PowerSums(reply.modulus());
    long[] stripes =
        LongStream.rangeClosed(1, Powers.cover(retrieval.rows(), retrieval.buckets())).toArray();
    Map<Integer, int[]> dealt = new HashMap<>();
    IntStream.Builder positions = IntStream.builder();
    for (int bucket = 0; bucket < retrieval.buckets(); bucket++) {
      Optional<long[]> roots = field.roots(reply.residues(bucket), stripes);
      if (roots.isEmpty()) {
        return Optional.empty();
      }
      for (long root : roots.get()) {
        positions.add(dealt.computeIfAbsent((int) root - 1, retrieval.sketch()::positions)[bucket]);
      }
    }
    return Optional.of(positions.build().sorted().toArray());
  }

  private TacitException tooMany(int cap) {
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        step.provisional()
            ? "More than "
                + cap
                + " rows pass the conditions that the service applies, and the client applies the"
                + " rest. Narrow the query, or raise --max-rows."
            : "More than "
                + cap
                + " rows match. Add a LIMIT, or raise --max-rows. If there is a LIMIT, write the"
                + " constants of its ORDER BY as PUBLIC(...).");
  }

  List<List<@Nullable Object>> rows() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int bucket : buckets) {
      ByteBuffer bytes = ByteBuffer.allocate(retrieval.words() * Retrieval.WORD_BYTES);
      for (int word = 0; word < retrieval.words(); word++) {
        long value = fetched.count(word * retrieval.fetchBuckets() + bucket);
        for (int i = Retrieval.WORD_BYTES - 1; i >= 0; i--) {
          bytes.put((byte) (value >> (i * Byte.SIZE)));
        }
      }
      byte status = bytes.flip().get();
      if (status != RowCodec.SOUND) {
        throw status != RowCodec.FAULTY
            ? Corruption.contradiction()
            : new TacitException(
                ErrorCode.ARITHMETIC,
                "Division by zero, or a value out of range, in an output of a matching row. Guard"
                    + " it with NULLIF or a condition.");
      }
      List<@Nullable Object> row = new ArrayList<>();
      step.keys().forEach(key -> row.add(RowCodec.decode(bytes, key.type())));
      rows.add(row);
    }
    return rows;
  }
}
