package dev.tacit.planner;

import dev.tacit.planner.algebra.Deadline;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.cube.Stock;
import dev.tacit.planner.strategy.RoundPlanner;
import dev.tacit.planner.strategy.Scheduled;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.plan.Plan;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A plan, with what the service runs for each of its rounds.
 *
 * @param bytes about the heap that it holds
 */
public record PreparedPlan(Plan plan, List<List<Program>> programs, long bytes) {
  /** Plans the cubes of one template. */
  public static PreparedPlan of(Cubes cubes, PlannerOptions options) {
    return Deadline.within(Deadline.CIRCUITS, () -> prepare(cubes, options));
  }

  private static PreparedPlan prepare(Cubes cubes, PlannerOptions options) {
    Stock stock = cubes.stock();
    List<Scheduled> rounds =
        Stream.concat(
                cubes.rounds().stream().map(cube -> RoundPlanner.plan(cube, options)),
                Stream.ofNullable(stock).map(rows -> RoundPlanner.fetch(rows, options)))
            .toList();
    Plan plan =
        new Plan(
            Plan.VERSION,
            UUID.randomUUID().toString(),
            cubes.groups(),
            cubes.keys(),
            cubes.keyLimbBits(),
            cubes.descent(),
            stock == null ? null : stock.retrieval(),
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
