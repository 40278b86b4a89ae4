package dev.tacit.protocol.plan;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An integer function of a cell's coordinates and the secrets; 1 where a cell matches and 0
 * elsewhere. NOT has been pushed into the atoms, so unknown and false are both 0.
 *
 * <p>The planner cuts a condition into such functions of a few axes. The client tabulates and
 * encrypts them; it is data, and the client runs nothing else that the service sends.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "form")
public sealed interface Formula {
  static Formula one() {
    return new All(List.of());
  }

  default List<Formula> children() {
    return List.of();
  }

  default Stream<Leaf> leaves() {
    return this instanceof Leaf leaf
        ? Stream.of(leaf)
        : children().stream().flatMap(Formula::leaves);
  }

  default List<Axis> axes() {
    return leaves().map(Leaf::axis).distinct().toList();
  }

  /** Whether it reads no other axes than those. */
  default boolean within(List<Axis> axes) {
    for (Formula child : children()) {
      if (!child.within(axes)) {
        return false;
      }
    }
    return !(this instanceof Leaf leaf) || axes.contains(leaf.axis());
  }

  /** A function of one axis. */
  sealed interface Leaf extends Formula {
    Axis axis();

    /** The secret conditions that it reads. */
    default Stream<Atom> atoms() {
      if (this instanceof Digit digit) {
        return Stream.concat(
            Stream.of(digit.bound().atom()), Stream.ofNullable(digit.bound().cap()));
      }
      return Stream.ofNullable(
          this instanceof Holds holds
              ? holds.atom
              : this instanceof Known known ? known.atom : null);
    }
  }

  /** A comparison of one digit with that of a secret code. */
  sealed interface Digit extends Leaf {
    Bound bound();
  }

  /** The atom holds, on the axis of its whole dimension. */
  record Holds(Axis axis, Atom atom) implements Leaf {}

  /** A Boolean dimension, which holds a condition without secrets, is true. */
  record Flag(Axis axis) implements Leaf {}

  /** The value is not NULL, and neither is anything in the atom's secret. */
  record Known(Axis axis, Atom atom) implements Leaf {}

  /** The digit equals that of the bound. */
  record DigitEquals(Axis axis, Bound bound) implements Digit {}

  /** The digit is below that of the bound. */
  record DigitBelow(Axis axis, Bound bound) implements Digit {}

  /** The product of the children. */
  record All(@Override List<Formula> children) implements Formula {}

  /** The OR of children that are each 0 or 1. */
  record Any(@Override List<Formula> children) implements Formula {}

  /** The sum of the children, which is their OR when they are disjoint. */
  record Sum(@Override List<Formula> children) implements Formula {}

  /** The first child less the second. */
  record Minus(Formula left, Formula right) implements Formula {
    @Override
    public List<Formula> children() {
      return List.of(left, right);
    }
  }

  /**
   * A secret code: an item of a list, or the number of values below a range's end.
   *
   * @param cap for the lower end of a range, its upper end; the client keeps them in order
   */
  record Bound(Atom atom, int item, @Nullable Atom cap) {}
}
