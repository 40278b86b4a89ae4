package dev.tacit.circuit;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Input;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Builds a circuit, for a cube or a scan. A repeated operation is built once, which shares masks
 * and caches rotations.
 *
 * <p>The arithmetic here assigns levels as it goes, counted down from 0 until {@link #circuit} sets
 * the top one. A scan has its levels and scales beforehand, and gives them to {@link #node}.
 */
public final class CircuitBuilder implements Arithmetic<Wire> {
  public final Packing packing;
  private final IntUnaryOperator rotationKeys;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Node, Integer> known = new HashMap<>();
  private final List<Circuit.Port> inputPorts = new ArrayList<>();
  private final List<Input> inputs = new ArrayList<>();
  private final List<Circuit.Port> outputs = new ArrayList<>();
  private int startDepth;

  /** What reads an operand: DOT if it is a plaintext, and PLANE if it is stored encrypted. */
  private Op operandReader = Op.DOT;

  public CircuitBuilder(Ring ring) {
    this(ring, ring::rotationKey);
  }

  /** {@code rotationKeys} gives the distance of the key that makes a rotation. */
  public CircuitBuilder(Ring ring, IntUnaryOperator rotationKeys) {
    this.rotationKeys = rotationKeys;
    this.packing = new Packing(this, ring);
  }

  /** For a cube that its owner has encrypted, so that each operand is a stored plane. */
  public static CircuitBuilder onPlanes(Ring ring) {
    CircuitBuilder circuit = new CircuitBuilder(ring);
    circuit.operandReader = Op.PLANE;
    return circuit;
  }

  public List<Node> nodes() {
    return Collections.unmodifiableList(nodes);
  }

  /** Adds the node with those fields. */
  public Wire node(
      Op op, int level, List<Wire> args, List<Integer> operands, int value, long scale) {
    Deadline.check();
    Node node = new Node(op, level, args.stream().map(Wire::node).toList(), operands, value, scale);
    int number = known.computeIfAbsent(node, added -> nodes.size());
    if (number == nodes.size()) {
      nodes.add(node);
    }
    boolean raised =
        switch (op) {
          case DOT, PRODUCT, WEIGH, ACCUMULATE -> true;
          case INPUT, PLANE, RESCALE, LOWER -> false;
          case ADD, SUB, NEGATE, ROTATE, SHIFT, EACH, TOTAL -> args.get(0).raised();
        };
    return new Wire(number, level, raised);
  }

  public Wire node(Op op, int level, List<Wire> args, int value) {
    return node(op, level, args, List.of(), value, 0);
  }

  /** Adds an operation at the level of its first argument. */
  public Wire apply(Op op, int value, Wire... args) {
    return node(op, args[0].level(), List.of(args), value);
  }

  /** An input that packs so many parts. */
  public Wire input(int level, int parts, long scale) {
    Wire input = node(Op.INPUT, level, List.of(), List.of(), inputPorts.size(), scale);
    inputPorts.add(new Circuit.Port(input.node(), parts));
    return input;
  }

  public void output(Wire packed, int parts) {
    outputs.add(new Circuit.Port(packed.node(), parts));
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
      Wire input = input(-startDepth - depth, room, 0);
      inputs.add(new Input(input.level(), room, List.copyOf(packed)));
      for (int part = 0; part < packed.size(); part++) {
        int own = part;
        wires.add(() -> packing.unpack(source.apply(input), own, room));
      }
    }
    return wires;
  }

  /** A copy for each chunk, so that what follows from it is computed again and not kept. */
  public Wire each(Wire value) {
    return apply(Op.EACH, 0, value);
  }

  /** Makes the inputs that follow start that many levels down. */
  public void startAt(int depth) {
    startDepth = depth;
  }

  /** The sum of a value over the chunks of a block. */
  public Wire total(Wire value) {
    return apply(Op.TOTAL, 0, value);
  }

  /** Returns totals, {@code fold} to a ciphertext. */
  public void outputs(List<Wire> totals, int fold) {
    for (int first = 0; first < totals.size(); first += fold) {
      output(
          packing.pack(totals.subList(first, Math.min(totals.size(), first + fold)), fold), fold);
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
        a.level() == b.level() && a.raised() == b.raised() ? List.of(a, b) : align(List.of(a, b));
    return apply(op, 0, args.get(0), args.get(1));
  }

  /** Rotates by powers of two, highest first, so that few keys serve every distance. */
  public Wire rotate(Wire value, int distance) {
    int lowest = Integer.lowestOneBit(distance);
    return distance == 0 ? value : rotateByPower(rotate(value, distance - lowest), lowest);
  }

  private Wire rotateByPower(Wire value, int distance) {
    int key = rotationKeys.applyAsInt(distance);
    Wire turned = value;
    for (int done = 0; done < distance; done += key) {
      turned = apply(Op.ROTATE, key, turned);
    }
    return turned;
  }

  /** The sum of each value times an operand. */
  public Wire dot(List<Wire> values, List<Integer> operands) {
    List<Wire> args = align(values);
    int level = args.get(0).level();
    if (operandReader == Op.DOT) {
      return node(Op.DOT, level, args, operands, 0, 0);
    }
    List<Wire> pairs = new ArrayList<>();
    for (int i = 0; i < args.size(); i++) {
      pairs.add(args.get(i));
      pairs.add(node(Op.PLANE, level, List.of(), operands.get(i)));
    }
    return product(pairs);
  }

  /** The sum of the products of the values, taken in pairs. */
  public Wire product(List<Wire> pairs) {
    List<Wire> args = align(pairs);
    return node(Op.PRODUCT, args.get(0).level(), args, 0);
  }

  @Override
  public Wire times(Wire a, Wire b) {
    return product(List.of(a, b));
  }

  @Override
  public Wire weigh(List<Wire> values, List<Integer> weights) {
    List<Wire> args = values.stream().map(this::settle).toList();
    int level = args.stream().mapToInt(Wire::level).min().orElseThrow();
    return node(Op.WEIGH, level, args, weights, 0, 0);
  }

  /** Rescales a product now; otherwise that waits for the next product, and sums share it. */
  public Wire settle(Wire value) {
    return value.raised() ? node(Op.RESCALE, value.level() - 1, List.of(value), 0) : value;
  }

  /** The values, rescaled and lowered to one level. */
  public List<Wire> align(List<Wire> values) {
    List<Wire> settled = values.stream().map(this::settle).toList();
    int level = settled.stream().mapToInt(Wire::level).min().orElseThrow();
    return settled.stream()
        .map(value -> value.level() == level ? value : node(Op.LOWER, level, List.of(value), 0))
        .toList();
  }

  /** The products on the longest path; the last is never rescaled. */
  public int depth() {
    return 1 - nodes.stream().mapToInt(Node::level).min().orElse(0);
  }

  public List<Input> inputsAt(int top) {
    return inputs.stream()
        .map(input -> new Input(top + input.level(), input.parts(), input.windows()))
        .toList();
  }

  /**
   * The circuit with {@code top} added to each level. Where they count down from 0, that must be at
   * least depth - 1.
   */
  public Circuit circuit(int top, long modulus, int operands) {
    return new Circuit(
        Circuit.VERSION,
        modulus,
        operands,
        top == 0
            ? List.copyOf(nodes)
            : nodes.stream()
                .map(
                    n ->
                        new Node(
                            n.op(), top + n.level(), n.args(), n.operands(), n.value(), n.scale()))
                .toList(),
        inputPorts,
        outputs);
  }
}
