package dev.tacit.protocol.circuit;

/** What an executor runs for one plaintext modulus: a circuit and the chunks to map it over. */
public interface Program {
  Ring ring();

  Circuit circuit();

  Layout layout();

  int chunksPerBlock();

  Operands chunk(int block, int index);
}
