package dev.tacit.sdk.scan;

import java.math.BigInteger;
import java.util.List;

/**
 * What one table gave: {@code width} sums for each group, the first its count of rows, and after a
 * descent the code that each reached.
 */
final class GroupSums {
  final long[] sums;
  final int width;
  final List<BigInteger> codes;

  GroupSums(long[] sums, int width, List<BigInteger> codes) {
    this.sums = sums;
    this.width = width;
    this.codes = codes;
  }
}
