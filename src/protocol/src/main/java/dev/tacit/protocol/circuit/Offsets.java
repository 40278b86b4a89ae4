package dev.tacit.protocol.circuit;

/** What the seal adds to each result of a round. It is secret from the client. */
public interface Offsets {
  Offsets NONE = (program, block, output) -> new long[0];

  /** A residue for each slot of an output, or none. */
  long[] of(Program program, int block, int output);
}
