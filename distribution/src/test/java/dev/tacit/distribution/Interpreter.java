package dev.tacit.distribution;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Program;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Runs circuits on plain integers modulo t, slot for slot as the engine does on ciphertexts. */
final class Interpreter {
  private final Program program;
  private final long t;
  private final int slots;
  // The value of X in each slot.
  private final long[] roots;

  private Interpreter(Program program) {
    this.program = program;
    this.t = program.circuit().modulus();
    this.slots = program.ring().slots();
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
  }

  /** The decrypted outputs of each block. */
  static List<long[]> run(Program program, List<int[]> inputs) {
    Interpreter interpreter = new Interpreter(program);
    return IntStream.range(0, program.layout().blocks())
        .boxed()
        .flatMap(block -> interpreter.block(block, inputs).stream())
        .toList();
  }

  private List<long[]> block(int block, List<int[]> inputs) {
    Circuit circuit = program.circuit();
    long[][] values = new long[circuit.nodes().size()][];
    for (int i = 0; i < inputs.size(); i++) {
      values[circuit.inputs().get(i).node()] = pack(inputs.get(i), circuit.inputs().get(i).parts());
    }
    // What follows a total is computed after every chunk, and is right after the last.
    for (int index = 0; index < program.chunksPerBlock(); index++) {
      Operands chunk = program.chunk(block, index);
      for (int i = 0; i < values.length; i++) {
        values[i] = apply(circuit.nodes().get(i), values[i], values, chunk);
      }
    }
    return circuit.outputs().stream()
        .map(port -> unpack(values[port.node()], port.parts()))
        .toList();
  }

  private long[] apply(Node node, long[] previous, long[][] values, Operands chunk) {
    List<long[]> args = node.args().stream().map(arg -> values[arg]).toList();
    return switch (node.op()) {
      case INPUT -> previous;
      case RESCALE, LOWER -> args.get(0);
      case ADD -> each(s -> args.get(0)[s] + args.get(1)[s]);
      case SUB -> each(s -> args.get(0)[s] - args.get(1)[s]);
      case TOTAL -> each(s -> args.get(0)[s] + (previous == null ? 0 : previous[s]));
      case ROTATE -> rotate(args.get(0), node.value());
      case SHIFT -> shift(args.get(0), node.value());
      case PRODUCT ->
          each(
              s ->
                  IntStream.range(0, args.size() / 2)
                      .mapToLong(i -> times(args.get(2 * i)[s], args.get(2 * i + 1)[s]))
                      .sum());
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
    return each(s -> times(value[s], power(roots[s], Math.floorMod(exponent, 2 * slots))));
  }

  private long[] each(IntToLongFunction slot) {
    long[] values = new long[slots];
    Arrays.setAll(values, s -> Math.floorMod(slot.applyAsLong(s), t));
    return values;
  }

  private long times(long a, long b) {
    return Long.remainderUnsigned(a * b, t);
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
