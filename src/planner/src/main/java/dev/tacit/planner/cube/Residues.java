package dev.tacit.planner.cube;

/** A number for each cell, as the plaintext modulus sees it. */
public interface Residues {
  long residue(int cell, long modulus);

  /** The number stands for itself divided by ten to this power. */
  default int scale() {
    return 0;
  }

  default long bytes() {
    return 0;
  }
}
