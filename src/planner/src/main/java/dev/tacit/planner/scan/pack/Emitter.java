package dev.tacit.planner.scan.pack;

import static java.util.Objects.requireNonNull;

import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values as the nodes of a circuit, depth first, so that values are freed soon. */
final class Emitter {
  /** The factors of one product node are all in memory at once. */
  private static final int MAX_PAIRS = 17;

  final CircuitBuilder circuit;
  final ScalarInputs scalars;
  final List<ScanRequest.Plane> planes = new ArrayList<>();

  private final RowGraph graph;
  private final Levels levels;
  private final long modulus;
  private final boolean keepsPlanes;
  private final Map<RowValue, Wire> emitted = new HashMap<>();
  private final Map<RowValue, Wire> emittedPlanes = new HashMap<>();
  // Every rescaled value of a level has its scale, so that any two can be added.
  private final long[] scales;

  /**
   * What is kept for later use; the rest is computed again.
   *
   * @param scalarBytes the memory for scalars that serve every chunk
   * @param keepsPlanes whether a plane serves more than one product
   */
  record Retention(long scalarBytes, boolean keepsPlanes) {}

  Emitter(Ring ring, long modulus, RowGraph graph, Levels levels, Retention retention) {
    this.circuit = new CircuitBuilder(ring, ring::scanRotationKey);
    this.scalars = new ScalarInputs(ring, circuit, levels, retention.scalarBytes);
    this.keepsPlanes = retention.keepsPlanes;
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

  /** The sum over the chunks of each left times the right, as a {@link Packing#bundle}. */
  Wire total(List<RowValue> lefts, RowValue right, int bundle, int fold) {
    List<Wire> factors = lefts.stream().map(left -> at(left, levels.bottom)).toList();
    return circuit.node(
        Op.ACCUMULATE,
        levels.bottom,
        circuit.packing.bundle(factors, at(right, levels.bottom), bundle, fold),
        0);
  }

  private long squaredScale(int level) {
    return scales[level] * scales[level] % modulus;
  }

  private Wire at(RowValue value, int level) {
    Wire node = emit(value);
    return levels.of(value) == level
        ? node
        : circuit.node(Op.LOWER, level, List.of(node), List.of(), 0, scales[level]);
  }

  private Wire emit(RowValue value) {
    Map<RowValue, Wire> known = value.depth == 0 ? emittedPlanes : emitted;
    Wire node = known.get(value);
    if (node == null) {
      node = build(value, levels.of(value));
      known.put(value, node);
      if (value.depth > 0 && !keepsPlanes) {
        emittedPlanes.clear();
      }
      if (value.form instanceof RowValue.Lookup lookup) {
        // A family's scalars are freed once all its lookups are done.
        levels.lookups(lookup.family()).forEach(this::emit);
      }
    }
    return node;
  }

  private Wire build(RowValue value, int level) {
    if (value.form instanceof RowValue.Stored stored) {
      return plane(stored, level);
    }
    if (value.form instanceof RowValue.Lookup lookup) {
      List<Wire> pairs = new ArrayList<>();
      for (int i = 0; i < lookup.basis().size(); i++) {
        if (!lookup.basis().get(i).isZero()) {
          // The planes keep the scale 1, so the scalars bring the scale of a product.
          pairs.add(
              scalars.node(
                  new Scan.Scalar(lookup.family(), i), level + 1, squaredScale(level + 1)));
          pairs.add(emit(lookup.basis().get(i)));
        }
      }
      return circuit.node(
          Op.RESCALE, level, List.of(circuit.node(Op.PRODUCT, level + 1, pairs, 0)), 0);
    }
    if (value.form instanceof RowValue.Weighed weighed) {
      List<Wire> terms = weighed.values().stream().map(this::emit).toList();
      Wire sum =
          circuit.node(Op.WEIGH, level + 1, terms, weighed.weights(), 0, squaredScale(level + 1));
      return circuit.node(Op.RESCALE, level, List.of(sum), 0);
    }
    if (value.form instanceof RowValue.Whole whole) {
      return at(whole.value(), level);
    }
    if (value.isZero()) {
      Wire any = plane((RowValue.Stored) graph.one.form, level);
      return circuit.apply(Op.SUB, 0, any, any);
    }
    Map<RowValue.Term, Integer> terms = ((RowValue.Sum) value.form).terms();
    Wire sum = products(terms, level + 1);
    sum = sum == null ? null : circuit.node(Op.RESCALE, level, List.of(sum), 0);
    for (Map.Entry<RowValue.Term, Integer> term : terms.entrySet()) {
      RowValue left = term.getKey().left();
      for (int i = 0; term.getKey().right() == null && i < Math.abs(term.getValue()); i++) {
        sum = add(sum, value.depth == 0 ? emit(left) : at(left, level), term.getValue() < 0, level);
      }
    }
    return requireNonNull(sum);
  }

  private @Nullable Wire products(Map<RowValue.Term, Integer> terms, int level) {
    Wire sum = null;
    List<Wire> pairs = new ArrayList<>();
    for (Map.Entry<RowValue.Term, Integer> term : terms.entrySet()) {
      RowValue right = term.getKey().right();
      for (int i = 0; right != null && i < Math.abs(term.getValue()); i++) {
        if (pairs.size() == 2 * MAX_PAIRS) {
          sum = add(sum, circuit.node(Op.PRODUCT, level, List.copyOf(pairs), 0), false, level);
          pairs.clear();
        }
        pairs.add(add(null, at(term.getKey().left(), level), term.getValue() < 0, level));
        pairs.add(at(right, level));
      }
    }
    return pairs.isEmpty()
        ? null
        : add(sum, circuit.node(Op.PRODUCT, level, pairs, 0), false, level);
  }

  private Wire add(@Nullable Wire sum, Wire node, boolean negated, int level) {
    if (sum == null) {
      return negated ? circuit.node(Op.NEGATE, level, List.of(node), 0) : node;
    }
    return circuit.node(negated ? Op.SUB : Op.ADD, level, List.of(sum, node), 0);
  }

  private Wire plane(RowValue.Stored stored, int level) {
    planes.add(stored.plane());
    return circuit.node(Op.PLANE, level, List.of(), planes.size() - 1);
  }
}
