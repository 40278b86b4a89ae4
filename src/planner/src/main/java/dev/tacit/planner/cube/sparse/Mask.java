package dev.tacit.planner.cube.sparse;

import static java.util.Objects.requireNonNull;

import dev.tacit.circuit.Balancing;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Costs;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.sparse.Lookups.Kind;
import dev.tacit.planner.cube.sparse.Lookups.Reading;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A formula's value at every seated cell, as in HADES: look up each predicate, and combine them in
 * a Boolean circuit.
 */
public final class Mask {
  private static final int MAX_PARTS = 32;
  private static final int MAX_BABY_STEPS = 128;

  /**
   * With room to keep fewer rotations of each of many tables, each chunk makes its own and frees
   * them.
   */
  private static final int MIN_KEPT_STEPS = 4;

  private static final int PASSING_STEPS = 16;

  /**
   * A digit's two comparisons share a table, or its masks. A table is paid once, and masks in each
   * chunk.
   */
  private static final int MANY_CHUNKS = 8;

  private final Ring ring;
  private final Formula formula;
  private final List<Axis> joint;

  private final double cellsPerChunk;
  private final boolean sharesTables;
  private final boolean keepsTables;
  private final Reading digitReading;
  private final Map<Tabulation, Kind> tables = new LinkedHashMap<>();
  private final Map<Kind, Lookups> lookups = new LinkedHashMap<>();
  private final List<Read> reads;
  private final int leastDepth;
  private final int operands;

  /** A part of the formula that one lookup answers. */
  private record Read(Tabulation table, Kind kind) {}

  /** The {@code joint} axes, if there are any, are looked up as one. */
  public Mask(Cube cube, Ring ring, Seating seating, Formula formula, List<Axis> joint) {
    this.ring = ring;
    this.joint = joint;
    this.digitReading = Reading.DIGIT;
    this.formula = regroup(formula);

    this.cellsPerChunk =
        cube.capacity() != null
            ? Double.MAX_VALUE
            : (double) cube.cells() / seating.layout().blocks() / seating.chunksPerBlock();
    this.sharesTables = seating.layout().blocks() * seating.chunksPerBlock() < MANY_CHUNKS;
    reads = reads(this.formula).distinct().toList();
    reads.forEach(read -> tables.putIfAbsent(read.table, read.kind));
    long pages =
        tables.values().stream()
            .mapToLong(kind -> Powers.cover(kind.entries(), ring.rowLength()))
            .sum();
    long affordable =
        Limits.WORKING_MEMORY / 2 / (pages * 2 * ring.polynomialMemory(ring.maxLevel()));
    this.keepsTables = affordable >= MIN_KEPT_STEPS || tables.size() <= MAX_PARTS;
    int babySteps =
        keepsTables
            ? Integer.highestOneBit((int) Math.max(1, Math.min(MAX_BABY_STEPS, affordable)))
            : PASSING_STEPS;
    int next = 0;
    for (Kind kind : reads.stream().map(Read::kind).distinct().toList()) {
      Lookups added = new Lookups(cube, ring, seating, kind, babySteps, next);
      lookups.put(kind, added);
      next += added.operands();
    }
    this.operands = next;
    this.leastDepth = leastDepth(this.formula);
  }

  /** For a cube that stores the masks of those axes encrypted. They serve any formula on them. */
  public Mask(Cube cube, Ring ring, Seating seating, List<Axis> stored, Formula formula) {
    this.ring = ring;
    this.joint = List.of();
    this.digitReading = Reading.WHOLE;
    this.formula = formula;
    this.cellsPerChunk = Double.MAX_VALUE;
    this.sharesTables = false;
    this.keepsTables = true;
    reads = reads(formula).distinct().toList();
    reads.forEach(read -> tables.putIfAbsent(read.table, read.kind));
    int next = 0;
    for (List<Axis> axes :
        Stream.concat(Stream.of(List.<Axis>of()), stored.stream().map(List::of)).toList()) {
      Lookups added = new Lookups(cube, ring, seating, axes, next);
      lookups.put(new Kind(axes, Reading.WHOLE), added);
      next += added.operands();
    }
    this.operands = next;
    this.leastDepth = leastDepth(formula);
  }

  /** Makes one part of those parts of an AND or an OR that read the joint axes alone. */
  private Formula regroup(Formula part) {
    if (part instanceof Formula.Minus minus) {
      return new Formula.Minus(regroup(minus.left()), regroup(minus.right()));
    }
    if (isJoint(part) || !(part instanceof Formula.All || part instanceof Formula.Any)) {
      return part;
    }
    Function<List<Formula>, Formula> join =
        part instanceof Formula.All ? Formula.All::new : Formula.Any::new;
    List<Formula> together = part.children().stream().filter(this::isJoint).toList();
    List<Formula> children =
        new ArrayList<>(together.isEmpty() ? List.of() : List.of(join.apply(together)));
    part.children().stream()
        .filter(child -> !isJoint(child))
        .map(this::regroup)
        .forEach(children::add);
    return join.apply(children);
  }

