package dev.tacit.planner.cube;

import java.util.Arrays;

/** Numbers longs from 0 as they first come, with no object for each. */
final class Numbering {
  private static final long SPREAD = 0x9e3779b97f4a7c15L;

  /** One more than the number of a key, or zero. At most half are taken. */
  private int[] table = new int[16];

  /** By number. */
  private long[] keys = new long[8];

  private int size;

  int of(long key) {
    int at = find(key);
    if (table[at] != 0) {
      return table[at] - 1;
    }
    if (size == keys.length) {
      grow();
      at = find(key);
    }
    keys[size] = key;
    table[at] = ++size;
    return size - 1;
  }

  int size() {
    return size;
  }

  private int find(long key) {
    int mask = table.length - 1;
    int at = (int) ((key * SPREAD) >>> Long.numberOfLeadingZeros(mask));
    while (table[at] != 0 && keys[table[at] - 1] != key) {
      at = (at + 1) & mask;
    }
    return at;
  }

  private void grow() {
    keys = Arrays.copyOf(keys, 2 * size);
    table = new int[2 * keys.length];
    for (int number = 0; number < size; number++) {
      table[find(keys[number])] = number + 1;
    }
  }
}
