package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parameters that an encrypted table can have. */
public final class TableRings {
  public static final int DEFAULT_SECURITY = 128;

  /** Two range conditions on 40-bit columns, with grouping and a sum. */
  public static final int DEFAULT_DEPTH = 7;

  /** Leaves 22 bits to each prime, so that noise does not build up, and holds a word. */
  private static final int MODULUS_BITS = ColumnShape.WORD_BITS + 1;

  /** By the logarithm of the degree. Finding one is a search for a prime. */
  private static final Map<Integer, Long> MODULI = new ConcurrentHashMap<>();

  private TableRings() {}

  /** The plaintext modulus of every table on that ring. */
  public static long modulus(Ring ring) {
    return MODULI.computeIfAbsent(
        ring.logDegree(), degree -> ring.plaintextModuli(MODULUS_BITS).findFirst().orElseThrow());
  }

  /** The smallest ring of that security and depth, if there is one. */
  public static Optional<Ring> find(int security, int depth) {
    return of(security).filter(ring -> depth >= 1 && ring.maxLevel() >= depth).findFirst();
  }

  public static Ring choose(int security, int depth) {
    return find(security, depth)
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.BAD_REQUEST,
                    "There are no such parameters. Choose "
                        + Stream.of(128, 192, 256)
                            .map(
                                bits ->
                                    "a depth from 1 to "
                                        + of(bits).mapToInt(Ring::maxLevel).max().orElseThrow()
                                        + " at security "
                                        + bits)
                            .collect(Collectors.joining(", or "))
                        + "."));
  }

  /** The bits of security, which end a built-in ring's name; 0 for any other ring. */
  public static int security(Ring ring) {
    return Ring.BUILT_IN.contains(ring)
        ? Integer.parseInt(ring.name().substring(ring.name().indexOf('-') + 1))
        : 0;
  }

  /** The smallest ring's primes are too narrow for the modulus. */
  private static Stream<Ring> of(int security) {
    return Ring.BUILT_IN.stream()
        .filter(ring -> ring.logDegree() > 13 && security(ring) == security);
  }
}
