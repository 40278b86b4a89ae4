package dev.tacit.circuit;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Runs circuits on plain integers modulo t, slot for slot as the engine does on ciphertexts. */
public final class Interpreter {
  private static final Map<List<Long>, Map<Integer, long[]>> MONOMIALS = new ConcurrentHashMap<>();

  private static final Operands NO_OPERANDS = Operands.of(0, sink -> {});

  private final Circuit circuit;
  private final long t;
  private final int slots;
  // The value of X in each slot.
  private final long[] roots;
  private final Map<Integer, long[]> monomials;

  // By node, as the latest chunk left them.
  private final long[][] values;

  // The nodes that run on each chunk of a block, and those that run after its last.
  private final List<Integer> perChunk = new ArrayList<>();
  private final List<Integer> perBlock = new ArrayList<>();

  private Interpreter(Ring ring, Circuit circuit, List<int[]> inputs) {
    this.circuit = circuit;
    this.t = circuit.modulus();
    this.slots = ring.slots();
    this.monomials =
        MONOMIALS.computeIfAbsent(List.of(t, (long) slots), key -> new ConcurrentHashMap<>());
    long root =
        LongStream.iterate(2, g -> g + 1)
            .map(g -> power(g, (t - 1) / (2L * slots)))
            .filter(r -> power(r, slots) == t - 1)
            .findFirst()
            .orElseThrow();
    roots = new long[slots];
    for (int i = 0; i < slots / 2; i++) {
      roots[i] = root;
      roots[slots / 2 + i] = power(root, -1);
      root = power(root, 5);
    }
    values = new long[circuit.nodes().size()][];
    for (int i = 0; i < inputs.size(); i++) {
      values[circuit.inputs().get(i).node()] = pack(inputs.get(i), circuit.inputs().get(i).parts());
    }
    schedule();
  }

  /** Runs the nodes that follow from the inputs alone, and sorts the others by when they run. */
  private void schedule() {
    boolean[] varies = new boolean[values.length];
    boolean[] last = new boolean[values.length];
    for (int i = 0; i < values.length; i++) {
      Node node = circuit.nodes().get(i);
      varies[i] = node.op() == Op.DOT || node.op() == Op.PLANE || node.op() == Op.EACH;
      for (int arg : node.args()) {
        varies[i] |= varies[arg];
        last[i] |= last[arg] || circuit.nodes().get(arg).op().sums();
      }
      if (last[i]) {
        perBlock.add(i);
      } else if (varies[i]) {
        perChunk.add(i);
      } else {
        values[i] = apply(node, values[i], NO_OPERANDS);
      }
    }
  }

  /** The decrypted outputs of each block. */
  public static List<long[]> run(Program program, List<int[]> inputs) {
    Interpreter interpreter = new Interpreter(program.ring(), program.circuit(), inputs);
    return IntStream.range(0, program.layout().blocks())
        .boxed()
        .flatMap(
            block ->
                interpreter
                    .block(
                        IntStream.range(0, program.chunksPerBlock())
                            .mapToObj(index -> program.chunk(block, index))
                            .toList())
                    .stream())
        .toList();
  }

  /** The decrypted outputs of one block, where operands may be stored planes. */
  public static List<long[]> run(
      Ring ring, Circuit circuit, List<Operands> chunks, List<int[]> inputs) {
    return new Interpreter(ring, circuit, inputs).block(chunks);
  }

  private List<long[]> block(List<Operands> chunks) {
    perChunk.forEach(i -> values[i] = null);
    for (Operands chunk : chunks) {
      perChunk.forEach(i -> values[i] = apply(circuit.nodes().get(i), values[i], chunk));
    }
    perBlock.forEach(
        i -> values[i] = apply(circuit.nodes().get(i), null, chunks.get(chunks.size() - 1)));
    return circuit.outputs().stream()
        .map(port -> unpack(values[port.node()], port.parts()))
        .toList();
  }

