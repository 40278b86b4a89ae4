package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.descent.Descent;
import dev.tacit.sdk.descent.DigitCounts;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.split.Step;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the requests of scans. Neither a secret nor a decrypted value changes which are made. */
record ScanRequests(Store.Reader reader, Map<String, OpenTable> tables, Activity activity) {
  private static final long NANOS_PER_SCALAR = 2000;
  private static final long NANOS_PER_PATTERN = 500;
  private static final long NANOS_PER_FUNCTION = 10_000;

  /**
   * Runs a descent whose rounds are these passes. {@code amend} gets each round's counts, and may
   * add to them.
   */
  Descent descend(
      Step step,
      List<AggregateScan.Pass> rounds,
      int groups,
      LongUnaryOperator placeAmong,
      Owner owner,
      DeferredFailure deferred,
      Amendment amend) {
    return Descent.run(
        Collections.nCopies(groups, BigInteger.ZERO),
        rounds.size(),
        placeAmong,
        (round, prefixes) -> {
          AggregateScan.Pass pass = rounds.get(round);
          long[] sums = sums(step, pass, groups, owner.withPrefixes(prefixes), deferred);
          amend.apply(pass, prefixes, sums);
          return DigitCounts.atBit(pass.shift(), pass.width(), result -> sums[result]);
        });
  }

  interface Amendment {
    Amendment NONE = (pass, prefixes, counts) -> {};

    void apply(AggregateScan.Pass pass, List<BigInteger> prefixes, long[] counts);
  }

  /** Each result of each group, over the stored rows that are still live. */
  long[] sums(
      Step step, AggregateScan.Pass pass, int groups, Owner owner, DeferredFailure deferred) {
    long[] sums = new long[groups * pass.width()];
    run(
        step,
        pass,
        owner,
        deferred,
        (scan, replies) -> {
          int outputs = scan.outputs().size();
          List<long[]> parts =
              key(scan)
                  .decryptSums(
                      IntStream.range(0, replies.size())
                          .map(i -> scan.circuit().outputs().get(i % outputs).parts())
                          .toArray(),
                      replies);
          for (int i = 0; i < replies.size(); i++) {
            List<Integer> results = scan.outputs().get(i % outputs);
            for (int part = 0; part < results.size(); part++) {
              if (results.get(part) != Scan.SPARE) {
                // Any change to a coefficient spreads over the slots of its part, and far past
                // this.
                if (!deferred.spoiled()
                    && parts.get(i)[part]
                        > (double) scan.table().rows()
                            * Objects.requireNonNull(scan.bounds().get(results.get(part)))) {
                  throw Corruption.contradiction();
                }
                // A reply holds under 2^25 values, each under 2^25, so this cannot overflow.
                sums[results.get(part)] += scan.sign() * parts.get(i)[part];
              }
            }
          }
        },
        (place, result, value) -> sums[result] -= value);
    return sums;
  }

  /** For each block and each of its buckets, the results modulo the plaintext modulus. */
  List<long[][]> buckets(
      Step step, AggregateScan.Pass pass, int fold, Owner owner, DeferredFailure deferred) {
    List<long[][]> blocks = new ArrayList<>();
    run(
        step,
        pass,
        owner,
        deferred,
        (scan, replies) -> {
          int buckets = scan.ring().slots() / fold;
          int outputs = scan.outputs().size();
          List<long[]> slots = key(scan).decrypt(fold, replies);
          for (int i = 0; i < replies.size(); i++) {
            if (blocks.size() == i / outputs) {
              blocks.add(new long[buckets][pass.width()]);
            }
            List<Integer> results = scan.outputs().get(i % outputs);
            for (int at = 0; at < results.size() * buckets; at++) {
              long[] bucket = blocks.get(i / outputs)[at % buckets];
              int result = results.get(at / buckets);
              if (result != Scan.SPARE) {
                bucket[result] =
                    Math.floorMod(
                        bucket[result] + scan.sign() * slots.get(i)[at], scan.circuit().modulus());
              }
            }
          }
        },
        (place, result, value) -> {
          Scan scan = pass.scans().get(0);
          int slot = (int) (place.getAsLong() % scan.ring().slots());
          int period = scan.ring().rowLength() / fold;
          long[] bucket =
              blocks
                  .get((int) (place.getAsLong() / scan.ring().slots() / scan.chunksPerBlock()))[
                  slot / scan.ring().rowLength() * period + slot % period];
          bucket[result] = Math.floorMod(bucket[result] - value, scan.circuit().modulus());
        });
    return blocks;
  }

