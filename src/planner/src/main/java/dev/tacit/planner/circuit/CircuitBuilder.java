package dev.tacit.planner.circuit;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Builds a circuit and assigns its levels. Levels are counted down from 0 until {@link #circuit}
 * sets the top one. A repeated operation is built once, which shares masks and caches rotations.
 */
public final class CircuitBuilder implements Arithmetic<CircuitBuilder.Wire> {
  private final NodeList nodes;
  private final List<Circuit.Port> inputPorts = new ArrayList<>();
  private final List<Input> inputs = new ArrayList<>();
  private final List<Circuit.Port> outputs = new ArrayList<>();
  private int startDepth;

  /**
   * The value of a node.
   *
   * @param raised it is a product that has not been rescaled
   */
  public record Wire(int node, int level, boolean raised) {
    /** The products on its longest path. */
    public int depth() {
      return (raised ? 1 : 0) - level;
    }
  }

  public CircuitBuilder(Ring ring) {
    this.nodes = new NodeList(ring);
  }

  /**
   * Takes windows from the client, packed {@code parts} to a ciphertext, and separates them with
   * one rotation each and no depth.
   */
  public List<Wire> inputs(List<Input.Window> windows, int parts, int depth) {
    return lazyInputs(windows, parts, depth, UnaryOperator.identity()).stream()
        .map(Supplier::get)
        .toList();
  }

  /**
   * The same, but each window is separated when it is first wanted, from the {@code source} of its
   * ciphertext.
   */
  public List<Supplier<Wire>> lazyInputs(
      List<Input.Window> windows, int parts, int depth, UnaryOperator<Wire> source) {
    List<Supplier<Wire>> wires = new ArrayList<>();
    for (int first = 0; first < windows.size(); first += parts) {
      List<Input.Window> packed = windows.subList(first, Math.min(windows.size(), first + parts));
      int room = Powers.atLeast(packed.size());
      Wire input = wire(Op.INPUT, -startDepth - depth, false, List.of(), inputs.size());
      inputPorts.add(new Circuit.Port(input.node, room));
      inputs.add(new Input(input.level, room, List.copyOf(packed)));
      for (int part = 0; part < packed.size(); part++) {
        int own = part;
        wires.add(
            () -> new Wire(nodes.unpack(source.apply(input).node, own, room), input.level, false));
      }
    }
    return wires;
  }

  /** A copy for each chunk, so that what follows from it is computed again and not kept. */
  public Wire each(Wire value) {
    return wire(Op.EACH, value.level, value.raised, List.of(value), 0);
  }

  /** Makes the inputs that follow start that many levels down. */
  public void startAt(int depth) {
    startDepth = depth;
  }

  /** The sum of a value over the chunks of a block. */
  public Wire total(Wire value) {
    return wire(Op.TOTAL, value.level, value.raised, List.of(value), 0);
  }

  /** Returns totals, {@code fold} to a ciphertext. */
  public void outputs(List<Wire> totals, int fold) {
    for (int first = 0; first < totals.size(); first += fold) {
      outputs.add(
          nodes.pack(ids(totals.subList(first, Math.min(totals.size(), first + fold))), fold));
    }
  }

  @Override
  public Wire add(Wire a, Wire b) {
    return combine(Op.ADD, a, b);
  }

  public Wire subtract(Wire a, Wire b) {
    return combine(Op.SUB, a, b);
  }

  private Wire combine(Op op, Wire a, Wire b) {
    List<Wire> args =
        a.level == b.level && a.raised == b.raised ? List.of(a, b) : align(List.of(a, b));
    return wire(op, args.get(0).level, args.get(0).raised, args, 0);
  }

  /** Rotates by powers of two, highest first, so that few keys serve every distance. */
  public Wire rotate(Wire value, int distance) {
    int lowest = Integer.lowestOneBit(distance);
    return distance == 0 ? value : rotateByPower(rotate(value, distance - lowest), lowest);
  }

  private Wire rotateByPower(Wire value, int distance) {
    return new Wire(nodes.rotate(value.node, distance), value.level, value.raised);
  }

  /** The sum of each value times a plaintext operand. */
  public Wire dot(List<Wire> values, List<Integer> operands) {
    List<Wire> args = align(values);
    return new Wire(
        nodes.add(new Node(Op.DOT, args.get(0).level, ids(args), operands, 0, 0)),
        args.get(0).level,
        true);
  }

  /** The sum of the products of the values, taken in pairs. */
  public Wire product(List<Wire> pairs) {
    List<Wire> args = align(pairs);
    return wire(Op.PRODUCT, args.get(0).level, true, args, 0);
  }

  @Override
  public Wire times(Wire a, Wire b) {
    return product(List.of(a, b));
  }

  @Override
  public Wire weigh(List<Wire> values, List<Integer> weights) {
    List<Wire> args = values.stream().map(this::settle).toList();
    int level = args.stream().mapToInt(Wire::level).min().orElseThrow();
    return new Wire(nodes.add(new Node(Op.WEIGH, level, ids(args), weights, 0, 0)), level, true);
  }

  /** Rescales a product now; otherwise that waits for the next product, and sums share it. */
  public Wire settle(Wire value) {
    return value.raised ? wire(Op.RESCALE, value.level - 1, false, List.of(value), 0) : value;
  }

  /** The values, rescaled and lowered to one level. */
  public List<Wire> align(List<Wire> values) {
    List<Wire> settled = values.stream().map(this::settle).toList();
    int level = settled.stream().mapToInt(Wire::level).min().orElseThrow();
    return settled.stream()
        .map(
            value -> value.level == level ? value : wire(Op.LOWER, level, false, List.of(value), 0))
        .toList();
  }

  private Wire wire(Op op, int level, boolean raised, List<Wire> args, int value) {
    return new Wire(nodes.add(op, level, ids(args), value), level, raised);
  }

  private static List<Integer> ids(List<Wire> wires) {
    return wires.stream().map(Wire::node).toList();
  }

  /** The products on the longest path; the last is never rescaled. */
  public int depth() {
    return 1 - nodes.nodes().stream().mapToInt(Node::level).min().orElse(0);
  }

  public List<Input> inputsAt(int top) {
    return inputs.stream()
        .map(input -> new Input(top + input.level(), input.parts(), input.windows()))
        .toList();
  }

  /**
   * The circuit with its freshest inputs at level {@code top}, which must be at least depth - 1.
   */
  public Circuit circuit(int top, long modulus, int operands) {
    return new Circuit(
        Circuit.VERSION,
        modulus,
        operands,
        nodes.nodes().stream()
            .map(n -> new Node(n.op(), top + n.level(), n.args(), n.operands(), n.value(), 0))
            .toList(),
        inputPorts,
        outputs);
  }
}
