package dev.tacit.sdk.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.AggregateKind;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.scan.Aggregate;
import dev.tacit.planner.scan.Codebook;
import dev.tacit.planner.scan.Family;
import dev.tacit.planner.scan.Owner;
import dev.tacit.planner.scan.Scan;
import dev.tacit.planner.split.Step;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.query.Activity;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a query's requests. Neither a secret nor a decrypted value changes which are made. */
final class Exchanges {
  private final Store.Reader reader;
  private final Map<String, OpenTable> tables;
  private final Activity activity;
  private @Nullable TacitException deferred;

  /**
   * What one table gave: {@code width} sums for each group, the first its count of rows, and after
   * a descent the code that each reached.
   */
  static final class Found {
    final long[] sums;
    final int width;
    final List<BigInteger> codes;

    Found(long[] sums, int width, List<BigInteger> codes) {
      this.sums = sums;
      this.width = width;
      this.codes = codes;
    }
  }

  Exchanges(Store.Reader reader, Map<String, OpenTable> tables, Activity activity) {
    this.reader = reader;
    this.tables = tables;
    this.activity = activity;
  }

  Found run(Step step, Aggregate aggregate, Aggregate.Side side, Owner owner) {
    Expr.ColumnRef column = side.descended();
    if (column == null) {
      Aggregate.Pass pass = side.rounds().get(0);
      return new Found(sums(step, side, pass, owner), pass.width(), List.of());
    }
    boolean highest =
        (step.parts().get(0).kind() == AggregateKind.MAX)
            == deferring(() -> rises(requireNonNull(aggregate.extreme()), column, owner), true);
    List<BigInteger> codes = new ArrayList<>(Collections.nCopies(side.groups(), BigInteger.ZERO));
    long[] counts = new long[side.groups()];
    for (Aggregate.Pass pass : side.rounds()) {
      long[] sums = sums(step, side, pass, owner.withPrefixes(List.copyOf(codes)));
      for (int group = 0; group < counts.length; group++) {
        // A group without a match goes on all the same.
        int chosen = 0;
        for (int i = 0; i < pass.width(); i++) {
          int digits = highest ? i : pass.width() - 1 - i;
          chosen = sums[group * pass.width() + digits] == 0 ? chosen : digits;
        }
        counts[group] = sums[group * pass.width() + chosen];
        codes.set(group, codes.get(group).add(BigInteger.valueOf(chosen).shiftLeft(pass.shift())));
      }
    }
    return new Found(counts, 1, codes);
  }

  /** A failure on the secrets waits for the last request, so that the service cannot see it. */
  void raiseDeferred() {
    if (deferred != null) {
      throw new TacitException(
          deferred.code(),
          deferred.getMessage()
              + " On an encrypted table, a condition must be defined for every value between its"
              + " column's least and greatest.");
    }
  }

  private static boolean rises(Expr value, Expr.ColumnRef column, Owner owner) {
    Codebook book = owner.codebook(column);
    return Values.NULLS_LAST.compare(
            owner.at(column, book.first()).evaluate(value),
            owner.at(column, book.end().subtract(BigInteger.ONE)).evaluate(value))
        <= 0;
  }

  private long[] sums(Step step, Aggregate.Side side, Aggregate.Pass pass, Owner owner) {
    long[] sums = new long[side.groups() * pass.width()];
    Map<Family, int[]> families = new HashMap<>();
    for (Scan scan : pass.scans()) {
      ScanRequest request = scan.request(step.template());
      int outputs = scan.outputs().size();
      int count = request.blocks(scan.table().chunks(scan.ring())) * outputs;
      if (count == 0) {
        continue;
      }
      activity.checkWanted();
      TableKey key = requireNonNull(tables.get(scan.table().name())).key;
      List<long[]> scalars =
          scan.inputs().stream()
              .map(
                  parts ->
                      parts.stream()
                          .mapToLong(scalar -> scalar == null ? 0 : value(scalar, families, owner))
                          .toArray())
              .toList();
      List<byte[]> replies = reader.scan(key, request, key.encryptScalars(scan.circuit(), scalars));
      if (replies.size() != count) {
        throw new TacitException(
            ErrorCode.BAD_REPLY, "The service's reply does not fit the scan. Check the service.");
      }
      List<long[]> parts =
          key.decryptSums(
              IntStream.range(0, count)
                  .map(i -> scan.circuit().outputs().get(i % outputs).parts())
                  .toArray(),
              replies);
      for (int i = 0; i < count; i++) {
        List<Integer> results = scan.outputs().get(i % outputs);
        for (int part = 0; part < results.size(); part++) {
          // A reply holds under 2^25 values, each under 2^25, so this cannot overflow.
          sums[results.get(part)] += parts.get(i)[part];
        }
      }
      activity.roundEnded();
    }
    return sums;
  }

  private int value(Scan.Scalar scalar, Map<Family, int[]> families, Owner owner) {
    int[] values =
        families.computeIfAbsent(
            scalar.family(), family -> deferring(() -> family.values(owner), new int[0]));
    return values.length == 0 ? 0 : values[scalar.index()];
  }

  private <T> T deferring(Supplier<T> work, T instead) {
    try {
      return work.get();
    } catch (TacitException e) {
      deferred = deferred == null ? e : deferred;
      return instead;
    }
  }
}
