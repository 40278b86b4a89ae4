package dev.tacit.circuit;

import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts several values in one ciphertext, and takes them apart again, at no depth. */
public final class Packing {
  private final CircuitBuilder circuit;
  private final Ring ring;

  Packing(CircuitBuilder circuit, Ring ring) {
    this.circuit = circuit;
    this.ring = ring;
  }

  /**
   * Rotating a polynomial in X^k by rowLength / 2k negates its odd terms, which splits it in two.
   */
  public Wire unpack(Wire packed, int part, int parts) {
    Wire rest = packed;
    for (int power = 1; power < parts; power *= 2) {
      Wire flipped = flip(rest, power);
      rest =
          (part & power) == 0
              ? circuit.apply(Op.ADD, 0, rest, flipped)
              : circuit.apply(Op.SHIFT, -power, circuit.apply(Op.SUB, 0, rest, flipped));
    }
    return rest;
  }

  /**
   * HADES's hybrid reduction, with monomials in place of its masks (the packing of Chen, Dai, Kim
   * and Song): one rotation halves the slots of two values and merges them, at no depth.
   */
  public Wire pack(List<Wire> values, int fold) {
    return pack(values, 0, 1, fold);
  }

  /**
   * The pairs whose products add up to the first rounds of packing each left times the right. A
   * rotation of a product is the product of the rotations, so those rounds can work on the factors,
   * which many products share. {@link #pack} does the other rounds, as if for {@code fold / bundle}
   * values; left j of its value i is then part i + j * fold / bundle.
   */
  public List<Wire> bundle(List<Wire> lefts, Wire right, int bundle, int fold) {
    List<Wire> rights = new ArrayList<>(List.of(right));
    for (int power = fold / 2; power >= fold / bundle; power /= 2) {
      for (Wire turned : List.copyOf(rights)) {
        rights.add(flip(turned, power));
      }
    }
    List<Wire> merged = merge(lefts, 0, 1, bundle, fold);
    return IntStream.range(0, bundle)
        .boxed()
        .flatMap(i -> Stream.of(merged.get(i), rights.get(i)))
        .toList();
  }

  /** As packing, but the two halves of each round stay apart, for each meets its own right side. */
  private List<Wire> merge(List<Wire> lefts, int first, int step, int bundle, int fold) {
    if (step == bundle) {
      return List.of(lefts.get(first));
    }
    int power = step * fold / bundle;
    List<Wire> even = merge(lefts, first, 2 * step, bundle, fold);
    if (first + step >= lefts.size()) {
      return Stream.concat(even.stream(), even.stream().map(value -> flip(value, power))).toList();
    }
    List<Wire> odd = merge(lefts, first + step, 2 * step, bundle, fold);
    List<Wire> halves = new ArrayList<>();
    for (int i = 0; i < even.size(); i++) {
      Wire shifted = circuit.apply(Op.SHIFT, power, odd.get(i));
      halves.add(i, circuit.apply(Op.ADD, 0, even.get(i), shifted));
      halves.add(flip(circuit.apply(Op.SUB, 0, even.get(i), shifted), power));
    }
    return halves;
  }

  /** The rotation that negates X^power. */
  private Wire flip(Wire value, int power) {
    return circuit.rotate(value, ring.rowLength() / (2 * power));
  }

  private Wire pack(List<Wire> values, int first, int power, int fold) {
    if (power == fold) {
      return values.get(first);
    }
    Wire even = pack(values, first, 2 * power, fold);
    if (first + power >= values.size()) {
      return circuit.apply(Op.ADD, 0, even, flip(even, power));
    }
    Wire odd = circuit.apply(Op.SHIFT, power, pack(values, first + power, 2 * power, fold));
    return circuit.apply(
        Op.ADD,
        0,
        circuit.apply(Op.ADD, 0, even, odd),
        flip(circuit.apply(Op.SUB, 0, even, odd), power));
  }
}
