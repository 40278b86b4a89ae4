package dev.tacit.planner.strategy;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.PlannerOptions.Rule;
import dev.tacit.planner.circuit.CircuitBuilder;
import dev.tacit.planner.circuit.CircuitBuilder.Wire;
import dev.tacit.planner.circuit.Powers;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Sums;
import dev.tacit.planner.strategy.Lookups.Kind;
import dev.tacit.planner.strategy.Lookups.Reading;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * HADES's scan, over the cube's cells: look up each predicate, combine them in a Boolean circuit,
 * and weigh the result by each measure. The measures come last, so they all share one mask.
 */
final class SparseScan implements Design {
  private static final int MAX_PARTS = 32;
  private static final int MAX_BABY_STEPS = 128;

  private final Cube cube;
  private final Ring ring;
  private final Seating seating;
  private final Formula formula;
  private final Set<Rule> rules;
  private final int fold;
  private final Map<Tabulation, Kind> tables = new LinkedHashMap<>();
  private final Map<Kind, Lookups> lookups = new LinkedHashMap<>();
  private final int masks;

  /** A part of the formula that one lookup answers. */
  private record Read(Tabulation table, Kind kind) {}

  SparseScan(Cube cube, Ring ring, Seating seating, Formula formula, Set<Rule> rules, int fold) {
    this.cube = cube;
    this.ring = ring;
    this.seating = seating;
    this.formula = formula;
    this.rules = rules;
    this.fold = fold;
    List<Read> reads = reads(formula).distinct().toList();
    reads.forEach(read -> tables.putIfAbsent(read.table, read.kind));
    long pages =
        tables.values().stream()
            .mapToLong(kind -> Powers.cover(kind.entries(), ring.rowLength()))
            .sum();
    long affordable =
        Limits.WORKING_MEMORY / 2 / (pages * 2 * ring.polynomialMemory(ring.maxLevel()));
    int babySteps = Integer.highestOneBit((int) Math.max(1, Math.min(MAX_BABY_STEPS, affordable)));
    int operands = 0;
    for (Kind kind : reads.stream().map(Read::kind).distinct().toList()) {
      Lookups added = new Lookups(cube, ring, seating, kind, babySteps, operands);
      lookups.put(kind, added);
      operands += added.operands();
    }
    this.masks = operands;
  }

  private static Stream<Read> reads(Formula formula) {
    return read(formula)
        .map(Stream::of)
        .orElseGet(() -> formula.children().stream().flatMap(SparseScan::reads));
  }

  private static Optional<Read> read(Formula formula) {
    List<Axis> axes = formula.axes();
    if (axes.size() > 1) {
      return Optional.empty();
    }
    if (formula instanceof Formula.DigitBelow below) {
      return Optional.of(
          new Read(
              new Tabulation(axes, new Formula.DigitEquals(below.axis(), below.bound())),
              new Kind(below.axis(), Reading.LATER_DIGITS)));
    }
    boolean digit = formula instanceof Formula.DigitEquals || formula instanceof Formula.Known;
    return Optional.of(
        new Read(
            new Tabulation(axes, formula),
            new Kind(axes.isEmpty() ? null : axes.get(0), digit ? Reading.DIGIT : Reading.WHOLE)));
  }

  @Override
  public Strategy strategy() {
    return Strategy.SPARSE;
  }

  @Override
  public Ring ring() {
    return ring;
  }

  @Override
  public Layout layout() {
    return seating.layout().withFold(fold);
  }

  @Override
  public int chunksPerBlock() {
    return seating.chunksPerBlock();
  }

  @Override
  public List<Tabulation> tabulations() {
    return List.copyOf(tables.keySet());
  }

  @Override
  public CircuitBuilder build(int measures) {
    CircuitBuilder circuit = new CircuitBuilder(ring);
    Wire mask = new Evaluation(circuit).of(formula);
    circuit.outputs(
        IntStream.range(0, measures)
            .mapToObj(measure -> circuit.dot(List.of(mask), List.of(masks + measure)))
            .toList(),
        fold);
    return circuit;
  }

