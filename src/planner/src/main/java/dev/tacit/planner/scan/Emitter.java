package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.circuit.NodeList;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes wires as the nodes of a circuit, depth first, so that values are freed soon. */
final class Emitter {
  /** The factors of one product node are all in memory at once. */
  private static final int MAX_PAIRS = 17;

  final NodeList nodes;
  final ScalarInputs scalars;
  final List<ScanRequest.Plane> planes = new ArrayList<>();

  private final Graph graph;
  private final Levels levels;
  private final long modulus;
  private final boolean keepsPlanes;
  private final Map<Wire, Integer> emitted = new HashMap<>();
  private final Map<Wire, Integer> emittedPlanes = new HashMap<>();
  // Every rescaled value of a level has its scale, so that any two can be added.
  private final long[] scales;

  /**
   * What is kept for later use; the rest is computed again.
   *
   * @param scalarBytes the memory for scalars that serve every chunk
   * @param keepsPlanes whether a plane serves more than one product
   */
  record Thrift(long scalarBytes, boolean keepsPlanes) {}

  Emitter(Ring ring, long modulus, Graph graph, Levels levels, Thrift thrift) {
    this.nodes = new NodeList(ring);
    this.scalars = new ScalarInputs(ring, nodes, levels, thrift.scalarBytes);
    this.keepsPlanes = thrift.keepsPlanes;
    this.graph = graph;
    this.levels = levels;
    this.modulus = modulus;
    scales = new long[levels.top + 1];
    scales[levels.top] = 1;
    for (int level = levels.top; level > 0; level--) {
      long inverse =
          BigInteger.valueOf(ring.primes().get(level))
              .modInverse(BigInteger.valueOf(modulus))
              .longValueExact();
      scales[level - 1] = squaredScale(level) * inverse % modulus;
    }
  }

  /** The sum over the chunks of each left times the right, as a {@link NodeList#bundle}. */
  int total(List<Wire> lefts, Wire right, int bundle, int fold) {
    List<Integer> factors = lefts.stream().map(left -> at(left, levels.bottom)).toList();
    return nodes.add(
        Op.ACCUMULATE,
        levels.bottom,
        nodes.bundle(factors, at(right, levels.bottom), bundle, fold),
        0);
  }

  private long squaredScale(int level) {
    return scales[level] * scales[level] % modulus;
  }

  private int at(Wire wire, int level) {
    int node = emit(wire);
    return levels.of(wire) == level
        ? node
        : nodes.add(new Node(Op.LOWER, level, List.of(node), List.of(), 0, scales[level]));
  }

  private int emit(Wire wire) {
    Map<Wire, Integer> known = wire.depth == 0 ? emittedPlanes : emitted;
    Integer node = known.get(wire);
    if (node == null) {
      node = build(wire, levels.of(wire));
      known.put(wire, node);
      if (wire.depth > 0 && !keepsPlanes) {
        emittedPlanes.clear();
      }
      if (wire.form instanceof Wire.Lookup lookup) {
        // A family's scalars are freed once all its lookups are done.
        levels.lookups(lookup.family()).forEach(this::emit);
      }
    }
    return node;
  }

  private int build(Wire wire, int level) {
    if (wire.form instanceof Wire.Stored stored) {
      return plane(stored, level);
    }
    if (wire.form instanceof Wire.Lookup lookup) {
      List<Integer> pairs = new ArrayList<>();
      for (int i = 0; i < lookup.basis().size(); i++) {
        if (!lookup.basis().get(i).isZero()) {
          // The planes keep the scale 1, so the scalars bring the scale of a product.
          pairs.add(
              scalars.node(
                  new Scan.Scalar(lookup.family(), i), level + 1, squaredScale(level + 1)));
          pairs.add(emit(lookup.basis().get(i)));
        }
      }
      return nodes.add(Op.RESCALE, level, List.of(nodes.add(Op.PRODUCT, level + 1, pairs, 0)), 0);
    }
    if (wire.form instanceof Wire.Weighed weighed) {
      List<Integer> terms = weighed.wires().stream().map(this::emit).toList();
      Node sum =
          new Node(Op.WEIGH, level + 1, terms, weighed.weights(), 0, squaredScale(level + 1));
      return nodes.add(Op.RESCALE, level, List.of(nodes.add(sum)), 0);
    }
    if (wire.form instanceof Wire.Whole whole) {
      return at(whole.wire(), level);
    }
    if (wire.isZero()) {
      int any = plane((Wire.Stored) graph.one.form, level);
      return nodes.apply(Op.SUB, 0, any, any);
    }
    Map<Wire.Term, Integer> terms = ((Wire.Sum) wire.form).terms();
    Integer sum = products(terms, level + 1);
    sum = sum == null ? null : nodes.add(Op.RESCALE, level, List.of(sum), 0);
    for (Map.Entry<Wire.Term, Integer> term : terms.entrySet()) {
      Wire left = term.getKey().left();
      for (int i = 0; term.getKey().right() == null && i < Math.abs(term.getValue()); i++) {
        sum = add(sum, wire.depth == 0 ? emit(left) : at(left, level), term.getValue() < 0, level);
      }
    }
    return requireNonNull(sum);
  }

  private @Nullable Integer products(Map<Wire.Term, Integer> terms, int level) {
    Integer sum = null;
    List<Integer> pairs = new ArrayList<>();
    for (Map.Entry<Wire.Term, Integer> term : terms.entrySet()) {
      Wire right = term.getKey().right();
      for (int i = 0; right != null && i < Math.abs(term.getValue()); i++) {
        if (pairs.size() == 2 * MAX_PAIRS) {
          sum = add(sum, nodes.add(Op.PRODUCT, level, List.copyOf(pairs), 0), false, level);
          pairs.clear();
        }
        pairs.add(add(null, at(term.getKey().left(), level), term.getValue() < 0, level));
        pairs.add(at(right, level));
      }
    }
    return pairs.isEmpty() ? null : add(sum, nodes.add(Op.PRODUCT, level, pairs, 0), false, level);
  }

  private int add(@Nullable Integer sum, int node, boolean negated, int level) {
    if (sum == null) {
      return negated ? nodes.add(Op.NEGATE, level, List.of(node), 0) : node;
    }
    return nodes.add(negated ? Op.SUB : Op.ADD, level, List.of(sum, node), 0);
  }

  private int plane(Wire.Stored stored, int level) {
    planes.add(stored.plane());
    return nodes.add(Op.PLANE, level, List.of(), planes.size() - 1);
  }
}
