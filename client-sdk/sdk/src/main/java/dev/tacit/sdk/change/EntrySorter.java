package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.sdk.vault.PageCipher;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sdk.vault.Seal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Supplier;

/**
 * Sorts entries of one width by their bytes, in bounded memory. What does not fit waits in sorted
 * batches, sealed, in a scratch file. Entries must come in the order of their bytes past the key.
 */
final class EntrySorter {
  private static final int BLOCK_BYTES = 1 << 14;
  private static final int VALUES = 1 << Byte.SIZE;

  private final int keyBytes;
  private final int width;
  private final Scratch scratch;
  private final Seal seal = Seal.ephemeral();
  private final List<Cursor> spilled = new ArrayList<>();
  private byte[] entries;
  private int used;

  /** Takes the entry that stands at an offset. */
  interface Sink {
    void put(byte[] entries, int at);
  }

  /** Goes through sorted blocks of entries. */
  private static final class Cursor {
    final List<Supplier<byte[]>> blocks;
    int next;
    byte[] block = {};
    int at;

    Cursor(List<Supplier<byte[]>> blocks) {
      this.blocks = blocks;
    }

    boolean advance(int width) {
      at += width;
      if (at >= block.length && next < blocks.size()) {
        block = blocks.get(next++).get();
        at = 0;
      }
      return at < block.length;
    }
  }

  EntrySorter(int keyBytes, int width, int entriesInMemory, Scratch scratch) {
    this.keyBytes = keyBytes;
    this.width = width;
    this.scratch = scratch;
    this.entries = new byte[entriesInMemory * width];
  }

  void add(byte[] entry) {
    if (used == entries.length) {
      spill();
    }
    System.arraycopy(entry, 0, entries, used, width);
    used += width;
  }

  /** Sorts what is in memory, once all is added. A radix sort takes one time for any values. */
  void sort() {
    byte[] other = new byte[entries.length];
    for (int digit = keyBytes - 1; digit >= 0; digit--) {
      int[] starts = new int[VALUES + 1];
      for (int at = digit; at < used; at += width) {
        starts[(entries[at] & 0xff) + 1] += width;
      }
      Arrays.parallelPrefix(starts, Integer::sum);
      for (int at = 0; at < used; at += width) {
        int value = entries[at + digit] & 0xff;
        System.arraycopy(entries, at, other, starts[value], width);
        starts[value] += width;
      }
      byte[] sorted = other;
      other = entries;
      entries = sorted;
    }
  }

  private void spill() {
    sort();
    PageCipher cipher = seal.pages(String.valueOf(spilled.size()));
    List<Supplier<byte[]>> blocks = new ArrayList<>();
    int step = Math.max(1, BLOCK_BYTES / width) * width;
    for (int first = 0; first < used; first += step) {
      int number = blocks.size();
      byte[] content = Arrays.copyOfRange(entries, first, Math.min(used, first + step));
      int length = content.length + PageLayout.TAG_BYTES;
      byte[] sealed = new byte[length];
      cipher.seal(number, content, sealed, 0);
      Scratch.Held held = scratch.keep(sealed);
      blocks.add(
          () -> Objects.requireNonNull(cipher.open(number, held.read(0, length), 0, length)));
    }
    spilled.add(new Cursor(blocks));
    used = 0;
  }

  /** Gives every entry in order. {@link #sort} comes first. */
  void merge(Sink sink) {
    byte[] last = Arrays.copyOf(entries, used);
    entries = new byte[0];
    spilled.add(new Cursor(List.of(() -> last)));
    PriorityQueue<Cursor> heads =
        new PriorityQueue<>(
            (a, b) ->
                Arrays.compareUnsigned(a.block, a.at, a.at + width, b.block, b.at, b.at + width));
    spilled.stream().filter(cursor -> cursor.advance(width)).forEach(heads::add);
    spilled.clear();
    while (!heads.isEmpty()) {
      Cursor least = heads.remove();
      sink.put(least.block, least.at);
      if (least.advance(width)) {
        heads.add(least);
      }
    }
  }
}
