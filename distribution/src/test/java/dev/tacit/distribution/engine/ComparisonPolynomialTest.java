package dev.tacit.distribution.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Interpreter;
import dev.tacit.circuit.Noise;
import dev.tacit.circuit.Polynomials;
import dev.tacit.circuit.Wire;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Input;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.runtime.execute.InProcessExecutor;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Equality and order as polynomials, with each slot a result of its own. */
class ComparisonPolynomialTest {
  /** The most slots that the modulus 257 allows. It has no security, so it is only interpreted. */
  private static final Ring INSECURE_RING = Ring.of("insecure-n7", 7, 47, 12, 48, 1);

  @Test
  void everyPairOfValuesComparesWithASmallModulus() {
    check(INSECURE_RING, 257, 128, IntStream.rangeClosed(0, 128).toArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8, 16, 32, 64})
  void aShorterRangeTakesAShorterPolynomial(int range) {
    check(INSECURE_RING, 257, range, IntStream.rangeClosed(0, range).toArray());
  }

  @Test
  void theEngineEvaluatesAShortPolynomial() {
    check(Ring.builtIn("n14-128").orElseThrow(), Ring.WORD_MODULUS, 8, new int[] {0, 3, 8});
  }

  /** Between them, the two thresholds give every difference from -32,768 to 32,767. */
  @Test
  @EnabledIfSystemProperty(named = "tacit.slow", matches = "true")
  void everyDifferenceComparesWithTheRealModulus() {
    check(Ring.WORDS, Ring.WORD_MODULUS, 1 << 15, new int[] {0, 1 << 15});
  }

  /**
   * Compares each value under the range with each threshold; for equality too, if the ring is that
   * deep.
   */
  private static void check(Ring ring, int t, int range, int[] thresholds) {
    CircuitBuilder builder = new CircuitBuilder(ring);
    List<Wire> inputs = builder.inputs(Collections.nCopies(2, new Input.Window(0, 0, 1, 1)), 1, 0);
    Polynomials<Wire> polynomials = new Polynomials<>(builder, t, inputs.get(1));
    IntFunction<Wire> plus =
        operand -> builder.settle(builder.total(builder.dot(inputs, List.of(0, operand))));
    Wire order = polynomials.notNegative(plus.apply(1), range);
    assertThat(order.depth()).isEqualTo(2 + Integer.numberOfTrailingZeros(range));
    boolean equality = ring.maxLevel() > Integer.numberOfTrailingZeros(t - 1) + 2;
    builder.outputs(
        equality ? List.of(order, polynomials.nonZero(plus.apply(2))) : List.of(order), 1);
    int top = builder.depth() + 1;
    Program program = new Thresholds(ring, builder.circuit(top, t, 3), thresholds);
    assertThat(Noise.fits(ring, program.circuit(), 1)).isTrue();
    int[] values = IntStream.range(0, ring.slots()).map(slot -> slot % range).toArray();
    List<int[]> slots = List.of(values, Arrays.stream(values).map(any -> 1).toArray());
    Iterator<long[]> results =
        (ring.equals(INSECURE_RING)
                ? Interpreter.run(program, slots)
                : encrypted(program, builder.inputsAt(top), slots))
            .iterator();
    for (int threshold : thresholds) {
      assertThat(results.next())
          .as(">= %d", threshold)
          .isEqualTo(Arrays.stream(values).mapToLong(x -> x >= threshold ? 1 : 0).toArray());
      if (equality) {
        assertThat(results.next())
            .as("<> %d", threshold)
            .isEqualTo(Arrays.stream(values).mapToLong(x -> x != threshold ? 1 : 0).toArray());
      }
    }
  }

  private static List<long[]> encrypted(Program program, List<Input> inputs, List<int[]> slots) {
    Ring ring = program.ring();
    long t = program.circuit().modulus();
    try (SecretKey key = SecretKey.generate(ring)) {
      List<EvaluationKey> keys =
          program.circuit().keys().stream()
              .map(
                  purpose -> new EvaluationKey(ring, key.id(), purpose, key.evaluationKey(purpose)))
              .toList();
      List<byte[]> request =
          key.encrypt(
              t,
              inputs,
              slots.stream()
                  .map(values -> Arrays.stream(values).asLongStream().toArray())
                  .toList());
      try (Executor.Execution run =
          new InProcessExecutor(0).prepare(List.of(program), keys, request, Offsets.NONE)) {
        return key.decrypt(t, 1, run.run(share -> {}));
      } finally {
        keys.forEach(EvaluationKey::close);
      }
    }
  }

  /** A block for each threshold. */
  private static final class Thresholds implements Program {
    private final Ring ring;
    private final Circuit circuit;
    private final int[] thresholds;

    Thresholds(Ring ring, Circuit circuit, int[] thresholds) {
      this.ring = ring;
      this.circuit = circuit;
      this.thresholds = thresholds;
    }

    @Override
    public Ring ring() {
      return ring;
    }

    @Override
    public Circuit circuit() {
      return circuit;
    }

    @Override
    public Layout layout() {
      return new Layout(
          thresholds.length * ring.slots(), thresholds.length, ring.slots(), 1, List.of(), 1);
    }

    @Override
    public int chunksPerBlock() {
      return 1;
    }

    @Override
    public Operands chunk(int block, int index) {
      int t = (int) circuit.modulus();
      int[] operands = {
        1, Polynomials.shift(thresholds[block], t), Math.floorMod(-thresholds[block], t)
      };
      return Operands.of(
          operands.length,
          sink ->
              IntStream.range(0, operands.length * ring.slots())
                  .forEach(
                      i ->
                          sink.put(
                              i / ring.slots(), i % ring.slots(), operands[i / ring.slots()])));
    }
  }
}
