package dev.tacit.protocol.circuit;

import com.google.common.math.LongMath;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A ring degree and modulus chain. Keys belong to a ring; the plaintext modulus is chosen per plan.
 *
 * @param primes the chain; a ciphertext at level l uses the first l + 1
 * @param specialPrimes used only while switching keys
 */
public record Ring(String name, int logDegree, List<Long> primes, List<Long> specialPrimes) {
  /**
   * For {@link #WORD_MODULUS} alone. Its 868 bits are cut into as many primes as keep the noise of
   * a chain of squarings from growing; the first only has to hold a reply.
   */
  public static final Ring WORDS =
      new Ring(
          "n15-word-128",
          15,
          Stream.concat(primes(15, 32).limit(1), primes(15, 38).skip(1).limit(21)).toList(),
          primes(15, 38).limit(1).toList());

  /** The only rings that a client accepts, smallest first for each level of security. */
  public static final List<Ring> BUILT_IN =
      List.of(
          of("n13-128", 13, 43, 4, 42, 1),
          of("n14-128", 14, 47, 8, 48, 1),
          of("n15-128", 15, 47, 14, 48, 4),
          of("n14-192", 14, 47, 5, 48, 1),
          of("n15-192", 15, 47, 10, 48, 2),
          of("n15-256", 15, 47, 8, 48, 1),
          WORDS);

  /** The plaintext modulus under which the service compares values. */
  public static final int WORD_MODULUS = 65_537;

  /** The most values that can be put in order under it, since their differences take both signs. */
  public static final int WORD_SPAN = (WORD_MODULUS - 1) / 2;

  /** On the word ring, rotation keys go up in these steps. */
  private static final int WORD_KEY_RADIX = 32;

  private static final int HEADER_BYTES = 80;
  private static final int FRAME_OVERHEAD = HEADER_BYTES + Integer.BYTES;

  /** A ring on the largest primes of the given widths. */
  public static Ring of(
      String name, int logDegree, int bits, int count, int specialBits, int specialCount) {
    return new Ring(
        name,
        logDegree,
        primes(logDegree, bits).limit(count).toList(),
        primes(logDegree, specialBits).limit(specialCount).toList());
  }

  public static Optional<Ring> builtIn(String name) {
    return BUILT_IN.stream().filter(ring -> ring.name.equals(name)).findFirst();
  }

  private static Stream<Long> primes(int logDegree, int bits) {
    long order = 2L << logDegree;
    return Stream.iterate((1L << bits) - order + 1, n -> n > 1L << (bits - 1), n -> n - order)
        .filter(LongMath::isPrime);
  }

  /** The plaintext moduli of that width, largest first. */
  public Stream<Long> plaintextModuli(int bits) {
    return primes(logDegree, bits);
  }

  /** Whether it is {@link #WORDS}, or a test's stand-in for it. */
  public boolean forWords() {
    return name.contains("-word");
  }

  /**
   * The distance of the key that rotates by a power of two, if need be several times over. The word
   * ring has few, since each takes 79 MB.
   */
  public int rotationKey(int distance) {
    int key = forWords() ? 1 : distance;
    while (key * WORD_KEY_RADIX <= distance) {
      key *= WORD_KEY_RADIX;
    }
    return key;
  }

  /**
   * The same in a scan, whose keys take 7 MB each. The longest rotations happen least often in
   * packing, so the five longest share two keys.
   */
  public int scanRotationKey(int distance) {
    int eighth = Math.max(1, rowLength() / 8);
    return forWords()
        ? rotationKey(distance)
        : distance >= eighth ? eighth : distance == eighth / 2 ? Math.max(1, eighth / 4) : distance;
  }

  /** The most key switches that one rotation of a scan takes. */
  public int switchesPerRotation() {
    return forWords() ? WORD_KEY_RADIX / 2 : 4;
  }

  public int slots() {
    return 1 << logDegree;
  }

  /** Slots form two rows of this length, and a rotation turns each by itself. */
  public int rowLength() {
    return slots() / 2;
  }

  public int maxLevel() {
    return primes.size() - 1;
  }

  /** The pieces that a key switch cuts a ciphertext of that level into. */
  public int switchingDigits(int level) {
    return level / specialPrimes.size() + 1;
  }

  public long inputBytes(int level) {
    return FRAME_OVERHEAD + packed(primes.subList(0, level + 1));
  }

  /** A stored plane up to the end of that level's limb; each limb has its own checksum. */
  public long planeBytes(int level) {
    return HEADER_BYTES + (long) Integer.BYTES * (level + 1) + packed(primes.subList(0, level + 1));
  }

  public long replyBytes() {
    return FRAME_OVERHEAD + 2 * packed(primes.subList(0, 1));
  }

  public long keyBytes(KeyPurpose purpose) {
    return purpose.equals(KeyPurpose.PUBLIC)
        ? inputBytes(maxLevel())
        : FRAME_OVERHEAD + switchingDigits(maxLevel()) * (packed(primes) + packed(specialPrimes));
  }

  /** The memory that one polynomial of that level takes in the engine. */
  public long polynomialMemory(int level) {
    return (long) Long.BYTES * slots() * (level + 1);
  }

  private long packed(List<Long> moduli) {
    // The planner asks for each input of each design, and a stream would take a fifth of its time.
    long bits = 0;
    for (int i = 0; i < moduli.size(); i++) {
      bits += Long.SIZE - Long.numberOfLeadingZeros(moduli.get(i));
    }
    return bits * slots() / 8;
  }
}
