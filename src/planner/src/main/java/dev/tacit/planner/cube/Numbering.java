package dev.tacit.planner.cube;

/** Numbers longs from 0 as they first come, with no object for each. */
final class Numbering {
  private static final long SPREAD = 0x9e3779b97f4a7c15L;

  /** A key, and then one more than its number. */
  private long[] table = new long[32];

  private int size;

  int of(long key) {
    int at = find(key);
    if (table[at + 1] == 0) {
      table[at] = key;
      table[at + 1] = ++size;
      if (4L * size > table.length) {
        grow();
      }
      return size - 1;
    }
    return (int) table[at + 1] - 1;
  }

  int size() {
    return size;
  }

  private int find(long key) {
    int mask = table.length - 2;
    int at = (int) ((key * SPREAD) >>> Long.numberOfLeadingZeros(mask)) & mask;
    while (table[at + 1] != 0 && table[at] != key) {
      at = (at + 2) & mask;
    }
    return at;
  }

  private void grow() {
    long[] old = table;
    table = new long[2 * old.length];
    for (int i = 0; i < old.length; i += 2) {
      if (old[i + 1] != 0) {
        System.arraycopy(old, i, table, find(old[i]), 2);
      }
    }
  }
}
