package dev.tacit.sdk.cube;

import com.google.common.collect.ImmutableMap;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Tabulation;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sql.algebra.Secret;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the secrets on a round's domains, and lays the results over the slots of its inputs.
 */
final class RoundInputs {
  private static final long NANOS_PER_COMPARISON = 20;
  private static final long NANOS_PER_PATTERN = 500;
  private static final long NANOS_PER_TEST = 2000;

  private final Round round;
  private final Function<Atom, Secret> parameters;
  private final Map<Atom, List<BigInteger>> listedCodes = new HashMap<>();
  private final Map<Formula.Leaf, int[]> leaves = new HashMap<>();

  private RoundInputs(Round round, Function<Atom, Secret> parameters) {
    this.round = round;
    this.parameters = parameters;
  }

  /**
   * What a gate supplies.
   *
   * @param tables numbered after the round's own
   */
  record Supplied(List<int[]> tables, Map<Formula.Leaf, int[]> leaves) {
    static final Supplied NONE = new Supplied(List.of(), Map.of());

    Supplied and(Map<Formula.Leaf, int[]> more) {
      return new Supplied(
          tables,
          ImmutableMap.<Formula.Leaf, int[]>builder().putAll(leaves).putAll(more).buildOrThrow());
    }
  }

  /** Only the leaves take a time that follows the secrets, so the gap ends after them. */
  static List<int[]> inputs(
      Round round, Ring ring, Function<Atom, Secret> parameters, Supplied supplied, Pacer pacer) {
    RoundInputs tabulator = new RoundInputs(round, parameters);
    tabulator.leaves.putAll(supplied.leaves);
    for (Formula.Leaf leaf :
        round.tabulations().stream().flatMap(t -> t.formula().leaves()).distinct().toList()) {
      pacer.allow(leaf.axis().radix(), tabulator.nanosPerPosition(leaf));
      tabulator.values(leaf);
    }
    pacer.end();
    List<int[]> tables =
        Stream.concat(
                round.tabulations().stream().map(t -> tabulator.evaluate(t.formula(), t.axes())),
                supplied.tables.stream())
            .toList();
    return round.inputs().stream().map(input -> slots(input, tables, ring)).toList();
  }

  private static int[] slots(Input input, List<int[]> tables, Ring ring) {
    int[] slots = new int[ring.slots()];
    int half = ring.rowLength() / input.parts();
    for (int part = 0; part < input.windows().size(); part++) {
      Input.Window window = input.windows().get(part);
      int[] table = tables.get(window.tabulation());
      for (int i = 0; i < 2 * half; i++) {
        int slot = i < half ? i : ring.rowLength() + i - half;
        int point = window.offset() + slot / window.run() % window.period();
        slots[part * 2 * half + i] = point < table.length ? table[point] : 0;
      }
    }
    return slots;
  }

  private int[] evaluate(Formula formula, List<Axis> axes) {
    int[] values = new int[(int) Tabulation.points(axes)];
    if (formula instanceof Formula.Leaf leaf) {
      int[] own = values(leaf);
      int stride =
          (int) Tabulation.points(axes.subList(axes.indexOf(leaf.axis()) + 1, axes.size()));
      Arrays.setAll(values, point -> own[point / stride % own.length]);
      return values;
    }
    Arrays.fill(values, formula instanceof Formula.All ? 1 : 0);
    for (int child = 0; child < formula.children().size(); child++) {
      int[] other = evaluate(formula.children().get(child), axes);
      int sign = formula instanceof Formula.Minus && child == 1 ? -1 : 1;
      Arrays.setAll(
          values,
          formula instanceof Formula.All
              ? i -> values[i] * other[i]
              : formula instanceof Formula.Any
                  ? i -> values[i] | other[i]
                  : i -> values[i] + sign * other[i]);
    }
    return values;
  }

  private int[] values(Formula.Leaf leaf) {
    return leaves.computeIfAbsent(leaf, key -> Arrays.copyOf(leaf(key), key.axis().extent()));
  }

