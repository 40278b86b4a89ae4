package dev.tacit.planner.restricted;

import dev.tacit.circuit.Balancing;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Residues;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.Extension;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A design for a restricted table: its work does not follow the cells, and it may withhold small
 * groups.
 *
 * <p>With c a group's encrypted count, the factor c (c - 1) ... (c - k + 1) is zero just when c is
 * under k, as long as no count reaches the modulus. Each aggregate comes back times that factor.
 * The counts come back anyway, so the factor needs no random multiplier.
 *
 * @param minimum 0 if the circuit withholds nothing
 */
record RestrictedDesign(@Override Design inner, Measures shape, int minimum) implements Extension {
  private boolean withholds() {
    return minimum > 0;
  }

  private boolean sideBySide() {
    return shape.stride() > 1;
  }

  private int factorOf(int measure) {
    return shape.factors().get(measure);
  }

  /**
   * Those of the first measures that have a total of their own. A count's is that of its factor.
   */
  private List<Integer> summed(int measures) {
    return IntStream.range(0, measures)
        .filter(
            i ->
                !withholds()
                    || factorOf(i) == i
                    || !(sideBySide() || shape.summands().get(i).isCount()))
        .boxed()
        .toList();
  }

  @Override
  public List<Wire> totals(CircuitBuilder circuit, int measures) {
    List<Integer> summed = summed(measures);
    List<Wire> totals = inner.totals(circuit, summed.size());
    if (!withholds()) {
      return totals;
    }
    Wire ones =
        circuit.inputs(List.of(new Input.Window(inner.tabulations().size(), 0, 1, 1)), 1, 0).get(0);
    int level = totals.get(0).level();
    // It is 1 in each group's first slot, and has the scale of the totals, to which it is added.
    Wire unit =
        circuit.total(
            circuit.dot(
                List.of(level == 0 ? ones : circuit.node(Op.LOWER, level, List.of(ones), 0)),
                List.of(repeatedOperands(measures))));
    List<Wire> outputs = new ArrayList<>();
    for (int i = 0; i < measures; i++) {
      Wire count = addedUp(circuit, totals.get(summed.indexOf(factorOf(i))));
      Wire value =
          summed.contains(i)
              ? addedUp(circuit, totals.get(summed.indexOf(i)))
              : sideBySide() ? circuit.rotate(circuit.settle(count), layout().run()) : count;
      outputs.add(
          product(circuit, terms(circuit, count, unit), unit, factorOf(i) == i ? null : value));
    }
    return outputs;
  }

  /** Each group's sum, in its first slot. The others hold partial sums, which the unit clears. */
  private Wire addedUp(CircuitBuilder circuit, Wire total) {
    Layout layout = layout();
    Wire sum = total;
    for (int distance = 1; distance < inner.span(); distance *= 2) {
      if (distance < layout.run() || distance >= layout.run() * layout.columns()) {
        sum = circuit.add(sum, circuit.rotate(sum, distance));
      }
    }
    return sum;
  }

  /**
   * The factor's terms in pairs, since (c - i) (c - j) is c (c - i - j) + i j, and i + j is fixed.
   */
  private List<Wire> terms(CircuitBuilder circuit, Wire count, Wire unit) {
    List<Wire> terms = new ArrayList<>();
    for (int i = 0, j = minimum - 1; i <= j; i++, j--) {
      Wire term =
          i == j
              ? count
              : circuit.times(count, circuit.subtract(count, multiple(circuit, unit, minimum - 1)));
      terms.add(
          i == 0
              ? term
              : i == j
                  ? circuit.subtract(term, multiple(circuit, unit, i))
                  : circuit.add(term, multiple(circuit, circuit.settle(unit), i * j)));
    }
    return terms;
  }

  /** By doubling, which takes no level. */
  private static Wire multiple(CircuitBuilder circuit, Wire value, int times) {
    if (times == 1) {
      return value;
    }
    Wire half = multiple(circuit, value, times / 2);
    Wire even = circuit.add(half, half);
    return times % 2 == 0 ? even : circuit.add(even, value);
  }

  /**
   * The factor, times the value if there is one. Its first terms make a full tree, and all its
   * measures share most products.
   */
  private static Wire product(
      CircuitBuilder circuit, List<Wire> terms, Wire unit, @Nullable Wire value) {
    int shared = Integer.highestOneBit(terms.size());
    Function<Stream<Wire>, Wire> all =
        wires -> Balancing.shallowestFirst(wires.toList(), Wire.BY_DEPTH, circuit::times);
    Wire first = all.apply(terms.stream().limit(shared));
    Wire rest = all.apply(Stream.concat(Stream.of(unit), terms.stream().skip(shared)));
    return all.apply(Stream.concat(Stream.of(first, rest), Stream.ofNullable(value)));
  }

  @Override
  public List<Tabulation> tabulations() {
    return withholds()
        ? Stream.concat(
                inner.tabulations().stream(), Stream.of(new Tabulation(List.of(), Formula.one())))
            .toList()
        : inner.tabulations();
  }

  @Override
  public Consumer<Operands.Sink> chunk(
      int block, int index, List<Residues> measures, long modulus) {
    Consumer<Operands.Sink> own =
        inner.chunk(
            block, index, summed(measures.size()).stream().map(measures::get).toList(), modulus);
    Layout layout = layout();
    int groups =
        withholds() && index == 0
            ? Math.min(layout.columns(), layout.groups() - block * layout.columns())
            : 0;
    return own.andThen(
        sink ->
            IntStream.range(0, groups)
                .filter(group -> !sideBySide() || group % 2 == 0)
                .forEach(
                    group -> sink.put(repeatedOperands(measures.size()), group * layout.run(), 1)));
  }

  @Override
  public int operands(int measures) {
    return repeatedOperands(measures) + (withholds() ? 1 : 0);
  }

  @Override
  public int repeatedOperands(int measures) {
    return inner.operands(summed(measures).size());
  }

  @Override
  public double usedOperands(int measures) {
    return operands(measures);
  }

  @Override
  public double entries(int measures) {
    return inner.entries(measures);
  }

  @Override
  public boolean hidesGaps() {
    return true;
  }
}