  private boolean isJoint(Formula part) {
    return part.within(joint) && !part.axes().isEmpty();
  }

  private Stream<Read> reads(Formula part) {
    return read(part)
        .map(Stream::of)
        .orElseGet(() -> part.children().stream().flatMap(this::reads));
  }

  private Optional<Read> read(Formula part) {
    List<Axis> axes = part.axes();
    if (sharesTables && part instanceof Formula.DigitBelow below) {
      return Optional.of(
          new Read(
              new Tabulation(axes, new Formula.DigitEquals(below.axis(), below.bound())),
              new Kind(axes, Reading.LATER_DIGITS)));
    }
    if (isJoint(part)) {
      return Optional.of(new Read(new Tabulation(joint, part), new Kind(joint, Reading.WHOLE)));
    }
    boolean digit = part instanceof Formula.Digit || part instanceof Formula.Known;
    return axes.size() > 1
        ? Optional.empty()
        : Optional.of(
            new Read(
                new Tabulation(axes, part), new Kind(axes, digit ? digitReading : Reading.WHOLE)));
  }

  private int leastDepth(Formula part) {
    if (read(part).isPresent()) {
      return 1;
    }
    IntStream depths = part.children().stream().mapToInt(this::leastDepth);
    return part instanceof Formula.All || part instanceof Formula.Any
        ? Balancing.depth(depths)
        : depths.max().orElse(0);
  }

  int leastDepth() {
    return leastDepth;
  }

  /** The lookups alone, at the lowest level that they could have. */
  double leastSeconds(double chunks) {
    Costs costs = new Costs(ring);
    double used =
        reads.stream().mapToDouble(read -> requireNonNull(lookups.get(read.kind)).operands()).sum()
            * usedOperands()
            / (operands + 1);
    double rotations =
        reads.stream()
                .mapToDouble(
                    read -> chunks * requireNonNull(lookups.get(read.kind)).giantRotations())
                .sum()
            + tables.values().stream()
                .mapToDouble(kind -> requireNonNull(lookups.get(kind)).babyRotations())
                .sum();
    int level = Math.min(ring.maxLevel(), leastDepth + 1);
    return chunks * used * costs.multiplyAdd(level) + rotations * costs.keySwitch(level);
  }

  List<Tabulation> tabulations() {
    return List.copyOf(tables.keySet());
  }

  public int operands() {
    return operands;
  }

  /** About how many of a chunk's operands are not zero. */
  public double usedOperands() {
    return lookups.entrySet().stream()
        .mapToDouble(
            e ->
                Math.min(
                    e.getValue().operands(),
                    e.getKey().reading() == Reading.WHOLE ? cellsPerChunk : Double.MAX_VALUE))
        .sum();
  }

  public double entries() {
    return (double) lookups.size() * ring.slots();
  }

  /** Puts the operands of the chunk that has those cells. */
  public void put(int[] cells, Operands.Sink sink) {
    lookups.values().forEach(lookup -> lookup.masks(cells, sink));
  }

  /** Adds the mask to a circuit, in which its tabulations and operands start at those numbers. */
  public Wire build(CircuitBuilder circuit, int firstTabulation, int firstOperand) {
    return new Evaluation(circuit, firstTabulation, firstOperand).of(formula);
  }

  /** The formula as wires of one circuit. */
  private final class Evaluation {
    private final CircuitBuilder circuit;
    private final int firstOperand;
    private final Map<Tabulation, List<Supplier<Wire>>> pages = new HashMap<>();
    private final Map<Formula, Wire> built = new HashMap<>();

    Evaluation(CircuitBuilder circuit, int firstTabulation, int firstOperand) {
      this.circuit = circuit;
      this.firstOperand = firstOperand;
      List<Tabulation> all = tabulations();
      // Longest first, so that each ciphertext packs as many as its first window allows.
      List<Input.Window> windows =
          IntStream.range(0, all.size())
              .boxed()
              .flatMap(
                  i ->
                      requireNonNull(lookups.get(tables.get(all.get(i))))
                          .windows(firstTabulation + i)
                          .stream())
              .sorted(Comparator.comparingInt(Input.Window::period).reversed())
              .toList();
      for (int first = 0; first < windows.size(); ) {
        int parts = Math.min(MAX_PARTS, ring.rowLength() / windows.get(first).period());
        for (Supplier<Wire> wire :
            circuit.lazyInputs(
                windows.subList(first, Math.min(windows.size(), first + parts)),
                parts,
                0,
                keepsTables ? UnaryOperator.identity() : circuit::each)) {
          pages
              .computeIfAbsent(
                  all.get(windows.get(first++).tabulation() - firstTabulation),
                  table -> new ArrayList<>())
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
                            .read(
                                circuit,
                                requireNonNull(pages.get(read.table)).stream()
                                    .map(Supplier::get)
                                    .toList(),
                                firstOperand))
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
      return Balancing.shallowestFirst(parts, Wire.BY_DEPTH, join);
    }
  }
}
