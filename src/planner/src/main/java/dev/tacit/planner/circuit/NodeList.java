package dev.tacit.planner.circuit;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The nodes of a circuit in the making, by number. A repeated operation is added once. */
public final class NodeList {
  private final Ring ring;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Node, Integer> known = new HashMap<>();

  public NodeList(Ring ring) {
    this.ring = ring;
  }

  public List<Node> nodes() {
    return Collections.unmodifiableList(nodes);
  }

  public int add(Node node) {
    return known.computeIfAbsent(
        node,
        added -> {
          nodes.add(added);
          return nodes.size() - 1;
        });
  }

  public int add(Op op, int level, List<Integer> args, int value) {
    return add(new Node(op, level, args, List.of(), value, 0));
  }

  /** Adds an operation at the level of its first argument. */
  public int apply(Op op, int value, Integer... args) {
    return add(op, nodes.get(args[0]).level(), List.of(args), value);
  }

  /**
   * Rotating a polynomial in X^k by rowLength / 2k negates its odd terms, which splits it in two.
   */
  public int unpack(int packed, int part, int parts) {
    int rest = packed;
    for (int power = 1; power < parts; power *= 2) {
      int flipped = apply(Op.ROTATE, ring.rowLength() / (2 * power), rest);
      rest =
          (part & power) == 0
              ? apply(Op.ADD, 0, rest, flipped)
              : apply(Op.SHIFT, -power, apply(Op.SUB, 0, rest, flipped));
    }
    return rest;
  }

  /**
   * HADES's hybrid reduction, with monomials in place of its masks (the packing of Chen, Dai, Kim
   * and Song): one rotation halves the slots of two values and merges them, at no depth.
   */
  public Circuit.Port pack(List<Integer> values, int fold) {
    return new Circuit.Port(pack(values, 0, 1, fold), fold);
  }

  private int pack(List<Integer> values, int first, int power, int fold) {
    if (power == fold) {
      return values.get(first);
    }
    int distance = ring.rowLength() / (2 * power);
    int even = pack(values, first, 2 * power, fold);
    if (first + power >= values.size()) {
      return apply(Op.ADD, 0, even, apply(Op.ROTATE, distance, even));
    }
    int odd = apply(Op.SHIFT, power, pack(values, first + power, 2 * power, fold));
    return apply(
        Op.ADD,
        0,
        apply(Op.ADD, 0, even, odd),
        apply(Op.ROTATE, distance, apply(Op.SUB, 0, even, odd)));
  }
}
