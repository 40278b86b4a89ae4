package dev.tacit.planner.prepared;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.CubeFiles;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.table.TableInfo;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cube as a query finds it.
 *
 * @param name the one that the catalog has for it
 * @param template that of its definition, on the present tables
 */
public record StoredCube(
    String name,
    CubeDefinition definition,
    CubeTemplate template,
    Ring ring,
    List<CubeFiles.Band> bands) {
  /**
   * How it serves a step, if it does. That follows the templates and its padded sizes alone.
   *
   * @param gate what the server could decide about the step's groups
   */
  public Optional<CubeRead> serve(CubeTemplate step, Gate.@Nullable Request gate) {
    if (definition.layout() instanceof GatedLayout gated
        && !(gate != null && step.sql.equals(template.sql) && gated.decides(gate, ring))) {
      return Optional.empty();
    }
    return StepOnCells.of(step, template).flatMap(lifted -> CubeRead.plan(this, step, lifted));
  }

  public String id() {
    return name.substring(TableInfo.CUBE_PREFIX.length());
  }
}