  @Override
  public int operands(int measures) {
    return masks + measures;
  }

  @Override
  public double usedOperands(int measures) {
    double cellsPerChunk =
        (double) cube.cells() / seating.layout().blocks() / seating.chunksPerBlock();
    return measures
        + lookups.entrySet().stream()
            .mapToDouble(
                e ->
                    Math.min(
                        e.getValue().operands(),
                        e.getKey().reading() == Reading.WHOLE ? cellsPerChunk : Double.MAX_VALUE))
            .sum();
  }

  @Override
  public Operands chunk(int block, int index, List<Sums> measures, long modulus) {
    int[] cells = seating.cells(block, index);
    return Operands.of(
        operands(measures.size()),
        sink -> {
          lookups.values().forEach(lookup -> lookup.masks(cells, sink));
          for (int measure = 0; measure < measures.size(); measure++) {
            for (int cell : cells) {
              sink.put(
                  masks + measure,
                  seating.slot(cell),
                  measures.get(measure).residue(cell, modulus));
            }
          }
        });
  }

  /** The formula as wires of one circuit. */
  private final class Evaluation {
    private final CircuitBuilder circuit;
    private final Map<Tabulation, List<Wire>> pages = new HashMap<>();
    private final Map<Formula, Wire> built = new HashMap<>();

    Evaluation(CircuitBuilder circuit) {
      this.circuit = circuit;
      List<Tabulation> all = tabulations();
      // Longest first, so that each ciphertext packs as many as its first window allows.
      List<Input.Window> windows =
          IntStream.range(0, all.size())
              .boxed()
              .flatMap(i -> requireNonNull(lookups.get(tables.get(all.get(i)))).windows(i).stream())
              .sorted(Comparator.comparingInt(Input.Window::period).reversed())
              .toList();
      for (int first = 0; first < windows.size(); ) {
        int parts = Math.min(MAX_PARTS, ring.rowLength() / windows.get(first).period());
        for (Wire wire :
            circuit.inputs(
                windows.subList(first, Math.min(windows.size(), first + parts)), parts, 0)) {
          pages
              .computeIfAbsent(
                  all.get(windows.get(first++).tabulation()), table -> new ArrayList<>())
              .add(wire);
        }
      }
    }

    Wire of(Formula part) {
      Wire wire = built.get(part);
      if (wire == null) {
        wire =
            read(part)
                .map(
                    read ->
                        requireNonNull(lookups.get(read.kind))
                            .read(circuit, requireNonNull(pages.get(read.table))))
                .orElseGet(() -> combine(part));
        built.put(part, wire);
      }
      return wire;
    }

    private Wire combine(Formula part) {
      if (part instanceof Formula.Minus minus) {
        return circuit.subtract(of(minus.left()), of(minus.right()));
      } else if (part instanceof Formula.Sum) {
        return part.children().stream().map(this::of).reduce(circuit::add).orElseThrow();
      }
      BinaryOperator<Wire> and = (a, b) -> circuit.product(List.of(a, b));
      BinaryOperator<Wire> join =
          part instanceof Formula.All
              ? and
              : (a, b) -> circuit.subtract(circuit.add(a, b), and.apply(a, b));
      List<Wire> parts = part.children().stream().map(this::of).toList();
      return rules.contains(Rule.BALANCE_BY_DEPTH)
          ? shallowestFirst(parts, join)
          : parts.stream().reduce(join).orElseThrow();
    }
  }

  /** Joining the two shallowest values each time gives the least depth, as in a Huffman tree. */
  private static Wire shallowestFirst(List<Wire> parts, BinaryOperator<Wire> join) {
    PriorityQueue<Wire> queue =
        new PriorityQueue<>(Comparator.comparingInt(Wire::depth).thenComparingInt(Wire::node));
    queue.addAll(parts);
    while (queue.size() > 1) {
      queue.add(join.apply(queue.remove(), queue.remove()));
    }
    return queue.remove();
  }
}
