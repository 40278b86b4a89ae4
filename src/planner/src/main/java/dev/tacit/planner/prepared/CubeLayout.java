package dev.tacit.planner.prepared;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.protocol.circuit.Ring;
import java.util.List;
import java.util.Optional;

/** How a cube's cells lie in its planes. With its sizes, this is part of the stored format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "form")
public sealed interface CubeLayout permits DenseLayout, SlicedLayout, SparseLayout, GatedLayout {
  /** What it is called for a person. */
  String kind();

  /** The columns whose conditions the server can apply. */
  List<Integer> served();

  /** Further columns by which replies are grouped, each combination of their extents by itself. */
  default List<Integer> spread() {
    return List.of();
  }

  /**
   * Whether it needs no equality that the other does not, and so serves the steps that the other
   * does.
   */
  default boolean needsNoMoreThan(CubeLayout other) {
    return !(this instanceof SlicedLayout own)
        || (other instanceof SlicedLayout sliced && sliced.selected().containsAll(own.selected()));
  }

  /** The most cells that add up in one slot of a reply. */
  long terms(CubeSizes sizes);

  /**
   * The circuit's design under a condition, if the planes can apply that. The cells may be none,
   * and only what the design puts in its operands follows them.
   */
  Optional<Design> design(GroupedCells cells, Condition.And condition, Ring ring);

  /** What the server does to a total before it returns it. */
  default Wire finish(CircuitBuilder circuit, Wire total, Ring ring) {
    return total;
  }
}
