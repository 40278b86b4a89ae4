package dev.tacit.planner;

import dev.tacit.planner.algebra.Deadline;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.cube.Stock;
import dev.tacit.planner.strategy.GateSearch;
import dev.tacit.planner.strategy.RoundPlanner;
import dev.tacit.planner.strategy.Scheduled;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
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

  private static PreparedPlan prepare(Cubes cubes, PlannerOptions options) {
    Stock stock = cubes.stock();
    List<Scheduled> rounds =
        Stream.concat(
                cubes.rounds().stream().map(cube -> RoundPlanner.plan(cube, options)),
                Stream.ofNullable(stock).map(rows -> RoundPlanner.fetch(rows, options)))
            .toList();
    return assemble(cubes, cubes.keyLimbBits(), null, rounds);
  }

  private static PreparedPlan assemble(
      Cubes cubes, int keyLimbBits, @Nullable Gate gate, List<Scheduled> rounds) {
    Stock stock = cubes.stock();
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
            rounds.stream().map(Scheduled::round).toList());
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
