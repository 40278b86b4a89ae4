package dev.tacit.planner.circuit;

import dev.tacit.planner.algebra.Deadline;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
    Deadline.check();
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
      int flipped = flip(rest, power);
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

  /**
   * The pairs whose products add up to the first rounds of packing each left times the right. A
   * rotation of a product is the product of the rotations, so those rounds can work on the factors,
   * which many products share. {@link #pack} does the other rounds, as if for {@code fold / bundle}
   * values; left j of its value i is then part i + j * fold / bundle.
   */
  public List<Integer> bundle(List<Integer> lefts, int right, int bundle, int fold) {
    List<Integer> rights = new ArrayList<>(List.of(right));
    for (int power = fold / 2; power >= fold / bundle; power /= 2) {
      for (int turned : List.copyOf(rights)) {
        rights.add(flip(turned, power));
      }
    }
    List<Integer> merged = merge(lefts, 0, 1, bundle, fold);
    return IntStream.range(0, bundle)
        .boxed()
        .flatMap(i -> Stream.of(merged.get(i), rights.get(i)))
        .toList();
  }

  /** As packing, but the two halves of each round stay apart, for each meets its own right side. */
  private List<Integer> merge(List<Integer> lefts, int first, int step, int bundle, int fold) {
    if (step == bundle) {
      return List.of(lefts.get(first));
    }
    int power = step * fold / bundle;
    List<Integer> even = merge(lefts, first, 2 * step, bundle, fold);
    if (first + step >= lefts.size()) {
      return Stream.concat(even.stream(), even.stream().map(node -> flip(node, power))).toList();
    }
    List<Integer> odd = merge(lefts, first + step, 2 * step, bundle, fold);
    List<Integer> halves = new ArrayList<>();
    for (int i = 0; i < even.size(); i++) {
      int shifted = apply(Op.SHIFT, power, odd.get(i));
      halves.add(i, apply(Op.ADD, 0, even.get(i), shifted));
      halves.add(flip(apply(Op.SUB, 0, even.get(i), shifted), power));
    }
    return halves;
  }

  /** The rotation that negates X^power. */
  private int flip(int node, int power) {
    return rotate(node, ring.rowLength() / (2 * power));
  }

  /** The distance is a power of two. */
  int rotate(int node, int distance) {
    int key = ring.rotationKey(distance);
    int turned = node;
    for (int done = 0; done < distance; done += key) {
      turned = apply(Op.ROTATE, key, turned);
    }
    return turned;
  }

  private int pack(List<Integer> values, int first, int power, int fold) {
    if (power == fold) {
      return values.get(first);
    }
    int even = pack(values, first, 2 * power, fold);
    if (first + power >= values.size()) {
      return apply(Op.ADD, 0, even, flip(even, power));
    }
    int odd = apply(Op.SHIFT, power, pack(values, first + power, 2 * power, fold));
    return apply(Op.ADD, 0, apply(Op.ADD, 0, even, odd), flip(apply(Op.SUB, 0, even, odd), power));
  }
}