  private void run(
      Step step,
      AggregateScan.Pass pass,
      Owner owner,
      DeferredFailure deferred,
      BiConsumer<Scan, List<byte[]>> read,
      RemovedRows.Sink removed) {
    Map<SecretScalars, int[]> known = new HashMap<>();
    Function<SecretScalars, int[]> families =
        wanted ->
            known.computeIfAbsent(wanted, family -> deferred.inputs(() -> values(family, owner)));
    ToLongFunction<Scan.@Nullable Scalar> value =
        scalar -> {
          if (scalar == null) {
            return 0;
          }
          int[] values = families.apply(scalar.family());
          return values.length == 0 ? 0 : values[scalar.index()];
        };
    for (Scan scan : pass.scans()) {
      ScanRequest request = scan.request(step.template());
      int count = request.blocks(scan.table().chunks(scan.ring())) * scan.outputs().size();
      if (count == 0) {
        continue;
      }
      activity.checkWanted();
      List<long[]> scalars =
          scan.inputs().stream().map(parts -> parts.stream().mapToLong(value).toArray()).toList();
      activity.pacer.allow(scan.inputs().stream().mapToLong(List::size).sum(), NANOS_PER_SCALAR);
      activity.pacer.allow(patternCodes(step, scan), NANOS_PER_PATTERN);
      activity.pacer.allow(functionCodes(step, scan), NANOS_PER_FUNCTION);
      activity.pacer.end();
      deferred.unlessCorrupt(
          () -> {
            List<byte[]> replies =
                reader.scan(key(scan), request, key(scan).encryptScalars(scan.circuit(), scalars));
            Corruption.requireCount(replies.size(), count);
            read.accept(scan, replies);
            return true;
          },
          false);
      activity.roundEnded();
      activity.pacer.begin();
    }
    if (!pass.scans().isEmpty()) {
      RemovedRows rows = new RemovedRows(table(pass.scans().get(0).table().name()));
      deferred.attempt(
          () -> {
            rows.share(pass.products(), families, activity.pacer, removed);
            return true;
          },
          false);
    }
  }

  OpenTable table(String name) {
    return Objects.requireNonNull(tables.get(name));
  }

  /** That of a source of a step. */
  OpenTable table(Step step, int source) {
    return step.block()
        .from()
        .parts()
        .filter(leaf -> leaf.id() == source)
        .map(leaf -> table(((Block.Stored) leaf).table().name()))
        .findFirst()
        .orElseThrow();
  }

  /** The texts that the step's patterns are tried on, by the padded size of their dictionaries. */
  private static long patternCodes(Step step, Scan scan) {
    return codes(
        step.block()
            .walk()
            .filter(part -> part instanceof Expr.Match match && match.comparison().pattern()),
        scan);
  }

  /** The same for the functions in its conditions, such as regular expressions. */
  private static long functionCodes(Step step, Scan scan) {
    return codes(
        step.block().where().stream().flatMap(Expr::walk).filter(part -> part.is(Builtin.FUNCTION)),
        scan);
  }

  private static long codes(Stream<Expr> tests, Scan scan) {
    return tests
        .flatMap(Expr::walk)
        .flatMap(
            part ->
                scan.table().columns().stream()
                    .filter(
                        column ->
                            part instanceof Expr.ColumnRef named
                                && column.text()
                                && column.name().equalsIgnoreCase(named.name())))
        .mapToLong(column -> 1L << column.bits())
        .sum();
  }

  private static int[] values(SecretScalars family, Owner owner) {
    try {
      return family.values(owner);
    } catch (TacitException e) {
      throw e.code() != ErrorCode.ARITHMETIC
          ? e
          : new TacitException(
              e.code(),
              e.getMessage()
                  + " On an encrypted table, a condition must be defined for every value between"
                  + " its column's least and greatest.");
    }
  }

  void uploadKeys(Scan scan) {
    reader.uploadKeys(key(scan), scan.circuit().keys());
  }

  private TableKey key(Scan scan) {
    return table(scan.table().name()).key;
  }
}
