package dev.tacit.planner.cube.sparse;

import static java.util.Objects.requireNonNull;

import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Tabulation;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives each seated cell its own entry of an encrypted table. Every table on its axes shares the
 * masks.
 */
interface Lookups {
  /** What a cell reads. A digit has one axis, and a table without axes has one entry. */
  record Kind(List<Axis> axes, Reading reading) {
    int entries() {
      return reading == Reading.WHOLE ? (int) Tabulation.points(axes) : axes.get(0).radix();
    }
  }

  /** Which entries a cell adds up. A NULL digit reads none. */
  enum Reading {
    WHOLE,
    DIGIT,
    /** Those after its own: on a table that marks one digit, whether it is below that digit. */
    LATER_DIGITS
  }

  /** A table repeats along the row, and one that is longer comes in pages. */
  static int period(int entries, Ring ring) {
    return Math.min(ring.rowLength(), Powers.atLeast(entries));
  }

  /** The windows that the client must send for a table: one for each page. */
  static List<Input.Window> windows(int tabulation, Kind kind, Ring ring) {
    int period = period(kind.entries(), ring);
    return IntStream.range(0, Powers.cover(kind.entries(), period))
        .mapToObj(page -> new Input.Window(tabulation, page * period, period, 1))
        .toList();
  }

  /** The sum of each part, rotated by its key. The keys lie below {@code span}, a power of two. */
  static Wire rotatedSum(
      CircuitBuilder circuit, NavigableMap<Integer, Supplier<Wire>> parts, int from, int span) {
    if (span == 1) {
      return requireNonNull(parts.get(from)).get();
    }
    int half = span / 2;
    return Stream.of(0, half)
        .filter(offset -> !parts.subMap(from + offset, from + offset + half).isEmpty())
        .map(offset -> circuit.rotate(rotatedSum(circuit, parts, from + offset, half), offset))
        .reduce(circuit::add)
        .orElseThrow();
  }

  /** Whether every chunk's entries can reach their cells. */
  default boolean possible() {
    return true;
  }

  int operands();

  /** About how many of them are not zero in a chunk. */
  double usedOperands();

  /** The masks that a value passes, one after another. */
  int depth();

  /** Those of one table, for the whole query. */
  long babyRotations();

  /** Those of one reading of a table, in each chunk. */
  double giantRotations();

  /** Its operands are numbered from {@code firstOperand}. */
  Wire read(CircuitBuilder circuit, List<Wire> pages, int firstOperand);

  /** Puts the masks of a chunk's cells. */
  void masks(int[] cells, int firstOperand, Operands.Sink sink);
}
