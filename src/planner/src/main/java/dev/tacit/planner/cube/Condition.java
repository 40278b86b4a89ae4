package dev.tacit.planner.cube;

import dev.tacit.protocol.plan.Atom;
import java.util.List;
import java.util.function.UnaryOperator;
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
  record Not(Condition part) implements Condition {
    @Override
    public List<Condition> parts() {
      return List.of(part);
    }

    @Override
    public Condition map(UnaryOperator<Condition> replace) {
      return new Not(replace.apply(part));
    }
  }

  /** Every part holds. */
  record And(@Override List<Condition> parts) implements Condition {
    @Override
    public Condition map(UnaryOperator<Condition> replace) {
      return new And(parts.stream().map(replace).toList());
    }
  }

  /** A lower and an upper bound on one dimension both hold. */
  record Between(Atom lower, Atom upper) implements Condition {
    @Override
    public List<Condition> parts() {
      return List.of(new Compare(lower), new Compare(upper));
    }
  }

  /** Some part holds, and never two. */
  record Sum(@Override List<Condition> parts) implements Condition {
    @Override
    public Condition map(UnaryOperator<Condition> replace) {
      return new Sum(parts.stream().map(replace).toList());
    }
  }

  /** Some part holds; if they are {@code disjoint}, never two. */
  record Or(@Override List<Condition> parts, boolean disjoint) implements Condition {
    @Override
    public Condition map(UnaryOperator<Condition> replace) {
      return new Or(parts.stream().map(replace).toList(), disjoint);
    }
  }

  /** Those that it is made of. */
  default List<Condition> parts() {
    return List.of();
  }

  /** The condition with each of its parts replaced. */
  default Condition map(UnaryOperator<Condition> replace) {
    return this;
  }

  private Stream<Condition> leaves() {
    return this instanceof Compare || this instanceof IsTrue
        ? Stream.of(this)
        : parts().stream().flatMap(Condition::leaves);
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
