package dev.tacit.sdk.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.RowCodec;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sdk.descent.Descent;
import dev.tacit.sdk.descent.DigitCounts;
import dev.tacit.sdk.retrieval.PowerSums;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.Pages;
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
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs every round of a {@link Retrieval}, for each page. If the matches cannot be located, or are
 * too many, the fetch still runs, and picks nothing.
 *
 * <p>A sketch covers the matches from the first position on. It is linear, so the difference of two
 * holds just those that lie between their ends, and no page needs a lower bound.
 */
final class RowsRun implements Pages {
  private static final long NANOS_PER_MATCH = 5000;
  private static final long NANOS_PER_PRODUCT = 20;

  private final Step step;
  private final Rounds rounds;
  private final Retrieval retrieval;
  private final int wanted;
  private final int page;

  /** The sums of each bucket, as the page before had them. */
  private final long[][] earlier;

  /** Positions that are located and not yet fetched, in order. */
  private int[] waiting = {};

  private long matches;

  /** How many matches the pages so far have had room for. */
  private long passed;

  /** It takes up to {@code wanted} rows, and the plan has room for a {@code page} of them. */
  RowsRun(Step step, Rounds rounds, int wanted, int page) {
    this.step = step;
    this.rounds = rounds;
    this.retrieval = requireNonNull(rounds.plan().retrieval());
    this.wanted = wanted;
    this.page = page;
    this.earlier = new long[retrieval.buckets()][];
  }

  @Override
  public boolean more() {
    return passed < Math.min(wanted, matches);
  }

  @Override
  public Supplier<List<List<@Nullable Object>>> next() {
    int fetch = rounds.plan().rounds().size() - 1;
    long end = Math.min(wanted, passed + page);
    Descent stretch =
        Descent.run(
            List.of(BigInteger.ZERO),
            fetch - 1,
            count -> end - 1,
            (round, prefix) ->
                DigitCounts.appended(
                    retrieval.radix(), rounds.run(round, prefix, List.of())::count));
    Reply located = rounds.run(fetch - 1, stretch.codes(), List.of());
    allowForLocating(fetch - 1);
    DeferredFailure deferred = rounds.deferred();
    int[] positions =
        deferred.attempt(() -> positions(located, stretch.matches()[0], end), new int[0]);
    passed = end;
    Round last = rounds.plan().rounds().get(fetch);
    Selection picked =
        deferred.attempt(
            () -> new Selection(retrieval, last, positions),
            new Selection(retrieval, last, new int[0]));
    Reply fetched = rounds.run(fetch, picked.low, picked.high);
    return () -> rows(fetched, picked);
  }

  /** Each match is sought among the stripes of its bucket. The fetch has room for them all. */
  private void allowForLocating(int round) {
    Pacer pacer = rounds.activity().pacer;
    long most = Math.min(retrieval.rows(), retrieval.fetchBuckets());
    long sums = rounds.plan().rounds().get(round).measures().size();
    pacer.allow(most, NANOS_PER_MATCH);
    pacer.allow(
        retrieval.buckets() == 0
            ? retrieval.rows()
            : retrieval.rows()
                + retrieval.buckets() * sums * sums
                + most * Powers.cover(retrieval.rows(), retrieval.buckets()),
        NANOS_PER_PRODUCT);
    // Placing a match deals its stripe in every table.
    pacer.allow(
        Math.min(retrieval.rows(), most * retrieval.width()) * retrieval.tables(),
        NANOS_PER_PRODUCT);
  }

  /**
   * Those of the rows to fetch, in order.
   *
   * @param counted the matches, if there was a descent to count them
   */
  private int[] positions(Reply located, long counted, long end) {
    boolean descends = retrieval.buckets() > 0 && requireNonNull(step.rows()).top() != null;
    int[] found = retrieval.buckets() == 0 ? flagged(located) : sketched(located);
    long total = descends ? counted : found.length;
    if (requireNonNull(step.rows()).top() == null && total > wanted) {
      throw tooMany();
    }
    if (passed == 0 || !descends) {
      waiting = Arrays.stream(found).skip(passed).toArray();
    } else {
      waiting = IntStream.concat(Arrays.stream(waiting), Arrays.stream(found)).toArray();
    }
    int due = (int) (Math.min(end, total) - passed);
    if (total > retrieval.rows() || (passed > 0 && total != matches) || waiting.length < due) {
      throw Corruption.contradiction();
    }
    matches = total;
    int[] positions = Arrays.copyOf(waiting, due);
    waiting = Arrays.copyOfRange(waiting, due, waiting.length);
    return positions;
  }

  private int[] flagged(Reply located) {
    return IntStream.range(0, retrieval.rows())
        .filter(position -> located.count(position) != 0)
        .toArray();
  }

  private int[] sketched(Reply located) {
    Step.Rows rows = requireNonNull(step.rows());
    // Measure 0 counts cells. Those are rows, but for DISTINCT, where only decoding tells.
    long cells = IntStream.range(0, retrieval.buckets()).mapToLong(located::count).sum();
    boolean mayBeTooMany = rows.top() == null && cells > wanted;
    if (mayBeTooMany && !rows.distinct()) {
      throw tooMany();
    }
    return decoded(located)
        .orElseThrow(() -> mayBeTooMany ? tooMany() : Corruption.contradiction());
  }

  /** The new positions in order; empty if a bucket has more than its sums can tell. */
  private Optional<int[]> decoded(Reply reply) {
    PowerSums field = new PowerSums(reply.modulus());
    long[] stripes =
        LongStream.rangeClosed(1, Powers.cover(retrieval.rows(), retrieval.buckets())).toArray();
    Map<Integer, int[]> dealt = new HashMap<>();
    IntStream.Builder positions = IntStream.builder();
    for (int bucket = 0; bucket < retrieval.buckets(); bucket++) {
      long[] sums = reply.residues(bucket);
      Optional<long[]> roots = field.roots(field.since(earlier[bucket], sums), stripes);
      earlier[bucket] = sums;
      if (roots.isEmpty()) {
        return Optional.empty();
      }
      for (long root : roots.get()) {
        positions.add(dealt.computeIfAbsent((int) root - 1, retrieval.sketch()::positions)[bucket]);
      }
    }
    return Optional.of(positions.build().sorted().toArray());
  }

  private TacitException tooMany() {
    return new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            "More than "
                + wanted
                + (step.provisional()
                    ? " rows pass the conditions that the service applies, and the client applies"
                        + " the rest. Narrow the query."
                    : " rows match. Add a LIMIT. If there is one, write the constants of its ORDER"
                        + " BY as PUBLIC(...)."))
        .offering(requireNonNull(step.rows()).moreRows());
  }

  private List<List<@Nullable Object>> rows(Reply fetched, Selection picked) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int i = 0; i < picked.size(); i++) {
      ByteBuffer bytes = ByteBuffer.wrap(picked.record(i, fetched::count));
      byte status = bytes.get();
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
