package dev.tacit.planner.cube.sparse;

import dev.tacit.planner.cube.design.Design;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.plan.Tabulation;
import java.util.List;

/** A design that seats the cube's cells in slots, and has one mask over them. */
public interface SeatedScan extends Design {
  Seating seating();

  Mask mask();

  @Override
  default Strategy strategy() {
    return Strategy.SPARSE;
  }

  @Override
  default int chunksPerBlock() {
    return seating().chunksPerBlock();
  }

  @Override
  default List<Tabulation> tabulations() {
    return mask().tabulations();
  }
}
