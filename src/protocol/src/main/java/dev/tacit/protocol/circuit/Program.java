package dev.tacit.protocol.circuit;

/** What an executor runs for one plaintext modulus: a circuit and the chunks to map it over. */
public interface Program {
  Ring ring();

  Circuit circuit();

  Layout layout();

  int chunksPerBlock();

  /** Whether it scans cells, so that a chunk is small beside its work. */
  default boolean sparse() {
    return false;
  }

  /** Whether its replies are masked and flooded. Those to a table's owner need not be. */
  default boolean sealed() {
    return true;
  }

  Operands chunk(int block, int index);
}
