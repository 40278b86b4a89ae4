package dev.tacit.planner;

import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.RowBuckets;
import dev.tacit.planner.cube.design.Scheduled;
import dev.tacit.planner.cube.gate.GateSearch;
import dev.tacit.planner.cube.round.RoundPlanner;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Optimization;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan, with what the service runs for each of its rounds.
 *
 * @param bytes about the heap that it holds
 */
public record PreparedPlan(Plan plan, List<List<Program>> programs, long bytes) {
  /** Plans the cubes of one template, behind a gate if one is wanted and fits. */
  public static PreparedPlan of(
      Cubes cubes, Gate.@Nullable Request wanted, PlannerOptions options) {
    return Deadline.within(
        Deadline.CIRCUITS,
        () ->
            Optional.ofNullable(wanted)
                .flatMap(request -> GateSearch.plan(cubes, request, options))
                .map(
                    gated ->
                        assemble(cubes, gated.keyLimbBits(), gated.gate(), List.of(gated.round())))
                .orElseGet(() -> prepare(cubes, options)));
  }

  /** The same for a request, which may ask for an explanation too. */
  public static PreparedPlan requested(Cubes cubes, PlanRequest request, PlannerOptions options) {
    PreparedPlan prepared = of(cubes, request.gate(), options);
    if (!Boolean.TRUE.equals(request.explain())) {
      return prepared;
    }
    Explained explained =
        Deadline.within(Deadline.CIRCUITS, () -> prepared.explain(cubes, request.gate(), options));
    return new PreparedPlan(prepared.plan.with(explained), prepared.programs, prepared.bytes);
  }

  /** It searches again, with the depth rules and without. */
  private Explained explain(Cubes cubes, Gate.@Nullable Request gate, PlannerOptions options) {
    PlannerOptions bare = options.with(options.optimizer().without(RoundPlanner.DEPTH_RULES));
    if (gate != null && plan.gate() != null) {
      return new Explained(
          List.of(RoundPlanner.gated(cubes.rounds().get(0), options, plan.rounds().get(0).depth())),
          GateSearch.plan(cubes, gate, bare)
              .map(gated -> gated.round().round().depth())
              .orElse(null));
    }
    Function<PlannerOptions, Stream<Optimization>> rounds =
        under ->
            cubes.rounds().stream()
                .flatMap(cube -> new RoundPlanner(cube, under).optimization().stream());
    return new Explained(
        rounds.apply(options).toList(),
        rounds.apply(bare).map(Optimization::depth).max(Integer::compare).orElse(null));
  }

  private static PreparedPlan prepare(Cubes cubes, PlannerOptions options) {
    RowBuckets stock = cubes.stock();
    List<Scheduled> rounds =
        Stream.concat(
                cubes.rounds().stream().map(cube -> new RoundPlanner(cube, options).scheduled()),
                Stream.ofNullable(stock).map(rows -> RoundPlanner.fetch(rows, options)))
            .toList();
    return assemble(cubes, cubes.keyLimbBits(), null, rounds);
  }

  private static PreparedPlan assemble(
      Cubes cubes, int keyLimbBits, @Nullable Gate gate, List<Scheduled> rounds) {
    RowBuckets stock = cubes.stock();
    Plan plan =
        new Plan(
            Plan.VERSION,
            UUID.randomUUID().toString(),
            cubes.groups(),
            cubes.keys(),
            keyLimbBits,
            cubes.descent(),
            stock == null ? null : stock.retrieval(),
            gate,
            rounds.stream().map(Scheduled::round).toList(),
            null);
    long nodes =
        rounds.stream()
            .flatMap(round -> round.programs().stream())
            .mapToLong(p -> 4L * p.circuit().nodes().size() + p.circuit().operands())
            .sum();
    return new PreparedPlan(
        plan,
        rounds.stream().map(Scheduled::programs).toList(),
        32 * nodes
            + (stock == null ? 0 : stock.bytes())
            + cubes.rounds().stream().mapToLong(Cube::bytes).sum());
  }
}
