package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableLayout;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters that an encrypted table can have. */
public final class TableRings {
  public static final int DEFAULT_SECURITY = 128;

  /** Two range conditions on 40-bit columns, with grouping and a sum. */
  public static final int DEFAULT_DEPTH = 7;

  /**
   * The one depth of the word layout. No other has it, so past {@link #depth} it stands for both.
   */
  public static final int WORD_DEPTH = Ring.WORDS.maxLevel();

  /** Leaves 22 bits to each prime, so that noise does not build up, and holds a word. */
  private static final int MODULUS_BITS = ColumnShape.WORD_BITS + 1;

  /** By the logarithm of the degree. Finding one is a search for a prime. */
  private static final Map<Integer, Long> MODULI = new ConcurrentHashMap<>();

  private TableRings() {}

  /** The plaintext modulus of every table on that ring. */
  public static long modulus(Ring ring) {
    return ring.forWords() ? Ring.WORD_MODULUS : lookupModulus(ring);
  }

  /** The smallest ring that is as secure as a table's. Lookups in its sealed pages run on that. */
  public static Ring forLookups(Ring table) {
    return Ring.BUILT_IN.stream()
        .filter(ring -> security(ring) == security(table))
        .findFirst()
        .orElse(table);
  }

  /** One that holds a word of a sealed page. */
  public static long lookupModulus(Ring ring) {
    return MODULI.computeIfAbsent(
        ring.logDegree(), degree -> ring.plaintextModuli(MODULUS_BITS).findFirst().orElseThrow());
  }

  public static TableLayout layout(Ring ring) {
    return ring.forWords() ? TableLayout.WORD : TableLayout.DIGITS;
  }

  /**
   * The depth that a user's settings come to. Any of them may be left out, and so may the result.
   */
  public static @Nullable Integer depth(
      @Nullable TableLayout layout, @Nullable Integer depth, @Nullable Integer security) {
    if (layout != TableLayout.WORD) {
      if (depth != null && depth == WORD_DEPTH) {
        throw noSuchParameters();
      }
      return layout == null || depth != null ? depth : Integer.valueOf(DEFAULT_DEPTH);
    }
    if ((depth != null && depth != WORD_DEPTH)
        || (security != null && security != DEFAULT_SECURITY)) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "The word layout has depth "
              + WORD_DEPTH
              + " and security "
              + DEFAULT_SECURITY
              + ". Leave those options out.");
    }
    return WORD_DEPTH;
  }

  /** The smallest ring of the digit layout with that security and depth, if there is one. */
  public static Optional<Ring> find(int security, int depth) {
    return of(security).filter(ring -> depth >= 1 && ring.maxLevel() >= depth).findFirst();
  }

  public static Ring choose(int security, int depth) {
    return depth == WORD_DEPTH && security == DEFAULT_SECURITY
        ? Ring.WORDS
        : find(security, depth).orElseThrow(TableRings::noSuchParameters);
  }

  private static TacitException noSuchParameters() {
    return new TacitException(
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
            + ", or the word layout at security 128.");
  }

  /** The bits of security, which end a built-in ring's name; 0 for any other ring. */
  public static int security(Ring ring) {
    return Ring.BUILT_IN.contains(ring)
        ? Integer.parseInt(ring.name().substring(ring.name().lastIndexOf('-') + 1))
        : 0;
  }

  /** The smallest ring's primes are too narrow for the modulus. */
  private static Stream<Ring> of(int security) {
    return Ring.BUILT_IN.stream()
        .filter(ring -> ring.logDegree() > 13 && !ring.forWords() && security(ring) == security);
  }
}
