package dev.tacit.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the bound owes to key switches, which the slack of real noise would hide. */
class NoiseTest {
  static List<Ring> rings() {
    return Ring.BUILT_IN;
  }

  /** A narrow prime makes little noise, and must not stand for the others. */
  @ParameterizedTest
  @MethodSource("rings")
  void everyPrimeOfTheChainCountsAtItsOwnWidth(Ring ring) {
    List<Long> primes = new ArrayList<>(ring.primes());
    primes.set(0, ring.plaintextModuli(32).findFirst().orElseThrow());
    double narrowFirst = limit(with(ring, primes), 1);
    Collections.swap(primes, 0, ring.specialPrimes().size());
    assertThat(limit(with(ring, primes), 1)).isCloseTo(narrowFirst, withinPercentage(10));
  }

  /** At worst, every chunk is a task that packs its own totals. */
  @ParameterizedTest
  @MethodSource("rings")
  void everyChunkMayBringItsOwnKeySwitches(Ring ring) {
    assertThat(limit(ring, 1) / limit(ring, 1000)).isCloseTo(1000, withinPercentage(1));
  }

  private static Ring with(Ring ring, List<Long> primes) {
    return new Ring(ring.name(), ring.logDegree(), List.copyOf(primes), ring.specialPrimes());
  }

  /** A plain total of fresh planes has hardly any noise but that of its packing. */
  private static double limit(Ring ring, int chunks) {
    List<Node> nodes =
        List.of(
            new Node(Op.PLANE, ring.maxLevel(), List.of(), List.of(), 0, 0),
            new Node(Op.TOTAL, ring.maxLevel(), List.of(0), List.of(), 0, 0));
    return Noise.foldLimit(ring, Ring.WORD_MODULUS, nodes, chunks);
  }
}