  private long[] apply(Node node, long @Nullable [] previous, Operands chunk) {
    List<long[]> args = new ArrayList<>(node.args().size());
    node.args().forEach(arg -> args.add(values[arg]));
    return switch (node.op()) {
      case INPUT -> Objects.requireNonNull(previous);
      case RESCALE, LOWER, EACH -> args.get(0);
      case ADD -> each(s -> args.get(0)[s] + args.get(1)[s]);
      case SUB -> each(s -> args.get(0)[s] - args.get(1)[s]);
      case TOTAL -> each(s -> args.get(0)[s] + (previous == null ? 0 : previous[s]));
      case ROTATE -> rotate(args.get(0), node.value());
      case SHIFT -> shift(args.get(0), node.value());
      case NEGATE -> each(s -> -args.get(0)[s]);
      case ACCUMULATE -> each(s -> products(args, s) + (previous == null ? 0 : previous[s]));
      case PLANE -> {
        long[] plane = new long[slots];
        for (int entry = chunk.starts()[node.value()];
            entry < chunk.starts()[node.value() + 1];
            entry++) {
          plane[chunk.slots()[entry]] = chunk.values()[entry];
        }
        yield plane;
      }
      case WEIGH -> {
        // Only words are weighed, and their modulus is so small that the sum cannot overflow.
        long[] sum = new long[slots];
        for (int i = 0; i < args.size(); i++) {
          long[] term = args.get(i);
          long weight = node.operands().get(i);
          for (int s = 0; s < slots; s++) {
            sum[s] += term[s] * weight;
          }
        }
        yield each(s -> sum[s]);
      }
      case PRODUCT -> each(s -> products(args, s));
      case DOT -> {
        long[] sum = new long[slots];
        for (int i = 0; i < args.size(); i++) {
          int operand = node.operands().get(i);
          for (int entry = chunk.starts()[operand]; entry < chunk.starts()[operand + 1]; entry++) {
            sum[chunk.slots()[entry]] +=
                times(args.get(i)[chunk.slots()[entry]], chunk.values()[entry]);
          }
        }
        yield each(s -> sum[s]);
      }
    };
  }

  private long products(List<long[]> pairs, int slot) {
    long sum = 0;
    for (int i = 0; i < pairs.size(); i += 2) {
      sum += times(pairs.get(i)[slot], pairs.get(i + 1)[slot]);
    }
    return sum;
  }

  private long[] pack(int[] values, int parts) {
    long[] sum = new long[slots];
    int half = slots / 2 / parts;
    long inverse = power(parts, -1);
    for (int part = 0; part < parts; part++) {
      int first = part * 2 * half;
      long[] shifted = shift(each(s -> values[first + s / (slots / 2) * half + s % half]), part);
      Arrays.setAll(sum, s -> sum[s] + times(shifted[s], inverse));
    }
    return each(s -> sum[s]);
  }

  /** Part i is the mean of the plaintext over X^i at the slots that differ by whole periods. */
  private long[] unpack(long[] packed, int parts) {
    long[] values = new long[slots];
    int half = slots / 2 / parts;
    long inverse = power(parts, -1);
    for (int part = 0; part < parts; part++) {
      long[] shifted = shift(packed, -part);
      for (int s = 0; s < slots; s++) {
        values[part * 2 * half + s / (slots / 2) * half + s % half] += times(shifted[s], inverse);
      }
    }
    return each(s -> values[s]);
  }

  private long[] rotate(long[] value, int distance) {
    int row = slots / 2;
    return each(s -> value[s / row * row + (s + distance) % row]);
  }

  private long[] shift(long[] value, int exponent) {
    long[] monomial =
        monomials.computeIfAbsent(
            exponent, key -> each(s -> power(roots[s], Math.floorMod(exponent, 2 * slots))));
    return each(s -> times(value[s], monomial[s]));
  }

  private long[] each(IntToLongFunction slot) {
    long[] values = new long[slots];
    for (int s = 0; s < slots; s++) {
      long value = slot.applyAsLong(s);
      // A division is slow, and most values need none.
      values[s] = value >= 0 && value < t ? value : Math.floorMod(value, t);
    }
    return values;
  }

  private long times(long a, long b) {
    return a == 0 || b == 0 ? 0 : Long.remainderUnsigned(a * b, t);
  }

  private long power(long base, long exponent) {
    long result = 1;
    long square = base;
    for (long rest = Math.floorMod(exponent, t - 1); rest > 0; rest >>= 1) {
      result = (rest & 1) == 1 ? times(result, square) : result;
      square = times(square, square);
    }
    return result;
  }
}
