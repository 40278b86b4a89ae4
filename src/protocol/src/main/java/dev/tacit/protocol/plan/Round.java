package dev.tacit.protocol.plan;

import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Ring;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One encrypted exchange. The request is the inputs for each modulus in turn. The reply is, for
 * each modulus and then each block, the measures that need that modulus.
 *
 * @param depth the products on the longest path, those with plaintexts included
 * @param cpuSeconds the planner's estimate, with the cube already encoded
 */
public record Round(
    Strategy strategy,
    String ring,
    int depth,
    List<Long> moduli,
    List<KeyPurpose> keys,
    List<Domain> dimensions,
    List<Tabulation> tabulations,
    List<Input> inputs,
    Layout layout,
    List<Measure> measures,
    double cpuSeconds) {

  /** The positions of the measures that are computed modulo the modulus of that index. */
  public static List<Integer> measuresAt(List<Measure> measures, int modulus) {
    return IntStream.range(0, measures.size())
        .filter(i -> measures.get(i).moduli() > modulus)
        .boxed()
        .toList();
  }

  /** The ciphertexts of one block. */
  public int outputsAt(int modulus) {
    return (measuresAt(measures, modulus).size() + layout.fold() - 1) / layout.fold();
  }

  public long requestBytes(Ring parameters) {
    return moduli.size()
        * inputs.stream().mapToLong(input -> parameters.inputBytes(input.level())).sum();
  }

  public long replyBytes(Ring parameters) {
    return IntStream.range(0, moduli.size()).mapToLong(this::outputsAt).sum()
        * layout.blocks()
        * parameters.replyBytes();
  }

  public long keyBytes(Ring parameters) {
    return keys.stream().mapToLong(parameters::keyBytes).sum();
  }
}
