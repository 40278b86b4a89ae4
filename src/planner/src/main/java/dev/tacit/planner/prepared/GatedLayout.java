package dev.tacit.planner.prepared;

import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.gate.GateSearch;
import dev.tacit.planner.cube.sparse.Seating;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Gate;
import java.util.List;
import java.util.Optional;

/**
 * A sparse cube behind a {@link Gate}, on the word ring. It serves only its own template.
 *
 * @param columns the groups of one block
 */
public record GatedLayout(
    MaskPlanes planes,
    int columns,
    int chunksPerBlock,
    Gate.Request request,
    List<Gate.Range> ranges)
    implements CubeLayout {
  @Override
  public String kind() {
    return "gated";
  }

  @Override
  public List<Integer> served() {
    return planes.columns();
  }

  /** Its measures are not cut into limbs, since the gate's ranges bound them. */
  @Override
  public long terms(CubeSizes sizes) {
    return 1;
  }

  /** Whether it has the aggregates of that request, and room for its corners. */
  boolean decides(Gate.Request wanted, Ring ring) {
    return wanted.compared().equals(request.compared())
        && wanted.shown().equals(request.shown())
        && wanted.corners() <= ring.rowLength() / columns;
  }

  @Override
  public Optional<Design> design(GroupedCells cells, Condition.And condition, Ring ring) {
    Cube cube = cells.withFacts(condition);
    Seating seating = new Seating(cube, ring, columns, chunksPerBlock);
    return planes
        .mask(cube, ring, seating)
        .map(mask -> GateSearch.design(cube, request, ranges, ring, seating, mask));
  }

  /**
   * Adds up the corners, which one by one would tell between which thresholds an aggregate lies.
   */
  @Override
  public Wire finish(CircuitBuilder circuit, Wire total, Ring ring) {
    Wire sum = total;
    for (int distance = columns; distance < ring.rowLength(); distance *= 2) {
      sum = circuit.add(sum, circuit.rotate(sum, distance));
    }
    return sum;
  }
}
