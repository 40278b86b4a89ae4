package dev.tacit.planner.cube.gate;

import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.planner.cube.design.Scheduled;
import dev.tacit.planner.cube.round.RoundPlanner;
import dev.tacit.planner.cube.sparse.Mask;
import dev.tacit.planner.cube.sparse.Seating;
import dev.tacit.planner.cube.sparse.SparseSearch;
import dev.tacit.planner.rel.CircuitCost;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Strategy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Plans the one round of a template behind a {@link Gate}. */
public final class GateSearch {

  /**
   * Past this, the client decides. It gets the same answer from aggregates that it may ask for
   * anyway.
   */
  private static final double MAX_SECONDS = 300;

  /** No gate with more blocks is that fast. */
  public static final int MAX_BLOCKS = 64;

  /** A gate, with its round. */
  public record Gated(Gate gate, Scheduled round) {
    public int keyLimbBits() {
      return GateTask.KEY_LIMB_BITS;
    }
  }

  private GateSearch() {}

  /** Empty unless every aggregate provably stays in range, and the circuit fits. */
  public static Optional<Gated> plan(Cubes cubes, Gate.Request request, PlannerOptions options) {
    return task(cubes, request, options)
        .flatMap(task -> tabulated(task, options).or(() -> compared(task, options)));
  }

  /**
   * The same, if it costs less than a round that returns the aggregates. A gate that compares never
   * does.
   */
  public static Optional<Gated> cheaperThan(
      Round plain, Cubes cubes, Gate.Request request, PlannerOptions options) {
    return task(cubes, request, options)
        .flatMap(task -> tabulated(task, options))
        .filter(gated -> cost(gated.round.round(), options) < cost(plain, options));
  }

  private static double cost(Round round, PlannerOptions options) {
    Ring ring =
        options.rings().stream()
            .filter(one -> one.name().equals(round.ring()))
            .findFirst()
            .orElseThrow();
    return new CircuitCost(0, round.cpuSeconds(), round.requestBytes(ring) + round.replyBytes(ring))
        .total();
  }

  private static Optional<GateTask> task(
      Cubes cubes, Gate.Request request, PlannerOptions options) {
    Cube cube = RoundPlanner.rewritten(checked(cubes, request), options);
    if (cube.facts().stream().anyMatch(fact -> fact.role() == Measure.Role.FAULTS)) {
      return Optional.empty();
    }
    int keyBits = new Domain.Product(cubes.keys()).size().bitLength();
    return Optional.of(
        new GateTask(
            cube,
            request,
            cubes.hiddenKeys(),
            cubes.hiddenKeys().isEmpty() ? 0 : Powers.cover(keyBits, GateTask.KEY_LIMB_BITS)));
  }

  private static Optional<Gated> tabulated(GateTask task, PlannerOptions options) {
    Cube cube = task.cube();
    List<Integer> parts = task.request().compared();
    Gate gate =
        new Gate(
            parts.stream()
                .map(
                    part ->
                        task.request().flags().contains(part)
                            ? new Gate.Range(0, 0, 2)
                            : task.range(part))
                .toList(),
            true);
    if (!cube.plain()
        || gate.points() > Limits.TEST_POINTS
        || gate.ranges().stream().anyMatch(range -> range.size() > Gate.SPAN)) {
      return Optional.empty();
    }
    IntToLongFunction point =
        cell -> {
          long index = 0;
          for (int axis = parts.size() - 1; axis >= 0; axis--) {
            Gate.Range range = gate.ranges().get(axis);
            long value = cube.facts().get(parts.get(axis)).values().residue(cell, Long.MAX_VALUE);
            long signed = value > Long.MAX_VALUE / 2 ? value - Long.MAX_VALUE : value;
            index =
                index * range.size()
                    + Math.max(0, Math.min(range.size() - 1, signed - range.low()));
          }
          return index;
        };
    return new RoundPlanner(
            cube.flagged(point, (long) gate.points(), task.results(task.request().corners())),
            options)
        .offer()
        .filter(offer -> offer.cost().total() <= MAX_SECONDS)
        .map(offer -> new Gated(gate, offer.scheduled()));
  }

