package dev.tacit.planner.lookup;

import java.math.BigInteger;

/** The keys of a column's index. Only the owner has it. The key of a number is its code. */
public interface KeyBook {
  BigInteger ofText(String text);

  /** It is past the key of every value. */
  BigInteger ofNull();
}
