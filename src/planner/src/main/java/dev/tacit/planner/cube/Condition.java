package dev.tacit.planner.cube;

import dev.tacit.protocol.plan.Atom;
import java.util.List;
import java.util.stream.Stream;

/** The part of a WHERE clause that is applied under encryption, with NOT pushed into its leaves. */
public sealed interface Condition {
  /** A comparison with a secret. */
  record Compare(Atom atom) implements Condition {}

  /** A Boolean dimension is true. */
  record IsTrue(int dimension) implements Condition {}

  /** Every part holds. */
  record And(List<Condition> parts) implements Condition {}

  /** Some part holds. */
  record Or(List<Condition> parts) implements Condition {}

  default Stream<Atom> atoms() {
    if (this instanceof Compare compare) {
      return Stream.of(compare.atom);
    }
    List<Condition> parts =
        this instanceof And and ? and.parts : this instanceof Or or ? or.parts : List.of();
    return parts.stream().flatMap(Condition::atoms);
  }

  default Stream<Atom> atomsOn(int dimension) {
    return atoms().filter(atom -> atom.dimension() == dimension);
  }
}