  /** Those of the compared aggregates, unless one of those or a shown one may be too large. */
  public static Optional<List<Gate.Range>> ranges(Cube cube, Gate.Request request) {
    GateTask task = new GateTask(cube, request, List.of(), 0);
    return Optional.of(request.compared().stream().map(task::range).toList())
        .filter(
            ranges ->
                ranges.stream().allMatch(range -> range.size() <= Gate.SPAN)
                    && request.shown().stream()
                        .allMatch(part -> cube.facts().get(part).bound() < Gate.SPAN));
  }

  /** The gate of a cube whose groups the client knows by their numbers. */
  public static Design design(
      Cube cube,
      Gate.Request request,
      List<Gate.Range> ranges,
      Ring ring,
      Seating seating,
      Mask mask) {
    return new GatedScan(new GateTask(cube, request, List.of(), 0), ranges, ring, seating, mask);
  }

  private static Optional<Gated> compared(GateTask task, PlannerOptions options) {
    Cube cube = task.cube();
    Gate.Request request = task.request();
    List<Gate.Range> ranges = ranges(cube, request).orElse(null);
    if (!options.strategies().contains(Strategy.SPARSE) || ranges == null) {
      return Optional.empty();
    }
    int levels =
        ranges.stream()
                .mapToInt(range -> Integer.numberOfTrailingZeros(range.size()))
                .max()
                .orElseThrow()
            + 3;
    return options.rings().stream()
        .filter(
            ring ->
                ring.maxLevel() >= levels
                    && (long) cube.groups() * request.corners()
                        <= (long) MAX_BLOCKS * ring.rowLength())
        .filter(
            ring ->
                request.corners() <= ring.rowLength()
                    && SparseSearch.floor(cube, ring) < MAX_SECONDS)
        .flatMap(ring -> cheapest(task, ranges, ring).stream())
        .findFirst()
        .map(offer -> new Gated(new Gate(ranges, false), offer.scheduled()));
  }

  private static Optional<Pricing.Offer> cheapest(
      GateTask task, List<Gate.Range> ranges, Ring ring) {
    Cube cube = task.cube();
    int most = ring.rowLength() / task.request().corners();
    List<Pricing.Offer> offers = new ArrayList<>();
    // More columns take fewer rotations, and fewer leave a group more seats in a chunk.
    for (int columns :
        new TreeSet<>(List.of(most, Math.min(most, Powers.atLeast(cube.groups()))))) {
      Seating seating = new Seating(cube, ring, columns, 1);
      for (Formula formula : SparseSearch.formulas(cube, ring)) {
        Deadline.check();
        Design design =
            new GatedScan(
                task, ranges, ring, seating, new Mask(cube, ring, seating, formula, List.of()));
        new Pricing(task.results(1), cube.dimensions().stream().map(Coded::domain).toList(), design)
            .offer(List.of((long) Ring.WORD_MODULUS))
            .filter(offer -> offer.excess() == null && offer.cost().total() <= MAX_SECONDS)
            .ifPresent(offers::add);
      }
    }
    return offers.stream().min(Comparator.comparingDouble(offer -> offer.cost().total()));
  }

  /** The request is untrusted. */
  private static Cube checked(Cubes cubes, Gate.Request request) {
    Cube cube = cubes.rounds().get(0);
    long parts =
        cube.facts().stream().filter(fact -> fact.role() == Measure.Role.AGGREGATE).count();
    Predicate<@Nullable List<Integer>> known =
        list ->
            list != null
                && list.stream()
                        .distinct()
                        .filter(Objects::nonNull)
                        .filter(part -> part >= 0 && part < parts)
                        .count()
                    == list.size();
    if (cubes.descent() != null
        || cubes.stock() != null
        || !known.test(request.compared())
        || !known.test(request.flags())
        || !known.test(request.shown())
        || request.compared().isEmpty()
        || request.compared().size() > Gate.MAX_COMPARED
        || request.corners() > Gate.MAX_CORNERS
        || request.corners() != Powers.atLeast(request.corners())) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "A gate compares up to 4 of a template's counts and sums, at a power of two of corners up"
              + " to 4,096. Make requests with a Tacit client.");
    }
    return cube;
  }
}
