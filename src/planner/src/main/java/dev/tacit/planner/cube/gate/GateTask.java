package dev.tacit.planner.cube.gate;

import dev.tacit.planner.cube.Cube;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Measure;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a gate is to do with a cube.
 *
 * @param keys the code of each group, if they are hidden
 */
record GateTask(Cube cube, Gate.Request request, List<BigInteger> keys, int keyLimbs) {
  static final int KEY_LIMB_BITS = Integer.numberOfTrailingZeros(Gate.SPAN);

  /** It is rounded up to a power of two, so that it says little about the largest group. */
  Gate.Range range(int part) {
    Cube.Fact fact = cube.facts().get(part);
    int size = Powers.atLeast((int) Math.min(Gate.SPAN, fact.bound()) + 1);
    boolean signed =
        IntStream.range(0, cube.cells())
            .anyMatch(cell -> fact.values().residue(cell, Ring.WORD_MODULUS) > Gate.SPAN);
    return new Gate.Range(fact.values().scale(), signed ? -size : 0, signed ? 2 * size : size);
  }

  List<Integer> summed() {
    return Stream.concat(request.compared().stream(), request.shown().stream()).distinct().toList();
  }

  int keyLimb(int group, int limb) {
    return keys.get(group).shiftRight(limb * KEY_LIMB_BITS).intValue() & (Gate.SPAN - 1);
  }

  /** The reply's measures, each of which may come back up to {@code factor} times as large. */
  List<Cube.Fact> results(double factor) {
    return Stream.of(
            Stream.of(new Cube.Fact(Measure.Role.VERDICT, (cell, modulus) -> 1, request.corners())),
            request.shown().stream()
                .map(cube.facts()::get)
                .map(
                    fact ->
                        new Cube.Fact(
                            fact.role(), fact.values(), factor * Math.floor(fact.bound()))),
            IntStream.range(0, keyLimbs)
                .mapToObj(
                    limb ->
                        new Cube.Fact(
                            Measure.Role.KEY,
                            (cell, modulus) -> keyLimb(cube.group(cell), limb),
                            factor * (Gate.SPAN - 1))))
        .flatMap(facts -> facts)
        .toList();
  }
}
