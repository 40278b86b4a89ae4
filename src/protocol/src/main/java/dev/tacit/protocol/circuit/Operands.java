package dev.tacit.protocol.circuit;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The plaintext operands of one chunk, as their non-zero slots. Entries of one slot add up. */
public final class Operands implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int[] starts;
  private final int[] slots;
  private final long[] values;

  private Operands(int[] starts, int[] slots, long[] values) {
    this.starts = starts;
    this.slots = slots;
    this.values = values;
  }

  /** Takes one slot of one operand, with a value that is already reduced. */
  public interface Sink {
    void put(int operand, int slot, long value);
  }

  /** Collects what {@code entries} puts. It is called twice, first to count. */
  public static Operands of(int count, Consumer<Sink> entries) {
    int[] starts = new int[count + 1];
    entries.accept((operand, slot, value) -> starts[operand + 1] += value == 0 ? 0 : 1);
    for (int i = 0; i < count; i++) {
      starts[i + 1] += starts[i];
    }
    Operands operands = new Operands(starts, new int[starts[count]], new long[starts[count]]);
    int[] next = starts.clone();
    entries.accept(
        (operand, slot, value) -> {
          if (value != 0) {
            operands.slots[next[operand]] = slot;
            operands.values[next[operand]++] = value;
          }
        });
    return operands;
  }

  /**
   * The same, with a zero in each empty operand. The engine then skips none, so its time does not
   * show which are empty.
   */
  public Operands withoutGaps() {
    int[] filled = new int[starts.length];
    Arrays.setAll(filled, i -> i == 0 ? 0 : filled[i - 1] + Math.max(1, starts[i] - starts[i - 1]));
    int entries = filled[filled.length - 1];
    Operands all = new Operands(filled, new int[entries], new long[entries]);
    for (int i = 0; i < starts.length - 1; i++) {
      System.arraycopy(slots, starts[i], all.slots, filled[i], starts[i + 1] - starts[i]);
      System.arraycopy(values, starts[i], all.values, filled[i], starts[i + 1] - starts[i]);
    }
    return all;
  }

  /** Entries from {@code starts[i]} up to {@code starts[i + 1]} belong to operand i. */
  public int[] starts() {
    return starts;
  }

  public int[] slots() {
    return slots;
  }

  public long[] values() {
    return values;
  }

  /** The memory that they take, here or in the engine. */
  public long bytes() {
    return (long) Integer.BYTES * starts.length
        + (long) (Integer.BYTES + Long.BYTES) * slots.length;
  }

  /** The operands that are not all zero. */
  public IntStream used() {
    return IntStream.range(0, starts.length - 1).filter(i -> starts[i + 1] > starts[i]);
  }
}
