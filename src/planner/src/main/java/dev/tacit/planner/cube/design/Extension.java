package dev.tacit.planner.cube.design;

import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Strategy;

/** A design that adds to another's circuit, and keeps its ring and its slots. */
public interface Extension extends Design {
  Design inner();

  @Override
  default Strategy strategy() {
    return inner().strategy();
  }

  @Override
  default Ring ring() {
    return inner().ring();
  }

  @Override
  default Layout layout() {
    return inner().layout();
  }

  @Override
  default int chunksPerBlock() {
    return inner().chunksPerBlock();
  }
}
