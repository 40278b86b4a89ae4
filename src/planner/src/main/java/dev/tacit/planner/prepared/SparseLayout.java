package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.sparse.Seating;
import dev.tacit.planner.cube.sparse.SparseScan;
import dev.tacit.protocol.circuit.Ring;
import java.util.List;
import java.util.Optional;

/**
 * Only the cells that exist, each in a slot of its group, so that adding the chunks of a block
 * groups by keys of any width.
 */
public record SparseLayout(MaskPlanes planes, int blocks, int chunksPerBlock)
    implements CubeLayout {
  @Override
  public String kind() {
    return "sparse";
  }

  @Override
  public List<Integer> served() {
    return planes.columns();
  }

  @Override
  public long terms(CubeSizes sizes) {
    return chunksPerBlock;
  }

  @Override
  public Optional<Design> design(GroupedCells cells, Condition.And condition, Ring ring) {
    Cube cube = cells.cube(List.of(), condition);
    Seating seating = new Seating(cube, ring.slots(), blocks, chunksPerBlock);
    return planes.mask(cube, ring, seating).map(mask -> new SparseScan(ring, seating, mask, 1));
  }
}
