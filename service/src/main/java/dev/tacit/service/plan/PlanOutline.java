package dev.tacit.service.plan;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.PreparedPlan;
import dev.tacit.planner.cube.Template;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.runtime.execute.InProcessExecutor;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What any replica must know of a plan to take a round of it for the replica that holds its cube.
 *
 * @param charge null unless its round has noise
 */
public record PlanOutline(
    String replica, PlanRequest request, List<PlanOutline.Step> rounds, @Nullable Charge charge) {
  /** The table whose budget a round spends, as the tenant sees it. */
  public record Charge(String table, RowProtection.Noisy noise) {}

  /** The needs of one round. */
  public record Step(
      String ring,
      List<KeyPurpose> keys,
      int inputs,
      long requestBytes,
      long replyBytes,
      long memory,
      double cpuSeconds) {}

  static PlanOutline of(
      String replica, PlanRequest request, Template template, PreparedPlan prepared) {
    return new PlanOutline(
        replica,
        request,
        IntStream.range(0, prepared.programs().size())
            .mapToObj(
                index -> step(prepared.plan().rounds().get(index), prepared.programs().get(index)))
            .toList(),
        template
            .restricted()
            .flatMap(table -> table.policy().noise().map(noise -> new Charge(table.name(), noise)))
            .orElse(null));
  }

  /** Those of the operands that the cache does not keep, while a run is using them. */
  private static long encodings(Program program) {
    Ring ring = program.ring();
    return Math.min(
        InProcessExecutor.ENCODINGS_MEMORY,
        program.circuit().operands()
            * ring.polynomialMemory(ring.maxLevel())
            * program.chunksPerBlock());
  }

  private static Step step(Round round, List<Program> programs) {
    Ring ring = programs.get(0).ring();
    // The programs run in turn; expanded, an input takes about three times its size on the wire.
    long memory =
        3 * round.requestBytes(ring)
            + programs.stream()
                .mapToLong(
                    program -> new Costs(ring).memory(program.circuit()) + encodings(program))
                .max()
                .orElse(0);
    return new Step(
        ring.name(),
        round.keys(),
        round.moduli().size() * round.inputs().size(),
        round.requestBytes(ring),
        round.replyBytes(ring),
        memory,
        round.cpuSeconds());
  }
}
