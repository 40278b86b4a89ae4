package dev.tacit.sdk.scan;

import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.scan.Aggregate;
import dev.tacit.planner.scan.Family;
import dev.tacit.planner.scan.Owner;
import dev.tacit.planner.scan.Scan;
import dev.tacit.planner.split.Step;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.query.Activity;
import dev.tacit.sdk.query.Child;
import dev.tacit.sdk.query.Deferred;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the requests of scans. Neither a secret nor a decrypted value changes which are made. */
record Exchanges(Store.Reader reader, Map<String, OpenTable> tables, Activity activity) {
  private static final long NANOS_PER_SCALAR = 2000;
  private static final long NANOS_PER_PATTERN = 500;

  /**
   * Finds, in each group, the code at a place among its matches, and gives it with their count. A
   * group with too few matches goes on all the same, to the last code.
   *
   * @param placeAmong the place from 0, for that many matches
   */
  Sides.Found descend(
      Step step,
      List<Aggregate.Pass> rounds,
      int groups,
      LongUnaryOperator placeAmong,
      Owner owner,
      Deferred deferred) {
    List<BigInteger> codes = new ArrayList<>(Collections.nCopies(groups, BigInteger.ZERO));
    long[] counts = new long[groups];
    long[] places = new long[groups];
    for (int round = 0; round < rounds.size(); round++) {
      Aggregate.Pass pass = rounds.get(round);
      long[] sums = sums(step, pass, groups, owner.withPrefixes(List.copyOf(codes)), deferred);
      for (int group = 0; group < groups; group++) {
        int first = group * pass.width();
        if (round == 0) {
          counts[group] = Arrays.stream(sums, first, first + pass.width()).sum();
          places[group] = placeAmong.applyAsLong(counts[group]);
        }
        Child child = Child.among(digit -> sums[first + digit], pass.width(), places[group]);
        places[group] = child.place();
        codes.set(
            group, codes.get(group).add(BigInteger.valueOf(child.digit()).shiftLeft(pass.shift())));
      }
    }
    return new Sides.Found(counts, 1, codes);
  }

  /** Each result of each group, over all slots. */
  long[] sums(Step step, Aggregate.Pass pass, int groups, Owner owner, Deferred deferred) {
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
                  throw Deferred.contradiction();
                }
                // A reply holds under 2^25 values, each under 2^25, so this cannot overflow.
                sums[results.get(part)] += scan.sign() * parts.get(i)[part];
              }
            }
          }
        });
    return sums;
  }

  /** For each block and each of its buckets, the results modulo the plaintext modulus. */
  List<long[][]> buckets(Step step, Aggregate.Pass pass, int fold, Owner owner, Deferred deferred) {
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
        });
    return blocks;
  }

  private void run(
      Step step,
      Aggregate.Pass pass,
      Owner owner,
      Deferred deferred,
      BiConsumer<Scan, List<byte[]>> read) {
    Map<Family, int[]> families = new HashMap<>();
    ToLongFunction<Scan.@Nullable Scalar> value =
        scalar -> {
          if (scalar == null) {
            return 0;
          }
          int[] values =
              families.computeIfAbsent(
                  scalar.family(), family -> deferred.inputs(() -> values(family, owner)));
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
  }

  /** The texts that the step's patterns are tried on, by the padded size of their dictionaries. */
  private static long patternCodes(Step step, Scan scan) {
    return step.block()
        .walk()
        .filter(part -> part instanceof Expr.Match match && match.comparison().pattern())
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

  private static int[] values(Family family, Owner owner) {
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
    return Objects.requireNonNull(tables.get(scan.table().name())).key;
  }
}