  private long nanosPerPosition(Formula.Leaf leaf) {
    if (round.dimensions().get(leaf.axis().dimension()) instanceof Domain.Product) {
      return NANOS_PER_TEST;
    }
    return leaf.atoms().anyMatch(atom -> atom.comparison().pattern())
        ? NANOS_PER_PATTERN
        : NANOS_PER_COMPARISON;
  }

  /** A leaf's value at each position but NULL's, where every leaf is zero. */
  private int[] leaf(Formula.Leaf leaf) {
    Domain domain = round.dimensions().get(leaf.axis().dimension());
    IntPredicate holds;
    if (leaf instanceof Formula.Holds whole) {
      holds = holds(whole.atom(), domain);
    } else if (leaf instanceof Formula.Known known) {
      boolean noNull = !secret(known.atom()).hasNull();
      holds = position -> noNull;
    } else if (leaf instanceof Formula.Digit digit) {
      BigInteger code = code(digit.bound(), domain);
      int own = code == null ? -1 : leaf.axis().position(code);
      holds = position -> leaf instanceof Formula.DigitEquals ? position == own : position < own;
    } else {
      holds =
          position -> ((Domain.Ordered) domain).value(BigInteger.valueOf(position)).equals(true);
    }
    return IntStream.range(0, leaf.axis().radix())
        .map(position -> holds.test(position) ? 1 : 0)
        .toArray();
  }

  private IntPredicate holds(Atom atom, Domain domain) {
    Secret secret = secret(atom);
    Comparison comparison = atom.comparison();
    if (domain instanceof Domain.Product product) {
      return position ->
          Objects.equals(
              secret.passes(product.tuple(BigInteger.valueOf(position))),
              comparison == Comparison.PASSES);
    } else if (comparison != Comparison.IN && secret.hasNull()) {
      return position -> false;
    } else if (comparison.list()) {
      BitSet listed = new BitSet();
      listed(atom, domain).forEach(code -> listed.set(code.intValueExact()));
      return position -> listed.get(position) == (comparison == Comparison.IN);
    } else if (comparison.pattern()) {
      // The axis of a prepared cube is longer than its domain.
      int size = domain.size().intValueExact();
      return position ->
          position < size
              && Objects.equals(
                  secret.test(
                      comparison, ((Domain.Ordered) domain).value(BigInteger.valueOf(position))),
                  true);
    }
    int end = end(atom, domain).intValueExact();
    return position -> (position < end) == comparison.upperBound();
  }

  /** Null where a list has no such item, so that no digit equals it. */
  private @Nullable BigInteger code(Formula.Bound bound, Domain domain) {
    Atom atom = bound.atom();
    if (atom.comparison().list()) {
      List<BigInteger> codes = listed(atom, domain);
      return bound.item() < codes.size() ? codes.get(bound.item()) : null;
    }
    if (bound.cap() == null) {
      return end(atom, domain);
    }
    BigInteger cap = end(bound.cap(), domain);
    return secret(atom).hasNull() ? cap : end(atom, domain).min(cap);
  }

  /**
   * The distinct codes in a list. NOT IN with a NULL is never true, and has nothing to subtract.
   */
  private List<BigInteger> listed(Atom atom, Domain domain) {
    Secret secret = secret(atom);
    return atom.comparison() == Comparison.NOT_IN && secret.hasNull()
        ? List.of()
        : listedCodes.computeIfAbsent(
            atom,
            key ->
                secret.values().stream()
                    .map(domain::code)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList());
  }

  /** How many of the domain's values lie below the end of a range. */
  private BigInteger end(Atom atom, Domain domain) {
    Object value = secret(atom).value();
    return value == null
        ? BigInteger.ZERO
        : ((Domain.Ordered) domain)
            .rank(
                value,
                atom.comparison() == Comparison.AT_MOST || atom.comparison() == Comparison.GREATER);
  }

  private Secret secret(Atom atom) {
    return parameters.apply(atom);
  }
}
