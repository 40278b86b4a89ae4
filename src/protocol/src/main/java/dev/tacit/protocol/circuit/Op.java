package dev.tacit.protocol.circuit;

/** The operations of a circuit, on vectors of integers modulo t. */
public enum Op {
  /** A ciphertext from the client. */
  INPUT,
  ADD,
  SUB,
  /** Turns both rows left by {@code value} slots, a power of two. */
  ROTATE,
  /** Multiplies by the monomial X^{@code value}, which adds no noise. */
  SHIFT,
  /** The sum of each argument times a plaintext operand of the chunk. */
  DOT,
  /** The sum of the products of the arguments, taken in pairs, with one relinearization. */
  PRODUCT,
  /** Drops a level and the noise of a product with it. */
  RESCALE,
  /** Drops levels from a value that is not a fresh product, so that it can meet a deeper one. */
  LOWER,
  /** The sum of its argument over the chunks of a block. */
  TOTAL,
  /** The stored ciphertext that is operand {@code value} of the chunk. */
  PLANE,
  NEGATE,
  /** A copy made for each chunk, so that what follows from it is computed again and not kept. */
  EACH,
  /** The {@link #TOTAL} of a {@link #PRODUCT}, with one relinearization for the whole block. */
  ACCUMULATE,
  /** The sum of each argument times a public number. Like a product, it wants a rescale next. */
  WEIGH;

  /** Whether it adds to a total once for each chunk. */
  public boolean sums() {
    return this == TOTAL || this == ACCUMULATE;
  }
}
