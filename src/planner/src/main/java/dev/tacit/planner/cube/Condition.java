package dev.tacit.planner.cube;

import dev.tacit.protocol.plan.Atom;
import java.util.List;
import java.util.stream.Stream;

/**
 * The part of a WHERE clause that is applied under encryption, with SQL's NOT pushed into its
 * leaves.
 */
public sealed interface Condition {
  /** A comparison with a secret. */
  record Compare(Atom atom) implements Condition {}

  /** A Boolean dimension is true. */
  record IsTrue(int dimension) implements Condition {}

  /** The part is false or unknown. */
  record Not(Condition part) implements Condition {}

  /** Every part holds. */
  record And(List<Condition> parts) implements Condition {}

  /** Some part holds; if they are {@code disjoint}, never two. */
  record Or(List<Condition> parts, boolean disjoint) implements Condition {}

  private Stream<Condition> leaves() {
    if (this instanceof Not not) {
      return not.part.leaves();
    }
    return this instanceof And and
        ? and.parts.stream().flatMap(Condition::leaves)
        : this instanceof Or or ? or.parts.stream().flatMap(Condition::leaves) : Stream.of(this);
  }

  default Stream<Atom> atoms() {
    return leaves().filter(Compare.class::isInstance).map(leaf -> ((Compare) leaf).atom);
  }

  /** Those that it reads. */
  default List<Integer> dimensions() {
    return leaves()
        .map(
            leaf ->
                leaf instanceof IsTrue flag ? flag.dimension : ((Compare) leaf).atom.dimension())
        .distinct()
        .toList();
  }

  default Stream<Atom> atomsOn(int dimension) {
    return atoms().filter(atom -> atom.dimension() == dimension);
  }
}
