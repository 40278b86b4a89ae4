package dev.tacit.planner;

import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.CubeQuery;
import dev.tacit.planner.cube.CubeReader;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.cube.Domains;
import dev.tacit.planner.cube.PlainRows;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.RowBuckets;
import dev.tacit.planner.cube.Template;
import dev.tacit.planner.cube.design.Scheduled;
import dev.tacit.planner.cube.gate.GateSearch;
import dev.tacit.planner.cube.round.RoundPlanner;
import dev.tacit.planner.restricted.RestrictedPlanner;
import dev.tacit.planner.restricted.ResultNoise;
import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Optimization;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Safeguard;
import java.sql.SQLException;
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
  /**
   * Plans a request's template, which is untrusted.
   *
   * @param awaitRoom runs once, before a cube grows large
   */
  public static PreparedPlan of(
      Template template,
      PlanRequest request,
      PlainRows tables,
      PlannerOptions options,
      Runnable awaitRoom)
      throws SQLException {
    boolean explain = Boolean.TRUE.equals(request.explain());
    if (template.restricted().isPresent()) {
      RestrictedPlanner.Planned planned =
          new RestrictedPlanner(template, request, tables, options).plan(awaitRoom);
      PreparedPlan prepared =
          assemble(
              planned.cubes(), 0, null, planned.safeguard(), List.of(planned.round()), options);
      return explain ? prepared.with(planned.explained()) : prepared;
    }
    // A gate knows each result's key beforehand.
    PlannerOptions numbering =
        request.gate() == null ? options : options.without(PlannerOptions.Tuning.SHARE_RESULTS);
    Cubes cubes =
        CubeReader.read(
            new CubeQuery(template), tables.statement(), tables.relations(), numbering, awaitRoom);
    PreparedPlan prepared =
        Boolean.TRUE.equals(request.byCost())
            ? cheapest(cubes, request.gate(), options)
            : of(cubes, request.gate(), options);
    return explain
        ? prepared.with(
            Deadline.within(
                Deadline.CIRCUITS, () -> prepared.explain(cubes, request.gate(), options)))
        : prepared;
  }

  /** Plans the cubes of one template, behind a gate if one is wanted and fits. */
  public static PreparedPlan of(
      Cubes cubes, Gate.@Nullable Request wanted, PlannerOptions options) {
    return Deadline.within(
        Deadline.CIRCUITS,
        () ->
            Optional.ofNullable(wanted)
                .flatMap(request -> GateSearch.plan(cubes, request, options))
                .map(gated -> assemble(cubes, gated, options))
                .orElseGet(() -> prepare(cubes, options)));
  }

  private static PreparedPlan cheapest(
      Cubes cubes, Gate.@Nullable Request offered, PlannerOptions options) {
    PreparedPlan plain = of(cubes, null, options);
    return Deadline.within(
        Deadline.CIRCUITS,
        () ->
            Optional.ofNullable(offered)
                .flatMap(
                    request ->
                        GateSearch.cheaperThan(plain.plan.rounds().get(0), cubes, request, options))
                .map(gated -> assemble(cubes, gated, options))
                .orElse(plain));
  }

  private PreparedPlan with(Explained explained) {
    return new PreparedPlan(plan.with(explained), programs, bytes);
  }

  /** What the seal is to add to each result, under a request's own random seed. */
  public Offsets noise(byte[] seed) {
    return plan.safeguard() instanceof Safeguard.Noise noise
        ? new ResultNoise(noise, plan.rounds().get(0), seed)
        : Offsets.NONE;
  }

  /** It searches again, with the depth rules and without. */
  private Explained explain(Cubes cubes, Gate.@Nullable Request gate, PlannerOptions options) {
    PlannerOptions bare = options.with(options.optimizer().without(RoundPlanner.DEPTH_RULES));
    if (gate != null && plan.gate() != null) {
      return new Explained(
          List.of(
              RoundPlanner.around(
                  "Gate", cubes.rounds().get(0), options, plan.rounds().get(0).depth())),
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
    Domains.requireSendable(
        Stream.concat(
            cubes.keys().stream(),
            cubes.rounds().stream()
                .flatMap(cube -> cube.dimensions().stream())
                .map(Coded::domain)));
    RowBuckets stock = cubes.stock();
    List<Scheduled> rounds =
        Stream.concat(
                cubes.rounds().stream().map(cube -> new RoundPlanner(cube, options).scheduled()),
                Stream.ofNullable(stock).map(rows -> RoundPlanner.fetch(rows, options)))
            .toList();
    return assemble(cubes, cubes.keyLimbBits(), null, null, rounds, options);
  }

  private static PreparedPlan assemble(
      Cubes cubes, GateSearch.Gated gated, PlannerOptions options) {
    return assemble(
        cubes, gated.keyLimbBits(), gated.gate(), null, List.of(gated.round()), options);
  }

  private static PreparedPlan assemble(
      Cubes cubes,
      int keyLimbBits,
      @Nullable Gate gate,
      @Nullable Safeguard safeguard,
      List<Scheduled> rounds,
      PlannerOptions options) {
    RowBuckets stock = cubes.stock();
    Plan plan =
        new Plan(
            Plan.VERSION,
            new UUID(options.random().nextLong(), options.random().nextLong()).toString(),
            cubes.groups(),
            cubes.keys(),
            keyLimbBits,
            cubes.descent(),
            stock == null ? null : stock.retrieval(),
            gate,
            safeguard,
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
